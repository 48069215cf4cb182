"""A text file as a grid of cells."""

import csv
import gc
import io
import re
from _csv import Reader
from statistics import fmean, mode

import chardet

from ..locale import _
from .cells import is_number, is_word
from .grid import BLANKS, Grid, Row

# Unicode, and then the guesses: Western, Chinese (two kinds) and Japanese.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "big5hkscs", "cp932"]
SEPARATORS = ";\t|,"  # the comma is last, so that it loses a tie: it may be decimal
ONE_COLUMN = "\x1f"  # a separator that nobody types
CUT = re.compile("[, ]")
NAMES_SIGN = re.compile(r"^# (?=[^\W\d])")  # np.savetxt writes its names as a comment
HEAD = 300  # lines, which are enough to show the separator


def text_grid(data: bytes, sep: str | None, decimal: str | None, encoding: str | None) -> Grid:
    notes: list[str] = []
    lines = _decode(data, encoding or _detect_encoding(data, notes))
    sep = sep or _separator(lines[:HEAD], decimal)
    return Grid(_rows(lines, sep, notes), sep, decimal, notes)


def _detect_encoding(data: bytes, notes: list[str]) -> str:
    # Lines of digits say nothing about the encoding, and would drown the few that do.
    telling = b"\n".join(line for line in data.splitlines() if not line.isascii())
    found = chardet.detect(telling, include_encodings=ENCODINGS, compat_names=False)
    encoding = found["encoding"] or "utf-8"
    if "utf" not in encoding:
        notes.append(
            _(
                'Guessed encoding="{encoding}". If words are garbled, set encoding to one of '
                "these: cp1252, gb18030, big5hkscs, cp932.",
                encoding=encoding,
            )
        )
    return encoding


def _decode(data: bytes, encoding: str) -> list[str]:
    not_text = _(
        "The file is not text in {encoding}. If it is a picture or a document, save the table as "
        "a workbook or as CSV UTF-8. If it is text, set encoding to the right one.",
        encoding=encoding,
    )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except LookupError:
        raise ValueError(
            _(
                'encoding={encoding!r} is not a known encoding. A usual one is "utf-8".',
                encoding=encoding,
            )
        ) from None
    except UnicodeError:
        raise ValueError(not_text) from None
    if "\0" in text or text.startswith("%PDF"):
        raise ValueError(not_text)
    return text.removeprefix("\ufeff").split("\n")


def _split(lines: list[str], sep: str) -> Reader:
    """Each row's cells. A quoted cell keeps its line breaks."""
    if sep == BLANKS:
        lines, sep = [NAMES_SIGN.sub("", line).expandtabs().strip() for line in lines], " "
    return csv.reader((line + "\n" for line in lines), delimiter=sep, skipinitialspace=True)


def _rows(lines: list[str], sep: str, notes: list[str]) -> list[Row]:
    rows, spanning, line = [], [], 1
    reader = _split([*lines, ""], sep)
    gc.disable()  # it would search the growing list for cycles, over and over
    try:
        for typed in reader:
            cells = tuple(map(str.strip, typed))
            if any(cells):
                rows.append(Row(line, cells, lines[line - 1]))
            if reader.line_num > line:
                spanning.append(line)
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            _(
                "Line {line} is not a row of a table: it has an enormous cell, or a quote that "
                "is never closed.",
                line=line,
            )
        ) from None
    finally:
        gc.enable()
    if typed:  # the empty line that was added at the end has been swallowed
        raise ValueError(_("A quote in line {line} is never closed.", line=spanning[-1]))
    if spanning:
        notes.append(
            _(
                "A quote in line {line} opens a cell that spans lines, and they were read as one "
                "row. Rows like that: {count:,}.",
                line=spanning[0],
                count=len(spanning),
            )
        )
    return rows


def _separator(head: list[str], decimal: str | None) -> str:
    """The one that splits the most lines evenly."""
    if _is_one_column(head, decimal):
        return ONE_COLUMN
    even = {sep: _even_rows(head, sep) for sep in SEPARATORS}
    sep = max(even, key=lambda sep: len(even[sep]))
    # Blanks are in any sentence, so they must also bring out more numbers.
    aligned = _even_rows(head, BLANKS)
    if len(aligned) >= len(even[sep]) and _share_of_numbers(aligned) > _share_of_numbers(even[sep]):
        return BLANKS
    return sep if even[sep] else ","


def _even_rows(head: list[str], sep: str) -> list[list[str]]:
    """Of the rows that the separator splits, those of the commonest length."""
    try:
        rows = [row for row in _split(head, sep) if len(row) > 1]
    except csv.Error:  # under the wrong separator, a wide row is one enormous cell
        return []
    width = mode([len(row) for row in rows] or [0])
    return [row for row in rows if len(row) == width]


def _share_of_numbers(rows: list[list[str]]) -> float:
    return fmean([is_number(cell.strip()) for row in rows for cell in row] or [0])


def _is_one_column(head: list[str], decimal: str | None) -> bool:
    """Under a single name, 1,5 or 1 234 may be one number."""
    name, *lines = head
    cut = next(filter(CUT.search, lines), None)
    if not cut or CUT.search(name) or any(map(is_word, lines)):
        return False
    if not decimal:
        raise ValueError(
            _(
                'The file is ambiguous: is {cut} one number or two? For one, set decimal to "." or '
                '",". For two, set sep.',
                cut=cut,
            )
        )
    return True
