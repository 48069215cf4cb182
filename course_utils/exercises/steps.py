"""The exercises on generators: lesson 11."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._arrays import Array
from ..guarded import NotAttempted, call
from ..locale import _
from ..optimize import Gradient
from ..pca import direction
from .cases import numbers
from .checker import Exercise
from .judging import Mistake, Rerun, numbers_in, same
from .mistakes import scaled
from .solutions import ascent_steps, descent_steps
from .wrong_steps import DRIFTING, WRONG_ASCENTS, WRONG_DESCENTS, Steps

COMPARED = 30  # a loop is judged by its first points, since many wrong ones end in the right place
FOR_EVER = 2_500  # as long as a lesson's longest plotted run


def first_points(answer: Any, gradient: Gradient, start: Array, eta: float) -> list[Any]:
    """The first points of a generator, once it has been seen to go on."""
    steps = call(answer, gradient, start, eta)
    if not isinstance(steps, Iterator):
        raise Mistake(
            _(
                "This exercise asks for a generator, and your function is an ordinary one. Put "
                "`yield` inside its loop, to hand out every point, and leave `return` out."
            )
        )
    points, as_yielded = [], []
    for point in itertools.islice(steps, COMPARED):
        if point is ...:
            raise NotAttempted
        if point is None:
            raise Mistake(_("Your generator hands out None. Write the point after `yield`."))
        points.append(point)
        as_yielded.append(numbers_in(point).copy())
    if not np.array_equal(numbers_in(points), as_yielded, equal_nan=True):
        raise Mistake(
            _(
                "You changed an array in place after yielding it, so a list of your steps forgets "
                "where it has been. Build a new array: a = a + b does, while a += b overwrites."
            )
        )
    try:
        count = len(points) + len(list(itertools.islice(steps, FOR_EVER - COMPARED)))
    except (ValueError, OverflowError):  # a wrong loop has blown up, and its first points say why
        return points
    if count == 1:
        raise Mistake(_("You yield only once. Put the yield inside a `while True:` loop."))
    if count < FOR_EVER:
        raise Mistake(
            _(
                "Your generator ends after {count} points. Loop with `while True:`, and leave it "
                "to the caller to decide when to stop.",
                count=count,
            )
        )
    return points


def _cases(point: str) -> list[tuple[Gradient, Array, float]]:
    """A gradient, a start and eta. Each partial derivative depends on every entry of the point."""

    def tilted(n: int) -> Gradient:
        tilt = numbers((n, n), seed=n)
        A, b = (tilt.T @ tilt / n + np.eye(n)).round(1), numbers(n, seed=50 + n)

        def gradient(at: Array) -> Array:
            return A @ at + b

        # These are what the learner sees of it, in the feedback and in Python's own errors.
        gradient.__name__ = f"lambda {point}: np.array({A.tolist()}) @ {point} + {b.tolist()}"
        gradient.__qualname__ = "gradient"
        return gradient

    etas = {2: 0.06, 3: 0.025, 9: 1 / 70}
    return [(tilted(n), numbers(n, seed=60 + n), eta) for n, eta in etas.items()]


def _parting(yours: Rerun, case: tuple[Any, ...], expected: Array) -> str:
    if step := list(map(same, yours(), expected)).index(False):
        return _("Your points first part from ours at step {step}.", step=step)
    return _("Your first point is not ours, before any step is taken.")


def _without_start(right: Steps) -> dict[str, Steps]:
    return {
        _("Your steps are right, but the start is missing: yield first, then step."): (
            lambda *case: itertools.islice(right(*case), 1, None)
        )
    }


def _only_shown_as_units(steps: Steps) -> Steps:
    return lambda *case: map(direction, steps(*case))


EXERCISES = {
    "descent_steps": Exercise(
        descent_steps,
        run=first_points,
        cases=_cases("theta"),
        explain=_parting,
        hints=[
            _("It needs no counter and no stop: only `while True:`."),
            _("In the loop, yield theta, and then set theta = theta - eta * gradient(theta)."),
        ],
        mistakes=WRONG_DESCENTS
        | _without_start(descent_steps)
        | {
            _("You renormalise the start and each step. Here theta may have any length."): (
                scaled(ascent_steps, "eta", -1)
            ),
            _("You start from zeros. Start from the point that is passed in."): (
                scaled(descent_steps, "start", 0)
            ),
        },
    ),
    "ascent_steps": Exercise(
        ascent_steps,
        run=first_points,
        cases=_cases("w"),
        explain=_parting,
        hints=[
            _("Before the loop, divide `start` by its length, np.linalg.norm(start)."),
            _("Inside `while True:`, first `yield w`, and then work out the next w."),
            _("The next w is w + eta * gradient(w), divided by its own length."),
        ],
        mistakes=WRONG_ASCENTS
        | _without_start(ascent_steps)
        | {
            _(
                "You yield a unit vector, but go on from a w that is not one. Renormalise w itself."
            ): tuple(map(_only_shown_as_units, DRIFTING)),
        },
    ),
}
