"""Where the table is in a grid: its header, and what stands above and below it."""

import itertools
import re
from typing import NamedTuple

from ..locale import _
from .cells import MISSING, is_amount, is_number, is_word
from .grid import BLANKS, Grid, Row

YEARS = range(1800, 2101)
FOOTNOTE = re.compile(r"(sources?|notes?|quelle|fuente|注|.{0,4}来源)\s*[:：]", re.IGNORECASE)


class Layout(NamedTuple):
    labels: list[str]  # one for each column, and empty where it has no name
    start: int  # where the data stand in the text
    end: int
    first_rows: list[Row]
    last_rows: list[Row]

    def ending_at(self, end: int) -> "Layout":
        return self._replace(end=end, first_rows=[row for row in self.first_rows if row.end <= end])


def find_layout(grid: Grid, header: int | None, notes: list[str]) -> Layout:
    """`header` is read_table's. Whatever is left out is added to `notes`."""
    if not grid.head:
        raise ValueError(_("The file is empty."))
    names = _find_header(grid) if header is None else _given_header(grid, header)
    start = _pass_top(grid, names, notes)
    last_rows, end = _pass_bottom(grid, start, notes)
    first_rows = [row.stripped() for row in grid.first_rows(start) if row.end <= end]
    if not first_rows:
        raise ValueError(_("The file has no rows of data."))
    return Layout(_labels(grid, names, first_rows, notes), start, end, first_rows, last_rows)


def _is_data(grid: Grid, row: Row) -> bool:
    cells = grid.numeric_cells(row)
    numbers = sum(map(is_number, cells))
    return numbers > 0 and numbers >= sum(map(is_word, cells))


def _given_header(grid: Grid, line: int) -> Row | None:
    if line == 0:
        return None
    for row in grid.rows():
        if row.line == line and not row.is_empty():
            return row.stripped()
    raise ValueError(
        _("header={line!r} must be 0, or the number of a line that has names.", line=line)
    )


def _find_header(grid: Grid) -> Row | None:
    """Of the rows above the data, the one that looks most like a header."""
    best, best_score = None, 0.0
    for row, following in zip(grid.head, [*grid.head[1:], grid.head[-1]], strict=True):
        if best_score < grid.used and _numbers_as_names(row, following):
            return row
        score = _header_score(grid, row, following)
        is_data = _is_data(grid, row)
        data_begin = is_data and score > 0 and _is_data(grid, following)
        if data_begin and best:
            break
        has_words = any(map(is_word, grid.numeric_cells(row)))
        if score > best_score and (has_words or not is_data):
            best, best_score = row, score
        if data_begin or (best and not grid.numeric):
            break
    return best


def _header_score(grid: Grid, row: Row, following: Row) -> float:
    """About how many columns the row would name, or 0 if it is too narrow or too wide for that."""
    cells = _without_comment_sign(grid, row.cells)
    one_short = len(cells) == grid.width - 1 and bool(grid.numeric)
    unnamed = 1 if one_short or not cells[0] else 0  # a column of row labels often has no name
    too_wide = any(cells[grid.width :])
    if 2 * (len(row.filled()) + unnamed) <= grid.used or (too_wide and grid.sep == BLANKS):
        return 0
    names = sum(cell not in MISSING for cell in cells)
    score = float(min(names + unnamed, grid.used))
    if too_wide or one_short:
        score -= 1
    if following.start == row.end:  # a title, unlike a header, is often set apart
        score += 0.5
    return max(score, 0.5)


def _without_comment_sign(grid: Grid, cells: list[str]) -> list[str]:
    """np.savetxt writes its header as a comment."""
    if grid.sep == BLANKS and cells[0] == "#" and len(cells) == grid.width + 1:
        return cells[1:]
    return cells


