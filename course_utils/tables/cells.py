"""Which cells are numbers, and what a comma or a point means in them."""

import re

MISSING = frozenset(
    ["", "?", "*", "**", "***", "-", "--", "–", "—", ".", "..", "...", "…", ":"]
    + ["NA", "Na", "na", "N.A.", "N/A", "n/a", "#N/A", "#NA", "<NA>", "#DIV/0!"]
    + ["NaN", "NAN", "nan", "-NaN", "-nan", "NULL", "null", "None"]
)
# Digits and signs as a Chinese keyboard or a typesetter writes them.
NARROW = str.maketrans("０１２３４５６７８９．－−", "0123456789.--")
SPACERS = " '’\u00a0\u202f"  # these can only group thousands
SYMBOLS = "$£¥￥€%％"
OTHER_MARK = {".": ",", ",": "."}


def _number_pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{SPACERS}][0-9]{{3}})+"
    digits = rf"(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    size = rf"(?:(?:{digits})(?:e[-+]?[0-9]+)?|inf|infinity)"
    symbol = rf"[{SPACERS}]?[{SYMBOLS}][{SPACERS}]?"
    return re.compile(rf"[-+]?{size}(?:{symbol})?|(?:-{symbol}|{symbol}-?){size}", re.I | re.A)


NUMBER = {mark: _number_pattern(mark) for mark in OTHER_MARK}


def fits(cell: str, mark: str) -> bool:
    """Whether the cell is a number when `mark` is the decimal one."""
    return bool(NUMBER[mark].fullmatch(cell.translate(NARROW)))


def is_number(cell: str) -> bool:
    return fits(cell, ".") or fits(cell, ",")


def is_word(cell: str) -> bool:
    return cell not in MISSING and not is_number(cell)
