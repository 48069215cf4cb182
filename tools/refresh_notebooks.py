"""Run the lessons afresh and store them in one normal form, so that diffs show only changes.

python tools/refresh_notebooks.py [NOTEBOOK ... | --stale]

Their translations, and any others that are behind the English, are then built and run too.
With --stale, only the latter are.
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
# What a run or an editor adds to a cell's metadata by itself. All else is somebody's work.
RECORDS_OF_A_RUN = {"execution", "ExecuteTime", "trusted"}
DEFAULTS = [("editable", True), ("slideshow", {"slide_type": ""}), ("tags", [])]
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


def drop_noise(notebook: nbformat.NotebookNode) -> None:
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(METADATA)
    for cell in notebook.cells:
        for key, value in list(cell.metadata.items()):
            if key in RECORDS_OF_A_RUN or (key, value) in DEFAULTS:
                del cell.metadata[key]


def refresh(path: Path, no_sliders: str = translate.NO_SLIDERS) -> None:
    notebook = nbformat.read(path, as_version=4)
    quiet = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    client = NotebookClient(notebook, resources={"metadata": {"path": path.parent}}, **quiet)
    client.widget_registry = {}  # what `interact` draws then stays in the cell, as under nbval
    client.execute()
    replace_widgets(notebook, no_sliders)
    describe_plots(notebook)
    drop_noise(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    print(f"{path.parent.name}/{path.name}: {path.stat().st_size // 1000} kB")


def main(*names: str) -> None:
    course = translate.english_notebooks()
    chosen = [] if names == ("--stale",) else [Path(name).resolve() for name in names] or course
    for path in chosen:
        refresh(path)
    left_in_english = translate.update_catalogues()
    for language in translate.TRANSLATED:
        catalogue = translate.read_catalogue(language, "lessons")
        originals = [
            path
            for path in course
            if path in chosen or translate.is_stale(path, language, catalogue)
        ]
        for path in translate.build(language, originals):
            refresh(path, translate.looked_up(translate.NO_SLIDERS, catalogue))
    print(*left_in_english, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