def _numbers_as_names(row: Row, following: Row) -> bool:
    """Whether the columns are named by years, or by 0, 1, 2 as pandas names them."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    if not numbers or not all(cell.isdecimal() and len(cell) < 6 for cell in numbers):
        return False
    values = [int(cell) for cell in numbers]
    steps = {second - first for first, second in itertools.pairwise(values)}
    if steps in ({1}, {-1}, {5}, {10}) and all(value in YEARS for value in values):
        beneath = [cell for cell in following.cells if is_number(cell)]
        return not all(
            cell.isdecimal() and len(cell) == 4 and int(cell) in YEARS for cell in beneath
        )
    if values != list(range(len(values))):
        return False
    if not row.cells[0]:
        return len(values) == len(row.cells) - 1
    fractions_follow = not any(cell.lstrip("-").isdecimal() for cell in following.cells)
    return len(values) == len(row.cells) > 1 and fractions_follow


def _pass_top(grid: Grid, names: Row | None, notes: list[str]) -> int:
    """Where the data start, past any title, header and row of units."""
    data = (row for row in grid.head if _is_data(grid, row) or len(row.filled()) == grid.width > 1)
    first = names or next(data, grid.head[0])
    for row in grid.head:
        if row.line < first.line:
            notes.append(
                _(
                    "Left out line {line}, above the table: {cells}",
                    line=row.line,
                    cells=row.quoted(),
                )
            )
    if names is None:
        notes.append(
            _("No line names the columns. If line {line} does, set header={line}.", line=first.line)
        )
        return first.start
    under = next((row for row in grid.head if row.line > names.line), None)
    if under and _is_units(grid, under):
        notes.append(
            _(
                "Left out line {line}, which seems to hold units: {cells}",
                line=under.line,
                cells=under.quoted(),
            )
        )
        return under.end
    return names.end


def _is_units(grid: Grid, row: Row) -> bool:
    """Words and no numbers where numbers belong. One plain word may be just a slip in the data."""
    if grid.width > 1 and not "".join(row.cells).strip("-–"):  # a dash stands for "no unit"
        return True
    words = [cell for cell in grid.numeric_cells(row) if cell not in MISSING]
    if not words or any(map(is_amount, words)):
        return False
    unlabelled = grid.width > 1 and len(row.filled()) == 1
    return len(words) > 1 or unlabelled or words[0].startswith(("(", "[", "（"))


def _pass_bottom(grid: Grid, start: int, notes: list[str]) -> tuple[list[Row], int]:
    """The last rows of data, and where they end, short of any footnotes."""
    rows = grid.tail(start)
    gaps = [row.line for above, row in itertools.pairwise(rows) if above.end < row.start]
    end = rows[-1].end if rows else len(grid.text)
    footnotes = []
    while len(rows) > 1:
        set_apart = bool(gaps) and rows[-1].line >= gaps[0]
        if not _is_footnote(grid, rows[-1], set_apart):
            break
        footnotes.append(rows.pop())
        end = rows[-1].end
    for row in reversed(footnotes):
        notes.append(
            _("Left out line {line}, below the table: {cells}", line=row.line, cells=row.quoted())
        )
    return rows, end


def _is_footnote(grid: Grid, row: Row, set_apart: bool) -> bool:
    opening = row.filled()[0]
    swallowed_rows = "\n" in opening and grid.text.count('"', row.start, row.end) % 2 == 1
    if swallowed_rows or not is_word(opening):
        return False
    short = len(row.cells) < grid.width
    announced = FOOTNOTE.match(opening) is not None
    marked = opening.startswith(("#", "*"))
    if _is_data(grid, row):  # "Source: a survey, 2024" can pass for data
        misfit = len(row.cells) != grid.width
        return announced or (misfit and (set_apart or marked))
    prose = announced or marked or len(opening.split()) > 3 or ": " in opening or "：" in opening
    if not grid.numeric:
        return (short and (prose or set_apart)) or (announced and set_apart)
    sparse = 2 * len(row.filled()) <= grid.width or len(row.cells) != grid.width
    out_of_place = short or row.cells.index(opening) in grid.numeric
    if sparse:
        return prose or set_apart or out_of_place
    return announced or (prose and out_of_place)


def _labels(grid: Grid, names: Row | None, first_rows: list[Row], notes: list[str]) -> list[str]:
    """The header's cells, lined up with the columns of the data."""
    labels = _without_comment_sign(grid, names.cells) if names else []
    if len(labels) == grid.width - 1 > 0 and _has_row_names(first_rows):
        labels = ["", *labels]
        notes.append(_("The header is one name short, so the first column was taken as row names."))
    width = max(grid.width, len(labels))
    for row in first_rows:
        if any(row.cells[width:]):
            raise ValueError(uneven(row, width))
    # Some programs end each row of data with a separator.
    width = max(width, *(len(row.cells) for row in first_rows))
    return labels + [""] * (width - len(labels))


def _has_row_names(rows: list[Row]) -> bool:
    """As R writes them: each row begins with a label of its own, which the header passes over."""
    distinct = len({row.cells[0] for row in rows}) == len(rows)
    return distinct and any(row.cells[-1] for row in rows)


def uneven(row: Row, width: int) -> str:
    return _(
        "The file has uneven rows: the count of cells in line {line} is {count}, not {width}. Look "
        "for a stray quote or separator, or a missing cell, or set sep.",
        line=row.line,
        count=len(row.cells),
        width=width,
    )
