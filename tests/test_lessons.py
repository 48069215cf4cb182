"""The notebooks themselves. nbval, which pytest runs beside these, compares their outputs."""

import ast
import base64
import builtins
import collections
import io
import itertools
import os
import random
import re
import shutil
import subprocess
import symtable
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

from course_utils.datasets import noisy_line
from course_utils.estimators import LinearRegression
from course_utils.exercises import EXERCISES, exercise
from course_utils.saving import WIDGET

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
ANSWERS = sorted((ROOT / "notebooks/answers").glob("*.ipynb"))
LESSONS = {path.name.partition("_")[0]: path for path in NOTEBOOKS}
FROM_SCRATCH = ["04a", "05a"]
CHECK = re.compile(r'exercise\("(\w+)"\)\.check\((\w+)\)')
NOTHING_TO_EDIT = re.compile(r"(#.*\n|from .*\n|\n)*\w+_lab\(.*\)")
FOLD_OUT = re.compile(r"<details.*?</details>", re.DOTALL)
REGRESSION_FIRST = ["00", "05", "05a", "06", "07", "10"]
each_lesson = pytest.mark.parametrize("path", LESSONS.values(), ids=LESSONS)


def read(path):
    return nbformat.read(path, as_version=4)


def text(path):
    return "\n".join(cell.source for cell in read(path).cells)


def prose(path):
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cell):
    """What a cell said in words."""
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


def run(sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    client = NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=120)
    client.widget_registry = {}
    return client.execute().cells


@pytest.mark.parametrize("path", NOTEBOOKS + ANSWERS, ids=lambda path: path.stem)
def test_an_unrun_notebook_is_light_and_shows_its_pictures(path):
    notebook = read(path)
    assert path.stat().st_size < 700_000 and "widgets" not in notebook.metadata
    assert not re.search(r"NBVAL|Remove the #|show_source|step_sizes", text(path))
    for cell in code_cells(notebook):
        shown = [output.get("data", {}) for output in cell.outputs]
        assert not any(WIDGET in data for data in shown)
        assert not any(output.get("name") == "stderr" for output in cell.outputs)
        not_for_reading = cell.source.partition("\n")[0].endswith("You need not read it.")
        assert cell.metadata == ({"jupyter": {"source_hidden": True}} if not_for_reading else {})
        if "draw.show(" in cell.source or NOTHING_TO_EDIT.fullmatch(cell.source):
            assert not_for_reading, cell.source
        if re.search(
            r"_lab\(|Explorer\(|draw\.show\(|(?m:^plt\.show|^sliders = interact)\(", cell.source
        ):
            assert any("image/png" in data for data in shown)
        for output in cell.outputs:
            if "image/png" in output.get("data", {}):
                assert output.metadata["image/png"]["alt"]
        for picture in (data["image/png"] for data in shown if "image/png" in data):
            pixels = np.array(Image.open(io.BytesIO(base64.b64decode(picture))).convert("L"))
            edges = np.r_[pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]]
            assert edges.min() == 255, f"a figure is clipped in cell {cell.id}"
    for link in re.findall(r"\]\(([\w./]+\.ipynb)\)", text(path)):
        assert (path.parent / link).exists()


def test_every_exercise_is_set_once():
    names = [name for path in NOTEBOOKS for name, _ in CHECK.findall(text(path))]
    assert sorted(names) == sorted(EXERCISES)


def test_the_lessons_link_in_order_and_each_open_problem_has_an_answer():
    for path, following in itertools.pairwise(NOTEBOOKS):
        assert f"]({following.name})**" in read(path).cells[-1].source
        assert f"]({path.name})" in read(following).cells[-1].source
        assert following.name in text(NOTEBOOKS[0])
    problems = re.findall(r"\*\*Open problem.*", "\n".join(map(text, NOTEBOOKS)))
    assert [re.search(r"answers/(\w+\.ipynb)", problem)[1] for problem in problems] == [
        path.name for path in ANSWERS
    ]


@each_lesson
def test_a_lesson_has_at_most_1800_words_outside_its_fold_outs(path):
    unfolded = FOLD_OUT.sub("", prose(path))
    words = re.sub(r"\$\$.*?\$\$|\$.*?\$", "formula", unfolded, flags=re.DOTALL).split()
    assert sum(any(map(str.isalnum, word)) for word in words) <= 1800


@each_lesson
def test_a_lesson_opens_with_its_time_and_the_notation_and_sets_two_problems(path):
    opening = read(path).cells[0].source
    assert re.search(r"Allow about \d+ minutes", opening)
    assert "](notation.md)" in opening and (path.parent / "notation.md").exists()
    on_paper = prose(path).partition("## On paper")[2].partition("**Open problem")[0]
    order = re.findall(r"\*\*(Problem \d)\.\*\*|<summary>(Answer)</summary>", on_paper)
    assert ["".join(found) for found in order] == ["Problem 1", "Answer", "Problem 2", "Answer"]


def terms_taught(paths):
    """A term is taught where it stands in bold, with its Chinese after it."""
    pattern = r"\*\*([^*]+)\*\* \([^)]*[\u4e00-\u9fff]"
    return " | ".join(term.lower() for path in paths for term in re.findall(pattern, prose(path)))


