"""Lesson 09's explorer, with its controls moved from Python."""

import os
import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager
from sklearn import decomposition, linear_model
from sklearn.datasets import load_diabetes
from sklearn.model_selection import train_test_split

from course_utils.estimators import LinearRegression
from course_utils.labs.explorer import Explorer


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def measurements(names, rows=40):
    values = np.random.RandomState(0).rand(rows, len(names)).round(2)
    values[:, -1] += values[:, 0]
    values[0, 0] = np.nan
    return pd.DataFrame(values, columns=names)


def explore(table, **options):
    table.to_csv("t.csv", index=False)
    return Explorer("t.csv", **options)


def test_the_lessons_fold_out_answers():
    explorer = Explorer()
    assert "R² = 0.36" in explorer.summary
    explorer.features.value = ["bmi", "s5"]
    assert "R² = 0.28" in explorer.summary
    explorer.features.value, explorer.target.value = explorer.features.options, "s1"
    assert "R² = 0.99" in explorer.summary
    explorer.reset.click()
    assert "R² = 0.36" in explorer.summary


def test_its_data_and_numbers_are_scikit_learns():
    explorer = Explorer()
    X, y = load_diabetes(return_X_y=True, scaled=False)
    np.testing.assert_allclose(explorer.X, X)
    np.testing.assert_allclose(explorer.y, y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    score = linear_model.LinearRegression().fit(X_train, y_train).score(X_test, y_test)
    for scale, data in [(True, X / X.std(axis=0)), (False, X)]:
        explorer.scale.value = scale
        kept = decomposition.PCA(2).fit(data).explained_variance_ratio_.sum()
        assert f"keeps {kept:.0%}" in explorer.summary and f"R² = {score:.2f}" in explorer.summary


def test_x_and_y_follow_the_choice():
    table = measurements(["a", "b", "c"])
    explorer = explore(table)
    explorer.target.value = "b"
    np.testing.assert_allclose(explorer.X, table[["a", "c"]][1:])
    np.testing.assert_allclose(explorer.y, table["b"][1:])
    explorer.features.value = ["b"]
    with pytest.raises(ValueError, match="at least one feature"):
        _ = explorer.X


def test_it_says_what_is_wrong_and_recovers():
    explorer = explore(measurements(["a", "b", "c"]))
    assert "a (1)" in explorer.notes.value and "missing or infinite value: 1" in explorer.summary
    explorer.picker.path.value = "<b>nowhere.csv"
    assert "no file at" in explorer.refusal.value and "<b>" not in explorer.refusal.value
    assert not explorer.code and explorer.table.empty
    explorer.picker.path.value = f'"{Path("t.csv").absolute()}"'
    assert "R²" in explorer.summary and not explorer.refusal.value
    assert not any("nowhere" in label for label, _ in explorer.picker.files.options)
    explorer.picker.header.value = "two"
    assert "Line 'two'" in explorer.summary


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pd.DataFrame({"a": ["x"] * 9, "b": range(9)}), "two columns of numbers"),
        (measurements(["a", "b"], rows=8), "every chosen column: 7"),
        (measurements(["a", "b"]).assign(b=1), "same in every held-out row"),
    ],
)
def test_a_table_that_cannot_be_analysed_is_refused(table, cause):
    assert cause in explore(table).refusal.value


def test_keywords_show_in_the_controls_and_belong_to_their_file():
    Path("greek.csv").write_bytes(("α:β\n" + "1,5:2\n2,5:7\n3,5:4\n" * 4).encode("cp1253"))
    Path("plain.csv").write_text("x,y\n" + "8.644,1\n7.125,3\n9.375,4\n" * 4, "utf-8")
    explorer = Explorer(Path("greek.csv"), sep=":", decimal=",", header=1, encoding="cp1253")
    assert explorer.table["α"][0] == 1.5 and explorer.picker.encoding.value == "cp1253"
    explorer.picker.files.value = "plain.csv"
    assert explorer.table["x"][0] == 8.644


def shown(explorer, kind):
    """The numbers of the lines that are shown as of this kind."""
    return [int(line) for line in re.findall(rf'"{kind}"><th>(\d+)', explorer.preview.value)]


def test_a_question_is_answered_beside_the_lines():
    data = measurements(["a", "b"]).to_csv(index=False)
    Path("t.csv").write_text(f"Survey\n\n{data}Total,1\nSource: us\n", "utf-8")
    explorer = Explorer("t.csv")
    assert "last=43" in explorer.refusal.value and "<td>Total</td>" in explorer.preview.value
    explorer.picker.last.value = "43"
    assert len(explorer.table) == 40 and not explorer.refusal.value
    assert shown(explorer, "left-out") == [1, 44, 45] and shown(explorer, "names") == [3]
    assert shown(explorer, "data") == [4, 5, 6, 41, 42, 43]
    assert "last=43" in explorer.code


def test_another_sheet_is_one_choice_away():
    with pd.ExcelWriter("t.xlsx") as workbook:
        measurements(["a", "b"]).to_excel(workbook, sheet_name="first", index=False)
        measurements(["c", "d"]).to_excel(workbook, sheet_name="second", index=False)
    explorer = Explorer("t.xlsx")
    assert list(explorer.table) == ["a", "b"]
    explorer.picker.sheet.value = "second"
    assert "target d" in explorer.summary and "sheet='second'" in explorer.code


@pytest.mark.parametrize("path", ["~Desktop/mydata.csv", "broken.xlsx", "x" * 300])
def test_a_file_that_fails_leaves_nothing_of_the_last(path):
    Path("broken.xlsx").write_bytes(b"PK\x03\x04")
    explorer = explore(measurements(["a", "b", "c"]))
    explorer.picker.path.value = path
    explorer.scale.value = False
    assert explorer.refusal.value and not explorer.preview.value and "R²" not in explorer.summary
    with pytest.raises(ValueError, match="no result"):
        _ = explorer.X


