"""A learner's CSV or TSV file, as people really save it, into a DataFrame."""

import io
import math
import re
from os import PathLike
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from .cells import MISSING, decimal_mark, to_numbers
from .layout import find_layout

LIMIT_MB = 200
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table, and print a note on anything that was left out or stayed text.

    The keywords overrule what is worked out from the file. `header` is the number of the line
    that names the columns, counting from 1, or 0 if none does. The result's `attrs` hold the
    "notes" and, under "pandas", the plain `read_csv` call for this file.
    """
    table = parse(file_bytes(path), str(path), sep, decimal, header, encoding)
    for note in table.attrs["notes"]:
        print(note)
    return table


def file_bytes(path: str | PathLike[str]) -> bytes:
    file = Path(path).expanduser()
    if not file.is_file():
        raise ValueError(f"There is no file at {file.absolute()}. Check the path.")
    _require_small(file.name, file.stat().st_size)
    return file.read_bytes()


def _require_small(name: str, size: int) -> None:
    if (megabytes := size / 2**20) > LIMIT_MB:
        raise ValueError(f"{name} is {megabytes:,.1f} MB, over the limit of {LIMIT_MB} MB.")


def parse(
    data: bytes,
    name: str,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """`read_table` for bytes in hand. It prints nothing."""
    _require_small(name, len(data))
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    matches = charset_normalizer.from_bytes(
        data,
        cp_isolation=[encoding] if encoding else ENCODINGS,
        threshold=math.inf,  # a table of numbers looks like noise to it
        preemptive_behaviour=False,
    )
    # Valid UTF-8 is hardly ever an accident, however well it may also read as Chinese.
    match = next((m for m in matches if m.encoding == "utf_8"), matches.best())
    if match is None or "\0" in str(match) or str(match).startswith("%PDF"):
        raise ValueError(
            f"{name} is not text: it may be a workbook or a picture. From a spreadsheet, save it "
            "as CSV UTF-8. If it is text in a rare encoding, name that with encoding=."
        )
    text = str(match).replace("\r\n", "\n").replace("\r", "\n")
    layout = find_layout(text, name, sep, header, decimal)
    mark = decimal or decimal_mark(cell for column in layout.sample for cell in column)
    options: dict[str, Any] = {"sep": layout.sep, "decimal": mark or "."}
    try:
        table = pd.read_csv(
            io.BytesIO(layout.body.encode()),
            header=None,
            names=range(len(layout.names)),
            dtype=None if mark else str,  # until the mark is known, 1.234 must not be read
            na_values=MISSING,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )
    except pd.errors.ParserError as error:
        cause = str(error).partition("error: ")[2].strip()
        raise ValueError(
            f"{name} has uneven rows ({cause}). Look for a stray quote or separator, or give sep=."
        ) from None

    notes, table.columns = layout.notes, layout.names
    words = {label: table[label].str.strip() for label in table if table[label].dtype == "str"}
    mark = mark or decimal_mark(c for cells in words.values() for c in cells.dropna().unique())
    for label, cells in words.items():
        table[label], note = to_numbers(cells, mark, layout.sep, settled=bool(decimal))
        notes += [note] * bool(note)
    if empty := [label for label in layout.unnamed if table[label].isna().all()]:
        table = table.drop(columns=empty)
        notes.append(f"Left out {len(empty)} empty column{'s' * (len(empty) > 1)}.")
    if layout.header == 0:
        table.columns = [f"column {j + 1}" for j in range(table.shape[1])]

    codec = "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding
    options |= {"decimal": mark or ".", "encoding": codec} | layout.options
    tidy = '.dropna(axis=1, how="all")' * bool(empty) + '.dropna(how="all")' * bool(
        layout.empty_rows
    )
    table.attrs = {"notes": notes, "pandas": _pandas_call(name, layout.body, options) + tidy}
    return table


def _pandas_call(name: str, body: str, options: dict[str, Any]) -> str:
    start = body[:200_000]
    grouping = "." if options["decimal"] == "," else ","
    quote = '"' if grouping == options["sep"] else ""
    if re.search(rf"(?<![\d.,]){quote}-?\d{{1,3}}(\{grouping}\d{{3}})+(?!\d)", start):
        options["thousands"] = grouping
    cells = {c.lstrip().strip('"') for c in re.split(f"[\n{re.escape(options['sep'])}]", start)}
    options["na_values"] = sorted(cell for cell in cells if cell.strip() in MISSING)
    options["skipinitialspace"] = options["sep"] + " " in start
    defaults: dict[str, Any] = {"sep": ",", "decimal": ".", "encoding": "utf_8"}
    defaults |= {"skiprows": 0, "skipinitialspace": False, "na_values": []}
    given = [f"{k}={v!r}" for k, v in options.items() if (k, v) not in defaults.items()]
    return f"pd.read_csv({', '.join([repr(name), *given])})"
