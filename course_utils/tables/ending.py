"""Which is the last line of data, where the lines that close a table have numbers too."""

import re

import numpy as np
import pandas as pd

from ..locale import _
from .cells import is_word
from .grid import Row, cite
from .shape import Shape

STATISTICS = {  # under pandas' names for them
    "sum": "(grand )?totals?|totale|sums?|summe|gesamt|insgesamt|all|[合总總][计計和]",
    "mean": "means?|averages?|avg|mittelwert|moyenne|平均[值分数]?|均值",
    "median": "median|中位数",
    "std": r"sd|std|st(d|andard)?\.? ?dev(iation)?|标准差",
    "var": "var(iance)?|方差",
    "max": "max(imum)?|highest|最[大高][值分]?",
    "min": "min(imum)?|lowest|最[小低][值分]?",
    "count": "count|n|[人个]数",
}
# A whole label that is nothing else. A pupil may be called Max, and a state SD.
UNMISTAKABLE = re.compile(rf"(?!(max|min|sd|n|all)$)({'|'.join(STATISTICS.values())})\W*", re.I)
MOST_CLOSING = 10  # rows
FEWEST_SUMMED = 5
ROUNDING = 0.001  # the share of a sum that the rounding of its terms may account for


@np.errstate(all="ignore")
def count_closing(rows: list[Row], table: pd.DataFrame, shape: Shape) -> int:
    """How many of the last rows plainly sum up the others. `table` holds all the rows."""
    numbers = table.select_dtypes("number")
    for start in range(max(2, len(rows) - MOST_CLOSING), len(rows)):
        label = _label(rows[start])
        if not _statistic(label) or any(label in row.cells for row in rows[:start]):
            continue  # a label that comes twice is a category
        closing = [_statistic(_label(row)) for row in rows[start:]]
        agree = [
            statistic and _agrees(numbers.iloc[i], numbers[:start].agg(statistic))
            for i, statistic in enumerate(closing, start)
        ]
        if all(agree):
            return len(closing)
        if UNMISTAKABLE.fullmatch(label) and (agree[0] or all(closing)):
            raise _question(rows, start)

    above, final = numbers[:-1], numbers.iloc[-1]
    summed = np.isclose(final, above.sum(), rtol=ROUNDING, atol=0)
    # Among zeros, or in 1, 1, 2, 4, 8, a row is the sum of the others by nature.
    telling = summed & (final.abs() > above.abs().max()) & (final != 2 * above[-1:].sum())
    if any(telling) and all(summed) and len(above) >= FEWEST_SUMMED:
        return 1
    unlabelled_sums = any(telling) and "" in rows[-1].at(shape.used)
    if unlabelled_sums or (0 in shape.numeric and is_word(rows[-1].cells[0])):
        raise _question(rows, len(rows) - 1)
    return 0


def _label(row: Row) -> str:
    return next(filter(is_word, row.cells), "")


def _statistic(label: str) -> str | None:
    for name, words in STATISTICS.items():
        if re.search(f"(?<![a-z])({words})(?![a-z])", label, re.I):
            return name
    return None


def _agrees(typed: pd.Series, exact: pd.Series) -> bool:
    """Whether the row has numbers, and each is the exact one, rounded to some place."""
    close = [np.isclose(typed, exact.round(places), rtol=ROUNDING) for places in range(9)]
    return typed.notna().any() and np.any([*close, typed.isna()], axis=0).all()


def _question(rows: list[Row], start: int) -> ValueError:
    message = _(
        "Where do the data end? There is doubt about {lines}: {cells}. Set last={before} to stop "
        "short of that, or last={end} to read it as data.",
        before=rows[start - 1].line,
        end=rows[-1].line,
        **cite(rows[start:]),
    )
    return ValueError(message)