def test_later_cells_get_the_file_as_it_now_is_and_the_choice_stays():
    explorer = explore(measurements(["a", "b", "c", "d"]))
    explorer.features.value, explorer.target.value = ["a", "d"], "b"
    Path("t.csv").write_text("", "utf-8")
    assert explorer.table.empty and "empty" in explorer.refusal.value
    edited = measurements(["a", "b", "c", "d", "new"], rows=50)
    edited.to_csv("t.csv", index=False)
    np.testing.assert_allclose(explorer.X, edited[["a", "d"]][1:])
    assert explorer.source == "t.csv: 49 rows, with the target b and the features a, d."
    assert "Fitted on 36 rows" in explorer.summary and "new" in explorer.target.options


def test_changing_its_table_changes_nothing_else():
    explorer = explore(measurements(["a", "b"]))
    explorer.table.drop(columns="a", inplace=True)
    assert explorer.X.shape == (39, 1)


def lesson_cell(word):
    lesson = nbformat.read(Path(__file__).parents[1] / "notebooks/09_your_own_data.ipynb", 4)
    return next(it.source for it in lesson.cells if it.cell_type == "code" and word in it.source)


@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:ipywidgets")
@pytest.mark.parametrize("rows", [9, 10, 11])
def test_the_lesson_cross_validates_a_short_file(rows, capsys):
    explorer = explore(measurements(["a", "b"], rows))
    exec(
        lesson_cell("cross_val_score"), {"explorer": explorer, "LinearRegression": LinearRegression}
    )
    printed = capsys.readouterr().out
    assert printed.startswith(f"t.csv: {rows - 1} rows") and "nan" not in printed


def test_after_a_restart_the_lessons_sliders_say_that_they_have_the_sample(capsys):
    exec(lesson_cell("descent_lab"), {})
    assert capsys.readouterr().out.startswith("diabetes.csv (sample): 442 rows")


SHUFFLED = np.random.RandomState(0).permutation(40)


@pytest.mark.parametrize(
    ("name", "values", "left_out"),
    [
        ("", range(40), True),
        ("pupil", range(1001, 1041), True),
        ("PassengerId", SHUFFLED * 7, True),
        ("patient_id", SHUFFLED // 2, True),
        ("学号", SHUFFLED + 20240000, True),
        ("No.", SHUFFLED, True),
        ("year", range(1980, 2020), False),
        ("time", np.arange(40) + 0.5, False),
        ("acid", SHUFFLED * 7, False),
        ("NO", SHUFFLED // 2, False),
    ],
)
def test_a_row_number_or_id_is_no_feature_at_first(name, values, left_out):
    table = measurements(["a", "b"])
    table.insert(0, name, values)
    explorer = explore(table)
    assert explorer.X.shape[1] == (1 if left_out else 2)
    assert ("row number or an ID" in explorer.notes.value) == left_out
    explorer.features.value = explorer.features.options
    assert explorer.X.shape[1] == 2


def test_a_counter_stays_if_it_is_the_only_feature():
    assert explore(pd.DataFrame({"day": range(40), "height": SHUFFLED})).X.shape == (40, 1)


def check_the_code(explorer, capsys):
    names = {}
    exec(explorer.code, names)
    kept, score = re.search(r"keeps (\S+) .* R² = (\S+)", explorer.summary).groups()
    assert capsys.readouterr().out.endswith(f"variance kept: {kept}\nheld-out R²: {score}\n")
    np.testing.assert_array_equal(names["X"], explorer.X)
    assert len(explorer.code.splitlines()) <= 20 and len(explorer.code) < 1200


def test_the_samples_code_gives_the_labs_numbers(capsys):
    explorer = Explorer()
    check_the_code(explorer, capsys)
    assert "read_table(sample_file())" in explorer.code
    explorer.scale.value = False
    check_the_code(explorer, capsys)
    explorer.features.value = ["bmi"]
    check_the_code(explorer, capsys)


def test_the_code_copes_with_an_awkward_file(capsys):
    table = measurements(["it's {a}", 'b "c"\\', "gappy", "y"])
    table.loc[5:, "gappy"] = np.nan
    table.iloc[3, 1] = np.inf
    explorer = explore(table.assign(empty=np.nan, same=7, text="x"), sep=",", header=1)
    explorer.features.value = [*table.columns[:2], "same"]
    explorer.target.value = "y"
    check_the_code(explorer, capsys)
    assert "read_table('t.csv', sep=',', header=1)" in explorer.code


def test_a_wide_tables_code_is_short_and_a_very_wide_table_is_cut(capsys):
    check_the_code(explore(measurements([f"gene{j}" for j in range(500)], rows=12)), capsys)
    explorer = explore(measurements([f"gene{j}" for j in range(2500)], rows=12))
    assert "Only the first 2,000" in explorer.notes.value and explorer.X.shape == (11, 1999)


def test_column_names_stay_text():
    explorer = explore(measurements(["<b>", "$x$", r"$\oops{$"]))
    assert "R²" in explorer.summary
    for html in (explorer.notes.value, explorer.preview.value):
        assert "&lt;b&gt;" in html and "<b>" not in html


@pytest.mark.filterwarnings("error:Glyph")
def test_a_chinese_name_is_drawn_in_characters():
    if not (os.environ.get("CI") or any("CJK" in f for f in font_manager.findSystemFonts())):
        pytest.skip("No Chinese font is installed.")
    assert "R²" in explore(measurements(["身高", "年龄", "体重"])).summary
