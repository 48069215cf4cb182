"""Linear regression by gradient descent: one short function per formula.

A formula's first line turns its arguments into arrays, or says what is wrong with them.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, one_per_column, one_per_row, regression_arrays, require_positive, table
from ._guards import Bottom, largest_eigenvalue, run_to_stop
from ._scaling import StandardUnits
from .locale import _
from .optimize import DivergenceError, Eta, Gradient, step_sizes


def add_ones(X: ArrayLike) -> Array:
    """X_b: X with a column of ones in front, for the intercept."""
    X = table("X", X)
    return np.column_stack([np.ones(len(X)), X])


def mse(theta: ArrayLike, X_b: ArrayLike, y: ArrayLike) -> float:
    """J(theta): the mean squared error of the predictions."""
    theta, X_b, y = regression_arrays(theta, X_b, y)
    return np.sum((X_b @ theta - y) ** 2) / len(y)


def mse_gradient(theta: ArrayLike, X_b: ArrayLike, y: ArrayLike) -> Array:
    """The gradient of J."""
    theta, X_b, y = regression_arrays(theta, X_b, y)
    return 2 * (X_b.T @ (X_b @ theta - y)) / len(y)


def descent_steps(
    gradient: Gradient, start: ArrayLike, eta: Eta, momentum: float = 0
) -> Iterator[Array]:
    """The start, then one theta after another, for ever."""
    theta = np.array(start, dtype=float)
    step = np.zeros_like(theta)
    for size in step_sizes(eta):
        yield theta
        if momentum:
            step = momentum * step - size * gradient(theta)
            theta = theta + step
        else:
            theta = theta - size * gradient(theta)


def eta_limit(X_b: ArrayLike) -> float:
    """Plain descent converges for every eta below this: 2 / the Hessian's largest eigenvalue."""
    X_b = table("X_b", X_b)
    steepest = 2 * largest_eigenvalue(X_b)  # the Hessian is 2 X_b'X_b / m
    return 2 / steepest if steepest > 0 else np.inf


def gradient_descent(
    X_b: ArrayLike,
    y: ArrayLike,
    initial_theta: ArrayLike,
    eta: float | None = None,
    n_iters: float | None = None,
    epsilon: float | None = None,
) -> Array:
    """The theta with the least mean squared error. X_b has a leading column of ones.

    With eta left out, it descends on standardised columns and translates the answer back.
    """
    theta, _steps = counted_descent(X_b, y, initial_theta, eta, n_iters, epsilon)
    return theta


def counted_descent(
    X_b: ArrayLike,
    y: ArrayLike,
    initial_theta: ArrayLike,
    eta: float | None,
    n_iters: float | None,
    epsilon: float | None,
) -> tuple[Array, int]:
    """`gradient_descent`'s theta, and the number of steps that it took."""
    X_b = table("X_b", X_b)
    y = one_per_row("y", y, X_b)
    start = one_per_column("initial_theta", initial_theta, X_b)

    if eta is None:
        units = StandardUnits(X_b, y)
        eta = min(eta_limit(units.X_b), 1) / 2  # the limit is above 1 only if X_b is all zeros
        start = units.from_original(start)
        theta, count = _descend(units.X_b, units.y, start, eta, n_iters, epsilon)
        return units.to_original(theta), count

    require_positive("eta", eta)
    limit = eta_limit(X_b)
    if eta >= limit:
        raise DivergenceError(
            _(
                "eta={eta:g} would diverge: the largest stable eta for these data is just under "
                "{limit:.4g}. Use a smaller eta, or standardise the columns.",
                eta=eta,
                limit=limit,
            )
        )
    return _descend(X_b, y, start, eta, n_iters, epsilon)


def _descend(
    X_b: Array, y: Array, start: Array, eta: float, n_iters: float | None, epsilon: float | None
) -> tuple[Array, int]:
    steps = descent_steps(lambda theta: mse_gradient(theta, X_b, y), start, eta)
    bottom = Bottom(mse, X_b, y, start)
    return run_to_stop(steps, bottom, n_iters, epsilon, stacklevel=5)  # warn at the learner's line
