"""A file as numbered rows of cells, and how a message points at them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..locale import _
from .cells import is_number, is_word

LIMIT_MB = 200
BLANKS = r"\s+"  # as a separator
ANNOUNCED = re.compile(
    r"#( |$)|(sources?|notes?|quelle|fuente|注|.{0,4}来源)\s*[:：]", re.IGNORECASE
)
MOST_QUOTED = 4  # rows
LONGEST_QUOTE = 80  # letters


@dataclass(slots=True)
class Row:
    line: int
    cells: tuple[str, ...]
    text: str = ""  # as it was typed, in a text file

    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def at(self, places: Iterable[int]) -> list[str]:
        return [self.cells[j] if j < len(self.cells) else "" for j in places]

    def words(self, places: list[int]) -> set[str]:
        return set(filter(is_word, self.at(places)))

    def is_announced(self) -> bool:
        """As a comment, or as a footnote."""
        return bool(ANNOUNCED.match(self.filled()[0]))

    def has_number(self) -> bool:
        return any(map(is_number, self.cells))


class Grid(NamedTuple):
    rows: list[Row]  # without the empty ones
    sep: str | None
    decimal: str | None  # if it is known
    notes: list[str]
    sheets: Sequence[str] = ()  # all that a workbook has


def cite(rows: list[Row]) -> dict[str, str]:
    """The {lines} and {cells} of a message about these rows."""
    lines = _("line {line}", line=rows[0].line)
    if len(rows) > 1:
        lines = _("lines {first} to {last}", first=rows[0].line, last=rows[-1].line)
    quotes = [repr(", ".join(row.filled())[:LONGEST_QUOTE]) for row in rows[:MOST_QUOTED]]
    return {"lines": lines, "cells": ", ".join(quotes)}


def require_small(size: int) -> None:
    if size > LIMIT_MB * 2**20:
        raise ValueError(
            _(
                "The file holds {megabytes:,.1f} MB, over the limit of {limit_mb} MB.",
                megabytes=size / 2**20,
                limit_mb=LIMIT_MB,
            )
        )
