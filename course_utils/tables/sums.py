"""Whether a table ends with the sums, or the means, of its columns.

A row of real data can equal the sum of those above it, as 3 does in 1, 2, 3. So the numbers must
add up, and the odds against their doing so by chance must be long.
"""

import math
import re

import numpy as np
import pandas as pd

from .._arrays import Array
from ..locale import _
from .cells import is_word
from .grid import Row

SURE, SUSPICIOUS = 1000, 30  # odds at which a row is left out, and at which it gets a note
MOST_ROUNDING = 0.005  # the share of a sum that rounding may account for
FINEST_PLACES = 9
ENOUGH_COLUMNS = 50
SUMS = re.compile(r"\b(totals?|totale|sums?|summe|gesamt|insgesamt|all)\b|[合总總][计計]", re.I)
MEANS = re.compile(r"\b(means?|averages?|avg|mittelwert|moyenne)\b|平均", re.I)


def summary_rows(table: pd.DataFrame, last_rows: list[Row], notes: list[str]) -> list[Row]:
    """Those of the last rows that only sum up the others. Each gets a note."""
    numbers = table.iloc[:, :ENOUGH_COLUMNS].select_dtypes("number")
    columns = [column.to_numpy(dtype=float) for _name, column in numbers.items()]
    for count in (2, 1):  # a row of sums and a row of means, or just one
        rows = last_rows[-count:]
        if len(last_rows) < count or len(table) < count + 2:
            continue
        if count == 2 and not any(MEANS.search(_label(row)) for row in rows):
            continue
        odds = min(
            _row_odds(_above_and_last(columns, count, place), last_rows[place])
            for place in range(-count, 0)
        )
        if odds >= SURE:
            for row in rows:
                notes.append(
                    _(
                        "Left out line {line}, which sums up the others: {cells}",
                        line=row.line,
                        cells=row.quoted(),
                    )
                )
            return rows
        label = _label(rows[-1])
        if count == 1 and (odds >= SUSPICIOUS or SUMS.match(label) or MEANS.match(label)):
            notes.append(
                _(
                    "Kept line {line}, but it may sum up the others. If it does, delete it from "
                    "the file: {cells}",
                    line=rows[0].line,
                    cells=rows[0].quoted(),
                )
            )
    return []


def _label(row: Row) -> str:
    return " ".join(filter(is_word, row.cells[:ENOUGH_COLUMNS]))


def _above_and_last(columns: list[Array], count: int, place: int) -> list[tuple[Array, float]]:
    """Each column's numbers above the last `count` rows, and its number in the row at `place`."""
    pairs = []
    for column in columns:
        above, last = column[:-count], float(column[place])
        finite = np.isfinite(above)
        if not finite.all():
            above = above[finite]
        says_nothing = last == 0 and above.sum() == 0
        if math.isfinite(last) and len(above) > 1 and not says_nothing:
            pairs.append((above, last))
    return pairs


@np.errstate(all="ignore")
def _row_odds(columns: list[tuple[Array, float]], row: Row) -> float:
    """The odds against the row matching by chance, or 0 if it does not match."""
    if MEANS.search(_label(row)):
        means = sum(_close(values.mean(), last, _last_place(last)) for values, last in columns)
        return SURE if means > 0 and 2 * means >= len(columns) else 0
    matches = [odds for values, last in columns if (odds := _column_odds(values, last))]
    if not matches:
        return 0
    called_sum, unlabelled = SUMS.search(_label(row)), not row.cells[0]
    if 2 * len(matches) < len(columns):  # rates and years are not summed, but these are many
        if max(matches) < SURE:
            return 0
        return SURE if called_sum or unlabelled else SUSPICIOUS
    if called_sum:
        return SURE
    # Columns in proportion, such as x and 2x, have equal odds, and are one coincidence.
    odds = math.prod(set(matches))
    return odds * SUSPICIOUS if unlabelled else odds


def _column_odds(values: Array, last: float) -> float:
    total = values.sum()
    if not _close(total, last, math.inf):
        return 0
    unit = _last_place(values)
    rounding = unit * math.sqrt(len(values)) + _last_place(last) / 2
    if not _close(total, last, rounding):
        return 0
    sizes = np.abs(values[values != 0])
    growing = len(values) > 2 and _close(values[:-1].sum(), values[-1], rounding)  # as 1, 1, 2, 4
    if len(sizes) < 2 or growing:
        return 1
    if _close(total, last, unit / 2) and sizes.max() / unit < 2**53:
        step = unit * np.gcd.reduce(np.round(sizes / unit).astype(np.int64))
    else:
        step = 2 * rounding
    # The cell could have had this many values, and a real row is seldom so much the largest.
    choices = max(abs(last), sizes.max()) / max(step, unit)
    largeness = max(abs(last) / sizes.mean(), 1)
    return max(round(float(choices * largeness**2), 3), 1)


def _close(exact: float, typed: float, rounding: float) -> bool:
    return abs(exact - typed) <= min(rounding, MOST_ROUNDING * abs(typed)) + 1e-12 * abs(typed)


def _last_place(values: Array | float) -> float:
    """The last decimal place that the values use, such as 0.01."""
    for places in range(FINEST_PLACES):
        if np.all(np.round(values, places) == values):
            return 10.0**-places
    return 10.0**-FINEST_PLACES
