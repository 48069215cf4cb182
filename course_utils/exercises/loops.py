"""The exercises on whole programs: the loops of lessons 03 and 05, and lesson 05's class."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from .._arrays import Array, floats
from ..optimize import Gradient
from ..pca import direction
from ..regression import add_ones
from . import mistakes
from .attempt import Mistake, call
from .cases import directions, fits, numbers
from .checker import Exercise
from .solutions import (
    Df,
    LinearRegression,
    gradient_ascent,
    gradient_descent,
    mse,
    mse_gradient,
    projected_variance,
    variance_gradient,
)

Loop = Callable[..., Array]

# eta, n_iters and epsilon. Four runs are ended by n_iters, and three by epsilon.
ASCENT_SETTINGS = [
    (0.35, 1, 1e-9),
    (0.15, 3, 1e-8),
    (0.12, 60, 0.003),
    (0.004, 45.0, 1e-10),
    (0.04, 70.0, 0.02),
    (1 / 150, 8, 1e-7),
    (0.09, 95, 2e-6),
]
DESCENT_SETTINGS = [
    (0.07, 1, 1e-9),
    (0.03, 3, 1e-8),
    (0.045, 60, 0.03),
    (0.004, 45.0, 1e-10),
    (0.025, 70.0, 0.002),
    (1 / 70, 8, 1e-7),
    (0.08, 95, 2e-6),
]


def _ascent_cases() -> list[tuple[Any, ...]]:
    def gradient(extra: float) -> Df:
        def df(w: Array, X: Array) -> Array:
            return variance_gradient(w, X) + extra

        # These are what the learner sees of it, in the feedback and in Python's own errors.
        df.__name__ = f"lambda w, X: 2 * X.T @ (X @ w) / len(X) + {extra}".removesuffix(" + 0")
        df.__qualname__ = "df"
        return df

    # One df is not the usual one, to show whether a loop uses the df that it is given.
    return [
        (gradient(1.5 if i == 5 else 0), X, numbers(len(w), 40 + i), *ASCENT_SETTINGS[i])
        for i, (w, X) in enumerate(directions())
    ]


def _repeat(
    step: Callable[[Array], Array],
    score: Callable[[Array], float],
    point: Array,
    n_iters: float,
    epsilon: float,
    keep_last: bool,
) -> Array:
    for _ in range(int(n_iters)):
        last, point = point, step(point)
        if abs(score(point) - score(last)) < epsilon:
            return point if keep_last else last
    return point


def _ascent(begin: Gradient, finish: Gradient, keep_last: bool = True) -> Loop:
    """An ascent that passes its start through `begin`, and each new w through `finish`."""

    def loop(df: Df, X: Array, start: Array, eta: float, n_iters: float, epsilon: float) -> Array:
        def step(w: Array) -> Array:
            return finish(w + eta * df(w, X))

        score = partial(projected_variance, X=X)
        return _repeat(step, score, begin(start), n_iters, epsilon, keep_last)

    return loop


def _descent(gradient: Loop, one_by_one: bool = False, keep_last: bool = True) -> Loop:
    """A descent along `gradient`, which may move each parameter as soon as it has its slope."""

    def loop(
        X_b: Array, y: Array, start: Array, eta: float, n_iters: float, epsilon: float
    ) -> Array:
        def step(theta: Array) -> Array:
            if not one_by_one:
                return theta - eta * gradient(theta, X_b, y)
            theta = theta.copy()
            for j in range(len(theta)):
                theta[j] -= eta * gradient(theta, X_b, y)[j]
            return theta

        return _repeat(step, partial(mse, X_b=X_b, y=y), start, n_iters, epsilon, keep_last)

    return loop


def _with(right: Loop, **changes: Callable[[float], float]) -> Loop:
    """`right`, with its eta, n_iters or epsilon changed on the way in."""

    def loop(*case: Any) -> Array:
        settings = dict(zip(["eta", "n_iters", "epsilon"], case[3:], strict=True))
        for name, change in changes.items():
            settings[name] = change(settings[name])
        return right(*case[:3], **settings)

    return loop


def _wrong_steps(right: Loop) -> dict[str, Any]:
    return {
        "You step the wrong way. Ascent adds the gradient, and descent subtracts it.": (
            _with(right, eta=lambda eta: -eta)
        ),
        "Each step is half as long as it should be. Has the gradient lost its 2?": (
            _with(right, eta=lambda eta: eta / 2)
        ),
        "Each step is twice as long as it should be. The gradient holds one 2, and no more.": (
            _with(right, eta=lambda eta: 2 * eta)
        ),
        "You left eta out: the step is eta times the gradient.": _with(right, eta=lambda _: 1),
        "You use an eta of your own. Use the one that is passed in.": tuple(
            _with(right, eta=lambda _, own=own: own)  # type: ignore[misc]
            for own in (0.1, 0.01, 0.001)
        ),
        "The start comes back unmoved. Store each new point in the variable that you return, "
        "and see that the loop does not end before it has.": _with(right, eta=lambda _: 0),
        "Your loop ignores n_iters, and goes on for longer. Count the steps, and end at n_iters.": (
            _with(right, n_iters=lambda _: 1e4),
            _with(right, n_iters=lambda _: 1e3),
            _with(right, n_iters=lambda _: 1e4, epsilon=lambda _: 0),
        ),
        "You take one step too many. A counter that starts at 0 needs <, not <=.": (
            _with(right, n_iters=lambda n: n + 1)
        ),
        "You take one step too few. With n_iters = 1, take one.": (
            _with(right, n_iters=lambda n: n - 1)
        ),
        "Your loop always ends after its first step. Is abs() missing from the stop, does it "
        "compare a point with itself, or is a `break` or `return` indented wrongly?": (
            _with(right, n_iters=lambda _: 1)
        ),
    }


def _wrong_stop(right: Loop) -> dict[str, Any]:
    return {
        "Your stop does not fire: the loop goes on after a step has changed the score by less "
        "than epsilon. Compare the scores before and after each step, using the epsilon that is "
        "passed in, and break.": (
            _with(right, epsilon=lambda _: 0),
            _with(right, epsilon=lambda _: 1e-8),
        )
    }


def _wrong_slopes() -> dict[str, Loop]:
    return {
        mistakes.COLUMN_ONE: _descent(mistakes.column_one),
        mistakes.ONLY_COLUMN_ONE: _descent(mistakes.only_column_one),
        "You update one parameter before you take the next one's slope. Take the whole gradient "
        "at the old theta first, and then move all the parameters together.": (
            _descent(mse_gradient, one_by_one=True)
        ),
        "Your gradient sums over the rows but does not divide by m, the number of rows.": (
            _descent(lambda theta, X_b, y: len(y) * mse_gradient(theta, X_b, y))
        ),
    }


def _as_class(loops: Loop | tuple[Loop, ...]) -> tuple[type, ...]:
    """For each loop, a model that is right in all but its loop."""

    def model(loop: Loop) -> type:
        class Model(LinearRegression):
            def fit_gd(self, X: Array, y: Array, eta: float, n_iters: float) -> Self:
                theta = loop(add_ones(X), y, np.zeros(X.shape[1] + 1), eta, n_iters, 1e-8)
                self.intercept_, self.coef_ = theta[0], theta[1:]
                return self

        return Model

    return tuple(map(model, loops if isinstance(loops, tuple) else [loops]))


def fitted_theta(Model: Any, X: Array, y: Array, eta: float, n_iters: float) -> Array:
    """A model's intercept_ and coef_, once its `predict` has been seen to agree with them."""
    model = call(Model)
    if not (hasattr(model, "fit_gd") and hasattr(model, "predict")):
        raise Mistake("The class needs two methods, fit_gd and predict, indented inside it.")
    if call(model.fit_gd, X, y, eta, n_iters) is not model:
        raise Mistake("End fit_gd with `return self`, so that Model().fit_gd(X, y) is the model.")
    for name in ("intercept_", "coef_"):
        if getattr(model, name, None) is None:
            raise Mistake(f"fit_gd did not store self.{name}. Mind the `self.` and the final _.")
    intercept, coef = floats("intercept_", model.intercept_), floats("coef_", model.coef_)
    if intercept.shape != ():
        raise Mistake("intercept_ should be a single number, theta[0].")
    if coef.shape != (X.shape[1],):
        raise Mistake("coef_ should be a flat array with a number for each feature: theta[1:].")

    new_rows = numbers((len(X) + 1, X.shape[1]), seed=len(X))
    predicted, without_intercept = call(model.predict, new_rows.copy()), new_rows @ coef
    if predicted is None:
        raise Mistake("predict gave back None. Did you forget `return`?")
    if np.shape(predicted) != without_intercept.shape:
        raise Mistake("predict should give a flat array, with a number for each row of its own X.")
    if not np.allclose(predicted, without_intercept + intercept, rtol=1e-7, equal_nan=True):
        if np.allclose(predicted, without_intercept):
            raise Mistake("predict leaves out the intercept. Add self.intercept_.")
        raise Mistake("predict does not agree with your own intercept_ and coef_.")
    return np.r_[intercept, coef]


