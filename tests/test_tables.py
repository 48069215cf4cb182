"""One small table, saved in the ways that people save it."""

import io
import os
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import font_manager
from pandas.testing import assert_frame_equal

from course_utils.labs.explorer import Explorer
from course_utils.tables import LIMIT_MB, parse, read_table

CLEAN = "city,height,count\nOslo,1.5,10\nLima,-2.25,20\nPune,3.75,30\nKobe,4.5,40\n"
TABLE = pd.read_csv(io.StringIO(CLEAN))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "我的 data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def in_plain_pandas(table):
    return eval(table.attrs["pandas"], {"pd": pd})


SAVED_AS = {
    "clean": (CLEAN, ""),
    "semicolons": (CLEAN.replace(",", ";"), ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "decimal commas": (EUROPEAN, ""),
    "quoted decimal commas": (re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN), ""),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "UTF-16": (CLEAN.replace(",", "\t").encode("utf-16"), ""),
    "CRLF": (CLEAN.replace("\n", "\r\n"), ""),
    "blank lines": (CLEAN.replace("\n", "\n\n"), "empty rows"),
    "empty row": (CLEAN.replace("Pune", ",,\nPune"), "1 empty row"),
    "empty last column": (CLEAN.replace("\n", ",\n"), "1 empty column"),
    "empty first column": (re.sub("(?m)^(?=.)", ",", CLEAN), "1 empty column"),
    "padded": (CLEAN.replace(",", " , "), ""),
    "title": ("Heights, 2024\n\n" + EUROPEAN, "line 1, above the table: 'Heights, 2024'"),
    "padded title": ("Survey,,\n" + CLEAN, "'Survey'"),
    "notes": (CLEAN + "\nSource: a survey, 2024\n* estimated\n", "estimated"),
    "units": (CLEAN.replace("count\n", "count\n,cm,people\n"), "units"),
    "separator after data only": (re.sub(r"0\n", "0,\n", CLEAN), "1 empty column"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_same_table_and_a_word_on_what_was_left_out(read, capsys, way):
    content, note = SAVED_AS[way]
    table = read(content)
    assert_frame_equal(table, TABLE)
    printed = capsys.readouterr().out
    assert note in printed and bool(note) == bool(printed)
    np.testing.assert_array_equal(in_plain_pandas(table).iloc[:, 1:], TABLE.iloc[:, 1:])


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *[(["城市", "身高", "人数"], code) for code in ("gbk", "utf-8", "utf-16")],
        (["名", "x", "y"], "gbk"),
        (["Goë Nügü", "Veçrîrô", "y"], "utf-8"),
        (["x", "a−b", "y"], "utf-8"),
        (["Städte", "Größe", "Zahl"], "cp1252"),
        (["ville", "durée", "température (°C)"], "cp1252"),
    ],
)
def test_names_survive_their_encoding(read, names, encoding):
    table = read(CLEAN.replace("city,height,count", ",".join(names)).encode(encoding))
    assert list(table) == list(in_plain_pandas(table)) == names


@pytest.mark.parametrize("marker", ["NA", "?", "***", "", " ", " ? "])
def test_a_missing_value_keeps_its_column_numeric(read, marker):
    table = read(CLEAN.replace("-2.25", marker))
    for version in (table, in_plain_pandas(table)):
        np.testing.assert_array_equal(version["height"], [1.5, np.nan, 3.75, 4.5])


def test_no_header(read, capsys):
    table = read(CLEAN.partition("\n")[2])
    assert table.to_numpy().tolist() == TABLE.to_numpy().tolist()
    assert "header=1" in capsys.readouterr().out
    assert list(read("1,2\n3,4\n5,6\n", header=1)) == ["1", "2"]


def test_an_ambiguous_comma_is_asked_about(read):
    content = "a;b\n1,234;1\n2,500;2\n"
    with pytest.raises(ValueError, match="1,234.*decimal="):
        read(content)
    assert read(content, decimal=",")["a"].tolist() == [1.234, 2.5]
    assert read(content, decimal=".")["a"].tolist() == [1234, 2500]
    assert read(content + "3,5;3\n")["a"].tolist() == [1.234, 2.5, 3.5]


