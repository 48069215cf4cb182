"""Text as a grid of cells. Only its head and its tail are looked at closely."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..locale import _
from .cells import MISSING, fits, is_number, is_word

SEPARATORS = [";", "\t", "|", ","]  # the comma is last, so that it loses a tie: it may be decimal
BLANKS = r"\s+"
ONE_COLUMN = "\x1f"  # a separator that nobody types
HEAD_ROWS = 300
WIDE_HEAD_ROWS, HEAD_LETTERS = 20, 100_000  # of very long rows, fewer will do
TAIL_LINES = 50
LINE = re.compile(r".*\n")


class Row(NamedTuple):
    line: int
    start: int  # where it stands in the text
    end: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def quoted(self) -> str:
        return repr(", ".join(self.filled())[:80])

    def stripped(self) -> "Row":
        return self._replace(cells=[cell.strip() for cell in self.cells])

    def is_empty(self) -> bool:
        return not "".join(self.cells).strip()


class Grid:
    """`text`, which ends with a line break, split at `sep`."""

    def __init__(self, text: str, sep: str) -> None:
        self.text, self.sep = text, sep
        self.delimiter = " " if sep == BLANKS else sep

    def rows(self, start: int = 0) -> Iterator[Row]:
        """Every row from this place on, with its cells as typed."""
        end = start

        def lines() -> Iterator[str]:
            nonlocal end
            for match in LINE.finditer(self.text, end):
                end = match.end()
                yield match[0].replace("\t", " ").strip(" \n") if self.sep == BLANKS else match[0]

        reader = csv.reader(lines(), delimiter=self.delimiter, skipinitialspace=True)
        line = first_line = self.text.count("\n", 0, start) + 1
        try:
            for cells in reader:
                yield Row(line, start, end, cells)
                line, start = first_line + reader.line_num, end
        except csv.Error:
            raise ValueError(
                _(
                    "Line {line} is not a row of a table: it has an enormous cell, or a quote that "
                    "is never closed.",
                    line=line,
                )
            ) from None

    def first_rows(self, start: int = 0) -> list[Row]:
        """The first rows that are not empty, with their cells as typed."""
        found: list[Row] = []
        for row in self.rows(start):
            if not row.is_empty():
                found.append(row)
            long = row.end - start > HEAD_LETTERS
            if len(found) >= (WIDE_HEAD_ROWS if long else HEAD_ROWS):
                break
        return found

    @cached_property
    def head(self) -> list[Row]:
        return [row.stripped() for row in self.first_rows()]

    def tail(self, earliest: int) -> list[Row]:
        """The last rows that are not empty, from `earliest` at the soonest."""
        place = start = len(self.text.rstrip())
        quotes = 0
        for _line in range(TAIL_LINES):
            line_break = self.text.rfind("\n", 0, place)
            if line_break < earliest:
                start = earliest
                break
            quotes += self.text.count('"', line_break, place)
            place = line_break
            if quotes % 2 == 0:  # otherwise this line begins inside a quoted cell
                start = line_break + 1
        return [row.stripped() for row in self.rows(start) if not row.is_empty()]

    @cached_property
    def usual(self) -> list[Row]:
        """The rows of the head that have the commonest length. A lone word is seldom a row."""
        rows = [row for row in self.head if len(row.cells) > 1 or is_number(row.cells[0])]
        lengths = Counter(len(row.cells) for row in rows)
        commonest = max(lengths, key=lambda length: lengths[length], default=1)
        return [row for row in self.head if len(row.cells) == commonest]

    @property
    def width(self) -> int:
        return len(self.usual[0].cells)

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*(row.cells for row in self.usual), strict=True))

    @cached_property
    def used(self) -> int:
        """How many columns have anything in them."""
        return sum(map(any, self.columns))

    @cached_property
    def numeric(self) -> list[int]:
        """The places of the columns in which at least half the cells are numbers."""
        places = []
        for place, cells in enumerate(self.columns):
            filled = [cell for cell in cells if cell not in MISSING]
            if filled and 2 * sum(map(is_number, filled)) >= len(filled):
                places.append(place)
        return places

    def numeric_cells(self, row: Row) -> list[str]:
        """What the row holds where numbers belong."""
        return [row.cells[place] for place in self.numeric if place < len(row.cells)]


def split(text: str, decimal: str | None) -> Grid:
    """The grid under the separator that suits the text best."""
    grid = max((Grid(text, sep) for sep in SEPARATORS), key=_even_rows)
    aligned = Grid(text, BLANKS)
    if _blanks_are_better(aligned, grid):
        grid = aligned
    if _even_rows(grid) == 0:
        grid = Grid(text, ",")

    cut = _cut_number(grid, decimal)
    if cut and decimal:
        return Grid(text, ONE_COLUMN)
    if cut:
        raise ValueError(
            _(
                'The file is ambiguous: is {cut} one number or two? For one, set decimal to "." or '
                '",". For two, set sep="{sep}".',
                cut=cut,
                sep=grid.sep,
            )
        )
    return grid


def _even_rows(grid: Grid) -> int:
    """How many rows the separator splits into the same number of cells, more than one."""
    try:
        return len(grid.usual) if grid.head and grid.width > 1 else 0
    except ValueError:  # under the wrong separator, a wide row is one enormous cell
        return 0


def _blanks_are_better(aligned: Grid, other: Grid) -> bool:
    """Blanks are in any sentence, so they must also bring out more numbers."""
    even, other_even = _even_rows(aligned), _even_rows(other)
    if even == 0 or even < other_even or not aligned.numeric:
        return False
    if even > 2 * other_even:
        return True
    return _numbers_less_words(aligned) > _numbers_less_words(other)


def _numbers_less_words(grid: Grid) -> int:
    cells = [cell for row in grid.usual for cell in row.cells]
    return sum(map(is_number, cells)) - sum(map(is_word, cells))


def _cut_number(grid: Grid, decimal: str | None) -> str | None:
    """Under a single name, 1,5 or 1 234 may be one number. Returns such a line, if all are so."""
    if grid.sep not in (",", BLANKS):
        return None
    cut = [row for row in grid.head if len(row.cells) > 1 and is_number(row.cells[0])]
    lines = [grid.text[row.start : row.end].strip() for row in cut]
    if not lines:
        return None
    if decimal:
        return lines[0] if all(fits(line, decimal) for line in lines) else None
    above = [row for row in grid.head if row.line < cut[0].line and is_word(row.cells[0])]
    one_name = bool(above) and len(above[-1].cells) == 1
    return lines[0] if one_name and all(map(is_number, lines)) else None
