"""Run the lessons afresh and store them in one normal form, so that diffs show only changes.

python tools/refresh_notebooks.py [NOTEBOOK ...]

Each English lesson's translations are then built from the catalogues, and run too.
"""

import itertools
import re
import sys
from pathlib import Path

import nbformat
import translate
from nbclient import NotebookClient

from course_utils.saving import OURS, WIDGET

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
KEPT = {"tags", "jupyter"}  # of a cell's metadata; the second says that its code is folded
CAPTION = re.compile(r"<small><i>(.*?)</i></small>")


def replace_widgets(notebook: nbformat.NotebookNode, line: str) -> None:
    """A dead widget with no picture becomes a line of LaTeX, which nbval does not compare."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("data", {}).pop(WIDGET, None) and OURS not in output.metadata:
                output.data["text/latex"] = rf"$\textsf{{{line}}}$"


def describe_plots(notebook: nbformat.NotebookNode) -> None:
    """A pyplot figure's text alternative is the caption that opens the next cell."""
    for cell, following in itertools.pairwise(notebook.cells):
        if caption := CAPTION.match(following.source):
            for output in cell.get("outputs", []):
                if "image/png" in output.get("data", {}):
                    output.metadata["image/png"] = {"alt": caption[1]}


def refresh(path: Path, no_sliders: str = translate.NO_SLIDERS) -> None:
    notebook = nbformat.read(path, as_version=4)
    quiet = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}}, **quiet)
    client.widget_registry = {}  # what `interact` draws then stays in the cell, as under nbval
    client.execute()
    replace_widgets(notebook, no_sliders)
    describe_plots(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in cell.metadata.keys() & KEPT}
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    print(f"{path.parent.name}/{path.name}: {path.stat().st_size // 1000} kB")


def main() -> None:
    course = translate.english_notebooks()
    chosen = [Path(name).resolve() for name in sys.argv[1:]] or course
    for path in chosen:
        refresh(path)
    if originals := [path for path in chosen if path in course]:
        translate.update_catalogues()
        for language in translate.TRANSLATED:
            no_sliders = translate.read_catalogue(language, "lessons")[translate.NO_SLIDERS].string
            for path in translate.build(language, originals):
                refresh(path, no_sliders)


if __name__ == "__main__":
    main()
