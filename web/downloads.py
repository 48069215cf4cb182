"""What a reader takes away: the course's wheel, its source, and a lesson that stands alone."""

import zipfile
from pathlib import Path

import nbformat
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from . import ROOT
from .languages import Language

FOLDER = "downloads"
# The site is public, so a file of marks or of data that lies in the checkout must stay behind.
SOURCE = """
    /README*.md /CHANGELOG.md /LICENSE /Makefile /pyproject.toml /constraints*.txt /environment.yml
    /.gitattributes /.gitignore /.ci/ /.github/ /benchmarks/ /course_utils/ /docs/ /tests/ /tools/
    /web/ /notebooks/**/[0-9][0-9]*_*.ipynb /notebooks/notation.md /notebooks/conftest.py
    /notebooks/**/matplotlibrc /notebooks/*/.gradient-course-language
"""
HOMEWORK = "/tests/test_homework.py"  # it answers homework/, which stays behind too

# The page's script turns the wheel's name into its address. Only it knows where the site is.
INSTALLING = """\
# {run_first}
# {out_of_reach}
import importlib.util

if not importlib.util.find_spec("course_utils"):
    %pip install --quiet "{wheel}"
    import course_utils

    print("{installed}")"""

SPEAKING = """

# {own_language}
import os

os.environ["GRADIENT_COURSE_LANGUAGE"] = "{language}"
from course_utils.locale import fonts

fonts.fall_back_on_chinese_font()
if not fonts.chinese_font():
    fonts.say_what_to_install()"""


def build(site: Path, project: Path = ROOT) -> None:
    folder = site / FOLDER
    (wheel,) = WheelBuilder(str(project)).build(directory=str(folder), versions=["standard"])
    name = Path(wheel).name.removesuffix("-py3-none-any.whl").replace("_", "-")
    settings = {"tool": {"hatch": {"build": {"include": SOURCE.split(), "exclude": [HOMEWORK]}}}}
    source = SdistBuilder(str(project), config=settings)  # it leaves out what .gitignore names
    with zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in source.recurse_selected_project_files():
            archive.write(file.path, f"{name}/{file.relative_path}")


def address(site: Path, extension: str) -> str:
    """Of the wheel or of the source, from the top of the site."""
    (path,) = (site / FOLDER).glob(f"*.{extension}")
    return f"{FOLDER}/{path.name}"


def standing_alone(
    lesson: Path, wheel: str, language: Language, words: dict[str, str]
) -> nbformat.NotebookNode:
    """The lesson, under a cell that gives it all that the course's folder would."""
    template = INSTALLING + (SPEAKING if language.code == "zh" else "")
    source = template.format_map(words | {"wheel": Path(wheel).name, "language": language.code})
    notebook = nbformat.read(lesson, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(source, id="installing"))
    return notebook
