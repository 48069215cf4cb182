"""The steps from a file to a table, in turn."""

import os
import re
from collections.abc import Sequence
from itertools import chain, dropwhile, zip_longest
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..locale import _
from .columns import Column, typed_table
from .ending import count_closing
from .grid import BLANKS, Grid, Row, cite, require_small
from .header import find_header
from .shape import Shape
from .text import text_grid
from .workbook import WORKBOOKS, sheet_grid


class Found(NamedTuple):
    table: pd.DataFrame
    names: Row | None
    rows: list[Row]  # of data
    line_notes: list[str]  # on the lines that were left out
    cell_notes: list[str]  # on how the others were read


def read_grid(
    path: str | os.PathLike[str],
    sep: str | None,
    decimal: str | None,
    sheet: str | None,
    encoding: str | None,
) -> Grid:
    if decimal not in (None, ".", ","):
        raise ValueError(_('decimal must be "." or ",", not {decimal!r}.', decimal=decimal))
    if sep not in (None, BLANKS) and not re.fullmatch('[^"\n\r]', str(sep)):
        raise ValueError(
            _('sep must be one plain character, or r"\\s+" for blanks, not {sep!r}.', sep=sep)
        )
    file = Path(os.path.expanduser(path))
    if not file.is_file():
        raise ValueError(_("There is no file at {path}. Check the path.", path=file.absolute()))
    require_small(file.stat().st_size)
    if file.suffix.lower() in WORKBOOKS:
        return sheet_grid(file, sheet, decimal or ".")
    return text_grid(file.read_bytes(), sep, decimal, encoding)


def find_table(grid: Grid, header: int | None, last: int | None) -> Found:
    if not grid.rows:
        raise ValueError(_("The file is empty."))
    lines: dict[int | None, Row] = {row.line: row for row in grid.rows}
    for line in (header, last):
        if line and line not in lines:
            raise ValueError(
                _("Line {line!r} is empty, or not in the file. Check header and last.", line=line)
            )
    names = lines.get(header)
    rows = _at_least_one(
        [row for row in grid.rows if (header or 0) < row.line <= (last or row.line)]
    )
    shape = Shape(rows, grid.sep)
    if header is None and (names := find_header(rows, shape)):
        rows = rows[rows.index(names) + 1 :]
    rows = _at_least_one(list(dropwhile(shape.is_remark, rows)))
    while not last and shape.is_remark(rows[-1]):
        rows.pop()
    table, cell_notes = _table(names, rows, shape, grid)
    if not last and (closing := count_closing(rows, table, shape)):
        rows = rows[:-closing]  # their labels and decimals may have changed a column's type
        table, cell_notes = _table(names, rows, shape, grid)
    return Found(table, names, rows, _line_notes(grid.rows, names, rows), cell_notes)


def _at_least_one(rows: list[Row]) -> list[Row]:
    if not rows:
        raise ValueError(_("The file has no rows of data."))
    return rows


def _line_notes(every: list[Row], names: Row | None, rows: list[Row]) -> list[str]:
    top, start = every.index(names or rows[0]), every.index(rows[0])
    end = start + len(rows)
    left_out = {
        _("Left out {lines}, above the table: {cells}"): every[:top],
        _("Left out {lines}, between the names and the numbers: {cells}"): every[top + 1 : start],
        _("Left out {lines}, below the last numbers of the table: {cells}"): every[end:],
    }
    notes = [note.format(**cite(cited)) for note, cited in left_out.items() if cited]
    if not names:
        notes.append(
            _(
                "No line names the columns. If line {line} does, set header={line}.",
                line=rows[0].line,
            )
        )
    return notes


def _table(
    names: Row | None, rows: list[Row], shape: Shape, grid: Grid
) -> tuple[pd.DataFrame, list[str]]:
    notes: list[str] = []
    labels = names.cells if names else ()
    if names and shape.used[-1:] == [len(labels)]:  # one more column than names, as R writes it
        labels = ("", *labels)
        notes.append(_("The header is one name short, so the first column was taken as row names."))
    width = max(shape.width, len(labels))
    cells = list(chain.from_iterable(_evened(row, width, grid.sep) for row in rows))
    if short := [row for row in rows if len(row.cells) < shape.width]:
        notes.append(
            _(
                "Too few cells in {lines}, so the last columns are taken as missing: {cells}",
                **cite(short),
            )
        )

    columns: dict[str, Column] = {}
    for place, label in zip_longest(range(width), labels):
        name, column = label or f"column {place + 1}", cells[place::width]
        while name in columns:
            name = f"{name} ({place + 1})"
        if label or any(column):
            columns[name] = Column(name, column, rows)
    return typed_table(columns.values(), grid, notes), notes


def _evened(row: Row, width: int, sep: str | None) -> Sequence[str]:
    if len(row.cells) == width:
        return row.cells
    # Between blanks, nothing shows which cell a short row lacks.
    if any(row.cells[width:]) or sep == BLANKS:
        raise ValueError(
            _(
                "The file has uneven rows: the count of cells in line {line} is {count}, not "
                "{width}. Look for a stray quote or separator, or a missing cell, or set sep.",
                line=row.line,
                count=len(row.cells),
                width=width,
            )
        )
    return row.at(range(width))
