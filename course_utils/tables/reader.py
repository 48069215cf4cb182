"""The steps from a file to a table, in turn."""

from os import PathLike
from pathlib import Path

import pandas as pd

from ..locale import _
from .body import Body
from .columns import typed_table
from .grid import BLANKS, Grid, split
from .layout import Layout, find_layout
from .sums import summary_rows
from .text import WORKBOOKS, decode, first_sheet, require_small


def read_quietly(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """`read_table`, but the notes are only in `attrs`."""
    if decimal not in (None, ".", ","):
        raise ValueError(_('decimal must be "." or ",", not {decimal!r}.', decimal=decimal))
    if sep not in (None, BLANKS) and (len(str(sep).encode()) != 1 or sep in ('"', "\n", "\r")):
        raise ValueError(
            _('sep must be one plain character, or r"\\s+" for blanks, not {sep!r}.', sep=sep)
        )
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(_("There is no file at {path}. Check the path.", path=file.absolute()))
    require_small(file.stat().st_size)

    if file.suffix.lower() in WORKBOOKS:
        sep, decimal = ",", decimal or "."
        text, notes = first_sheet(file, decimal)
    else:
        text, notes = decode(file.read_bytes(), encoding)
    if not text.endswith("\n"):
        text += "\n"
    grid = Grid(text, BLANKS if sep == " " else sep) if sep else split(text, decimal)
    layout = find_layout(grid, header, notes)

    table, column_notes = _read_data(grid, layout, decimal)
    summaries = summary_rows(table, layout.last_rows, notes)
    if summaries:  # their labels and decimals may have changed a column's type
        table, column_notes = _read_data(grid, layout.ending_at(summaries[0].start), decimal)
    table.attrs = {"notes": notes + column_notes}
    return table


def _read_data(grid: Grid, layout: Layout, decimal: str | None) -> tuple[pd.DataFrame, list[str]]:
    notes: list[str] = []
    names = _unique_names(layout.labels)
    body = Body(grid, layout, notes)
    table = typed_table(body, names, decimal, notes)
    body.check_short_rows(table, notes)

    unnamed = [name for name, label in zip(names, layout.labels, strict=True) if not label]
    is_empty = table[unnamed].isna().all()
    if is_empty.any():
        table = table.drop(columns=is_empty.index[is_empty])
        notes.append(_("Empty columns left out: {count:,}.", count=is_empty.sum()))
    if not any(layout.labels):
        table.columns = _unique_names([""] * table.shape[1])
    return table, notes


def _unique_names(labels: list[str]) -> list[str]:
    names, taken = [], set()
    for number, label in enumerate(labels, start=1):
        name = label or f"column {number}"
        while name in taken:
            name = f"{name} ({number})"
        names.append(name)
        taken.add(name)
    return names
