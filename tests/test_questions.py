"""The lessons' fold-out answers, on labs made by the lessons' own cells with nothing else run."""

import re
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
OWN_GRADIENT = "students.T @ (1 / (1 + np.exp(-students @ theta)) - passed) / 12"
ASCENT = "__import__('course_utils.labs.ascent').labs.ascent.ascent_lab(X=features)"


def lab_from(lesson, call, edits):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    (source,) = [cell.source for cell in nbformat.read(path, 4).cells if call in cell.source]
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    setup, _, last_line = source.rpartition("\n")
    exec(setup, scope := {})
    return eval(last_line, scope)


@pytest.mark.parametrize(
    ("lesson", "call", "edits", "settings", "words"),
    [
        ("00", "knobs_lab(", {}, {"iterations": 100, "eta": 0.34}, "Diverging.*b = 2"),
        ("02", "covariance_lab(", {}, {"correlation": -0.7}, "4.00 and 2.25.* is -2.10"),
        ("02", "covariance_lab(", {}, {"spread_x1": 1}, "1.00 and 2.25.* is 1.05"),
        ("03", "eigenvector_lab(", {}, {"angle": 219}, "line up"),
        ("03", "ascent_lab(my", {}, {"iterations": 500}, r"\(0.78\d*, 0.62\d*\)\.$"),
        ("04", "outlier_lab(", {}, {"bearing": 219, "distance": 500}, "is at 39°"),
        ("04", "outlier_lab(", {}, {"bearing": 129, "distance": 300}, "is at 38°"),
        ("04", "outlier_lab(", {}, {"bearing": 129, "distance": 450}, "is at 130°"),
        ("05", "descent_lab(my", {}, {"iterations": 2000}, r"\(0, 5.97\)"),
        ("09", "descent_lab(", {}, {"iterations": 2000}, "is 286.*is 2859.7"),
        ("09", "descent_lab(", {"X=features": "X=chosen.X"}, {"iterations": 2000}, r"is 3\d{3}"),
        ("09", "descent_lab(", {"descent_lab(X=features, y=chosen.y)": ASCENT}, {}, "components"),
        ("10", "loss_lab(two", {}, {"iterations": 500}, "local minimum"),
        ("10", "loss_lab(two", {}, {"iterations": 500, "momentum": 0.9}, "to a minimum"),
        ("10", "loss_lab(two", {}, {"iterations": 500, "momentum": 0.95}, "local minimum"),
        ("10", "loss_lab(two", {"(1.7, 1.2)": "(0, 1.2)"}, {}, "saddle"),
        ("10", "loss_lab(abs", {}, {"eta": 0.2, "iterations": 500}, "Jittering"),
        (
            "10",
            "loss_lab(log",
            {"...": OWN_GRADIENT},
            {"iterations": 500, "momentum": 0.9},
            "(?s)Converged.*agrees with nudges",
        ),
    ],
)
def test_the_lab_bears_out_the_answer(lesson, call, edits, settings, words):
    lab = lab_from(lesson, call, edits)
    lab.set(**settings)
    assert re.search(words, lab.reading)
