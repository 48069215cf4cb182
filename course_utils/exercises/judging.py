"""Run an answer on every case, and see whose numbers it gives."""

import copy
import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from .._arrays import Array, floats
from ..locale import _
from . import advice
from .attempt import Endless, Mistake, NotAttempted, call, explain_error, patience
from .feedback import Feedback, Status, assignments, side_by_side

Outcome = Array | BaseException | None

# A factor is blamed on top of a named mistake only if it is a lost 2 or a flipped sign.
COMMON_FACTORS = [-1, 2, -2, 0.5, -0.5]


def outcome(run: Callable[..., Any], answer: Any, case: tuple[Any, ...]) -> Outcome:
    """What an answer gives: an array, None, or the error that it raised."""
    try:
        result = run(answer, *case)
        if inspect.isgenerator(result):
            result = list(result)
        return None if result is None else _numbers(result)
    except NotAttempted:
        raise
    except (Exception, SystemExit, Endless) as error:
        return error


def _numbers(result: Any) -> Array:
    if callable(result):
        raise Mistake(_("That is a function, not its result. Call it, with brackets."))
    try:
        return floats("result", result)
    except ValueError:
        raise Mistake(
            _("Give back one number, or one array of numbers, and nothing else.")
        ) from None


def same(a: Outcome, b: Outcome, tolerance: float) -> bool:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.shape == b.shape and np.allclose(a, b, rtol=tolerance, atol=1e-9)
    return repr(a) == repr(b)  # None, or the very same error


def judge_prediction(
    answer: Any, right: Any, mistakes: dict[str, Any], tolerance: float, why: str
) -> Feedback:
    got = outcome(call, lambda: answer, ())
    if isinstance(answer, tuple) and np.ndim(right) == 0:
        message = _(
            "To Python, commas separate numbers. Write a number like 25000 or 2.5, with none."
        )
    elif callable(answer):
        message = _("That is a function. The answer here is a value, worked out by you.")
    elif not isinstance(got, np.ndarray) or got.shape != np.shape(right):
        message = _("The answer should be a number.")
        if np.ndim(right):
            message = _("The answer should be a list of {count} numbers.", count=np.size(right))
    elif same(got, np.array(right), tolerance):
        return Feedback(Status.CORRECT, why)
    else:
        named = [text for text, wrong in mistakes.items() if same(got, np.array(wrong), tolerance)]
        message = named[0] if named else _("That is not it. Work it out on paper, or open a hint.")
    return Feedback(Status.NOT_YET, message)


@dataclass
class Trial:
    """The cases of one exercise. `names` are those of each case's arguments."""

    cases: list[tuple[Any, ...]]
    names: list[str]
    run: Callable[..., Any]
    tolerance: float

    def judge(self, answer: Any, rights: list[Any], mistakes: dict[str, Any], why: str) -> Feedback:
        if not callable(answer) and answer is not ...:
            return Feedback(Status.NOT_YET, _("Give the check the name alone, with no brackets."))
        got = []
        for case in self.cases:
            given = copy.deepcopy(case)
            with patience():
                result = outcome(self.run, answer, given)
            if name := self._changed(case, given):
                return Feedback(
                    Status.NOT_YET,
                    _(
                        "You changed {name} in place, so whoever calls your function loses theirs. "
                        "Build a new array: a = a - b does, while a -= b overwrites.",
                        name=name,
                    ),
                )
            if isinstance(result, Mistake):
                return Feedback(Status.NOT_YET, str(result))
            if isinstance(result, Endless):
                return Feedback(Status.NOT_YET, advice.ENDLESS, self._detail(case, None, result))
            got.append(result)
        if any(self._agree(got, self._outcomes(right)) for right in rights):
            return Feedback(Status.CORRECT, why)

        expected = list(self._outcomes(rights[0]))
        failing = [i for i in range(len(got)) if not same(got[i], expected[i], self.tolerance)]
        # An error says more than wrong numbers do.
        i = next((i for i in failing if isinstance(got[i], BaseException)), failing[0])
        diagnosis = self._diagnose(answer, got, expected, i, mistakes)
        return Feedback(Status.NOT_YET, diagnosis, self._detail(self.cases[i], expected[i], got[i]))

    def _diagnose(
        self, answer: Any, got: list[Outcome], expected: list[Any], i: int, mistakes: dict[str, Any]
    ) -> str:
        """The most particular thing that can truly be said. `i` is the case to show."""
        failed = got[i]
        if failed is None:
            return _("Your function gave back None. Did you forget `return`?")
        if isinstance(failed, BaseException) and (slip := advice.about_writing(failed)):
            return slip
        known = [
            (text, wrong)
            for text, ways in mistakes.items()
            for wrong in (ways if isinstance(ways, tuple) else [ways])
        ]
        matching = {text for text, wrong in known if self._agree(got, self._outcomes(wrong))}
        if len(matching) == 1:  # with more, the cases cannot tell which mistake it is
            return matching.pop()
        if borrowed := advice.borrowed_values(answer):
            return _(
                "Your code reads `{name}` from the notebook, but the check passes it other data. "
                "Work everything out from the function's own arguments.",
                name=borrowed[0],
            )
        if isinstance(failed, BaseException):
            return advice.about_shapes(failed)
        if factor := self._factor(got, expected):
            return _off_by(factor)
        for text, wrong in known:
            factor = self._factor(got, self._outcomes(wrong))
            if np.isclose(factor, COMMON_FACTORS).any():
                return f"{text} {_also_off_by(factor)}"
        if expected[i].ndim == 1 and self._agree(got, [e[:, None] for e in expected]):
            return _("The numbers are right, but they stand in a column. Return a flat array.")
        if failed.ndim and not expected[i].ndim:
            return _(
                "You returned an array of {size}, but the answer is a single number.",
                size=failed.size,
            )
        if failed.shape != expected[i].shape:
            return _(
                "The result has shape {shape}, but should have {expected}.",
                shape=failed.shape,
                expected=expected[i].shape,
            )
        return _("The numbers differ. Here is the smallest input on which they do.")

    def _outcomes(self, function: Any) -> Iterator[Outcome]:
        """One at a time, since most comparisons fail at the first case."""
        return (outcome(self.run, function, case) for case in copy.deepcopy(self.cases))

    def _agree(self, got: list[Any], results: Iterable[Any]) -> bool:
        return all(same(a, b, self.tolerance) for a, b in zip(got, results, strict=True))

    def _factor(self, got: list[Any], results: Iterable[Any]) -> float:
        """The one number by which `results` must be multiplied to give `got`, or 0."""
        factor = 0.0
        for a, b in zip(got, results, strict=True):
            if not (isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.shape == b.shape):
                return 0
            factor = factor or float(np.vdot(a, b) / np.vdot(b, b))
            if not (1e-6 < abs(factor) < 1e6 and same(np.array(a / factor), b, self.tolerance)):
                return 0
        return factor

    def _changed(self, before: tuple[Any, ...], after: tuple[Any, ...]) -> str:
        """The name of an array that the answer wrote to."""
        for name, old, new in zip(self.names, before, after, strict=False):
            if isinstance(old, np.ndarray) and not np.array_equal(old, new, equal_nan=True):
                return name
        return ""

    def _detail(self, case: tuple[Any, ...], expected: Any, got: Outcome) -> str:
        given = assignments(dict(zip(self.names, case, strict=False)))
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
