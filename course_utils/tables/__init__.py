"""A learner's file, as people really save it, into a DataFrame.

`text` turns the file into text, and `grid` the text into cells. `layout` finds the table among
them, `columns` gives each column its type, and `sums` spots a closing row of sums. `reader` takes
those steps in turn.
"""

from os import PathLike

import pandas as pd

from .reader import read_quietly


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a text table or a workbook, and print a note on whatever was left out or guessed.

    The keywords overrule what is worked out from the file. `header` is the number of the line
    that names the columns, counting from 1, or 0 if none does. (In pandas, 0 is the first line.)
    The notes are also in the result's `attrs["notes"]`.
    """
    table = read_quietly(path, sep=sep, decimal=decimal, header=header, encoding=encoding)
    for note in table.attrs["notes"]:
        print(note)
    return table
