"""One mechanism for every exercise: run the answer, and see whose numbers it gives."""

import copy
import inspect
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from typing import Any

import numpy as np

from .._arrays import Array, floats
from . import attempt
from .attempt import Endless, NotAttempted, Overwritten

COLORS = {"Correct": "#008F7A", "Not yet": "#E69F00"}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A message that reads the same as text and in a notebook."""

    status: str
    message: str
    detail: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "Correct"

    def __repr__(self) -> str:
        return f"{self.status}. {self.message}\n{self.detail}".strip()

    def _repr_html_(self) -> str:
        detail = f'<pre style="margin:.5em 0 0">{escape(self.detail)}</pre>' if self.detail else ""
        return (
            f'<div style="border-left:4px solid {COLORS.get(self.status, "#A8A8A8")};'
            f'padding:.3em .8em"><b>{self.status}.</b> {escape(self.message)}{detail}</div>'
        )


def source(function: Any) -> str:
    """A function's code as a learner would type it: its imports, but no decorator or types."""
    function = inspect.unwrap(function)
    signature = inspect.signature(function)
    plain = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    body = re.split(r":\n(?=    \S)", inspect.getsource(function), maxsplit=1)[1]
    used = inspect.getclosurevars(function).globals.items()
    imports = [f"from {f.__module__} import {name}\n" for name, f in used if inspect.isfunction(f)]
    header = f"def {function.__name__}{inspect.Signature(plain)}:\n"
    return (
        "".join(sorted(imports))
        + "\n" * bool(imports)
        + header
        + re.sub(r"(:| ->) Array\b", "", body).rstrip()
    )


