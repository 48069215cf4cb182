"""Run an answer on every case, and see whose numbers it gives."""

import copy
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from .._arrays import Array, floats
from ..guarded import FAILURES, Endless, Guarded, NotAttempted, call, explain_error
from ..locale import _
from . import advice
from .feedback import Feedback, Status, assignments, side_by_side

Outcome = Array | BaseException | str | None  # a sealed error is only its message
Rerun = Callable[..., Array]  # an answer on one case, with the keywords that it is given changed

SECONDS = 3  # for an answer to get through all the cases
# A factor is blamed on top of a named mistake only if it is a lost 2 or a flipped sign.
COMMON_FACTORS = [-1, 2, -2, 0.5, -0.5]


class Mistake(Exception):
    """A fault that shows while an answer runs. The message is its diagnosis."""


def outcome(run: Callable[..., Any], answer: Any, case: Iterable[Any]) -> Outcome:
    """What an answer gives: an array, None, or the error that it raised."""
    try:
        result = run(answer, *case)
        if inspect.isgenerator(result):
            result = list(result)
        return None if result is None else numbers_in(result)
    except NotAttempted:
        raise
    except FAILURES as error:
        return error


def numbers_in(result: Any) -> Array:
    if callable(result):
        raise Mistake(_("That is a function, not its result. Call it, with brackets."))
    try:
        return floats("result", result)
    except ValueError:
        raise Mistake(
            _("Give back one number, or one array of numbers, and nothing else.")
        ) from None


def same(a: Outcome, b: Outcome, tolerance: float = 1e-6) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=tolerance, atol=1e-9)
    return str(a) == str(b)  # None, or the very same error


def ways_of(mistake: Any) -> Sequence[Any]:
    return mistake if isinstance(mistake, tuple | list) else [mistake]