@pytest.mark.parametrize("term", ["reconstruction", "loadings", "lagrange", "scree plot"])
def test_the_course_teaches_the_standard_term(term):
    assert term in terms_taught(NOTEBOOKS)


@pytest.mark.parametrize(
    "term",
    [
        "derivative",
        "hyperparameter",
        "supervised",
        "least squares",
        "orthogonal",
        "transpose",
        "eigenvalue",
        "feature scaling",
        "overfitting",
        "underfitting",
        "validation set",
        "regularisation",
        "cross-entropy",
    ],
)
def test_the_regression_first_route_teaches_the_standard_term(term):
    assert term in terms_taught(LESSONS[lesson] for lesson in REGRESSION_FIRST)


def test_the_regression_first_route_links_in_order():
    for lesson, following in itertools.pairwise(REGRESSION_FIRST):
        assert f"]({LESSONS[following].name})" in read(LESSONS[lesson]).cells[-1].source


@each_lesson
def test_a_warning_comes_between_an_exercise_and_our_function_of_its_name(path):
    for name, _ in CHECK.findall(text(path)):
        if between := re.search(rf'(?s)exercise\("{name}"\)(.*?)\ndef {name}\(', text(path)):
            assert re.search(r"gives? .*away", between[1]), name


@each_lesson
def test_a_lesson_rerun_out_of_order_says_the_same_and_its_solutions_pass(path):
    sources = [cell.source for cell in code_cells(read(path))]
    again = random.Random(0).sample(range(len(sources)), len(sources))
    solved = []
    for name, answer in CHECK.findall(text(path)):
        exec(f"def {answer}(*_): return 0", scope := {})
        shown = exercise(name).check(scope[answer]).folded[-1].detail
        pasted = shown if exercise(name).cases else f"{answer} = {shown}"
        solved.append(f'{pasted}\nexercise("{name}").check({answer})')
    cells = run([*sources, *[sources[i] for i in again], *solved, sources[-1]])
    for i, cell in zip(again, cells[len(sources) :], strict=False):
        assert printed(cell) == printed(cells[i]), cell.source
    if path.name[:3] not in FROM_SCRATCH:
        assert f"{len(solved)} of {len(solved)} passed" in printed(cells[-1])


def names_in(source):
    """The notebook's names that a cell assigns, and those that it needs from other cells."""
    table = symtable.symtable(source, "cell", "exec")
    assigned = {s.get_name() for s in table.get_symbols() if s.is_assigned()}
    assigned &= {getattr(n, "id", getattr(n, "name", "")) for n in top_level(ast.parse(source))}
    imported = {s.get_name() for s in table.get_symbols() if s.is_imported()}
    scopes, used = [table], set()
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return assigned, used - assigned - imported - set(dir(builtins))


