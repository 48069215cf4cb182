"""Which cells are numbers, and what a comma or a point means in them."""

import re
from collections.abc import Iterable

import pandas as pd

MISSING = ["?", "***", "**", "*", "-", "--", "–", "—", ".", "..", "...", "na", "Na", "NAN", "N.A."]
BLANK = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", *MISSING}
WIDE = str.maketrans(
    "０１２３４５６７８９．－−", "0123456789.--"
)  # as a Chinese keyboard types them
SPACES = " '’\u00a0\u202f"  # these can only group thousands
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}([{other}{SPACES}]\d{{3}})+)(\{mark}\d*)?"
        r"([eE][-+]?\d+)?|[-+]?[iI]nf",
    )
    for mark, other in [(".", ","), (",", ".")]
}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell.translate(WIDE)) for pattern in NUMBER.values())


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The one mark that the cells prove, if there is one: 1,5 proves a comma, but 1,234 nothing."""
    proved = set()
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell)]
            proved.update(fitting * (len(fitting) == 1))
    return proved.pop() if len(proved) == 1 else None


def to_numbers(
    cells: pd.Series, mark: str | None, sep: str, settled: bool
) -> tuple[pd.Series, str]:
    """A text column as numbers if every cell is one, and a note if only some are."""
    cells = cells.mask(cells.isin(BLANK))
    typed = cells.dropna().unique().tolist()
    values = [value.translate(WIDE) for value in typed]
    if not settled:
        mark = decimal_mark(values) or mark
    if mark is None and all(map(is_number, values)):
        # Only a file with semicolons is likely to group its thousands with points.
        doubts = (v for v in values if "," in v or (sep == ";" and "." in v))
        if doubt := next(doubts, None):
            raise ValueError(
                f"Column {cells.name!r} is ambiguous: in {doubt}, does the mark separate thousands "
                'or decimals? Say which mark is the decimal one, with decimal="." or decimal=",".'
            )
    mark = mark or "."
    odd = next(
        (t for t, v in zip(typed, values, strict=True) if not NUMBER[mark].fullmatch(v)), None
    )
    if odd is None:
        plain = str.maketrans({**dict.fromkeys(SPACES + ".,"), mark: "."})
        digits = cells.str.translate(WIDE).str.translate(plain)
        return digits.astype("int64" if digits.str.fullmatch(r"[-+]?\d{1,18}").all() else float), ""
    if not any(is_number(v.strip("%$€£¥()- ")) for v in values):
        return cells, ""
    row = int((cells == odd).argmax()) + 1
    return (
        cells,
        f"Column {cells.name!r} stays text: {odd[:40]!r} in data row {row} is not a number.",
    )
