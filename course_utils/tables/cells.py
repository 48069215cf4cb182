"""Which cells are numbers, and what a comma or a point means in them."""

import re
from collections import Counter
from collections.abc import Iterable

MISSING = frozenset(
    ["", "?", "*", "**", "***", "-", "--", "–", "—", ".", "..", "...", "…"]
    + ["NA", "Na", "na", "N.A.", "N/A", "n/a", "#N/A", "#NA", "<NA>", "#DIV/0!"]
    + ["NaN", "NAN", "nan", "-NaN", "-nan", "NULL", "null", "None"]
)
# Digits and signs as a Chinese keyboard or a typesetter writes them.
NARROW = str.maketrans("０１２３４５６７８９．－−", "0123456789.--")
SPACERS = " '’\u00a0\u202f"  # these can only group thousands
OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{SPACERS}][0-9]{{3}})+"
    digits = rf"(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:e[-+]?[0-9]+)?|inf|infinity)", re.IGNORECASE)


NUMBER = {mark: _number_pattern(mark) for mark in OTHER_MARK}


def narrow(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(NARROW)


def fits(cell: str, mark: str) -> bool:
    """Whether the cell is a number when `mark` is the decimal one."""
    return NUMBER[mark].fullmatch(narrow(cell)) is not None


def is_number(cell: str) -> bool:
    return cell.isdecimal() or fits(cell, ".") or fits(cell, ",")


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)


def is_amount(cell: str) -> bool:
    """A number, perhaps dressed as 12%, $5 or <0.1."""
    return is_number(cell.strip("%$€£¥()<> -"))


def proves(cells: Iterable[str], mark: str) -> bool:
    """Whether some cell is a number with this mark only: 1,5 proves a comma, but 1,234 nothing."""
    return any(fits(cell, mark) and not fits(cell, OTHER_MARK[mark]) for cell in cells)


def proved_mark(columns: Iterable[Iterable[str]]) -> str | None:
    """The decimal mark that the most columns prove, if any does. A point wins a tie."""
    votes: Counter[str] = Counter()
    for cells in columns:
        marked = [cell for cell in cells if not cell.isdigit()]
        votes.update(mark for mark in OTHER_MARK if proves(marked, mark))
    if not votes:
        return None
    return "," if votes[","] > votes["."] else "."
