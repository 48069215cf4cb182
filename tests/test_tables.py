"""Tables, saved in the ways that people save them."""

import csv
import io
import re
import statistics
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from course_utils.tables import read_table
from course_utils.tables.grid import LIMIT_MB

CLEAN = "city,height,count\nOslo,1.5,10\nLima,-2.25,20\nPune,3.75,30\nKobe,4.5,40\n"
TABLE = pd.read_csv(io.StringIO(CLEAN))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
NAN = np.nan
WORKBOOKS = Path(__file__).with_name("workbooks")
PAST_THE_HEAD = 400  # rows
reuses_its_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "我的 data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def notes(table):
    return "\n".join(table.attrs["notes"])


def check(table, columns, note=""):
    """The table is exactly this, and has this note or else none."""
    assert_frame_equal(table, pd.DataFrame(columns), check_exact=True)
    assert note in notes(table) and bool(note) == bool(notes(table))


SAVED_AS = {
    "clean": (CLEAN, ""),
    "no last line break": (CLEAN.strip(), ""),
    "semicolons": (CLEAN.replace(",", ";"), ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "bars": (CLEAN.replace(",", "|"), ""),
    "blanks": (CLEAN.replace(",", " "), ""),
    "aligned": (TABLE.to_string(index=False), ""),
    "aligned with tabs": (CLEAN.replace(",", "\t").replace("o\t", "o\t\t"), ""),
    "blanks and decimal commas": (EUROPEAN.replace(";", " "), ""),
    "decimal commas": (EUROPEAN, ""),
    "quoted decimal commas": (re.sub(r"(-?\d)\.(\d+)", r'"\1,\2"', CLEAN), ""),
    "full-width digits": (CLEAN.replace("-2.25", "－２．２５").replace("30", "３０"), ""),
    "typeset minus": (CLEAN.replace("-", "−"), ""),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "UTF-16": (CLEAN.replace(",", "\t").encode("utf-16"), ""),
    "CRLF": (CLEAN.replace("\n", "\r\n"), ""),
    "CR": (CLEAN.replace("\n", "\r"), ""),
    "blank lines": (CLEAN.replace("\n", "\n\n"), ""),
    "empty row": (CLEAN.replace("Pune", ",,\nPune"), ""),
    "empty first row": (CLEAN.replace("Oslo", '"","",""\nOslo'), ""),
    "empty last column": (CLEAN.replace("\n", ",\n"), ""),
    "empty first column": (re.sub("(?m)^(?=.)", ",", CLEAN), ""),
    "separator after data only": (CLEAN.replace("0\n", "0,\n"), ""),
    "separator after names only": (CLEAN.replace("t\nO", "t,\nO"), ""),
    "padded": (CLEAN.replace(",", " , "), ""),
    "title": ("Heights, 2024\n\n" + EUROPEAN, "line 1, above the table: 'Heights, 2024'"),
    "padded title": ("Survey,,\n" + CLEAN, "'Survey'"),
    "title set apart": ("Survey,of,heights\n\n" + CLEAN, "'Survey, of, heights'"),
    "title as wide as the table": ("Heights, counts, and cities\n" + CLEAN, "line 1, above"),
    "comments": ("# Exported: 2024\n# By: us\n" + CLEAN, "lines 1 to 2, above"),
    "padded details": ("Year,2024,\n" + CLEAN, "line 1, above"),
    "groups above the names": ("Place,Measured,\n" + CLEAN, "line 1, above"),
    "details as wide as the table": ("班级：,三班,日期：\n" + CLEAN, "line 1, above"),
    "a unit for every column": (CLEAN.replace("count\n", "count\nname,m,(all)\n"), "between"),
    "units in words": (CLEAN.replace("count\n", "count\nname,metres,people\n"), "between"),
    "footnote with a year": (CLEAN + "From our own survey, 2024\n", "line 6, below"),
    "scattered words": (CLEAN + ",see,\nour,,\n,,own\nlong,,notes\n", "lines 6 to 9, below"),
    "title over blanks": ("A survey, in 2024\n" + CLEAN.replace(",", " "), "line 1, above"),
    "footnotes": (CLEAN + "\nSource: a survey, 2024\n* estimated\n", "lines 7 to 8, below"),
    "padded footnote": (CLEAN + "Measured by the pupils themselves,,\n", "line 6, below"),
    "footnote of two lines": (CLEAN + '"Note: a\nsurvey",,\n', "line 6, below"),
    "units": (CLEAN.replace("count\n", "count\n,cm,people\n"), "line 2, between"),
    "dashes for units": (CLEAN.replace("count\n", "count\n,-,-\n"), "line 2, between"),
    "one unit": (CLEAN.replace("count\n", "count\n,cm,\n"), "line 2, between"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_same_table_and_a_word_on_what_was_left_out(read, capsys, way):
    content, note = SAVED_AS[way]
    table = read(content)
    check(table, TABLE, note)
    assert capsys.readouterr().out.strip() == notes(table)


UNNAMED = "No line names the columns"
KINDS = {
    "R's row names": (
        "mpg\tcyl\nA\t21.5\t6\nB\t22.8\t4\n",
        {"column 1": ["A", "B"], "mpg": [21.5, 22.8], "cyl": [6, 4]},
        "row names",
    ),
    "R's write.table": (
        '"a b" "c"\n"1" 21.5 "x y"\n"2" NA "z"\n',
        {"column 1": [1, 2], "a b": [21.5, NAN], "c": ["x y", "z"]},
        "row names",
    ),
    "blanks that could group thousands": (
        "height weight\n170 165.5\n180 172.3\n",
        {"height": [170, 180], "weight": [165.5, 172.3]},
        "",
    ),
    "a line break in a cell": (
        'id,c\n1,"ok\n"\n2,"a, b"\n3,z\n',
        {"id": [1, 2, 3], "c": ["ok", "a, b", "z"]},
        "line 2 opens a cell that spans lines",
    ),
    "an empty row in a cell": (
        'id,c\n1,"a\n,\nb"\n2,z\n',
        {"id": [1, 2], "c": ["a\n,\nb", "z"]},
        "line 2 opens a cell that spans lines",
    ),
    "ditto marks": (
        'name,class,score\nA,x,1\nB,",2\nC,",5\nD,y,4\n',
        {"name": ["A", "B", "D"], "class": ["x", ",2\nC,", "y"], "score": [1, 5, 4]},
        "line 3 opens a cell that spans lines",
    ),
    "an index beside text": (
        ",name,city\n0,Ann,Rome\n1,Bob,Oslo\n",
        {"column 1": [0, 1], "name": ["Ann", "Bob"], "city": ["Rome", "Oslo"]},
        "",
    ),
    "pandas' own names": (
        ",0,1\n0,5,7\n1,6,9\n",
        {"column 1": [0, 1], "0": [5, 6], "1": [7, 9]},
        "",
    ),
    "pandas' own names, no index": (
        "0,1,2,3\n1.5,2.5,3.5,4.5\n",
        {"0": [1.5], "1": [2.5], "2": [3.5], "3": [4.5]},
        "",
    ),
    "data that begin 0, 1": ("0,1\n1,5\n", {"column 1": [0, 1], "column 2": [1, 5]}, UNNAMED),
    "data that begin with a gap": (
        ",5\n1,6\n",
        {"column 1": [NAN, 1], "column 2": [5, 6]},
        UNNAMED,
    ),
    "years as names": (
        "city,2020,2021\nOslo,5,7\nLima,6,9\n",
        {"city": ["Oslo", "Lima"], "2020": [5, 6], "2021": [7, 9]},
        "",
    ),
    "uneven years as names": (
        "Country,1990,2000,2010,2015\nA,1,2,3,4\nB,5,6,7,2000\n",
        {"Country": ["A", "B"], "1990": [1, 5], "2000": [2, 6], "2010": [3, 7], "2015": [4, 2000]},
        "",
    ),
    "years and a word as names": (
        "2020,2021,both\n5,7,12\n",
        {"2020": [5], "2021": [7], "both": [12]},
        "",
    ),
    "years with no names": (
        "1990,1995\n1961,2003\n",
        {"column 1": [1990, 1961], "column 2": [1995, 2003]},
        UNNAMED,
    ),
    "a title and no names": (
        "Results of our 2024 survey\n1.5 2\n3.5 4\n",
        {"column 1": [1.5, 3.5], "column 2": [2, 4]},
        "line 1, above",
    ),
    "a first row of words": (
        "name,a,b\nAnn,absent,absent\nBob,1,2\nCy,3,5\n",
        {"name": ["Bob", "Cy"], "a": [1, 3], "b": [2, 5]},
        "line 2, between the names and the numbers: 'Ann, absent, absent'",
    ),
    "a first row of gaps": ("a,b\nx,NA\ny,2\n", {"a": ["y"], "b": [2]}, "line 2, between"),
    "sums worked out beside the table": (
        "x,y,,,,\n1,2.2,,,,\n2,4.1,,mean,sd,n\n3,5.9,,5.05,2.5,4\n4,8,,,,\n",
        {
            "x": [1, 2, 3, 4],
            "y": [2.2, 4.1, 5.9, 8],
            "column 4": [None, "mean", "5.05", None],
            "column 5": [None, "sd", "2.5", None],
            "column 6": [None, "n", "4", None],
        },
        "'mean' in line 3",
    ),
    "a named column with nothing in it": ("a,b\n1,\n", {"a": [1], "b": [NAN]}, "'b' is empty"),
    "years as data": (
        "from,to\n2020,2021\n5,7\n",
        {"from": [2020, 5], "to": [2021, 7]},
        "",
    ),
    "a name like a missing mark": ("glass,Na\nA,13.5\n", {"glass": ["A"], "Na": [13.5]}, ""),
    "repeated names": ("a,a\n1,2\n", {"a": [1], "a (2)": [2]}, ""),
    "only text": ("a,,c\nx,y,z\n", {"a": ["x"], "column 2": ["y"], "c": ["z"]}, ""),
    "one column of names": ("name\nAnn Lee\nBob Ray\n", {"name": ["Ann Lee", "Bob Ray"]}, ""),
    "three decimals": ("x\n24.789\n64.804\n", {"x": [24.789, 64.804]}, ""),
    "missing marks in text": (
        "word,n\nNone,1\n-,2\nNa,?\n*,4\nNA,5\n,6\nok,7\n",
        {"word": ["None", "-", "Na", "*", "NA", None, "ok"], "n": [1, 2, NAN, 4, 5, 6, 7]},
        "",
    ),
    "only missing marks": ("a,n\nNone,1\n-,2\n", {"a": ["None", "-"], "n": [1, 2]}, ""),
    "long IDs and a gap": (
        "id,n\n110101199003071234,1\n,2\n110101199003071235,4\n",
        {"id": ["110101199003071234", None, "110101199003071235"], "n": [1, 2, 4]},
        "looks like a code",
    ),
    "longer IDs": (
        "id,n\n12345678901234567890,1\n5,2\n",
        {"id": ["12345678901234567890", "5"], "n": [1, 2]},
        "looks like a code",
    ),
    "leading zeros": (
        "zip,n\n01234,1\n98765,2\n",
        {"zip": ["01234", "98765"], "n": [1, 2]},
        "code",
    ),
    "a comma beside points": (
        'a,b\n"1,2",1.75\n"3,4",1.5\n',
        {"a": ["1,2", "3,4"], "b": [1.75, 1.5]},
        "'1,2' in line 2 is not a number with decimal=\".\"",
    ),
    "wide digits and a gap": ("a,b\n１２,1\n?,2\n", {"a": [12, NAN], "b": [1, 2]}, ""),
    "English thousands": ('a,b\n"1,234",1.75\n987,2\n', {"a": [1234, 987], "b": [1.75, 2]}, ""),
    "German thousands": ("a;b\n1.234,5;1\n2.000;2\n", {"a": [1234.5, 2000], "b": [1, 2]}, ""),
    "a title over two columns": ("# Survey\nx,y\n1,2\n", {"x": [1], "y": [2]}, "line 1, above"),
    "a title over text": ("Survey\nx,y\na,b\n", {"x": ["a"], "y": ["b"]}, "line 1, above"),
    "French and Swiss thousands": (
        "a;b\n1 234,5;1'000\n2\u202f000;2\n",
        {"a": [1234.5, 2000], "b": [1000, 2]},
        "",
    ),
    "percentages": ("a,b\n4.5%,1\n7 %,2\n", {"a": [4.5, 7], "b": [1, 2]}, "without its %"),
    "dollars": ('a,b\n"$250,000",1\n-$5,2\n', {"a": [250_000, -5], "b": [1, 2]}, "without its $"),
    "euros": ("a;b\n1.234,5 €;1\n:;2\n", {"a": [1234.5, NAN], "b": [1, 2]}, "without its €"),
    "two units": ("a,b\n5%,1\n0.07,2\n", {"a": ["5%", "0.07"], "b": [1, 2]}, "'0.07' in line 3"),
    "a slip": (
        "a,b\nx,1\ny,3.7o\nz,2\n",
        {"a": ["x", "y", "z"], "b": ["1", "3.7o", "2"]},
        "'3.7o' in line 3 is not a number",
    ),
    "gaps at both ends": ("a,b\n1,\n2,5\nNA,3\n", {"a": [1, 2, NAN], "b": [NAN, 5, 3]}, ""),
    "a last row with only a name": (
        "a,b\nx,1\nAnn Marie de la Cruz,\n",
        {"a": ["x"], "b": [1]},
        "line 3, below the last numbers",
    ),
    "a short row": (
        "a,b,c\n1,2,3\n4,5\n7,8,9\n",
        {"a": [1, 4, 7], "b": [2, 5, 8], "c": [3, NAN, 9]},
        "Too few cells in line 3",
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file_gives_its_values(read, kind):
    content, columns, note = KINDS[kind]
    check(read(content), columns, note)


@pytest.mark.parametrize(
    ("usual", "late", "value", "note"),
    [
        ("7,1", "01234,1", "01234", "code"),
        ("7,1", "110101199003071234,1\n,1", "110101199003071234", "code"),
        ("7;1", "1,5;1", 1.5, ""),
        ('"1,234.5",1', '"1,2",1', "1,2", "not a number with"),
        ("7.5,1", "oops,1", "oops", "line 402"),
        ("NA,1", "2.5,1", 2.5, ""),
        ("7.5,1", " ?   ,1\n2.5,1", NAN, ""),
    ],
)
def test_a_cell_far_from_both_ends_counts_too(read, usual, late, value, note):
    header = "a;b\n" if ";" in usual else "a,b\n"
    rows = f"{usual}\n" * PAST_THE_HEAD
    table = read(f"{header}{rows}{late}\n{rows}")
    np.testing.assert_equal(table["a"].tolist()[PAST_THE_HEAD], value)
    assert note in notes(table) and bool(note) == bool(notes(table))


@pytest.mark.parametrize("mark", ["NA", "?", "***", "", " ", " ? ", "None", "-", "#N/A", ":"])
def test_a_missing_value_keeps_its_column_numeric(read, mark):
    check(read(CLEAN.replace("-2.25", mark)), TABLE.replace(-2.25, NAN))


def test_the_table_can_be_edited(read):
    table = read(CLEAN)
    table.loc[0] = ["Rome", 2.5, 15]
    assert table.loc[0].tolist() == ["Rome", 2.5, 15]


def test_the_keywords_are_obeyed(read):
    assert list(read("1,2\n3,4\n5,7\n", header=1)) == ["1", "2"]
    assert read("a,b\nc,d\n", header=0).to_numpy().tolist() == [["a", "b"], ["c", "d"]]
    check(read("x,y\n\na,b\n1,2\n", header=3), {"a": [1], "b": [2]}, "line 1, above")
    check(read("a,b\n1,2\n3,4\n", last=2), {"a": [1], "b": [2]}, "line 3, below")
    assert len(read(SALES + "Total,70,829.6\nSource: us\n", last=7)) == 6
    check(read("a:b\n1:2\n", sep=":"), {"a": [1], "b": [2]})
    check(read("a b\nx,1  y,2\n", sep=r"\s+"), {"a": ["x,1"], "b": ["y,2"]})
    check(read("α,β\n1,2\n".encode("cp1253"), encoding="cp1253"), {"α": [1], "β": [2]})
    for encoding in ("utf-8-sig", "utf-8"):
        check(read(CLEAN.encode("utf-8-sig"), encoding=encoding), TABLE)
    check(read("price;lat\n1,5;48.137\n", decimal=","), {"price": [1.5], "lat": [48137]})


def test_a_doubtful_mark_is_asked_about(read):
    content = "a;b\n1,234;1\n2,500;2\n"
    with pytest.raises(ValueError, match="1,234.*decimal="):
        read(content)
    assert read(content, decimal=",")["a"].tolist() == [1.234, 2.5]
    assert read(content, decimal=".")["a"].tolist() == [1234, 2500]
    assert read(content + "3,5;4\n")["a"].tolist() == [1.234, 2.5, 3.5]
    with pytest.raises(ValueError, match="1.234.*decimal="):
        read(content.replace(",", "."))
    with pytest.raises(ValueError, match="'48.137' in line 2.*decimal="):
        read("price;lat\n1,5;48.137\n")


def test_one_number_or_two_is_asked_about(read):
    for content in ("x\n1,5\n2,25\n", "x\n1,5\n2\n3\n", "x\n1 234\n2 500\n"):
        with pytest.raises(ValueError, match="one number or two"):
            read(content)
    check(read("x\n1,5\n2,25\n", decimal=","), {"x": [1.5, 2.25]})
    check(read("x\n1 234\n2 500\n", decimal="."), {"x": [1234, 2500]})
    assert read("x\n1,5\n2,25\n", sep=",").to_numpy().tolist() == [[1, 5], [2, 25]]


@pytest.mark.parametrize("rows", [2, 3000])
@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *[("城市,身高", code) for code in ("gbk", "utf-8", "utf-16")],
        ("名,x", "gbk"),
        ("Goë Nügü,Veçrîrô", "utf-8"),
        ("x,a−b", "utf-8"),
        *[(names, "cp1252") for names in ("Temp °C,x", "año,x", "Städte,Größe", "durée,prix €")],
        ("年齡,體重", "big5"),
        ("年齢,体重", "shift_jis"),
    ],
)
def test_names_survive_their_encoding_and_a_guess_is_named(read, names, encoding, rows):
    content = (names + "\n" + "1.5,20\n" * rows).encode(encoding)
    table = read(content)
    assert ",".join(table) == names
    guesses = re.findall(r'Guessed encoding="(.*?)"', notes(table))
    assert len(guesses) == (0 if encoding.startswith("utf") else 1)
    assert all(content.decode(guess).startswith(names) for guess in guesses)


def test_the_encoding_may_show_only_at_the_end(read):
    table = read(("name,x\n" + "Ann,1.5\n" * 40_000 + "Müller,2\n").encode("cp1252"))
    assert table["name"].iloc[-1] == "Müller"


SALES = "shop,sold,income\nA,12,130.25\nB,31,377.5\nC,7,81.75\nD,20,240.1\n"
MORE_SALES = SALES + "E,5,70.4\n"


@pytest.mark.parametrize(
    ("data", "ending"),
    [
        (SALES, "Grand Total,70,829.6\n"),
        (SALES, ",,\nTotal,,829.6\nSource: the tills\n"),
        (SALES, "Average per shop,17.5,207.4\n"),
        (SALES, "Total,70,829.6\nMean,17.5,207.4\n"),
        (MORE_SALES, ",75,900.00\n"),
        (MORE_SALES, "Yhteensä,75,900.01\n"),
        ("year,sold\n2020,120\n2021,315\n2023,77\n", "Total,512\n"),
    ],
)
def test_a_plain_row_of_sums_is_left_out(read, data, ending):
    check(read(data + ending), pd.read_csv(io.StringIO(data)), "below the last numbers")


@reuses_its_file
@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [
            {"Total": sum, "Average": statistics.mean, "Highest": max},
            {"Mean": statistics.mean, "SD": statistics.stdev},
            {"合计": sum, "均值": statistics.mean},
            {"Min": min, "Median": statistics.median, "Variance": statistics.variance, "n": len},
        ]
    ),
)
def test_a_class_is_read_without_its_statistics(read, seed, closing):
    marks = np.random.default_rng(seed).integers(30, 100, (2, 40)).tolist()
    pupils = {"name": [f"pupil {i}" for i in range(40)], "maths": marks[0], "art": marks[1]}
    text = pd.DataFrame(pupils).to_csv(index=False)
    for label, statistic in closing.items():
        text += f"{label},{statistic(marks[0]):.1f},{statistic(marks[1]):.2f}\n"
    check(read(text), pupils, "Left out lines 42 to")


@pytest.mark.parametrize(
    "content",
    [
        "mass,ext\n100,2.4\n200,4.9\n300,7.3\n",
        "n,t\n1,0.5\n2,1.1\n4,2.0\n8,4.1\n16,7.7\n",
        "x\n1\n2\n3\n",
        "x,y,z,w\n1,2,10,0.5\n2,4,20,1\n3,6,30,1.5\n",
        "x\n1\n2\n3\n6\n",
        "x,y\n" + "0,0\n" * 20,
        "x,y\n" + "0,0\n" * 20 + "517,3.25\n0,0\n517,3.25\n",
        "x,y\n-1,-5\n1,5\n0,0\n",
        "x\n1\n" + "".join(f"{2**n}\n" for n in range(12)),
        "x\n" + "".join(f"{2**n}\n" for n in range(20)),
        "x,y,z\n" + "1,5,2\n" * 12 + "12,0,0\n",
        SALES + "E,17.5,207.4\n",
        SALES + "Max,15,190.5\n",
        SALES + "Mean Girls,15,190.5\n",
        "x,y\ninf,1\n-inf,2\n1e308,4\n1e308,8\n",
        "name,x\nA,inf\nB,-inf\nSD,4\n",
        "grade,x\npoor,1\nfair,4\naverage,9\ngood,2\n",
        "grade,x\naverage,1\ngood,3\naverage,2\n",
    ],
)
def test_a_row_of_data_is_not_lost_to_a_coincidence(read, content):
    check(read(content), pd.read_csv(io.StringIO(content)))


DETAILS = "".join(f"{key},{value}\n" for key, value in zip("abcdefgh", "1x23y456", strict=True))
POINTS = "t,v\n0,1.5\n1,2.5\n2,2.75\n3,4\n"
QUESTIONS = {  # the file, a line that is quoted, and how many rows each answer gives
    "a total that is wrong": (SALES + "Total,15,190.5\n", "Total, 15", {"last=5": 4, "last=6": 5}),
    "more under a total": (
        SALES + "Total,70,829.6\nTarget,80,900\n",
        "Target, 80",
        {"last=5": 4, "last=7": 6},
    ),
    "a sum of few, unnamed": (SALES + ",70,829.6\n", "70, 829.6", {"last=5": 4, "last=6": 5}),
    "a result under the data": (POINTS + "slope,0.8\n", "slope, 0.8", {"last=5": 4, "last=6": 5}),
    "a first point like pandas' names": (
        "0,1\n0.5,1.6\n1.0,2.7\n",
        "0, 1",
        {"header=1": 2, "header=0": 3},
    ),
    "a first row like years": (
        "A,1850,1990\nB,700,820\nC,950,3100\n",
        "A, 1850, 1990",
        {"header=1": 2, "header=0": 3},
    ),
    "years under merged names": (
        "Region,Population,,GDP,\n,2020,2021,2020,2021\nN,5,6,70,80\nS,7,8,60,65\n",
        "2020, 2021",
        {"header=1": 3, "header=2": 2, "header=0": 3},
    ),
    "details above the names": (
        "Class,3B,Teacher\n" + CLEAN,
        "city, height, count",
        {"header=1": 4, "header=2": 4, "header=0": 4},
    ),
    "keys and values above two columns": (
        DETAILS + POINTS,
        "t, v",
        {"header=2": 11, "header=5": 8, "header=9": 4, "header=0": 13},
    ),
    "a detail that passes for data": (
        "Year,2024\nname,mark\nA,1\nB,4\n",
        "name, mark",
        {"header=2": 2, "header=0": 4},
    ),
}


@pytest.mark.parametrize("doubt", QUESTIONS)
def test_a_doubt_is_asked_about_and_each_answer_is_obeyed(read, doubt):
    content, quote, answers = QUESTIONS[doubt]
    with pytest.raises(ValueError, match=quote) as question:
        read(content)
    assert re.findall(r"\w+=\d+", str(question.value)) == list(answers)
    for answer, rows in answers.items():
        keyword, line = answer.split("=")
        assert len(read(content, **{keyword: int(line)})) == rows


def test_small_random_tables_keep_their_last_rows(read):
    random = np.random.default_rng(0)
    for _ in range(300):
        shape = random.integers(3, 7), random.integers(1, 4)
        values = random.integers(random.choice([-2, 0]), random.choice([2, 4, 10]), shape)
        assert len(read(pd.DataFrame(values).add_prefix("x").to_csv(index=False))) == len(values)


@reuses_its_file
@given(st.integers(0, 10**6), st.integers(0, 4))
def test_sums_are_found_though_the_cells_were_rounded(read, seed, places):
    random = np.random.default_rng(seed)
    values = random.uniform(100, 1000, (random.integers(5, 500), 3))
    table = pd.DataFrame(np.vstack([values, values.sum(axis=0)])).round(places).add_prefix("x")
    assert_frame_equal(read(table.to_csv(index=False)), table[:-1])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b"\n \n", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00[Content_Types].xml", {}, "workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00", {}, "picture"),
        (b"%PDF-1.4\n1 0 obj\n", {}, "document"),
        (CLEAN.replace("3.75", "3,75"), {}, "uneven rows.*line 4"),
        ("a,b\n" + "1,2\n" * PAST_THE_HEAD + "1,2,3\n1,2\n", {}, "uneven rows.*line 402"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", {}, "uneven rows.*line 3"),
        (CLEAN.replace("Pune", '"Pune'), {}, "quote in line 4"),
        (CLEAN + "x" * 200_000, {}, "Line 6.*enormous"),
        (CLEAN, {"encoding": "uft-8"}, "'uft-8' is not a known encoding"),
        ("año\n1\n".encode("cp1252"), {"encoding": "utf-8"}, "not text in utf-8"),
        (CLEAN, {"header": 9}, "Line 9 is empty, or not in the file"),
        (CLEAN, {"last": 1}, "no rows"),
        (CLEAN, {"last": -1}, "Line -1"),
        (CLEAN, {"last": "4"}, "Line '4'"),
        (CLEAN, {"sep": "::"}, "sep must be"),
        (CLEAN, {"decimal": ";"}, "decimal must be"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_named(read, content, options, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, **options)


def test_very_wide_tables_and_very_long_cells(read):
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (3, 10_000))).add_prefix("gene")
    check(read(table.to_csv(index=False)), table)
    check(read(CLEAN + "x" * 40_000), TABLE, "line 6, below")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no file at"):
        read_table("~Desktop/mydata.csv")
    with pytest.raises(ValueError, match="no file at"):
        read_table(tmp_path / "big.csv")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(LIMIT_MB * 2**20 + 1)
    with pytest.raises(ValueError, match="limit of 200 MB"):
        read_table(tmp_path / "big.csv")


def test_a_workbook_is_just_another_grid(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("sales")  # after an empty one
    rows = [["A", "007", 1.234], ["B", "012", "?"], ["None", "100", 64.804], ["D", "101", 7.5]]
    for row in [["Sales"], [], ["shop", "code", "income"], *rows, ["Total", None, 73.538]]:
        sheet.append([None, *row])
    workbook.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    columns = {
        "shop": ["A", "B", "None", "D"],
        "code": ["007", "012", "100", "101"],
        "income": [1.234, NAN, 64.804, 7.5],
    }
    check(table, columns, "Read the sheet 'sales'")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_what_libreoffice_writes_is_read(suffix):
    """A hidden sheet and a cover, and then a titled table with formats, formulas and totals."""
    path, i = WORKBOOKS / f"sales.{suffix}", np.arange(1, 7)
    table = read_table(path)
    assert table["day"].tolist() == [f"2024-01-0{day + 1}" for day in i]
    expected = {
        "n": i**2 + 3,
        "share": 0.045 * i,
        "price": 1000 + 1.234 * i,
        "twice": 2 * (i**2 + 3),
        "err": [-1, NAN, 1, 1 / 2, 1 / 3, 1 / 4],
    }
    assert_frame_equal(table[list(expected)], pd.DataFrame(expected), rtol=1e-12)
    assert "'Data'. For another, set sheet to one of ['secret', 'Cover']" in notes(table)
    assert "lines 11 to 12, below" in notes(table)
    assert len(read_table(path, header=4, last=7)) == 3
    check(read_table(path, sheet="secret"), {"a": [1], "b": [2]}, "'secret'")
    with pytest.raises(ValueError, match="one of .*'Data'.*not 'data'"):
        read_table(path, sheet="data")


def rewritten(folder, change):
    """The workbook, with `change` made to the XML of each of its parts."""
    with (
        zipfile.ZipFile(WORKBOOKS / "sales.xlsx") as old,
        zipfile.ZipFile(folder / "t.xlsx", "w") as new,
    ):
        parts = {name: old.read(name).decode() for name in old.namelist()}
        assert any(change(xml) != xml for xml in parts.values())
        for name, xml in parts.items():
            new.writestr(name, change(xml))
    return folder / "t.xlsx"


def with_empty_fills(xml):
    return re.sub("<fill>.*?</fill>", "<fill/>", xml)


def in_strict_open_xml(xml):
    usual = r"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    return re.sub(usual, r"purl.oclc.org/ooxml/\1", xml)


@pytest.mark.parametrize("change", [with_empty_fills, in_strict_open_xml])
def test_other_programs_workbooks_are_read(tmp_path, change):
    table = read_table(rewritten(tmp_path, change))
    assert_frame_equal(table, read_table(WORKBOOKS / "sales.xlsx"))


def test_formulas_that_were_never_worked_out_get_a_note(tmp_path):
    pd.DataFrame({"a": [1, 2], "b": ["=A2*2", "=A3*2"]}).to_excel(tmp_path / "t.xlsx", index=False)
    check(read_table(tmp_path / "t.xlsx"), {"a": [1, 2], "b": [NAN, NAN]}, "formulas")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_damaged_workbook_is_read_or_refused(tmp_path, suffix):
    whole, path, refusals = (
        (WORKBOOKS / f"sales.{suffix}").read_bytes(),
        tmp_path / f"t.{suffix}",
        [],
    )
    for place in range(0, len(whole), 97):
        for damaged in (whole[:place], whole[:place] + b"\xff" * 8 + whole[place + 8 :]):
            path.write_bytes(damaged)
            try:
                read_table(path)
            except ValueError as error:
                refusals.append(str(error))
    assert sum("damaged" in refusal for refusal in refusals) > 0.9 * len(refusals)


@pytest.mark.parametrize(("cell", "cause"), [("XFD700", "stray cell"), ("XFD9000", "limit")])
def test_a_stray_cell_far_away_is_refused(tmp_path, cell, cause):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active[cell] = "x", " "
    workbook.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match=cause):
        read_table(tmp_path / "t.xlsx")


def test_a_workbooks_numbers_typed_as_text_follow_the_decimal_mark(tmp_path):
    pd.DataFrame({"a": ["1,5", "2,25"], "b": [1.234, 7]}).to_excel(tmp_path / "t.xlsx", index=False)
    check(read_table(tmp_path / "t.xlsx"), {"a": ["1,5", "2,25"], "b": [1.234, 7]}, 'decimal="."')
    check(read_table(tmp_path / "t.xlsx", decimal=","), {"a": [1.5, 2.25], "b": [1.234, 7]})


def test_a_false_or_huge_workbook_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "t.xlsx"
    path.write_text(CLEAN, "utf-8")
    with pytest.raises(ValueError, match="not a workbook"):
        read_table(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2**21))
    with pytest.raises(ValueError, match="not a workbook"):
        read_table(path)
    monkeypatch.setattr("course_utils.tables.grid.LIMIT_MB", 1)
    with pytest.raises(ValueError, match="holds 2.0 MB"):
        read_table(path)


