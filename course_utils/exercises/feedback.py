"""What a check says, as text and as HTML."""

import itertools
import unicodedata
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from .._arrays import Array
from ..locale import _


class Status:
    CORRECT = _("Correct")
    NOT_YET = _("Not yet")
    NOT_ATTEMPTED = _("Not attempted yet")
    SOLUTION = _("Solution")
    PRINTED = _("What your code printed")
    SUMMARY = _("Your checks")


COLORS = {Status.CORRECT: "#008F7A", Status.NOT_YET: "#E69F00"}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A message. In a notebook, each of `folded` is a line under it that opens at a click."""

    status: str
    message: str
    detail: str = ""
    folded: tuple["Feedback", ...] = ()
    passed: bool = False

    def __bool__(self) -> bool:
        return self.passed

    def _heading(self) -> str:
        return _("{status}.", status=self.status)

    def __repr__(self) -> str:
        return f"{self._heading()} {self.message}\n{self.detail}".strip()

    def _repr_html_(self) -> str:
        folds = "".join(
            f'<details class="check-{"printed" if fold.status == Status.PRINTED else "help"}">'
            f'<summary style="cursor:pointer">{escape(fold.status)}</summary>'
            f'<div style="margin:.2em 0 .6em 1.1em">{fold._body()}</div></details>'
            for fold in self.folded
        )
        # The classes keep MathJax away from any $ in the learner's own text.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.6;padding:.3em .8em;'
            f'border-left:4px solid {COLORS.get(self.status, "#A8A8A8")}">'
            f"<b>{escape(self._heading())}</b> {self._body()}{folds}</div>"
        )

    def _body(self) -> str:
        if not self.detail:
            return escape(self.message)
        style = "margin:.5em 0;white-space:pre;overflow-x:auto"
        return f'{escape(self.message)}<pre style="{style}">{escape(self.detail)}</pre>'


def as_text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return np.array2string(
            value, precision=6, suppress_small=True, separator=", ", threshold=40
        )
    return getattr(value, "__name__", repr(value))


def assignments(arguments: dict[str, Any]) -> str:
    """`name = value` for each, with a table's rows lined up."""
    lines = []
    for name, value in arguments.items():
        indent = " " * len(f"{name} = ")
        lines.append(f"{name} = " + as_text(value).replace("\n", "\n" + indent))
    return "\n".join(lines)


def side_by_side(expected: Array, got: object) -> str:
    left = [_("expected"), *as_text(expected).splitlines()]
    right = [_("got"), *as_text(got).splitlines()]
    width = max(_width(line) for line in left) + 5
    pairs = itertools.zip_longest(left, right, fillvalue="")
    return "\n".join(a + " " * (width - _width(a)) + b for a, b in pairs)


def _width(line: str) -> int:
    """A Chinese character takes the room of two letters."""
    return sum(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in line)
