"""A teacher's edits reach the stored lessons, their translation and the site."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from web.lessons import LessonPage
from web.sentences import SENTENCES

ROOT = Path(__file__).parents[1]
LESSON, OTHER = "01_demean.ipynb", "answers/00_steeper_parabola.ipynb"
CATALOGUE = "course_utils/locale/zh/LC_MESSAGES/lessons.po"
NEW = "Ridge shrinks the slope."
KEPT = {
    "slideshow": {"slide_type": "slide"},
    "nbgrader": {"grade_id": "mine", "solution": True},
    "editable": False,
    "tags": ["mine"],
    "an extension's": 1,
}
NOISE = {"execution": {"shell.execute_reply": "2026-01-01"}, "editable": True, "tags": []}
OWN_CODE = """### BEGIN SOLUTION
print(f'{{braces}} and {len("my words")}')  # my comment
### END SOLUTION"""
OWN_LAB = re.search(
    r"(?s)## Your own lab.*?```python\n(.*?)lab\.sliders",
    (ROOT / "docs/labs.md").read_text("utf-8"),
)[1]


def read(path):
    return nbformat.read(path, as_version=4)


def refresh(folder, *words):
    """With the folder's own course_utils, so that the real catalogues are left alone."""
    code = "import runpy, sys; sys.path.insert(1, 'tools'); "
    code += "runpy.run_path('tools/refresh_notebooks.py', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code, *words],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for part in ["course_utils", "notebooks", "tools"]:
        shutil.copytree(ROOT / part, folder / part)
    return folder


@pytest.fixture(scope="module")
def said(checkout):
    notebook = read(path := checkout / "notebooks" / LESSON)
    notebook.metadata["rise"] = {"scroll": True}
    notebook.cells[1:1] = [
        new_markdown_cell(NEW, metadata=NOISE),
        new_code_cell(OWN_CODE, metadata=KEPT),
        new_code_cell("%xmode Plain"),
        new_code_cell(OWN_LAB + "lab"),
        new_code_cell("def my_lab():\n    return lab\n\n\nmy_lab()"),
    ]
    nbformat.write(notebook, path)
    return refresh(checkout, f"notebooks/{LESSON}")


@pytest.mark.parametrize("edition", ["notebooks", "notebooks/zh"])
def test_only_noise_is_dropped_and_what_is_new_stays_as_written(checkout, said, edition):
    notebook = read(checkout / edition / LESSON)
    assert notebook.metadata.rise == {"scroll": True}
    assert [(cell.source, cell.metadata) for cell in notebook.cells[1:3]] == [
        (NEW, {}),
        (OWN_CODE, KEPT),
    ]
    assert ("均值归零" in notebook.cells[0].source.partition("\n")[0]) == edition.endswith("zh")


def test_what_is_left_in_english_is_listed_with_no_guess(checkout, said):
    assert re.search(f"Left in English.*{NEW}", said)
    catalogue = (checkout / CATALOGUE).read_text("utf-8")
    assert f'msgid "{NEW}"\nmsgstr ""\n' in catalogue and "#, fuzzy" not in catalogue


def test_a_reworded_paragraph_is_never_published_in_its_old_translation(checkout, said):
    english, chinese = (checkout / edition / OTHER for edition in ("notebooks", "notebooks/zh"))
    original, translated = english.read_bytes(), read(chinese).cells[0].source
    notebook = read(english)
    title = notebook.cells[0].source.partition("\n")[0]
    notebook.cells[0].source = notebook.cells[0].source.replace(title, f"{title}, again")
    nbformat.write(notebook, english)
    assert refresh(checkout, "--stale").count(" kB") == 1  # as the site's build begins
    assert read(chinese).cells[0].source.startswith(f"{title}, again\n")
    english.write_bytes(original)
    refresh(checkout, "--stale")
    assert read(chinese).cells[0].source == translated


def test_a_teachers_lab_is_a_picture_on_the_site_and_says_so(checkout, said, tmp_path):
    notebook = read(checkout / "notebooks" / LESSON)
    LessonPage(notebook, tmp_path / LESSON, SENTENCES).convert("en", "runtime")
    for cell in notebook.cells[4:6]:
        picture, note = (output.data["text/html"] for output in cell.outputs)
        assert "The distance from the bottom" in picture and "need JupyterLab" in note
        assert (tmp_path / re.search('src="(.*?)"', picture)[1]).stat().st_size > 5000