EXERCISES = {
    "gradient_ascent": Exercise(
        gradient_ascent,
        also_right=[_ascent(direction, direction, keep_last=False)],
        cases=_ascent_cases(),
        hints=[
            "Before the loop, renormalise initial_w, and set a counter to 0.",
            "In `while i_iter < n_iters:`, keep last_w = w. Then step, and renormalise.",
            "If f(w) and f(last_w) differ by less than epsilon, break. Otherwise add 1 to the "
            "counter. After the loop, return w.",
        ],
        mistakes=_wrong_steps(gradient_ascent)
        | _wrong_stop(gradient_ascent)
        | {
            "The length of your w drifts away from 1. Renormalise it after every step.": (
                _ascent(np.copy, np.copy),
                _ascent(direction, np.copy),
            ),
            "Renormalise initial_w too, before the loop. df and f both expect a unit vector.": (
                _ascent(np.copy, direction)
            ),
            "You use a gradient of your own. Call the `df` that is passed in, as df(w, X).": (
                lambda df, *rest: gradient_ascent(variance_gradient, *rest)
            ),
        },
    ),
    "gradient_descent": Exercise(
        gradient_descent,
        also_right=[_descent(mse_gradient, keep_last=False)],
        cases=[
            (X_b, y, theta, *settings)
            for (theta, X_b, y), settings in zip(fits(), DESCENT_SETTINGS, strict=True)
        ],
        hints=[
            "It is lesson 03's loop, with one sign changed and the renormalising left out.",
            "In `while i_iter < n_iters:`, keep last_theta = theta. Then set "
            "theta = theta - eta * gradient, with the gradient taken at theta.",
            "If J(theta) and J(last_theta) differ by less than epsilon, break. Otherwise add 1 to "
            "the counter. After the loop, return theta.",
        ],
        mistakes=_wrong_steps(gradient_descent)
        | _wrong_stop(gradient_descent)
        | _wrong_slopes()
        | {
            "You start from zeros. Start from the initial_theta that is passed in.": (
                lambda X_b, y, start, *rest: gradient_descent(X_b, y, 0 * start, *rest)
            ),
        },
    ),
    "linear_regression": Exercise(
        LinearRegression,
        run=fitted_theta,
        cases=[
            (X_b[:, 1:], y, eta, n_iters)
            for (_, X_b, y), (eta, n_iters, _) in zip(fits(), DESCENT_SETTINGS, strict=True)
            if n_iters < 50  # so that a model with a stop and a model with none end alike
        ],
        hints=[
            "In fit_gd, put the column of ones in front of X, and start theta at "
            "np.zeros(X_b.shape[1]).",
            "Descend, with the eta and n_iters that are passed in. You may call gradient_descent.",
            "Store self.intercept_ = theta[0] and self.coef_ = theta[1:], and return self. "
            "predict returns X @ self.coef_ + self.intercept_.",
        ],
        mistakes={
            text: _as_class(loops)
            for text, loops in (_wrong_steps(gradient_descent) | _wrong_slopes()).items()
        },
    ),
}