@dataclass
class Question:
    """`right` is a function, judged on `cases` (smallest first), or a prediction's value.

    `mistakes` maps each diagnosis to an answer that deserves it, or to a tuple of such functions.
    `run(answer, *case)` gets numbers from an answer that is not a plain function.
    `explain(yours, case, expected)` says what it can see of wrong numbers that no mistake gives.
    Once it is sealed, each function is only the list of its outcomes.
    """

    right: Any
    hints: Sequence[str] = ()
    mistakes: dict[str, Any] = field(default_factory=dict)
    cases: Sequence[tuple[Any, ...]] = ()
    why: str = _("It gives the right answer on every input tried.")
    tolerance: float = 1e-6
    name: str = ""
    also_right: Sequence[Any] = ()
    run: Callable[..., Any] = call
    explain: Callable[[Rerun, tuple[Any, ...], Array], str] | None = None
    parameters: Sequence[str] = ()  # the names of a case's entries

    def __post_init__(self) -> None:
        if inspect.isclass(self.right):  # its case holds the arguments of `run`, after the class
            self.parameters = list(inspect.signature(self.run).parameters)[1:]
        elif callable(self.right):
            self.parameters = list(inspect.signature(self.right).parameters)

    def judge(self, answer: Any) -> Feedback:
        return self._judge_code(answer) if self.cases else self._judge_prediction(answer)

    def _judge_prediction(self, answer: Any) -> Feedback:
        got, right = outcome(call, lambda: answer, ()), np.array(self.right)
        if isinstance(answer, tuple) and not right.ndim:
            message = _(
                "To Python, commas separate numbers. Write a number like 25000 or 2.5, with none."
            )
        elif callable(answer):
            message = _("That is a function. The answer here is a value, worked out by you.")
        elif not isinstance(got, np.ndarray) or got.shape != right.shape:
            message = _("The answer should be a number.")
            if right.ndim:
                message = _("The answer should be a list of {count} numbers.", count=right.size)
        elif same(got, right, self.tolerance):
            return Feedback(Status.CORRECT, self.why, passed=True)
        else:
            for diagnosis, wrong in self.mistakes.items():
                if same(got, np.array(wrong), self.tolerance):
                    return Feedback(Status.NOT_YET, diagnosis)
            message = _("That is not it. Work it out on paper, or open a hint.")
        return Feedback(Status.NOT_YET, message)

    def _judge_code(self, answer: Any) -> Feedback:
        if not callable(answer) and answer is not ...:
            return Feedback(Status.NOT_YET, _("Give the check the name alone, with no brackets."))
        try:
            got = Guarded(self._attempt, SECONDS)(answer)
        except Mistake as mistake:
            return Feedback(Status.NOT_YET, f"{advice.about_borrowing(answer)} {mistake}".strip())
        ways = self.all_outcomes([self.right, *self.also_right])
        for result in ways[0]:
            if not isinstance(result, np.ndarray):
                raise ValueError(
                    _("The exercise's own answer gives no numbers, but: {result}", result=result)
                )
        expected = min(ways, key=lambda way: len(self._failing(got, way)))
        failing = self._failing(got, expected)
        if not failing:
            return Feedback(Status.CORRECT, self.why, passed=True)

        # An error that we can read says more than wrong numbers do. But after wrong numbers, any
        # other may only be what came of them, such as an overflow.
        errors = [i for i in failing if isinstance(got[i], BaseException)]
        shown = next((i for i in errors if advice.about(got[i])), failing[0])
        if errors and shown not in errors:
            got = got[: errors[0]]
        diagnosis = self._diagnose(answer, got, expected, shown)
        detail = self._detail(self.cases[shown], expected[shown], got[shown])
        return Feedback(Status.NOT_YET, diagnosis, detail)

    def _attempt(self, answer: Any) -> list[Outcome]:
        """What the answer gives on each case, until its time is up."""
        got = []
        for case in self.cases:
            given = copy.deepcopy(case)
            got.append(result := outcome(self.run, answer, given))
            self._require_unchanged(case, given)
            if isinstance(result, Mistake):
                raise result
            if isinstance(result, Endless):
                break
        return got

    def _diagnose(self, answer: Any, got: list[Outcome], expected: list[Any], i: int) -> str:
        """The most particular thing that can truly be said. `i` is the case to show."""
        failed = got[i]
        if failed is None:
            return _("Your function gave back None. Did you forget `return`?")
        if isinstance(failed, Endless):
            return advice.ENDLESS
        if slip := advice.about(failed, advice.WRITING):
            return slip
        known = [(text, wrong) for text, ways in self.mistakes.items() for wrong in ways_of(ways)]
        matching = {text for text, wrong in known if self._agree(got, self._outcomes(wrong))}
        if len(matching) == 1:  # with more, the cases cannot tell which mistake it is
            return matching.pop()
        if borrowed := advice.about_borrowing(answer):
            return borrowed
        if not isinstance(failed, np.ndarray):
            return advice.about(failed) or _("Your code raised an error.")
        if factor := self._factor(got, expected):
            return _off_by(factor)
        for text, wrong in known:
            factor = self._factor(got, self._outcomes(wrong))
            if np.isclose(factor, COMMON_FACTORS).any():
                return f"{text} {_also_off_by(factor)}"
        if failed.shape != expected[i].shape:
            return self._about_shape(failed, expected[i])
        return self._explained(answer, self.cases[i], expected[i]) or _(
            "The numbers differ. Here is the smallest input on which they do."
        )

    def _about_shape(self, got: Array, expected: Array) -> str:
        if not expected.ndim:
            return _(
                "You returned an array of {size}, but the answer is a single number.", size=got.size
            )
        if expected.ndim == 1 and same(got, expected.reshape(-1, 1), self.tolerance):
            return _("The numbers are right, but they stand in a column. Return a flat array.")
        return _(
            "The result has shape {shape}, but should have {expected}.",
            shape=got.shape,
            expected=expected.shape,
        )

    def _explained(self, answer: Any, case: tuple[Any, ...], expected: Array) -> str:
        """What the exercise's own `explain` finds out, by running the answer some more."""

        def yours(**changes: Any) -> Array:
            given = self._named(copy.deepcopy(case)) | changes
            return numbers_in(self.run(answer, *given.values()))

        try:
            return Guarded(self.explain)(yours, case, expected) if self.explain else ""
        except FAILURES:
            return ""

    def _named(self, case: tuple[Any, ...]) -> dict[str, Any]:
        return dict(zip(self.parameters, case, strict=False))

    def _failing(self, got: list[Outcome], expected: list[Outcome]) -> list[int]:
        return [i for i in range(len(got)) if not same(got[i], expected[i], self.tolerance)]

    def all_outcomes(self, functions: Iterable[Any]) -> list[list[Outcome]]:
        return [list(self._outcomes(function)) for function in functions]

    def _outcomes(self, function: Any) -> Iterable[Outcome]:
        """One at a time, since most comparisons fail at the first case."""
        if isinstance(function, list):
            return function
        return (outcome(self.run, function, case) for case in copy.deepcopy(self.cases))

    def _agree(self, got: list[Any], results: Iterable[Any]) -> bool:
        return all(same(a, b, self.tolerance) for a, b in zip(got, results, strict=False))

    def _factor(self, got: list[Any], results: Iterable[Any]) -> float:
        """The one number by which `results` must be multiplied to give `got`, or 0."""
        factor = 0.0
        for a, b in zip(got, results, strict=False):
            if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.shape == b.shape):
                return 0
            factor = factor or float(np.vdot(a, b) / np.vdot(b, b))
            if not (1e-6 < abs(factor) < 1e6 and same(np.array(a / factor), b, self.tolerance)):
                return 0
        return factor

    def _require_unchanged(self, before: tuple[Any, ...], after: tuple[Any, ...]) -> None:
        for (name, old), new in zip(self._named(before).items(), after, strict=False):
            if isinstance(old, np.ndarray) and not np.array_equal(old, new, equal_nan=True):
                raise Mistake(
                    _(
                        "You changed {name} in place, so whoever calls your function loses theirs. "
                        "Build a new array: a = a - b does, while a -= b overwrites.",
                        name=name,
                    )
                )

    def _detail(self, case: tuple[Any, ...], expected: Any, got: Outcome) -> str:
        given = assignments(self._named(case))
        if isinstance(got, BaseException):
            return _("{error}\n\nwith\n{given}", error=explain_error(got), given=given)
        return f"{given}\n\n{side_by_side(expected, got)}"


def _size(factor: float) -> str:
    near = Fraction(factor).limit_denominator(12)
    return str(near) if np.isclose(float(near), factor) else f"{factor:.4g}"


def _off_by(factor: float) -> str:
    if np.isclose(factor, -1):
        return _("The sign is flipped: every number is minus what it should be.")
    return _(
        "It is off by a constant factor: every number is {factor} times the right one.",
        factor=_size(factor),
    )


def _also_off_by(factor: float) -> str:
    if np.isclose(factor, -1):
        return _("Besides that, the sign is flipped.")
    return _(
        "Besides that, every number is {factor} times what it should be.", factor=_size(factor)
    )