def test_a_column_that_stays_text_is_explained(read, capsys):
    assert read(CLEAN.replace("3.75", "3.7o"))["height"].tolist()[2] == "3.7o"
    assert "'3.7o' in data row 3" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"a,b\n", "no rows"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00[Content_Types].xml", "workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00", "picture"),
        (CLEAN.replace("3.75", "3,75"), "uneven rows.*line 4"),
    ],
)
def test_what_is_not_a_table_is_named(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_very_wide_table(read, tmp_path):
    table = pd.DataFrame(np.full((3, 8000), 0.1234567890123456)).add_prefix("gene")
    assert_frame_equal(read(table.to_csv(index=False)), table)
    assert "Only the first 2,000" in Explorer(tmp_path / "我的 data.csv").report.value


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no file at"):
        read_table(tmp_path / "big.csv")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(LIMIT_MB * 2**20 + 1)
    with pytest.raises(ValueError, match="limit of 200 MB"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(ValueError, match="limit of 200 MB"):
        parse(bytes(LIMIT_MB * 2**20 + 1), "upload.csv")


@given(
    st.integers(0, 10**6),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    st.sampled_from(["", "实验结果\n", "Results of 2024\n\n"]),
    st.sampled_from(["", "\n注：数据来自调查\n", "Source: our own survey\n"]),
)
def test_what_pandas_writes_comes_back(seed, marks, encoding, title, note):
    random = np.random.default_rng(seed)
    values = random.normal(size=(random.integers(4, 400), 3)) * 10.0 ** random.integers(-6, 6, 3)
    values[random.integers(len(values)), random.integers(3)] = np.nan
    table = pd.DataFrame(values, columns=["身高", "weight (kg)", "x, y"])
    text = title + table.to_csv(sep=marks[0], decimal=marks[1], index=False) + note
    assert_frame_equal(parse(text.encode(encoding), "t.csv"), table, rtol=1e-11, atol=0)


def explore(tmp_path, names, **options):
    table = pd.DataFrame(np.random.RandomState(0).rand(40, len(names)).round(2), columns=names)
    table.iloc[0, 0] = np.nan
    table.to_csv(tmp_path / "t.csv", index=False)
    return Explorer(tmp_path / "t.csv", **options)


def test_the_explorers_fold_out_answers():
    explorer = Explorer()
    assert "R² = 0.36" in explorer.summary
    explorer.features.value = ["bmi", "s5"]
    assert "R² = 0.28" in explorer.summary
    explorer.features.value, explorer.target.value = explorer.features.options, "s1"
    assert "R² = 0.99" in explorer.summary
    explorer.reset.click()
    assert "R² = 0.36" in explorer.summary


def test_the_explorer_says_what_is_wrong_and_recovers(tmp_path):
    explorer = explore(tmp_path, ["a", "b", "c"])
    assert "1 in a" in explorer.report.value and "missing or infinite value: 1" in explorer.summary
    explorer.features.value = ["c"]
    assert "at least one feature" in explorer.summary
    explorer.path.value = "<b>nowhere.csv"
    assert "no file at" in explorer.report.value and "<b>" not in explorer.report.value
    explorer.path.value = f'"{tmp_path / "t.csv"}"'
    assert "R²" in explorer.summary


def test_column_names_stay_text(tmp_path):
    explorer = explore(tmp_path, ["<b>", "$x$", r"$\oops{$"])
    assert "R²" in explorer.summary
    assert "&lt;b&gt;" in explorer.report.value and "<b>" not in explorer.report.value


@pytest.mark.filterwarnings("error:Glyph")
def test_a_chinese_name_is_drawn_in_characters(tmp_path):
    if not (os.environ.get("CI") or any("CJK" in f for f in font_manager.findSystemFonts())):
        pytest.skip("No Chinese font is installed.")
    assert "R²" in explore(tmp_path, ["身高", "年龄", "体重"]).summary
