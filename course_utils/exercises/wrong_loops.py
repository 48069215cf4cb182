"""The ways to write the loops of lessons 03 and 05 wrongly."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from .._arrays import Array
from ..locale import _
from ..optimize import Gradient
from ..pca import direction
from ..regression import add_ones
from . import mistakes
from .solutions import (
    Df,
    LinearRegression,
    mse,
    mse_gradient,
    projected_variance,
)

Loop = Callable[..., Array]
Score = Callable[[Array], float]
Change = Callable[[Score, Array, Array], float]  # what a stop compares with epsilon


def _score_change(score: Score, last: Array, point: Array) -> float:
    return abs(score(point) - score(last))


def fall(score: Score, last: Array, point: Array) -> float:
    return score(last) - score(point)


def distance_moved(score: Score, last: Array, point: Array) -> float:
    return float(np.linalg.norm(point - last))


@dataclass
class Stop:
    """One way to end a loop."""

    change: Change = _score_change
    keeps_last_step: bool = True

    def repeat(
        self, step: Gradient, score: Score, point: Array, n_iters: float, epsilon: float
    ) -> Array:
        for _step in range(int(n_iters)):
            last, point = point, step(point)
            if self.change(score, last, point) < epsilon:
                return point if self.keeps_last_step else last
        return point


TEXTBOOK = Stop()


def ascent(begin: Gradient, finish: Gradient, stop: Stop = TEXTBOOK) -> Loop:
    """An ascent that passes its start through `begin`, and each new w through `finish`."""

    def loop(df: Df, X: Array, start: Array, eta: float, n_iters: float, epsilon: float) -> Array:
        def step(w: Array) -> Array:
            return finish(w + eta * df(w, X))

        return stop.repeat(step, partial(projected_variance, X=X), begin(start), n_iters, epsilon)

    return loop


def descent(move: Loop, stop: Stop = TEXTBOOK) -> Loop:
    """A descent whose next theta is move(theta, X_b, y, eta)."""

    def loop(
        X_b: Array, y: Array, start: Array, eta: float, n_iters: float, epsilon: float
    ) -> Array:
        step = partial(move, X_b=X_b, y=y, eta=eta)
        return stop.repeat(step, partial(mse, X_b=X_b, y=y), start, n_iters, epsilon)

    return loop


def along(gradient: Loop) -> Loop:
    return lambda theta, X_b, y, eta: theta - eta * gradient(theta, X_b, y)


def _one_by_one(theta: Array, X_b: Array, y: Array, eta: float) -> Array:
    theta = theta.copy()
    for j in range(len(theta)):
        theta[j] -= eta * mse_gradient(theta, X_b, y)[j]
    return theta


def _stale(X_b: Array, y: Array, start: Array, *settings: float) -> Array:
    at_start = mse_gradient(start, X_b, y)
    return descent(along(lambda *_: at_start))(X_b, y, start, *settings)


def _with(right: Loop, **changes: Callable[[float], float]) -> Loop:
    """`right`, with its eta, n_iters or epsilon changed on the way in."""

    def loop(*case: Any) -> Array:
        settings = dict(zip(["eta", "n_iters", "epsilon"], case[3:], strict=True))
        for name, change in changes.items():
            settings[name] = change(settings[name])
        return right(*case[:3], **settings)

    return loop


def wrong_steps(right: Loop) -> dict[str, Any]:
    return {
        _("You step the wrong way. Ascent adds the gradient, and descent subtracts it."): (
            _with(right, eta=lambda eta: -eta)
        ),
        _("Each step is half as long as it should be. Has the gradient lost its 2?"): (
            _with(right, eta=lambda eta: eta / 2)
        ),
        _("Each step is twice as long as it should be. The gradient holds one 2, and no more."): (
            _with(right, eta=lambda eta: 2 * eta)
        ),
        _("You left eta out: the step is eta times the gradient."): _with(right, eta=lambda _: 1),
        _("You use an eta of your own. Use the one that is passed in."): tuple(
            _with(right, eta=lambda _, own=own: own)  # type: ignore[misc]
            for own in (0.1, 0.01, 0.001)
        ),
        _(
            "The start comes back unmoved. Store each new point in the variable that you return, "
            "and see that the loop does not end before it has."
        ): _with(right, eta=lambda _: 0),
        _(
            "Your code ignores n_iters, and goes on for longer. Count the steps and end at "
            "n_iters, or pass n_iters on to the loop that you call."
        ): (
            _with(right, n_iters=lambda _: 1e4),
            _with(right, n_iters=lambda _: 1e3),
            _with(right, n_iters=lambda _: 1e4, epsilon=lambda _: 0),
        ),
        _("You take one step too many. A counter that starts at 0 needs <, not <=."): (
            _with(right, n_iters=lambda n: n + 1)
        ),
        _("You take one step too few. With n_iters = 1, take one."): (
            _with(right, n_iters=lambda n: n - 1)
        ),
        _(
            "Your loop always ends after its first step. Is abs() missing from the stop, does it "
            "compare a point with itself, or is a `break` or `return` indented wrongly?"
        ): (_with(right, n_iters=lambda _: 1)),
    }


def wrong_stop(right: Loop, by_move: Loop) -> dict[str, Any]:
    return {
        _(
            "Your stop does not fire: the loop goes on after a step has changed the score by less "
            "than epsilon. Compare the scores before and after each step, using the epsilon that "
            "is passed in, and break. Mind that += and -= change the old point too, if you kept "
            "it."
        ): (
            _with(right, epsilon=lambda _: 0),
            _with(right, epsilon=lambda _: 1e-8),
        ),
        _(
            "Your stop measures how far the point moved. That is a fair rule, but not the one "
            "asked for: compare the scores before and after the step."
        ): by_move,
    }


def wrong_slopes() -> dict[str, Loop]:
    return {
        mistakes.COLUMN_ONE: descent(along(mistakes.column_one)),
        mistakes.ONLY_COLUMN_ONE: descent(along(mistakes.only_column_one)),
        _(
            "You update one parameter before you take the next one's slope. Take the whole "
            "gradient at the old theta first, and then move all the parameters together."
        ): (descent(_one_by_one)),
        _("Your gradient sums over the rows but does not divide by m, the number of rows."): (
            descent(along(lambda theta, X_b, y: len(y) * mse_gradient(theta, X_b, y)))
        ),
        _("You use the start's gradient for every step. Take it anew, inside the loop."): _stale,
        _("You renormalise, as in lesson 03. Here theta may have any length."): (
            descent(lambda theta, **rest: direction(along(mse_gradient)(theta, **rest)))
        ),
    }


def as_class(loops: Loop | tuple[Loop, ...]) -> tuple[type, ...]:
    """For each loop, a model that is right in all but its loop."""

    def model(loop: Loop) -> type:
        class Model(LinearRegression):
            def fit_gd(self, X: Array, y: Array, eta: float, n_iters: float) -> Self:
                theta = loop(add_ones(X), y, np.zeros(X.shape[1] + 1), eta, n_iters, 1e-8)
                self.intercept_, self.coef_ = theta[0], theta[1:]
                return self

        return Model

    return tuple(map(model, loops if isinstance(loops, tuple) else [loops]))
