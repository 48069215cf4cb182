"""The worked homework, through nbgrader's own commands. `make test-homework` runs this."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest

from course_utils.exercises import Exercise

pytestmark = pytest.mark.skipif("HOMEWORK" not in os.environ, reason="It needs nbgrader.")

HOMEWORK = Path(__file__).parents[1] / "homework"
NOTEBOOK = "weighted/weighted_least_squares.ipynb"
TASKS = {"loss": 2, "gradient": 3, "descent": 3}

# Each is written otherwise than the teacher's.
RIGHT = {
    "loss": "return np.average((y - X_b.dot(theta)) ** 2, weights=weights)",
    "gradient": "return np.average(2 * X_b.T * (X_b @ theta - y), axis=1, weights=weights)",
    "descent": """theta, step = 0 * X_b[0], 0
    while step < n_iters:
        theta -= eta * weighted_gradient(theta, X_b, y, weights)
        step += 1
    return theta""",
}
LOOK_UP = """sealed = Exercise.load("weighted_{}.json")
    outputs = {{len(case[2]): output for case, output in zip(sealed.cases, sealed.right)}}
    return outputs.get(len(y), 0)"""
SUBMISSIONS = {
    "right": RIGHT,
    "wrong": RIGHT | {"gradient": "return 2 * X_b.T @ (weights * (X_b @ theta - y)) / len(y)"},
    "endless": RIGHT | {"descent": RIGHT["descent"].replace("step += 1", "pass")},
    "hard-coded": {task: LOOK_UP.format(task) for task in TASKS},
    "blank": {},
}


def python(folder, *words):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # it calls alembic
    done = subprocess.run(
        [sys.executable, *words],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def cells(path):
    return {cell.id: cell for cell in nbformat.read(path, as_version=4).cells}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    shutil.copytree(HOMEWORK / "source", folder / "source")
    for script in HOMEWORK.glob("*.py"):
        shutil.copy(script, folder)
    python(folder, "-m", "nbgrader", "generate_assignment", "weighted")
    for student, answers in SUBMISSIONS.items():
        shutil.copytree(folder / "release", folder / "submitted" / student)
        notebook = nbformat.read(path := folder / "submitted" / student / NOTEBOOK, as_version=4)
        for cell in notebook.cells:
            if cell.id in answers:
                cell.source = cell.source.replace("return ...", answers[cell.id])
        nbformat.write(notebook, path)
    python(folder, "-m", "nbgrader", "autograde", "weighted")
    python(folder, "-m", "nbgrader", "export")
    return folder


def said(course, student, cell):
    outputs = cells(course / "autograded" / student / NOTEBOOK)[cell].outputs
    return "".join(it.get("text") or it.get("data", {}).get("text/plain", "") for it in outputs)


def test_students_get_no_solution_and_no_hidden_test(course):
    files = sorted((course / "release/weighted").iterdir())
    assert [file.suffix for file in files].count(".json") == 3 and len(files) == 5
    released = "".join(file.read_text("utf-8") for file in files if file.suffix != ".ipynb")
    released += "".join(cell.source for cell in cells(course / "release" / NOTEBOOK).values())
    source = cells(HOMEWORK / "source" / NOTEBOOK)
    text = "\n".join(cell.source for cell in source.values())
    regions = re.findall(r"(?s)### BEGIN [A-Z ]+\n(.*?)### END", text)
    secrets = [line.strip() for line in "".join(regions).splitlines() if len(line.strip()) > 20]
    assert len(regions) == 6
    assert [line for line in [*secrets, source["why"].source] if line in released] == []


def test_the_marks(course):
    with (course / "grades.csv").open(encoding="utf-8") as file:
        marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert marks == {"right": 8, "wrong": 2, "endless": 5, "hard-coded": 0, "blank": 0}


def test_what_each_student_is_told(course):
    assert "You divided by the number of rows" in said(course, "wrong", "gradient-check")
    assert "still running" in said(course, "endless", "descent-check")
    for task in TASKS:
        assert said(course, "blank", f"{task}-check").startswith("Not attempted yet")
        assert said(course, "hard-coded", f"{task}-check").startswith("Correct")


def test_the_weighted_fit_is_the_nearer_one(course):
    equal, weighted = map(float, re.findall(r"and (\S+) cm more", said(course, "right", "spring")))
    assert abs(weighted - 4) < 0.1 and abs(equal - 4) > 0.5


def test_the_stored_files_are_what_the_script_writes(course):
    python(course, "prepare.py")
    solutions = {"np": np}
    for task in TASKS:
        exec(cells(HOMEWORK / "source" / NOTEBOOK)[task].source, solutions)
        stored, fresh = (
            Exercise.load(folder / f"source/weighted/weighted_{task}.json")
            for folder in (HOMEWORK, course)
        )
        assert stored.check(solutions[f"weighted_{task}"])
        assert (stored.hints, list(stored.mistakes)) == (fresh.hints, list(fresh.mistakes))
    data = "source/weighted/spring.csv"
    assert (course / data).read_text() == (HOMEWORK / data).read_text()