def top_level(node):
    """Python 3.12 lists a comprehension's own variables with the module's, so leave those out."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(getattr(child, "ctx", None), ast.Load):
            yield child
        if not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.comprehension):
            yield from top_level(child)


@each_lesson
def test_a_name_that_other_cells_read_is_assigned_once(path):
    cells = [names_in(cell.source) for cell in code_cells(read(path))]
    assignments = collections.Counter(name for assigned, _ in cells for name in assigned)
    assert [name for _, needed in cells for name in needed if assignments[name] > 1] == []
    if path.name[:3] not in [*FROM_SCRATCH, "00_"]:  # these are the learner's to define
        assert not assignments.keys() & {"f", "J"}


@each_lesson
def test_a_lab_or_an_exercise_needs_no_other_cell(path):
    for cell in code_cells(read(path)):
        if re.search(r"_lab\(|\.check\(|progress\(", cell.source):
            assert names_in(cell.source)[1] == set(), cell.source


@pytest.mark.parametrize(
    ("lesson", "edits", "words"),
    [
        ("00", {"theta, eta = 0, 0.1": "theta, eta = 0, 1.5"}, "theta = 99.000"),
        ("01", {"RandomState(5)": "RandomState(42)"}, "means now zero?   True"),
        ("02", {"np.array([2.0, 4.0])": "np.array([-3.0, 1.0])"}, "= -1.8"),
        ("03", {"cloud()": "cloud(seed=1)", "eta=0.001": "eta=1e-9"}, "Not settled after 10000"),
        ("04", {"[100, 200, 300, 400]": "[100, 500, 5000]"}, "distance 5000: the line is at 100"),
        ("05", {"RandomState(666)": "RandomState(42)"}, "exact optimum  (4.21"),
        ("05", {" + random.normal(size=100)": ""}, "exact optimum  (4.0000, 3.0000)"),
        ("05", {"np.array([4, 3])": "np.array([1, -2])"}, "made the data  (1.0000, -2.0000)"),
        ("05", {"eta = 0.01": "eta = 0.6"}, "eta = 0.6 is too large"),
        ("05", {"zeros(2), eta=0.01": "zeros(2), eta=0.6"}, "10000 steps with eta = 0.6"),
        ("06", {'(0.9, "teal")': '(1, "teal")'}, "momentum 1  : has not arrived"),
        ("06", {"away = 0.5": "away = 1"}, "1.0, has not arrived"),
        ("07", {"noisy_line()": "noisy_line(seed=42)", "(2, 0.02,": "(2, 0.9,"}, "diverge"),
        ("07", {"(10_000, 0.3,": "(20_000, 0.3,"}, "batches of 20,000: 4.782"),
        ("10", {"y, alpha):\n    return ...": "y, alpha):\n    return 0 * theta"}, "[0. 0. 0."),
    ],
)
def test_a_curious_learner_changes_a_number(lesson, edits, words):
    sources = [cell.source for cell in code_cells(read(LESSONS[lesson]))]
    for old, new in edits.items():
        assert any(old in source for source in sources)
        sources = [source.replace(old, new) for source in sources]
    cells = run(sources)
    assert words in "".join(map(printed, cells))
    for cell in cells:
        for picture in (
            o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {})
        ):
            pixels = Image.open(io.BytesIO(base64.b64decode(picture))).convert("HSV")
            coloured = np.sum(np.array(pixels)[..., 1] > 100)
            assert coloured > 300 or "digits" in cell.source, f"an empty figure: {cell.source}"


def test_the_programs_from_scratch_need_no_helper_and_pass_the_exercises():
    pca, regression = {}, {}
    for scope, lesson in [(pca, "04a"), (regression, "05a")]:
        assert "course_utils" not in text(LESSONS[lesson])
        tree = ast.parse("\n".join(cell.source for cell in code_cells(read(LESSONS[lesson]))))
        tree.body = [n for n in tree.body if isinstance(n, ast.FunctionDef | ast.ClassDef)]
        scope["np"] = np
        exec(compile(tree, lesson, "exec"), scope)
    for name, answer in [
        ("demean", pca["demean"]),
        ("projected_variance", pca["f"]),
        ("variance_gradient", pca["df_math"]),
        ("variance_gradient", pca["df_debug"]),
        ("gradient_ascent", pca["gradient_ascent"]),
        ("mse", regression["J"]),
        ("mse_gradient", regression["dJ_loop"]),
        ("mse_gradient", regression["dJ"]),
        ("gradient_descent", regression["gradient_descent"]),
        ("linear_regression", regression["LinearRegression"]),
    ]:
        assert exercise(name).check(answer).passed, name
    model = regression["LinearRegression"]().fit_gd(*noisy_line())
    assert model.intercept_ == pytest.approx(4.021457858204859, abs=1e-13)
    helper = LinearRegression().fit_gd(*noisy_line(), eta=0.01, epsilon=1e-8)
    assert helper.intercept_ == pytest.approx(model.intercept_, abs=1e-12)
    assert f"{LinearRegression().fit_gd(*noisy_line()).intercept_:.8f}" == "4.02369667"


@pytest.mark.parametrize(
    ("module", "right", "wrong", "lesson"),
    [
        ("pca.py", "w + size * gradient(w)", "w - size * gradient(w)", "04"),
        ("regression.py", "2 * (X_b.T @", "(X_b.T @", "06"),
        ("pca.py", "2 * (X.T @", "(X.T @", "04"),
        ("regression.py", "theta - size * gradient", "theta + size * gradient", "10"),
        ("regression.py", "step - size * gradient", "step + size * gradient", "06"),
    ],
)
def test_nbval_catches_a_broken_helper(tmp_path, module, right, wrong, lesson):
    file = shutil.copytree(ROOT / "course_utils", tmp_path / "course_utils") / module
    assert right in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(right, wrong), "utf-8")
    shutil.copy(LESSONS[lesson], tmp_path / "lesson.ipynb")
    nbval = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", "lesson.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert nbval.returncode == 1 and "Cell outputs differ" in nbval.stdout


def test_refreshing_twice_changes_nothing(tmp_path):
    copy = Path(shutil.copy(LESSONS["01"], tmp_path))
    versions = []
    for _ in range(2):
        subprocess.run([sys.executable, ROOT / "tools/refresh_notebooks.py", copy], check=True)
        versions.append(copy.read_bytes())
    assert versions[0] == versions[1]


def test_moves_and_reruns_do_not_grow_the_kernel():
    count = (
        "gc.collect(); print(len(gc.get_objects()), len(get_ipython().kernel.comm_manager.comms))"
    )
    drag = "for i in range(1000):\n    lab.sliders['eta'].value = 0.01 * (1 + i % 50)"
    rerun = ["lab = descent_lab()\nlab"] * 10
    setup = "import gc\nfrom course_utils.labs.descent import descent_lab"
    sources = [setup, *rerun[:3], drag, count, *rerun, drag, count]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, store_widget_state=False).execute()
    before, after = (
        [int(word) for word in cell.outputs[0].text.split()]
        for cell in notebook.cells
        if cell.source == count
    )
    assert after[1] == before[1] > 0
    assert after[0] - before[0] < 5000  # one figure that stayed alive would be some 15,000 objects
