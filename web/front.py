"""The front page, as a notebook: a lab to try, and the first lesson's map of the course."""

import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

FIRST_LESSON = "notebooks/00_start_here"
STEP_SIZE_LESSON = "notebooks/06_step_size_and_momentum"
LAB = "from course_utils.labs.descent import descent_lab\n\ndescent_lab()"
# A heading, one paragraph, and a table whose first row is the lesson itself.
MAP = re.compile(r"^(## .*\n\n.*\n\n\|.*\n\|.*\n\| )(00[^|]*)( \|.*(?:\n\|.*)*)", re.MULTILINE)


def course_map(first_lesson: Path) -> str:
    cells = nbformat.read(first_lesson, as_version=4).cells
    found = MAP.search("\n\n".join(cell.source for cell in cells))
    if not found:
        raise ValueError(f"The front page needs the map of the course from {first_lesson}.")
    before, title, after = found.groups()
    return f"{before}[{title}]({first_lesson.name}){after}"


def notebook(words: dict[str, str], course_map: str, contents: str) -> nbformat.NotebookNode:
    above = [
        f"# {words['title']}",
        words["welcome"],
        words["try_it"].format(link=f"{STEP_SIZE_LESSON}.ipynb"),
    ]
    below = [
        f"```{{container}} begin\n[{words['begin']}]({FIRST_LESSON}.ipynb)\n```",
        words["nothing_to_install"].format(link="install.md"),
        course_map,
        contents,
    ]
    cells = [
        new_markdown_cell("\n\n".join(above)),
        new_code_cell(LAB, id="front-lab"),
        new_markdown_cell("\n\n".join(below)),
    ]
    return new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
