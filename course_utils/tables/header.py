"""Which line names the columns: of those above the data, the one that names the most."""

import re
from itertools import pairwise

from ..locale import _
from .cells import is_number, is_word
from .grid import Row, cite
from .shape import Shape, mostly

YEAR = re.compile("(18|19|20)[0-9][0-9]")
MOST_READINGS = 4
PREAMBLE = 20  # so many lines may look like data, and yet stand above the names
UNIT = re.compile(
    r"[(\[（].*|.{0,3}[%$£¥€°℃µμ²³].{0,3}|\w{1,4}/\w{1,3}|[kcmn]?(m|g|s|l|v|w|j|hz|pa|mol)|[ank]"
    r"|h|min|sec|ft|in|lbs?|mph|kwh|kcal|ppm|usd|eur|gbp|(second|minute|hour|day|year|unit|point)s"
    r"|[万亿千厘毫公平方]*[元米克斤吨升秒人个岁分]",
    re.IGNORECASE,
)


def find_header(rows: list[Row], shape: Shape) -> Row | None:
    if not shape.numeric:  # in a table of text, any line could be names
        return next(row for row in rows if _is_wide(row, shape))
    start = next((i for i, row in enumerate(rows) if shape.is_data(row)), 0)
    candidates = _fullest(rows[:start], shape)
    named = any(_names_all(row, shape) for row in candidates)
    if not named and _is_numbered(rows[start], rows[(start + len(rows)) // 2]):
        candidates.append(rows[start])
    if len(candidates) == 1 and _is_plain(candidates[0], shape):
        return candidates[0]

    # A preamble can pass for data, and then the names come after it.
    candidates = candidates or [row for row in rows[:-1][:PREAMBLE] if _names_all(row, shape)]
    if candidates:
        readings = [
            _("header={line} for {cells}", line=row.line, **cite([row]))
            for row in candidates[-MOST_READINGS:]
        ]
        raise ValueError(
            _(
                "Which line names the columns? Set {readings}; or header=0 if none does.",
                readings="; ".join(readings),
            )
        )
    return None


def _fullest(rows: list[Row], shape: Shape) -> list[Row]:
    """Of the lines that could be names, those with the most."""
    places = shape.used if shape.numeric == [0] else shape.numeric  # row numbers may have no name
    rows = [row for row in rows if _is_wide(row, shape) and _names(row.at(places))]

    def fullness(row: Row) -> tuple[int, bool]:
        # In a tie, comments, titles with a comma in them, and units give way.
        is_units = row is not rows[0] and mostly(UNIT.fullmatch, _names(row.at(shape.numeric)))
        is_title = row.is_announced() or ", " in row.text
        return len(_names(row.at(shape.used))), not (is_units or is_title)

    most = max(map(fullness, rows), default=None)
    return [row for row in rows if fullness(row) == most]


def _names(cells: list[str]) -> set[str]:
    return {cell for cell in cells if is_word(cell) or cell == "Na"}  # here, that is sodium


def _is_wide(row: Row, shape: Shape) -> bool:
    """Whether it fills most of the columns. That of the row labels often has no name."""
    return 2 * (len(row.filled()) + (not row.cells[0] and 0 in shape.used)) > len(shape.used)


def _names_all(row: Row, shape: Shape) -> bool:
    return len(_names(row.at(shape.numeric))) == len(shape.numeric)


def _years(row: Row) -> list[int]:
    return [int(cell) for cell in row.cells if YEAR.fullmatch(cell)]


def _is_numbered(row: Row, later: Row) -> bool:
    """Whether the row holds pandas' 0, 1, 2, or else years, unlike a later row."""
    if all(cell == str(i) for i, cell in enumerate(row.filled())):
        return not row.cells[0] or not any(map(str.isdecimal, later.cells))
    return len(_years(row)) > len(_years(later)) + 1


def _is_plain(row: Row, shape: Shape) -> bool:
    """Whether no row of data is like it. One may be 0, 1, but not 0, 1, 2, 3 or a run of years."""
    if not mostly(is_number, row.at(shape.numeric)):
        return True
    if steps := [abs(second - first) for first, second in pairwise(_years(row))]:
        return all(0 < step <= 10 for step in steps)
    return row.cells[:2] == ("", "0") or row.cells[:4] == ("0", "1", "2", "3")
