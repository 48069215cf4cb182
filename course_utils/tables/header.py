"""Which line names the columns: of those above the data, the one that names the most."""

import re
from itertools import pairwise

from ..locale import _
from .cells import is_number
from .grid import BLANKS, Row, cite
from .shape import Shape, mostly

YEAR = re.compile("(18|19|20)[0-9][0-9]")
PREAMBLE = 20  # so many lines may look like data, and yet stand above the names
# Among lines with as many names, titles and units give way.
TITLE = re.compile(r"^#|, |[:：]| \d+\.\d")
UNIT = re.compile(
    r"[(\[（].*|.{0,3}[%$£¥€°℃µμ²³].{0,3}|\w{1,4}/\w{1,3}|[kcmn]?(m|g|s|l|v|w|j|hz|pa|mol)|[ank]"
    r"|h|min|sec|ft|in|lbs?|mph|kwh|kcal|ppm|usd|eur|gbp|percent|people|inches|feet|kelvin|celsius"
    r"|(kilo|centi|milli)?(metre|meter|gram|litre|liter|second|newton|volt|watt|joule)s?"
    r"|(minute|hour|day|week|month|year|degree|mile|pound|dollar|euro|unit|point)s"
    r"|[万亿千厘毫公平方]*[元米克斤吨升秒人个岁分]",
    re.IGNORECASE,
)


def find_header(rows: list[Row], shape: Shape) -> Row | None:
    if not shape.numeric:  # in a table of text, any line could be names
        return next(row for row in rows if len(row.cells) == shape.width)
    start = next((i for i, row in enumerate(rows) if shape.is_data(row)), 0)
    candidates = _fullest(rows[: start + 1], shape)
    named = any(_names_all(row, shape) for row in candidates)
    if not named and _is_numbered(rows[start], rows[(start + len(rows)) // 2]):
        candidates.append(rows[start])
    if len(candidates) == 1 and _is_plain(candidates[0]):
        return candidates[0]

    # A preamble can pass for data, and then the names come after it.
    if not candidates:
        pairs = pairwise(rows[start : start + PREAMBLE])
        candidates = [row for row, below in pairs if _names_all(row, shape) and below.has_number()]
    readings = [_("header={line} for {cells}", line=row.line, **cite([row])) for row in candidates]
    if readings:
        raise ValueError(
            _(
                "Which line names the columns? Set {readings}; or header=0 if none does.",
                readings="; ".join(readings[:PREAMBLE]),
            )
        )
    return None


def _fullest(rows: list[Row], shape: Shape) -> list[Row]:
    """Of these lines, which end with the first row of data, those with the most names."""
    lines = {row.line for row in rows}
    worded = [row for row in rows if _could_name(row, rows[-1], shape)]

    def fullness(row: Row) -> tuple[int, bool]:
        is_units = row is not worded[0] and mostly(UNIT.fullmatch, row.words(shape.numeric))
        is_title = TITLE.search(row.text) or row.line + 1 not in lines  # or is set apart
        return len(row.words(shape.used)), not (is_units or is_title)

    most = max(map(fullness, worded), default=None)
    return [row for row in worded if fullness(row) == most]


def _could_name(row: Row, first: Row, shape: Shape) -> bool:
    """Whether it stands over most cells of the first row of data, and is not data with gaps."""
    if shape.sep == BLANKS and len(row.cells) > shape.width:  # a title falls into many words
        return False
    unnamed_labels = not row.cells[0] and 0 in shape.used
    words = row.words(shape.numeric if row.has_number() else shape.used)
    return 2 * (len(row.filled()) + unnamed_labels) > len(first.filled()) and bool(words)


def _names_all(row: Row, shape: Shape) -> bool:
    return len(row.words(shape.numeric)) == len(shape.numeric)


def _years(row: Row) -> list[int]:
    return [int(cell) for cell in row.cells if YEAR.fullmatch(cell)]


def _is_numbered(row: Row, later: Row) -> bool:
    """Whether the row holds pandas' 0, 1, 2, or else years, unlike a later row."""
    if all(cell == str(i) for i, cell in enumerate(row.filled())):
        return not row.cells[0] or not any(map(str.isdecimal, later.cells))
    return len(_years(row)) > len(_years(later)) + 1


def _is_plain(row: Row) -> bool:
    """Whether its only numbers are a run of years, or pandas' names. A point may well be 0, 1."""
    years = _years(row)
    if len(years) == sum(map(is_number, row.cells)):
        return all(abs(second - first) <= 10 for first, second in pairwise(years))
    return ",".join(row.cells).startswith((",0,1", "0,1,2,3"))
