"""Where the table is in a file: its separator, its header, and what stands above and below."""

import csv
import io
import itertools
import re
from collections import Counter
from typing import Any, NamedTuple

from .cells import BLANK, is_number

HEAD, TAIL = 300, 50  # the lines looked at for titles and for notes
Rows = dict[int, list[str]]  # each line's number, and its cells


class Layout(NamedTuple):
    sep: str
    header: int  # its line, or 0
    names: list[str]
    unnamed: list[str]  # the names made up for columns that had none
    body: str  # the data, with every other line blanked so that line numbers hold
    sample: list[list[str]]  # the first cells of each numeric column
    notes: list[str]
    empty_rows: int
    options: dict[str, Any]  # what read_csv needs to skip the same lines


def find_layout(
    text: str, name: str, sep: str | None, header: int | None, decimal: str | None
) -> Layout:
    looked_at = min(HEAD, 20 + text.count("\n", 0, 500_000))  # fewer lines if they are very long
    head = "\n".join(text.split("\n", looked_at)[:looked_at])
    told = bool(sep or decimal)
    sep = sep or max(";\t|,".replace(decimal or "#", "") + ",", key=lambda s: _evenness(head, s))
    if len(sep) != 1:
        raise ValueError(f"sep must be one character, not {sep!r}.")
    rows = _rows(head, sep)
    if not rows:
        raise ValueError(f"{name} is empty.")
    width = Counter(len(row) for row in rows.values() if len(row) > 1).most_common(1)
    usual = [row for row in rows.values() if width and len(row) == width[0][0]]
    columns = list(zip(*(usual or rows.values()), strict=True))
    numeric = [j for j, cells in enumerate(columns) if _mostly_numbers(cells)]
    if header is None:
        header = _header_line(rows, numeric, sum(map(any, columns)))
    elif header != 0 and header not in rows:
        raise ValueError(f"header={header!r} must be 0 or the number of a line that has names.")
    first = header or next((n for n, row in rows.items() if _is_data(row, numeric)), min(rows))
    above = {n: row for n, row in rows.items() if n < first}
    halves = (re.fullmatch(r"-?\d+(,\d+)?", ",".join(rows[n])) for n in rows.keys() - above)
    if sep == "," and above and not header and len(columns) == 2 and not told and all(halves):
        raise ValueError(
            f"{name} is ambiguous: is {','.join(rows[first])} one number or two? "
            'For one, say decimal=",". For two, say sep=",".'
        )

    skipped = first - 1 + (1 + "".join(rows[header]).count("\n") if header else 0)
    units = rows.get(skipped + 1, []) if header else []
    has_units = _words(units, numeric) == len(numeric) > 1
    skipped += has_units
    rest = "".join(text.split("\n", skipped)[skipped:])
    data = [row for n, row in rows.items() if n > skipped]
    body, below = _without_notes(rest.rstrip(), sep, data, numeric)
    body, empty = re.subn(rf'\n[{re.escape(sep)} \t"]*+(?=\n)', "\n", f"\n{body}\n")
    if not body.strip():
        raise ValueError(f"{name} has no rows of data.")

    notes = [f"Left out line {n}, above the table: {_quote(row)}" for n, row in above.items()]
    notes += [f"Left out line {skipped}, which seems to hold units: {_quote(units)}"] * has_units
    notes += [f"Left out a note below the table: {_quote(row)}" for row in below]
    notes += [f"Left out {empty} empty row{'s' * (empty > 1)}."] * bool(empty)
    if re.match(
        r"(?i)\W*(total|sum|mean|average|合计|总计)\b", last := body.rstrip().rpartition("\n")[2]
    ):
        notes.append(f"Kept the last row, but it may be a summary of the others: {last[:80]!r}")
    if not header:
        notes.append(f"No line names the columns. If line {first} does, say header={first}.")
    labels = rows[header] if header else []
    spare = len(data[0]) if data else 0  # some programs end each row of data with a separator
    if spare > max(len(labels), len(columns)) and any(data[0][len(columns) :]):
        raise ValueError(
            f"{name} has uneven rows: the first row of data has {spare} cells, not {len(columns)}."
        )
    names = _unique(labels + [""] * (max(len(columns), spare) - len(labels)))
    unnamed = [made for made, label in itertools.zip_longest(names, labels) if not label]
    options: dict[str, Any] = {"skiprows": first - 1} | ({} if header else {"header": None})
    if header and spare > len(labels):
        options["index_col"] = False
    if has_units:
        options["skiprows"] = [*range(first - 1), first]
    if below:
        cut = len(rest.splitlines()) - (body.count("\n") - 1)
        options |= {"skipfooter": cut, "engine": "python"}
    sample = [[row[j] for row in data if j < len(row)] for j in numeric]
    return Layout(
        sep, header, names, unnamed, "\n" * skipped + body[1:], sample, notes, empty, options
    )


