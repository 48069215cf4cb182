"""The notebooks themselves. nbval, which pytest runs beside these, compares their outputs."""

import base64
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

from course_utils.exercises import EXERCISES, exercise
from course_utils.saving import WIDGET

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHECK = re.compile(r'exercise\("(\w+)"\)\.check\((\w+)\)')
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])


def read(path):
    return nbformat.read(path, as_version=4)


def text(path):
    return "\n".join(cell.source for cell in read(path).cells)


@each_lesson
def test_an_unrun_lesson_is_light_and_shows_its_pictures(path):
    notebook = read(path)
    assert path.stat().st_size < 500_000 and "widgets" not in notebook.metadata
    assert "NBVAL" not in text(path)
    for cell in notebook.cells:
        shown = [output.get("data", {}) for output in cell.get("outputs", [])]
        assert not cell.metadata and not any(WIDGET in data for data in shown)
        if cell.cell_type == "code" and re.search(r"_lab\(|Explorer\(|draw\.show\(", cell.source):
            assert any("image/png" in data for data in shown)
        for picture in (data["image/png"] for data in shown if "image/png" in data):
            pixels = np.array(Image.open(io.BytesIO(base64.b64decode(picture))).convert("L"))
            edges = np.r_[pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]
            assert edges.min() == 255, f"a figure is clipped in cell {cell.id}"
    for link in re.findall(r"\]\((\w+\.ipynb)\)", text(path)):
        assert (path.parent / link).exists()


def test_every_exercise_is_set_once():
    names = [name for path in LESSONS for name, _ in CHECK.findall(text(path))]
    assert sorted(names) == sorted(EXERCISES)


@each_lesson
def test_a_lesson_runs_with_its_solutions_pasted_in(path):
    notebook, count = read(path), 0
    for cell in notebook.cells:
        if check := CHECK.search(cell.source):
            (name, answer), count = check.groups(), count + 1
            shown = exercise(name).solution().detail
            solved = shown.replace(f"def {name}(", f"def {answer}(")
            cell.source = f"{solved if solved != shown else f'{answer} = {shown}'}\n{check[0]}"
    NotebookClient(notebook).execute()
    summary = [cell for cell in notebook.cells if cell.cell_type == "code"][-1]
    assert count in (2, 3)
    assert f"{count} of {count} passed" in summary.outputs[0].data["text/plain"]


@pytest.mark.parametrize(
    ("module", "right", "wrong", "lesson"),
    [
        ("pca.py", "w + size * gradient(w)", "w - size * gradient(w)", 4),
        ("regression.py", "2 * (X_b.T @", "(X_b.T @", 5),
        ("pca.py", "2 * (X.T @", "(X.T @", 4),
        ("regression.py", "step - size * gradient", "step + size * gradient", 0),
    ],
)
def test_nbval_catches_a_broken_helper(tmp_path, module, right, wrong, lesson):
    file = shutil.copytree(ROOT / "course_utils", tmp_path / "course_utils") / module
    file.write_text(file.read_text("utf-8").replace(right, wrong), "utf-8")
    notebook = read(LESSONS[lesson])
    for cell in notebook.cells:
        if "show_source(" in cell.source:  # a number must give it away, not the printed code
            cell.metadata.tags = ["nbval-ignore-output"]
    nbformat.write(notebook, tmp_path / "lesson.ipynb")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", "lesson.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 1 and "Cell outputs differ" in run.stdout


def test_refreshing_twice_changes_nothing(tmp_path):
    copy = Path(shutil.copy(LESSONS[1], tmp_path))
    versions = []
    for _ in range(2):
        subprocess.run([sys.executable, ROOT / "tools/refresh_notebooks.py", copy], check=True)
        versions.append(copy.read_bytes())
    assert versions[0] == versions[1]


def test_moves_and_reruns_do_not_grow_the_kernel():
    count = "gc.collect(); print(len(gc.get_objects()), len(ipywidgets.widgets.widget._instances))"
    drag = "for i in range(1000):\n    lab.sliders['eta'].value = 0.01 * (1 + i % 50)"
    rerun = ["lab = descent_lab()\nlab"] * 10
    setup = "import gc, ipywidgets\nfrom course_utils.labs.descent import descent_lab"
    sources = [setup, *rerun[:3], drag, count, *rerun, drag, count]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, store_widget_state=False).execute()
    before, after = (
        [int(word) for word in cell.outputs[0].text.split()]
        for cell in notebook.cells
        if cell.source == count
    )
    assert after[1] == before[1]
    assert after[0] - before[0] < 5000  # one figure that stayed alive would be some 15,000 objects
