"""When gradient_ascent and gradient_descent stop, and what they say if they have not arrived."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, can_square, floats, require_positive, whole
from .locale import _
from .optimize import ConvergenceError, ConvergenceWarning, Gradient

BUDGET = 100_000  # steps, when n_iters is left out


def largest_eigenvalue(X: Array) -> float:
    """Of X'X / m. XX' / m has the same one, so use whichever is the smaller matrix."""
    with np.errstate(over="ignore"):
        products = X.T @ X if len(X) >= X.shape[1] else X @ X.T
    if X.any() and not 1e-150 < products.max() / len(X) < 1e150:
        raise ValueError(_("The data are too large or too small to square: change their units."))
    return float(np.linalg.eigvalsh(products / len(X))[-1])


def gradient_from(df: Callable[[Array, Array], ArrayLike], X: Array) -> Gradient:
    """df as a function of w alone, which checks what it returns."""

    def gradient(w: Array) -> Array:
        slopes = floats("df(w, X)", df(w, X))
        if slopes.shape != w.shape or not can_square(slopes):
            raise ValueError(
                _(
                    "df must return {count} finite numbers, but returned {returned}.",
                    count=len(w),
                    returned=slopes,
                )
            )
        return slopes

    return gradient


def require_same_gradient(gradient: Gradient, right: Gradient, n: int) -> None:
    """Any multiple of the gradient, even a negative one, can end on the summit and look right."""
    w = np.random.RandomState(0).normal(size=n)  # no special direction, where a mistake could hide
    w /= np.linalg.norm(w)
    given, expected = gradient(w), right(w)
    if np.linalg.norm(given - expected) > 1e-3 * np.linalg.norm(expected):
        with np.printoptions(precision=4, threshold=6):
            raise ConvergenceError(
                _(
                    "df is not the gradient of the variance: at w = {w} it gives {given}, and the "
                    "gradient is {expected}. To follow this df all the same, give an eta.",
                    w=w,
                    given=given,
                    expected=expected,
                )
            )


class Summit:
    """The most variance. Knowing its height tells it from a saddle, which is just as level."""

    def __init__(self, f: Callable[[Array, Array], float], gradient: Gradient, X: Array) -> None:
        if not X.any():
            raise ValueError(_("X is all zeros, so no direction has any variance."))
        self.objective = lambda w: f(w, X)
        self.gradient = gradient
        self.height = largest_eigenvalue(X)

    def is_level(self, w: Array) -> bool:
        g = self.gradient(w)
        sideways = g - (g @ w) * w
        return bool(np.linalg.norm(sideways) <= 1e-10 * self.height)

    def reached(self, w: Array) -> bool:
        return self.is_level(w) and self.objective(w) >= (1 - 1e-9) * self.height

    def advice(self, w: Array) -> str:
        if self.is_level(w):
            return _(
                "w rests on a direction that is not the best. Either initial_w is perpendicular "
                "to the best one (start elsewhere), or df is not the variance's gradient."
            )
        return _("Give a larger eta or n_iters, check df, or use PCA().fit.")


class Bottom:
    """The least squared error: where every slope has vanished, judged without units."""

    def __init__(
        self, J: Callable[[Array, Array, Array], float], X_b: Array, y: Array, start: Array
    ) -> None:
        self.objective = lambda theta: J(theta, X_b, y)
        self.X_b, self.y = X_b, y
        self.columns = X_b.copy()
        if np.all(X_b[:, 0] == 1):  # or the features' distance from zero would drown their slopes
            self.columns[:, 1:] -= X_b[:, 1:].mean(axis=0)
        # A slope is in the units of its column times those of y, so compare it with their sizes.
        y_size = np.abs(y).max()
        y_spread = np.ptp(y) or y_size or np.abs(X_b @ start).max()
        negligible_error = max(1e-13 * y_spread, 2e-15 * y_size)
        self.negligible_slopes = np.abs(self.columns).max(axis=0) * negligible_error

    def reached(self, theta: Array) -> bool:
        slopes = (self.X_b @ theta - self.y) @ self.columns / len(self.y)
        return bool(np.all(np.abs(slopes) <= self.negligible_slopes))

    def advice(self, theta: Array) -> str:
        return _(
            "Raise n_iters, or leave eta out so that the columns are standardised. On nearly "
            "collinear columns plain descent crawls even then: use LinearRegression().fit."
        )


def run_to_stop(
    steps: Iterator[Array],
    goal: Summit | Bottom,
    n_iters: float | None,
    epsilon: float | None,
    stacklevel: int = 3,
) -> tuple[Array, int]:
    """Follow `steps` to a stop, and return the last point and the number of steps taken.

    With `epsilon`, stop when the objective changes by less than that. Without, stop at the goal,
    which judges the steps and never moves them.
    """
    if epsilon is not None:
        require_positive("epsilon", epsilon)
    limit = BUDGET if n_iters is None else whole("n_iters", n_iters)
    last_value = np.inf
    for step, point in enumerate(steps):
        if epsilon is not None:
            value = goal.objective(point)
            if abs(value - last_value) < epsilon:
                return point, step
            last_value = value
        # The question costs as much as a step, so ask it at every tenth.
        elif (step % 10 == 0 or step == limit) and goal.reached(point):
            return point, step
        if step == limit:
            break
    message = _(
        "Not converged after {limit:,} steps. {advice}", limit=limit, advice=goal.advice(point)
    )
    if n_iters is None:
        raise ConvergenceError(message)
    warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel)
    return point, limit