@dataclass
class Exercise:
    """`right` is a function, judged on `cases` (smallest first), or a prediction's value.

    `mistakes` maps each diagnosis to an answer that deserves it.
    """

    right: Any
    hints: list[str]
    mistakes: dict[str, Any]
    cases: list[tuple[Any, ...]] = field(default_factory=list)
    why: str = "It gives the right answer on every input tried."
    tolerance: float = 1e-5
    last: Feedback = Feedback("Not attempted yet", "Replace the ... and run this cell again.")
    hints_given: int = 0

    def check(self, answer: Any) -> Feedback:
        """Judge an answer. Whatever the answer does, this returns feedback."""
        try:
            with np.errstate(all="ignore"):
                self.last = self._judge(answer) if self.cases else self._judge_value(answer)
        except NotAttempted:
            self.last = Exercise.last
        return self.last

    def hint(self) -> Feedback:
        """A further hint at each call."""
        self.hints_given = min(self.hints_given + 1, len(self.hints))
        more = "Run this again for another." if self.hints_given < len(self.hints) else ""
        status = f"Hint {self.hints_given} of {len(self.hints)}"
        return Feedback(status, f"{self.hints[self.hints_given - 1]} {more}".strip())

    def solution(self) -> Feedback:
        if self.cases:
            return Feedback(
                "Solution", "One way to write it, under our name for it:", source(self.right)
            )
        return Feedback("Solution", self.why, repr(self.right))

    def _judge_value(self, answer: Any) -> Feedback:
        got = _outcome(lambda: answer, ())
        if not isinstance(got, np.ndarray) or got.shape != np.shape(self.right):
            size = f"a list of {np.size(self.right)} numbers" if np.ndim(self.right) else "a number"
            return Feedback("Not yet", f"The answer should be {size}.")
        if self._same(got, np.array(self.right)):
            return Feedback("Correct", self.why)
        named = (text for text, wrong in self.mistakes.items() if self._same(got, np.array(wrong)))
        return Feedback(
            "Not yet", next(named, "That is not it. Work it out on paper, or ask for a hint.")
        )

    def _judge(self, answer: Any) -> Feedback:
        if not callable(answer) and answer is not ...:
            return Feedback("Not yet", "Pass the function itself: its name, with no brackets.")
        inputs = copy.deepcopy(self.cases)
        got, expected = [_outcome(answer, case) for case in inputs], self._outcomes(self.right)
        names = list(inspect.signature(self.right).parameters)
        changed = [
            name
            for before, after in zip(self.cases, inputs, strict=True)
            for name, old, new in zip(names, before, after, strict=False)
            if isinstance(old, np.ndarray) and not np.array_equal(old, new)
        ]
        if changed:
            return Feedback(
                "Not yet",
                f"You changed {changed[0]} in place, so whoever calls your function loses theirs. "
                "Build a new array: a = a - b does, while a -= b overwrites.",
            )
        failing = [i for i, result in enumerate(got) if not self._same(result, expected[i])]
        if not failing:
            return Feedback("Correct", self.why)
        i = failing[0]
        shown = [
            f"{name} = {_text(value)}" for name, value in zip(names, self.cases[i], strict=False)
        ]
        detail = "\n".join(
            text.replace("\n", "\n" + " " * text.index("= ") + "  ") for text in shown
        )
        if isinstance(got[i], Overwritten):
            return Feedback("Not yet", str(got[i]))
        if isinstance(got[i], BaseException):
            detail = f"{attempt.explain_error(got[i])}\n\nwith\n{detail}"
        else:
            detail += "\n\n" + _side_by_side(expected[i], got[i])
        return Feedback("Not yet", self._diagnose(answer, got, expected, i), detail)

    def _diagnose(self, answer: Any, got: list[Any], expected: list[Any], i: int) -> str:
        if got[i] is None:
            keyword = "yield" if inspect.isgeneratorfunction(self.right) else "return"
            return f"Your function gave back None. Did you forget `{keyword}`?"
        known = {text: self._outcomes(wrong) for text, wrong in self.mistakes.items()}
        for text, results in known.items():
            if all(map(self._same, got, results)):
                return text
        if borrowed := attempt.borrowed_values(answer):
            return (
                f"Your function reads `{borrowed[0]}` from the notebook, but the check passes it "
                "other data. Work everything out from the function's own arguments."
            )
        for text, results in ({"": expected} | known).items():
            if slip := self._constant_factor(got, results):
                return f"{text} Also: {slip}" if text else slip
        if isinstance(got[i], BaseException):
            return attempt.advise(got[i])
        if got[i].ndim and not expected[i].ndim:
            return f"You returned an array of {got[i].size}, but the answer is a single number."
        if got[i].shape != expected[i].shape:
            return (
                f"The result has shape {got[i].shape}, but should have shape {expected[i].shape}."
            )
        return "The numbers differ. Here is the smallest input on which they do."

    def _constant_factor(self, got: list[Any], results: list[Any]) -> str:
        if not all(isinstance(result, np.ndarray) for result in got + results):
            return ""
        factor = float(got[0].sum() / results[0].sum()) if results[0].sum() else -1.0
        if not 1e-6 < abs(factor) < 1e6:
            return ""
        if not all(self._same(np.array(a / factor), b) for a, b in zip(got, results, strict=True)):
            return ""
        near = Fraction(abs(factor)).limit_denominator(12)
        size = str(near) if np.isclose(float(near), abs(factor)) else f"{abs(factor):.4g}"
        if size == "1":
            return "The sign is flipped: every number is minus what it should be."
        slip = f"It is off by a constant factor: every number is {size} times what it should be"
        return slip + (", and the sign is flipped." if factor < 0 else ".")

    def _outcomes(self, function: Any) -> list[Any]:
        return [_outcome(function, case) for case in copy.deepcopy(self.cases)]

    def _same(self, a: Any, b: Any) -> bool:
        if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray)):
            return repr(a) == repr(b)  # None, or the very same error
        return a.shape == b.shape and np.allclose(a, b, rtol=self.tolerance, atol=1e-9)


def _outcome(function: Any, case: tuple[Any, ...]) -> Any:
    """What a call gives: an array, None, or the error that it raised."""
    try:
        with attempt.patience():
            result = attempt.call(function, *case)
            if case and callable(case[0]) and isinstance(result, Iterable):
                result = attempt.first_iterates(result)
            elif inspect.isgenerator(result):
                result = list(result)
        return None if result is None else floats("The result", result)
    except NotAttempted:
        raise
    except (Exception, SystemExit, Endless) as error:
        return error


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return np.array2string(
            value, precision=4, suppress_small=True, separator=", ", threshold=40
        )
    return getattr(value, "__name__", repr(value))


def _side_by_side(expected: Array, got: Array | None) -> str:
    left, right = (
        f"{title}\n{_text(v)}".splitlines() for title, v in [("expected", expected), ("got", got)]
    )
    width = max(map(len, left)) + 5
    return "\n".join(f"{a:{width}}{b}" for a, b in itertools.zip_longest(left, right, fillvalue=""))
