"""The exercises on generators: lessons 06 and 07."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._arrays import Array
from ..locale import _
from ..optimize import Gradient
from ..pca import direction
from .attempt import Mistake, NotAttempted, call
from .cases import numbers
from .checker import Exercise
from .solutions import ascent_steps, descent_steps

Steps = Callable[[Gradient, Array, float], Iterator[Array]]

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
        points.append(point)
        as_yielded.append(np.array(point))
    if np.array(points).tobytes() != np.array(as_yielded).tobytes():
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
    """A gradient, a start and eta. Each slope depends on every entry of the point."""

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


def _wrong_steps(right: Steps) -> dict[str, Any]:
    """The slips that an ascent and a descent share."""

    def scaled(factor: float) -> Steps:
        return lambda gradient, start, eta: right(gradient, start, factor * eta)

    def stale(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
        at_first = gradient(next(right(gradient, start, eta)))
        return right(lambda _: at_first, start, eta)

    return {
        _("You step the wrong way. Ascent adds the gradient, and descent subtracts it."): scaled(
            -1
        ),
        _("Each step is half as long as it should be. `gradient` needs no factor."): scaled(0.5),
        _("Each step is twice as long as it should be. `gradient` already holds the 2."): scaled(2),
        _("You left eta out: the step is eta times the gradient."): (
            lambda gradient, start, eta: right(gradient, start, 1)
        ),
        _("The point never moves. Store each new point in the variable that you yield."): scaled(0),
        _("You use the start's gradient for every step. Ask for it anew, at the current point."): (
            stale,
            lambda gradient, start, eta: right(lambda _: gradient(start), start, eta),
        ),
        _("Your steps are right, but the start is missing: yield first, then step."): (
            lambda *case: itertools.islice(right(*case), 1, None)
        ),
    }


def _ascent(at_start: Gradient, after_step: Gradient) -> Steps:
    def steps(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
        w = at_start(start)
        while True:
            yield w
            w = after_step(w + eta * gradient(w))

    return steps


def _one_by_one(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
    theta = start.copy()
    while True:
        yield theta.copy()
        for j in range(len(theta)):
            theta[j] -= eta * gradient(theta)[j]


EXERCISES = {
    "descent_steps": Exercise(
        descent_steps,
        run=first_points,
        cases=_cases("theta"),
        hints=[
            _("It needs no counter and no stop: only `while True:`."),
            _("In the loop, yield theta, and then set theta = theta - eta * gradient(theta)."),
        ],
        mistakes=_wrong_steps(descent_steps)
        | {
            _(
                "You update one parameter before you take the next one's slope. Call "
                "gradient(theta) once a step, and move all the parameters together."
            ): _one_by_one,
            _("You renormalise, as in lesson 03. Here theta may have any length."): (
                lambda gradient, start, eta: ascent_steps(gradient, start, -eta)
            ),
            _("You start from zeros. Start from the `start` that you are given."): (
                lambda gradient, start, eta: descent_steps(gradient, 0 * start, eta)
            ),
        },
    ),
    "ascent_steps": Exercise(
        ascent_steps,
        run=first_points,
        cases=_cases("w"),
        hints=[
            _("Before the loop, divide `start` by its length, np.linalg.norm(start)."),
            _("Inside `while True:`, first `yield w`, and then work out the next w."),
            _("The next w is w + eta * gradient(w), divided by its own length."),
        ],
        mistakes=_wrong_steps(ascent_steps)
        | {
            _(
                "The length of your w drifts away from 1: you forgot to renormalise after each "
                "step."
            ): (_ascent(direction, np.copy)),
            _("No w has length 1: you forgot to renormalise, at the start and after each step."): (
                _ascent(np.copy, np.copy)
            ),
            _("Your first w does not have length 1. Renormalise the start too."): (
                _ascent(np.copy, direction)
            ),
            _(
                "You yield a unit vector, but go on from a w that is not one. Renormalise w itself."
            ): (
                lambda *case: map(direction, _ascent(np.copy, np.copy)(*case)),
                lambda *case: map(direction, _ascent(direction, np.copy)(*case)),
            ),
        },
    ),
}
