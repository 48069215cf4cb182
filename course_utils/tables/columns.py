"""Each column as numbers or as text.

pandas reads numbers quickly, but also reads 01234 and 1,2 as 1234 and 12. So its numbers are kept
only where nothing like that can have happened, and every other column is judged by its text.
"""

import re
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from ..locale import _
from .body import Body
from .cells import (
    MISSING,
    OTHER_MARK,
    SPACERS,
    fits,
    is_amount,
    is_number,
    narrow,
    proved_mark,
    proves,
)

EXACT = 2**53  # a float holds every whole number below this
WHOLE = re.compile(r"[-+]?[0-9]+")
LONGEST_NUMBER = 24  # letters
ONES = bytes.maketrans(b"23456789", b"11111111")
MOST_PADDING = 40  # blanks
ENOUGH_CELLS = 1000  # to tell that a column is plain text, and needs no note

Column: TypeAlias = pd.Series | ExtensionArray | np.ndarray


class Notation(NamedTuple):
    """How the file writes its numbers."""

    mark: str  # the decimal one
    trusted: bool  # whether the other mark surely groups thousands


def typed_table(
    body: Body, names: list[str], decimal: str | None, notes: list[str]
) -> pd.DataFrame:
    """The body under these names. Why a column of numbers stays text is added to `notes`."""
    sep = body.grid.sep
    first_cells = _first_cells(body)
    mark = decimal or proved_mark(first_cells.values())
    columns = _quick_numbers(body, first_cells, _notation(mark, decimal, sep))
    text = body.text([place for place in range(body.width) if place not in columns])

    if mark is None:  # the head did not tell, so the rest must
        mark = _mark_of_numbers(text)
        if mark == "," or (mark is None and sep == ";"):  # a point may group thousands after all
            text |= body.text([place for place in columns if columns[place].dtype.kind == "f"])
            mark = _mark_of_numbers(text)
    notation = _notation(mark, decimal, sep)
    for place, cells in sorted(text.items()):
        if mark is None:
            _refuse_ambiguous(names[place], cells, sep)
        columns[place] = _typed_column(names[place], cells, notation, notes)
    return pd.DataFrame({name: columns[place] for place, name in enumerate(names)}, copy=False)


def _notation(mark: str | None, decimal: str | None, sep: str) -> Notation:
    # Beside 1.5, 1,234 is the English way with thousands. Beside 1,5, 48.137 may be either.
    english = mark == "." and sep != ";"
    return Notation(mark or ".", trusted=bool(decimal) or english)


def _mark_of_numbers(text: dict[int, list[str]]) -> str | None:
    return proved_mark(cells for cells in text.values() if _all_numbers(cells))


def _all_numbers(cells: Collection[str]) -> bool:
    return all(cell in MISSING or is_number(cell) for cell in cells)


def _first_cells(body: Body) -> dict[int, set[str]]:
    """The opening cells of each column that opens with numbers."""
    rows = [row.cells for row in body.layout.first_rows]
    found = {}
    for place in range(body.width):
        cells = {row[place] for row in rows if place < len(row)} - MISSING
        if cells and _all_numbers(cells):
            found[place] = cells
    return found


def _quick_numbers(
    body: Body, first_cells: dict[int, set[str]], notation: Notation
) -> dict[int, Column]:
    """The columns that pandas can be trusted to read as numbers."""
    grouping = OTHER_MARK[notation.mark]
    grouped = any(grouping in cell for cells in first_cells.values() for cell in cells)
    table = body.read(
        decimal=notation.mark,
        thousands=grouping if grouped else None,
        na_values=_padded_missing_marks(body),
        dtype={place: "S1" for place in range(body.width) if place not in first_cells},  # skipped
    )
    columns = {place: column for place, column in table.items() if _is_exact(column.to_numpy())}
    whole = [place for place, column in columns.items() if _may_be_whole(column.to_numpy())]
    if grouped:
        doubtful = list(columns)
    elif whole and body.has_leading_zero():
        doubtful = whole
    else:
        doubtful = []
    if doubtful:
        typed = body.read(dtype=f"S{LONGEST_NUMBER}", na_filter=False, usecols=doubtful)
        for place, cells in typed.items():
            if _objection(_shapes(cells), notation):
                del columns[place]
    return columns


def _padded_missing_marks(body: Body) -> list[str]:
    """pandas passes over the blanks that follow a number, but not those after a missing mark."""
    cells = [cell for row in body.grid.first_rows(body.layout.start) for cell in row.cells]
    widest = max((len(cell) for cell in cells if cell.endswith(" ")), default=0)
    paddings = range(min(widest, MOST_PADDING) + 1)
    return [mark + " " * padding for mark in MISSING for padding in paddings]


