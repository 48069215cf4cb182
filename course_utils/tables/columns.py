"""Each column as numbers or as text."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..locale import _
from .cells import MISSING, NARROW, OTHER_MARK, SPACERS, SYMBOLS, fits, is_number
from .grid import Grid, Row

ONES = str.maketrans("23456789", "11111111")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose a zero or its last digits
AFTER_A_NUMBER = ")- abcdefghijklmnopqrstuvwxyz"  # (5) and 5 kg are worth a note
SYMBOL = re.compile(f"[{SYMBOLS}]")


class Column:
    """Its cells are judged by their forms, which are few: 2,350.7 is a number if 1,110.1 is."""

    def __init__(self, name: str, cells: list[str], rows: list[Row]) -> None:
        self.name, self.cells, self.rows = name, cells, rows
        self.joined = "\0".join(cells)  # one long string is far quicker to translate
        forms = dict.fromkeys(self.translated(ONES))
        self.forms = [form for form in forms if form not in MISSING]
        self.has_gaps = len(self.forms) < len(forms)
        self.marks = [mark for mark in ".," if all(fits(form, mark) for form in self.forms)]

    def translated(self, table: Mapping[int, int | None]) -> list[str]:
        return self.joined.translate(table).split("\0")

    def quote(self, form: str) -> str:
        """The first cell of that form."""
        i = self.translated(ONES).index(form)
        return _("{cell!r} in line {line}", cell=self.cells[i][:40], line=self.rows[i].line)


def typed_table(columns: Collection[Column], grid: Grid, notes: list[str]) -> pd.DataFrame:
    mark = grid.decimal or _decimal_mark(columns, grid.sep)
    return pd.DataFrame({column.name: _typed(column, mark, notes) for column in columns})


def _decimal_mark(columns: Collection[Column], sep: str | None) -> str:
    """The one that the most columns need: 1,5 needs a comma, but 1,234 is a number with either."""
    needs = [column.marks for column in columns]
    mark = "," if needs.count([","]) > needs.count(["."]) else "."
    if [mark] not in needs:  # without semicolons, 24.789 is English, and so is $1,234
        doubtful = "[.,]" if sep == ";" else "^[^$£¥￥]*,"
    elif mark == "," or sep == ";":  # beside 1,5, 48.137 may be a latitude
        doubtful = f"[{OTHER_MARK[mark]}]"
    else:
        return mark
    for column in columns:
        for form in column.forms:
            if len(column.marks) == 2 and re.search(doubtful, form):
                raise ValueError(
                    _(
                        "Column {name!r} is ambiguous: does the mark of {cell} separate thousands "
                        'or decimals? Say which is the decimal mark: set decimal="." or '
                        'decimal=",".',
                        name=column.name,
                        cell=column.quote(form),
                    )
                )
    return mark


def _typed(column: Column, mark: str, notes: list[str]) -> ArrayLike:
    if not any(column.cells):
        notes.append(
            _(
                "Column {name!r} is empty. If it should hold the results of formulas, open the "
                "file in a spreadsheet program, and save it again.",
                name=column.name,
            )
        )
        return np.full(len(column.cells), np.nan)
    if any(is_number(form.lstrip("(<>").rstrip(AFTER_A_NUMBER)) for form in column.forms):
        objection = _objection(column.forms, mark)
        if not objection:
            return _numbers(column, mark, notes)
        form, note = objection
        notes.append(note.format(name=column.name, cell=column.quote(form), mark=mark))
    return pd.array([cell or None for cell in column.cells], dtype="str")


def _objection(forms: list[str], mark: str) -> tuple[str, str] | None:
    """A form that keeps the column as text, and the note that says why."""
    only_digits = all(map(str.isdecimal, forms))
    for form in forms:
        if not fits(form, mark):
            return form, _(
                'Column {name!r} stays text: {cell} is not a number with decimal="{mark}".'
            )
        if only_digits and CODE.fullmatch(form):
            return form, _("Column {name!r} stays text: {cell} looks like a code.")
        if SYMBOL.findall(form) != SYMBOL.findall(forms[0]):
            return form, _("Column {name!r} stays text: the unit changes at {cell}.")
    return None


def _numbers(column: Column, mark: str, notes: list[str]) -> np.ndarray:
    for symbol in SYMBOL.findall(column.forms[0]):
        notes.append(
            _(
                "Column {name!r} was read as numbers, without its {symbol}.",
                name=column.name,
                symbol=symbol,
            )
        )
    plain = NARROW | str.maketrans(mark, ".", SPACERS + SYMBOLS + OTHER_MARK[mark])
    digits = column.translated(plain)
    if column.has_gaps:
        digits = [
            "nan" if cell in MISSING else number
            for cell, number in zip(column.cells, digits, strict=True)
        ]
    try:
        return np.array(digits, dtype=np.int64)
    except (ValueError, OverflowError):
        return np.array(digits, dtype=float)