def _rows(text: str, sep: str) -> Rows:
    """The lines that are not empty."""
    reader, rows, line = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True), {}, 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"Line {line} is not a row of a table ({error}).") from None
    return rows


def _evenness(head: str, sep: str) -> int:
    """How many lines this separator splits into the same number of cells, more than one."""
    try:
        widths = Counter(len(row) for row in _rows(head, sep).values() if len(row) > 1)
    except ValueError:  # under the wrong separator, a wide row is one enormous cell
        return 0
    return max(widths.values(), default=0)


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    filled = [cell for cell in cells if cell not in BLANK]
    return 2 * sum(map(is_number, filled)) >= max(len(filled), 1)


def _words(row: list[str], numeric: list[int]) -> int:
    """How many cells hold words where numbers belong."""
    return sum(row[j] not in BLANK and not is_number(row[j]) for j in numeric if j < len(row))


def _is_data(row: list[str], numeric: list[int]) -> bool:
    cells = [row[j] for j in numeric if j < len(row) and row[j]]
    return bool(cells) and 2 * _words(row, numeric) <= len(cells)


def _is_years(row: list[str]) -> bool:
    years = [int(cell) for cell in row if re.fullmatch(r"(19|20)\d\d", cell)]
    gaps = {b - a for a, b in itertools.pairwise(years)}
    return len(years) == sum(map(is_number, row)) and len(gaps) == 1 and gaps <= {-1, 1, 5, 10}


def _header_line(rows: Rows, numeric: list[int], used: int) -> int:
    """Of the lines above the first two rows of data, the one that fills the most columns."""
    lines, candidates = list(rows), list[tuple[int, bool, int]]()
    for line, following in zip(lines, [*lines[1:], lines[-1]], strict=True):
        row = rows[line]
        years = _is_years(row) and not _is_years(rows[following])
        data = _is_data(row, numeric) and _is_data(rows[following], numeric)
        if (years or _words(row, numeric) or not numeric) and not (
            data and candidates and not years
        ):
            filled = min(sum(map(bool, row)), used)
            candidates += [(filled, following == line + 1, -line)] * (
                2 * filled > used or filled == len(row) - 1 > 0
            )
        if data:
            break
    return -max(candidates)[2] if candidates else 0


def _without_notes(
    body: str, sep: str, data: list[list[str]], numeric: list[int]
) -> tuple[str, list[list[str]]]:
    """The text without the notes at its end, and the notes."""
    lines, notes = body.rsplit("\n", TAIL), list[list[str]]()
    width = len(data[0]) if data else 1
    while len(lines) > 1 and lines[-1].count('"') % 2 == 0:
        if row := _rows(lines[-1], sep).get(1):
            words = next(cell for cell in row if cell)
            if is_number(words) or words in BLANK:
                break
            prose = re.search(r"^[#*]|[:：](?!\d)|\S+ \S+ \S+ \S", words)
            sparse = 2 * sum(map(bool, row)) <= width or len(row) != width
            apart = not _rows(lines[-2], sep)
            out_of_place = len(row) < width or row.index(words) in numeric
            if _is_data(row, numeric):  # only "Source: survey, 2024" can pass for data
                if not (prose and len(row) < width):
                    break
            elif not ((prose and numeric) or (sparse and (apart or out_of_place or prose))):
                break
            notes.insert(0, row)
        lines.pop()
    return "\n".join(lines), notes


def _unique(labels: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for j, label in enumerate(labels):
        name = label or f"column {j + 1}"
        while name in names:
            name += f" ({j + 1})"
        names[name] = None
    return list(names)


def _quote(row: list[str]) -> str:
    return repr(", ".join(filter(None, row))[:80])
