"""Make a whole loop from some steps and a way to stop them, and tell which of the two is wrong."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from .._arrays import Array
from ..locale import _
from ..optimize import first
from .judging import Rerun, same
from .mistakes import altered, fixed
from .solutions import (
    Df,
    ascent_steps,
    descent_steps,
    mse,
    mse_gradient,
    projected_variance,
)
from .wrong_steps import Steps

Loop = Callable[..., Array]
Score = Callable[[Array], float]
Change = Callable[[Score, Array, Array], float]  # what a stop compares with epsilon

LONGEST = 2000  # steps of the right path, on which a learner's result is looked for


def stop(
    points: Iterator[Array],
    score: Score,
    n_iters: float,
    epsilon: float,
    late: int = 0,
    change: Change = lambda score, last, new: abs(score(new) - score(last)),
) -> Array:
    """The point `late` steps after the first small change, or else after n_iters steps."""
    path = [next(points)]
    while len(path) <= n_iters:
        path.append(next(points))
        if change(score, path[-2], path[-1]) < epsilon:
            n_iters = min(n_iters, len(path) - 1 + late)
    return path[int(n_iters)]


def ascent(steps: Steps = ascent_steps, stop: Loop = stop) -> Loop:
    def loop(df: Df, X: Array, start: Array, eta: float, n_iters: float, epsilon: float) -> Array:
        points = steps(lambda w: df(w, X), start, eta)
        return stop(points, partial(projected_variance, X=X), n_iters, epsilon)

    return loop


def descent(steps: Steps = descent_steps, stop: Loop = stop, gradient: Loop = mse_gradient) -> Loop:
    def loop(
        X_b: Array, y: Array, start: Array, eta: float, n_iters: float, epsilon: float
    ) -> Array:
        points = steps(partial(gradient, X_b=X_b, y=y), start, eta)
        return stop(points, partial(mse, X_b=X_b, y=y), n_iters, epsilon)

    return loop


# A right loop may drop the step that proved small, or notice it only after the next one.
FAIR_STOPS = (partial(stop, late=-1), partial(stop, late=1))

WRONG_COUNTS = {
    _("You take one step too many. A counter that starts at 0 needs <, not <=."): (
        altered(stop, "n_iters", lambda n: n + 1),
    ),
    _("You take one step too few. With n_iters = 1, take one."): (
        altered(stop, "n_iters", lambda n: n - 1),
    ),
    _(
        "Whatever n_iters is, you give back the point after one step. Does each step start from "
        "the point that the last one reached? Is abs() missing from the stop, does it compare a "
        "point with itself, or is a `break` or `return` indented wrongly?"
    ): (fixed(stop, "n_iters", 1),),
}
WRONG_STOPS = WRONG_COUNTS | {
    _(
        "Your stop does not fire: the loop goes on after a step has changed the score by less "
        "than epsilon. Compare the scores before and after each step, using the epsilon that "
        "is passed in, and break. Mind that += and -= change the old point too, if you kept "
        "it."
    ): (fixed(stop, "epsilon", 0), fixed(stop, "epsilon", 1e-8)),
    _(
        "Your stop measures how far the point moved. That is a fair rule, but not the one "
        "asked for: compare the scores before and after the step."
    ): (partial(stop, change=lambda score, last, new: math.dist(new, last)),),
}


def whole_path(points: Iterator[Array], *settings: object) -> Array:
    """In place of a stop."""
    return first(LONGEST, points)


def parting(right_path: Loop, yours: Rerun, case: tuple[Any, ...], expected: Array) -> str:
    """Whether it is the step or the stop that differs, and where."""
    path = right_path(*case)

    def step_at(point: Array) -> int | None:
        nearest = int(np.argmin(np.abs(path - point).sum(axis=1)))
        return nearest if same(path[nearest], point) else None

    if (step_at(yours(n_iters=1)) or 0) > 1:
        return _(
            "Your code ignores n_iters: asked for one step, it gives a point from further along "
            "our path. Does its counter go up, and end at n_iters? If it calls another loop, does "
            "it pass n_iters on?"
        )
    if (taken := step_at(yours())) is not None:
        return _(
            "Your point lies on our path, so it is the stop that differs. You give back the point "
            "after step {taken}, and we the one after step {right}.",
            taken=taken,
            right=step_at(expected),
        )
    step = next(n for n in range(1, LONGEST) if step_at(yours(n_iters=n)) is None)
    return _(
        "Your numbers first part from ours at step {step}: with n_iters = {step}, your point is "
        "nowhere on our path. So it is the step that differs, and not the stop.",
        step=step,
    )