def random_numbers(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(random.integers(4, 400), 3)) * 10.0 ** random.integers(-6, 6, 3)
    values[random.integers(len(values)), random.integers(3)] = NAN
    return values


@reuses_its_file
@given(
    st.integers(0, 10**6),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|."]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    st.sampled_from(["", "实验结果\n", "Results of 2024\n\n"]),
    st.sampled_from(["", "\n注：数据来自调查\n", "Source: our own survey\n"]),
)
def test_what_pandas_writes_comes_back(read, seed, marks, encoding, title, note):
    table = pd.DataFrame(random_numbers(seed), columns=["身高", "weight (kg)", "x, y"])
    text = title + table.to_csv(sep=marks[0], decimal=marks[1], index=False) + note
    assert_frame_equal(read(text.encode(encoding)), table, rtol=1e-11, atol=0)


@reuses_its_file
@given(
    st.integers(0, 10**6),
    st.sampled_from([" ", ",", "\t"]),
    st.sampled_from(["%.18e", "%26.15g"]),
    st.booleans(),
)
def test_what_numpy_writes_comes_back(read, seed, delimiter, form, named):
    values, file = random_numbers(seed), io.StringIO()
    np.savetxt(file, values, form, delimiter, header=delimiter.join("abc") if named else "")
    table = read(file.getvalue())
    np.testing.assert_allclose(table, values, rtol=1e-11)
    assert table.columns[-1] == ("c" if named else "column 3")


@reuses_its_file
@given(
    st.integers(0, 10**6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_what_the_csv_module_writes_comes_back(read, seed, delimiter, quoting):
    random, file = np.random.default_rng(seed), io.StringIO()
    words = ["None", "-", "a, b", "c;d", 'a 5" disc', "two\nlines", "a\n\n,\nb", "身高", "#1 hit"]
    size = random.integers(3, 400)
    table = pd.DataFrame(
        {
            "word": ["first", *random.choice(words, size - 1)],
            "count": random.integers(-(10**6), 10**6, size),
            "share": random.random(size).round(4),
            "remark": [*random.choice(words, size - 1), "last"],
        }
    )
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerows([list(table), *table.itertuples(index=False)])
    assert_frame_equal(read(file.getvalue()), table, check_exact=True)


@pytest.mark.parametrize("seed", range(3))
def test_what_pandas_writes_to_a_workbook_comes_back(tmp_path, seed):
    table = pd.DataFrame(random_numbers(seed), columns=["身高", "weight (kg)", "x, y"])
    table.to_excel(tmp_path / "t.xlsx", index=False)
    assert_frame_equal(read_table(tmp_path / "t.xlsx"), table, rtol=1e-11, atol=0)