def _is_exact(values: np.ndarray) -> bool:
    if values.dtype.kind == "f":
        return not ((values >= EXACT).any() or (values <= -EXACT).any())
    return values.dtype.kind == "i"


def _may_be_whole(values: np.ndarray) -> bool:
    return values.dtype.kind == "i" or bool(np.isnan(values).any())


def _shapes(cells: pd.Series) -> set[str]:
    """A few cells that stand for them all: 1,110.1 has the shape of 2,350.7."""
    typed = np.asarray(cells, dtype=f"S{LONGEST_NUMBER}")
    shapes = np.frombuffer(typed.tobytes().translate(ONES), typed.dtype)
    return {shape.decode(errors="replace").strip() for shape in set(shapes.tolist())} - MISSING


def _refuse_ambiguous(name: str, cells: list[str], sep: str) -> None:
    if not _all_numbers(cells):
        return
    for cell in cells:
        # Only a file with semicolons is likely to group its thousands with points.
        if cell not in MISSING and ("," in cell or (sep == ";" and "." in cell)):
            raise ValueError(
                _(
                    "Column {name!r} is ambiguous: in {cell}, does the mark separate thousands or "
                    'decimals? Say which mark is the decimal one: set decimal="." or decimal=",".',
                    name=name,
                    cell=cell,
                )
            )


def _objection(cells: Collection[str], notation: Notation) -> tuple[str, str] | None:
    """A cell that stops these being read as numbers, and the note that says why."""
    mark, other = notation.mark, OTHER_MARK[notation.mark]
    for cell in cells:
        if fits(cell, mark):
            continue
        if fits(cell, other):
            return cell, (
                _(
                    "Column {name!r} stays text: {cell!r} in data row {row} is a number only with "
                    'decimal="{other}", and the file was read with decimal="{mark}".'
                )
            )
        return cell, _("Column {name!r} stays text: {cell!r} in data row {row} is not a number.")
    grouped = next((cell for cell in cells if other in cell), None)
    if grouped and not notation.trusted and not _shows_grouping(cells, mark):
        return grouped, (
            _(
                "Column {name!r} stays text: in {cell!r}, the mark may separate thousands or "
                'decimals. If it is thousands, set decimal="{mark}".'
            )
        )
    if all(WHOLE.fullmatch(narrow(cell)) for cell in cells):
        for cell in cells:
            too_long = len(cell) > 18 and not abs(float(narrow(cell))) < 2**63
            if too_long or (len(cell) > 1 and narrow(cell).startswith("0")):
                return cell, _("Column {name!r} stays text, since {cell!r} looks like a code.")
    return None


def _shows_grouping(cells: Collection[str], mark: str) -> bool:
    """No program writes decimals as both 12 and 1.500, so together they prove thousands."""
    bare = any(WHOLE.fullmatch(cell) for cell in cells)
    padded = any(OTHER_MARK[mark] in cell and cell.endswith("0") for cell in cells)
    return (bare and padded) or proves(cells, mark)


def _typed_column(name: str, cells: list[str], notation: Notation, notes: list[str]) -> Column:
    distinct = [cell for cell in dict.fromkeys(cells) if cell not in MISSING]
    if not any(cells):
        return np.full(len(cells), np.nan)
    objection = _objection(distinct, notation)
    if distinct and not objection:
        return _numbers(cells, distinct, notation.mark)
    if objection and any(map(is_amount, distinct[:ENOUGH_CELLS])):
        cell, note = objection
        row, other = cells.index(cell) + 1, OTHER_MARK[notation.mark]
        notes.append(
            note.format(name=name, cell=cell[:40], row=row, mark=notation.mark, other=other)
        )
    return pd.array([cell or None for cell in cells], dtype="str")


def _numbers(cells: list[str], distinct: list[str], mark: str) -> Column:
    plain = str.maketrans(mark, ".", SPACERS + OTHER_MARK[mark])
    digits = {cell: narrow(cell).translate(plain) for cell in distinct}
    floats = np.array([float(digits.get(cell, "nan")) for cell in cells])
    largest = np.nanmax(np.abs(floats))
    if not (largest < 2**63 and all(map(WHOLE.fullmatch, digits.values()))):
        return floats
    if not np.isnan(floats).any():
        return np.array([int(digits[cell]) for cell in cells])
    if largest < EXACT:
        return floats
    # Long numbers with a gap among them would lose their last digits as floats.
    return pd.array(
        [int(digits[cell]) if cell in digits else None for cell in cells], dtype="Int64"
    )
