"""The Chinese edition says what the English says. nbval compares its notebooks' outputs."""

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from babel.messages.mofile import read_mo
from hatchling.builders.wheel import WheelBuilder

from course_utils import locale
from course_utils.locale.fonts import chinese_font
from course_utils.saving import WIDGET

sys.path.append(str(Path(__file__).parents[1] / "tools"))  # as when they are run as scripts
import lesson_text  # noqa: E402
import translate  # noqa: E402

ROOT = Path(__file__).parents[1]
ZH = ROOT / "notebooks/zh"
CATALOGUES = {domain: translate.read_catalogue("zh", domain) for domain in translate.DOMAINS}
FORMULA = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*(?:e[-+]?[0-9]+)?")
CHINESE = re.compile("[\u4e00-\u9fff]")
each_domain = pytest.mark.parametrize("domain", translate.DOMAINS)
each_notebook = pytest.mark.parametrize(
    "english", translate.english_notebooks(), ids=lambda p: p.stem
)


def test_no_module_that_translates_uses_the_underscore_as_a_throwaway():
    """It would hide gettext from the rest of that function."""
    found = []
    for path in sorted((ROOT / "course_utils").rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        if any(isinstance(node, ast.alias) and node.name == "_" for node in nodes):
            found += [f"{path.relative_to(ROOT)}:{n.lineno}" for n in nodes if bound_name(n) == "_"]
    assert found == []


def bound_name(node):
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.arg if isinstance(node, ast.arg) else None


def read(path):
    return nbformat.read(path, as_version=4)


def python(*words, cwd, **env):
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"} | env
    done = subprocess.run(
        [sys.executable, *words], cwd=cwd, env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done


def what_must_stay(text):
    formulas = [lesson_text.FORMULA_WORDS.sub("", formula) for formula in FORMULA.findall(text)]
    prose = FORMULA.sub("", text)
    return {
        "formulas": set(formulas),
        "placeholders": sorted(lesson_text.PLACEHOLDER.findall(prose)),
        "numbers": set(NUMBER.findall(prose.replace("全 1 列", ""))),  # "the column of ones"
        "code": set(re.findall(r"`(.*?)`", re.sub(' --lang zh| ARGS="--lang zh"', "", prose))),
        "links": re.findall(r"\]\((.*?)\)", prose.replace("../notation.md", "notation.md")),
        "markup": re.findall(r"^#+ |</?[a-z]+>", prose),
    }


@each_domain
def test_no_translation_is_missing_or_stale(domain):
    english = {text for text, _ in translate.messages(domain)}
    assert {entry.id for entry in CATALOGUES[domain] if entry.id} == english, "make notebooks"
    assert translate.unfinished(CATALOGUES[domain]) == []


@each_domain
def test_placeholders_formulas_and_numbers_are_the_same(domain):
    entries = [entry for entry in CATALOGUES[domain] if entry.id]
    assert [e.string for e in entries if what_must_stay(e.id) != what_must_stay(e.string)] == []


def test_the_compiled_catalogue_is_fresh():
    compiled = translate.po_file("zh", "helper").with_suffix(".mo").read_bytes()
    stored, fresh = (
        {entry.id: entry.string for entry in read_mo(io.BytesIO(data)) if entry.id}
        for data in (compiled, translate.compiled(CATALOGUES["helper"]))
    )
    assert stored == fresh != {}, "make notebooks"


def test_no_two_diagnoses_become_one(tmp_path):
    count = "from course_utils.exercises import EXERCISES as E\n"
    count += "print([len(exercise.mistakes) for exercise in E.values()])"
    assert python("-c", count, cwd=ZH).stdout == python("-c", count, cwd=tmp_path).stdout


def test_no_function_hides_the_translator_behind_a_throwaway_name():
    for path in (ROOT / "course_utils").rglob("*.py"):
        for function in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(function, ast.FunctionDef):
                names = [n for n in ast.walk(function) if getattr(n, "id", "") == "_"]
                uses = {type(name.ctx) for name in names}
                if "_" in [argument.arg for argument in function.args.args]:
                    uses.add(ast.Store)
                assert uses != {ast.Load, ast.Store}, f"{path.name}: {function.name}"


def test_the_glossary_has_each_term_that_the_lessons_introduce():
    glossary = (ROOT / "notebooks/notation.md").read_text("utf-8")
    for entry in CATALOGUES["lessons"]:
        for term in re.findall(r"\*\*([\u4e00-\u9fff]+)\*\*（[a-zA-Z][a-z -]+）", entry.string):
            assert term in glossary


def skeleton(code):
    """A cell's code, but for its comments and the wording of its strings."""
    tree, placeholders = ast.parse(code), []
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.JoinedStr):
            filled = [part for part in node.values if isinstance(part, ast.FormattedValue)]
            placeholders.append(sorted(ast.dump(part) for part in filled))
            node.values.clear()
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree), placeholders


