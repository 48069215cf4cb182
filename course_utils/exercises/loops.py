"""The exercises on whole programs: the loops of lessons 03 and 05, and lesson 05's class."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np

from .._arrays import Array, floats
from ..guarded import call
from ..locale import _
from ..pca import direction
from ..regression import add_ones, eta_limit
from .cases import directions, fits, numbers
from .checker import Exercise
from .judging import Mistake
from .mistakes import WRONG_COLUMNS, fixed, scaled
from .solutions import (
    Df,
    LinearRegression,
    gradient_ascent,
    gradient_descent,
    mse_gradient,
    variance_gradient,
)
from .stops import (
    FAIR_STOPS,
    WRONG_COUNTS,
    WRONG_STOPS,
    Loop,
    ascent,
    descent,
    parting,
    stop,
    whole_path,
)
from .wrong_steps import DRIFTING, WRONG_ASCENTS, WRONG_DESCENTS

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


def _descent_cases() -> list[tuple[Any, ...]]:
    cases = [
        (X_b, y, theta, *settings)
        for (theta, X_b, y), settings in zip(fits(), DESCENT_SETTINGS, strict=True)
    ]
    # Just past the edge the loss ends up rising, which a stop with no abs() takes for settling.
    X_b, y, theta = cases[0][:3]
    return [*cases, (X_b, y, theta, round(1.003 * eta_limit(X_b), 4), 55, 1e-9)]


def fitted_theta(Model: Any, X: Array, y: Array, eta: float, n_iters: float) -> Array:
    """A model's intercept_ and coef_, once its `predict` has been seen to agree with them."""
    model = call(Model)
    if not (hasattr(model, "fit_gd") and hasattr(model, "predict")):
        raise Mistake(_("The class needs two methods, fit_gd and predict, indented inside it."))
    if call(model.fit_gd, X, y, eta, n_iters) is not model:
        raise Mistake(
            _("End fit_gd with `return self`, so that Model().fit_gd(X, y) is the model.")
        )
    for name in ("intercept_", "coef_"):
        if getattr(model, name, None) is None:
            raise Mistake(
                _("fit_gd did not store self.{name}. Mind the `self.` and the final _.", name=name)
            )
    intercept, coef = floats("intercept_", model.intercept_), floats("coef_", model.coef_)
    if intercept.shape != ():
        raise Mistake(_("intercept_ should be a single number, theta[0]."))
    if coef.shape != (X.shape[1],):
        raise Mistake(
            _(
                "coef_ needs a number for each of X's {count} columns, but has shape {shape}. Does "
                "it hold all of theta but the intercept, after a descent with the column of ones?",
                count=X.shape[1],
                shape=coef.shape,
            )
        )

    new_rows = numbers((len(X) + 1, X.shape[1]), seed=len(X))
    predicted, without_intercept = call(model.predict, new_rows.copy()), new_rows @ coef
    if predicted is None:
        raise Mistake(_("predict gave back None. Did you forget `return`?"))
    if np.shape(predicted) != without_intercept.shape:
        raise Mistake(
            _("predict should give a flat array, with a number for each row of its own X.")
        )
    if not np.allclose(predicted, without_intercept + intercept, rtol=1e-7, equal_nan=True):
        if np.allclose(predicted, without_intercept):
            raise Mistake(_("predict leaves out the intercept. Add self.intercept_."))
        raise Mistake(_("predict does not agree with your own intercept_ and coef_."))
    return np.r_[intercept, coef]


def _from_zeros(loop: Loop, X: Array, y: Array, eta: float, n_iters: float) -> Array:
    return loop(add_ones(X), y, np.zeros(X.shape[1] + 1), eta, n_iters, 1e-8)


def _model(loop: Loop) -> type:
    """A model that is right in all but its loop."""

    class Model(LinearRegression):
        def fit_gd(self, X: Array, y: Array, eta: float, n_iters: float) -> Self:
            theta = _from_zeros(loop, X, y, eta, n_iters)
            self.intercept_, self.coef_ = theta[0], theta[1:]
            return self

    return Model


