"""A learner's file, as people really save it, into a DataFrame.

What is plain is decided, and the rest is asked. `reader` takes the steps in turn:

text.py, workbook.py   the file as a grid of cells
shape.py               what a line of data looks like in that grid
header.py              which line has the names
ending.py              which is the last line of data
columns.py             each column as numbers or as text
"""

from os import PathLike

import pandas as pd

from .reader import find_table, read_grid


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    last: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a text table or a workbook, and print a note on whatever was left out or changed.

    The keywords overrule what is worked out from the file, and a ValueError asks for one where the
    file can be read in two ways. `header` is the number of the line that names the columns,
    counting from 1, or 0 if none does. (In pandas, 0 is the first line.) `last` is the number of
    the last line of data. The notes are also in the result's `attrs["notes"]`.
    """
    grid = read_grid(path, sep, decimal, sheet, encoding)
    found = find_table(grid, header, last)
    found.table.attrs["notes"] = notes = grid.notes + found.line_notes + found.cell_notes
    for note in notes:
        print(note)
    return found.table
