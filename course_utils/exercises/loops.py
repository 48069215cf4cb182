"""The exercises on whole programs: the loops of lessons 03 and 05, and lesson 05's class."""

from typing import Any

import numpy as np

from .._arrays import Array, floats
from ..locale import _
from ..pca import direction
from ..regression import eta_limit
from .attempt import Mistake, call
from .cases import directions, fits, numbers
from .checker import Exercise
from .solutions import (
    Df,
    LinearRegression,
    gradient_ascent,
    gradient_descent,
    mse_gradient,
    variance_gradient,
)
from .wrong_loops import (
    Stop,
    along,
    as_class,
    ascent,
    descent,
    distance_moved,
    fall,
    wrong_slopes,
    wrong_steps,
    wrong_stop,
)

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
    X_b, y, theta, *_ = cases[0]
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
                "coef_ needs a number for each column of X, in a flat array. That is theta[1:], "
                "provided that you put the column of ones in front of X before you descended."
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


EXERCISES = {
    "gradient_ascent": Exercise(
        gradient_ascent,
        also_right=[ascent(direction, direction, Stop(keeps_last_step=False))],
        cases=_ascent_cases(),
        hints=[
            _("Before the loop, renormalise initial_w, and set a counter to 0."),
            _("In `while i_iter < n_iters:`, keep last_w = w. Then step, and renormalise."),
            _(
                "If f(w) and f(last_w) differ by less than epsilon, break. Otherwise add 1 to the "
                "counter. After the loop, return w."
            ),
        ],
        mistakes=wrong_steps(gradient_ascent)
        | wrong_stop(gradient_ascent, ascent(direction, direction, Stop(distance_moved)))
        | {
            _("The length of your w drifts away from 1. Renormalise it after every step."): (
                ascent(np.copy, np.copy),
                ascent(direction, np.copy),
            ),
            _("You renormalise only at the end. Do it at every step, or f measures w's length."): (
                lambda *case: direction(ascent(np.copy, np.copy)(*case)),
                lambda *case: direction(ascent(direction, np.copy)(*case)),
            ),
            _(
                "Renormalise initial_w too, before the loop. The variance's own gradient often "
                "forgives that slip, so the check has tried another df."
            ): (ascent(np.copy, direction)),
            _("You use a gradient of your own. Call the `df` that is passed in, as df(w, X)."): (
                lambda df, *rest: gradient_ascent(variance_gradient, *rest)
            ),
        },
    ),
    "gradient_descent": Exercise(
        gradient_descent,
        also_right=[descent(along(mse_gradient), Stop(keeps_last_step=False))],
        cases=_descent_cases(),
        hints=[
            _("It is lesson 03's loop, with one sign changed and the renormalising left out."),
            _(
                "In `while i_iter < n_iters:`, keep last_theta = theta. Then set "
                "theta = theta - eta * gradient, with the gradient taken at theta."
            ),
            _(
                "If J(theta) and J(last_theta) differ by less than epsilon, break. Otherwise add 1 "
                "to the counter. After the loop, return theta."
            ),
        ],
        mistakes=wrong_steps(gradient_descent)
        | wrong_stop(gradient_descent, descent(along(mse_gradient), Stop(distance_moved)))
        | wrong_slopes()
        | {
            _(
                "Your stop has no abs(). When eta is too large the loss rises, and you take that "
                "for having settled."
            ): descent(along(mse_gradient), Stop(fall)),
            _("You start from zeros. Start from the initial_theta that is passed in."): (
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
        mistakes={
            text: as_class(loops)
            for text, loops in (wrong_steps(gradient_descent) | wrong_slopes()).items()
        },
    ),
}