def _each(make: Callable[[Any], Any], table: dict[str, tuple[Any, ...]]) -> dict[str, Any]:
    """The same mistakes, with each wrong part made into a whole answer."""
    return {diagnosis: tuple(map(make, parts)) for diagnosis, parts in table.items()}


def _renormalised_once(loop: Loop) -> Loop:
    return lambda *case: direction(loop(*case))


WRONG_GRADIENTS = WRONG_COLUMNS | {
    _("Your gradient sums over the rows but does not divide by m, the number of rows."): (
        lambda theta, X_b, y: len(y) * mse_gradient(theta, X_b, y),
    ),
}
WRONG_FITS = _each(descent, WRONG_DESCENTS) | _each(
    lambda it: descent(gradient=it), WRONG_GRADIENTS
)

EXERCISES = {
    "gradient_ascent": Exercise(
        gradient_ascent,
        also_right=[ascent(stop=fair) for fair in FAIR_STOPS],
        cases=_ascent_cases(),
        explain=partial(parting, ascent(stop=whole_path)),
        hints=[
            _("Before the loop, renormalise initial_w, and set a counter to 0."),
            _("In `while i_iter < n_iters:`, keep last_w = w. Then step, and renormalise."),
            _(
                "If projected_variance(w, X) and projected_variance(last_w, X) differ by less than "
                "epsilon, break. Otherwise add 1 to the counter. After the loop, return w."
            ),
        ],
        mistakes=_each(ascent, WRONG_ASCENTS)
        | _each(lambda it: ascent(stop=it), WRONG_STOPS)
        | {
            _("You renormalise only at the end. Do it at every step, or f measures w's length."): (
                tuple(_renormalised_once(ascent(steps)) for steps in DRIFTING)
            ),
            _("You use a gradient of your own. Call the `df` that is passed in, as df(w, X)."): (
                fixed(gradient_ascent, "df", variance_gradient)
            ),
        },
    ),
    "gradient_descent": Exercise(
        gradient_descent,
        also_right=[descent(stop=fair) for fair in FAIR_STOPS],
        cases=_descent_cases(),
        explain=partial(parting, descent(stop=whole_path)),
        hints=[
            _("Before the loop, set theta to initial_theta, and a counter to 0."),
            _(
                "In `while i_iter < n_iters:`, keep last_theta = theta. Then set "
                "theta = theta - eta * gradient, with the gradient taken at theta."
            ),
            _(
                "If mse(theta, X_b, y) and mse(last_theta, X_b, y) differ by less than epsilon, "
                "break. Otherwise add 1 to the counter. After the loop, return theta."
            ),
        ],
        mistakes=WRONG_FITS
        | _each(lambda it: descent(stop=it), WRONG_STOPS)
        | {
            _(
                "Your stop has no abs(). When eta is too large the loss rises, and you take that "
                "for having settled."
            ): descent(stop=partial(stop, change=lambda J, last, new: J(last) - J(new))),
            _("You start from zeros. Start from the point that is passed in."): (
                scaled(gradient_descent, "initial_theta", 0)
            ),
        },
    ),
    "linear_regression": Exercise(
        LinearRegression,
        run=fitted_theta,
        cases=[
            (X_b[:, 1:], y, eta, n_iters)
            for (theta, X_b, y), (eta, n_iters, epsilon) in zip(
                fits(), DESCENT_SETTINGS, strict=True
            )
            if n_iters < 50  # so that a model with a stop and a model with none end alike
        ],
        explain=partial(parting, partial(_from_zeros, descent(stop=whole_path))),
        hints=[
            _(
                "In fit_gd, put the column of ones in front of X, and start theta at "
                "np.zeros(X_b.shape[1])."
            ),
            _(
                "Descend, with the eta and n_iters that are passed in. You may call "
                "gradient_descent."
            ),
            _(
                "Store self.intercept_ = theta[0] and self.coef_ = theta[1:], and return self. "
                "predict returns X @ self.coef_ + self.intercept_."
            ),
        ],
        mistakes=_each(_model, WRONG_FITS | _each(lambda it: descent(stop=it), WRONG_COUNTS)),
    ),
}