def numbers_printed(cell):
    words = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs]
    return set(NUMBER.findall(re.sub(r"<Figure .*>", "", " ".join(words))))


@each_notebook
def test_a_notebook_is_built_from_the_english_and_prints_its_numbers(english):
    path = translate.counterpart(english, "zh")
    built = translate.translated(english, CATALOGUES["lessons"])
    for original, fresh, cell in zip(
        read(english).cells, built.cells, read(path).cells, strict=True
    ):
        assert (cell.id, cell.metadata, cell.source) == (
            original.id,
            original.metadata,
            fresh.source,
        )
        if cell.cell_type == "code":
            assert skeleton(cell.source) == skeleton(original.source)
            assert numbers_printed(cell) == numbers_printed(original), cell.source
            for output in cell.outputs:
                assert output.get("name") != "stderr" and WIDGET not in output.get("data", {})
                if "image/png" in output.get("data", {}):
                    assert CHINESE.search(output.metadata["image/png"]["alt"])


def test_the_edition_has_nothing_else_and_its_fonts_are_the_helpers():
    built = [translate.counterpart(path, "zh") for path in translate.english_notebooks()]
    assert sorted([*ZH.glob("*.ipynb"), *ZH.glob("answers/*.ipynb")]) == built
    for folder in [ZH, ZH / "answers"]:
        assert (folder / "matplotlibrc").read_bytes() == (locale.HERE / "matplotlibrc").read_bytes()


HINT = "from course_utils.exercises import exercise; print(exercise('demean').check(...).status)"


@pytest.mark.parametrize(
    ("folder", "variable", "status"),
    [
        ("notebooks", "", "Not attempted yet"),
        ("notebooks", "zh", "尚未作答"),
        ("notebooks/zh", "", "尚未作答"),
        ("notebooks/zh/answers", "", "尚未作答"),
        ("notebooks/zh", "en", "Not attempted yet"),
    ],
)
def test_the_folder_or_the_variable_chooses_the_language(folder, variable, status):
    said = python("-c", HINT, cwd=ROOT / folder, GRADIENT_COURSE_LANGUAGE=variable)
    assert said.stdout.strip() == status


def test_the_wheel_puts_both_editions_in_one_folder_and_keeps_the_work_in_each(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    assert "course_utils/locale/zh/overrides.json" in zipfile.ZipFile(wheel).namelist()
    place = {"cwd": tmp_path, "PYTHONPATH": str(tmp_path / "site")}
    copy = ["-m", "course_utils", "--copy-only"]

    assert "已添加 zh/answers/00_" in python(*copy, "--lang", "zh", **place).stdout
    folder = tmp_path / "my-lessons"
    for lesson in (folder / "zh").glob("*.ipynb"):
        (link,) = re.findall(r"\(([./]*notation\.md)\)", read(lesson).cells[0].source)
        assert (lesson.parent / link).is_file()
    assert "added 00_" in python(*copy, **place).stdout
    work = [folder / "01_demean.ipynb", folder / "zh/01_demean.ipynb"]
    for notebook in work:
        notebook.write_text("mine", "utf-8")
    assert "已添加" not in python(*copy, "--lang=zh", "my-lessons/zh", **place).stdout
    assert "added" not in python(*copy, **place).stdout
    assert [notebook.read_text("utf-8") for notebook in work] == ["mine", "mine"]
    recorded = json.loads((folder / ".gradient-course.json").read_text("utf-8"))
    assert sum(name.endswith(".ipynb") for name in recorded) == 2 * len(
        translate.english_notebooks()
    )
    assert python("-c", HINT, **place | {"cwd": folder / "zh"}).stdout.strip() == "尚未作答"


PYPLOT = "import io, matplotlib.pyplot as plt; plt.title('梯度 θ₀'); plt.savefig(io.BytesIO())"
DRAW = """
from course_utils import draw
for title in ["梯度", "下降"]:
    (ax,) = draw.panels()
    ax.set_title(title)
    draw.render(ax)
"""


def test_chinese_titles_are_drawn_without_a_warning(tmp_path):
    if not (os.environ.get("CI") or chinese_font()):
        pytest.skip("No Chinese font is installed.")
    python("-m", "course_utils", "--copy-only", cwd=tmp_path)
    for code, folder in [(PYPLOT, ZH), (PYPLOT, tmp_path / "my-lessons"), (DRAW, tmp_path)]:
        assert python("-c", code, cwd=folder, MPLBACKEND="agg").stderr == ""


def test_with_no_chinese_font_one_line_says_what_to_install(tmp_path):
    no_fonts = """
from matplotlib.font_manager import fontManager
fontManager.ttflist = [font for font in fontManager.ttflist if "DejaVu" in font.name]
"""
    (line,) = python("-c", no_fonts + DRAW, cwd=ZH).stderr.splitlines()
    assert "fonts-noto-cjk" in line
    assert python("-c", no_fonts + "import course_utils.draw", cwd=tmp_path).stderr == ""
