"""A file as it now is: its first and last lines, its table, and the columns that the lab offers."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...locale import _
from ...tables.grid import Row
from ...tables.reader import find_table, read_grid

MOST_COLUMNS = 2000  # a list box takes time that grows with the square of its length
MOST_SHOWN = 30  # names in a note, or cells in a line
GAP = "<tr><th>⋮</th></tr>"
ID_NAME = re.compile(
    r"(?i:(^|[\W_])id($|[\W_]))|[a-z]I[dD]$|编号|序号|学号|編號"
    r"|^(#|[Nn]o|(?i:no\.|nr\.?|index|row|rownames|unnamed: 0))$"
)
YEARS = (1500, 2100)


class Keywords(NamedTuple):
    """read_table's keywords."""

    sep: str | None = None
    decimal: str | None = None
    header: int | None = None
    last: int | None = None
    sheet: str | None = None
    encoding: str | None = None


class Contents(NamedTuple):
    preview: str = ""  # as HTML
    sheets: Sequence[str] = ()
    refusal: str = ""
    table: pd.DataFrame = pd.DataFrame()
    notes: Sequence[str] = ()
    offered: Sequence[str] = ()  # the columns of numbers
    labels: Sequence[str] = ()  # those of them that only number or identify the rows


def contents_of(path: str, keywords: Keywords) -> Contents:
    file = os.path.abspath(os.path.expanduser(path))
    version = (os.path.getmtime(file), os.path.getsize(file)) if os.path.exists(file) else None
    return _read(file, version, keywords)


@lru_cache(maxsize=1)
def _read(file: str, version: object, keywords: Keywords) -> Contents:
    """`version` is there so that an edited file is read again, and no other."""
    grid = read_grid(file, keywords.sep, keywords.decimal, keywords.sheet, keywords.encoding)
    try:
        found = find_table(grid, keywords.header, keywords.last)
    except ValueError as error:
        return Contents(_preview(grid.rows, grid.rows, None, reach=9), grid.sheets, str(error))
    table = found.table
    numeric = table.select_dtypes("number").dropna(axis=1, how="all")
    numbers = numeric.iloc[:, :MOST_COLUMNS]
    labels = [name for name in numbers if _labels_rows(name, numbers[name].dropna())]
    if numbers.shape[1] - len(labels) < 2:  # too little else would be left
        labels = []
    gaps = [f"{name} ({count:,})" for name, count in numbers.isna().sum().items() if count]
    not_numeric = [name for name in table if name not in numeric]
    too_many = list(numeric)[MOST_COLUMNS:]
    lists = {
        _("Not numbers, so not offered below: {names}."): not_numeric,
        _("Only the first 2,000 columns of numbers are offered, and not {names}."): too_many,
        _("Like a row number or an ID, so not a feature at first: {names}."): labels,
        _("Missing values: {names}."): gaps,
    }
    notes = [
        _(
            "Rows: {rows:,}. Columns: {columns:,}. Grey lines are left out.",
            rows=len(table),
            columns=table.shape[1],
        ),
        *grid.notes,
        *found.cell_notes,
        *(note.format(names=", ".join(abridged(names))) for note, names in lists.items() if names),
    ]
    refusal = _("The lab needs at least two columns of numbers.") if numbers.shape[1] < 2 else ""
    preview = _preview(grid.rows, found.rows, found.names, reach=2)
    return Contents(preview, grid.sheets, refusal, table, notes, tuple(numbers), labels)


def _labels_rows(name: str, column: pd.Series) -> bool:
    if not (column == column.round()).all():
        return False
    if ID_NAME.search(name):
        return True
    counts_up = set(np.diff(column)) == {1}
    return counts_up and not column.between(*YEARS).all()


def _preview(rows: list[Row], data: list[Row], names: Row | None, reach: int) -> str:
    """The lines within reach of either end of the file, or of its data, as an HTML table."""
    ends = rows[:1] + rows[-1:] + data[:1] + data[-1:]
    near = {end.line + step for end in ends for step in range(-reach, reach + 1)}

    def html(row: Row) -> str:
        kind = "data" if data[0].line <= row.line <= data[-1].line else "left-out"
        cells = "".join(f"<td>{escape(cell)}</td>" for cell in abridged(row.cells))
        return f'<tr class="{"names" if row is names else kind}"><th>{row.line}</th>{cells}</tr>'

    runs = groupby(rows, lambda row: row.line in near)
    body = "".join("".join(map(html, run)) if is_near else GAP for is_near, run in runs)
    return f"<table>{body}</table>"


def abridged(items: Sequence[str]) -> Sequence[str]:
    return [*items[:MOST_SHOWN], "…"] if len(items) > MOST_SHOWN else items
