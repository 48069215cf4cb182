"""Linear regression by gradient descent: one short function per formula."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, checked, clean, require_positive
from .optimize import DivergenceError, Eta, Gradient, moments, run_to_stop, step_sizes


@checked
def add_ones(X: Array) -> Array:
    """X_b: X with a column of ones in front, for the intercept."""
    return np.column_stack([np.ones(len(X)), X])


@checked
def mse(theta: Array, X_b: Array, y: Array) -> float:
    """J(theta): the mean squared error of the predictions."""
    return np.sum((X_b @ theta - y) ** 2) / len(y)


@checked
def mse_gradient(theta: Array, X_b: Array, y: Array) -> Array:
    """The gradient of J."""
    return 2 * (X_b.T @ (X_b @ theta - y)) / len(y)


def descent_steps(
    gradient: Gradient, start: ArrayLike, eta: Eta, momentum: float = 0
) -> Iterator[Array]:
    """The start, then one theta after another, for ever."""
    theta = np.array(start, dtype=float)
    step = np.zeros_like(theta)
    for size in step_sizes(eta):
        yield theta
        step = momentum * step - size * gradient(theta)
        theta = theta + step


@checked
def eta_limit(X_b: Array) -> float:
    """Plain descent converges for every eta below this: 2 / the Hessian's largest eigenvalue."""
    (X_b,) = clean(X_b=X_b)
    return 2 / np.linalg.eigvalsh(2 * moments(X_b))[-1] if X_b.any() else np.inf


def require_stable(eta: float, X_b: Array) -> None:
    if eta >= (limit := eta_limit(X_b)):
        raise DivergenceError(
            f"eta={eta:g} would diverge: the largest stable eta for these data is just under "
            f"{limit:.4g}. Use a smaller eta, or standardise the columns."
        )


def gradient_descent(
    X_b: ArrayLike,
    y: ArrayLike,
    initial_theta: ArrayLike,
    eta: float | None = None,
    n_iters: float | None = None,
    epsilon: float | None = None,
) -> Array:
    """The theta with the least mean squared error. X_b has a leading column of ones."""
    X_b, y, start = clean(X_b=X_b, y=y, initial_theta=initial_theta)
    return counted_descent(X_b, y, start, eta, n_iters, epsilon)[0]


def counted_descent(
    X_b: Array,
    y: Array,
    start: Array,
    eta: float | None,
    n_iters: float | None,
    epsilon: float | None,
) -> tuple[Array, int]:
    """`gradient_descent` on clean arrays, with the number of steps that it took."""
    require_positive(eta=eta)
    if eta is None:  # no eigenvalue exceeds a matrix's norm, so this is at most half the limit
        eta = 1 / float(np.linalg.norm(2 * moments(X_b)) or 1)
    else:
        require_stable(eta, X_b)

    spread = np.ptp(y) or np.abs(y).max() or np.abs(X_b @ start).max()
    has_ones = np.all(X_b[:, 0] == 1)
    # A slope is in the units of its column times those of y, so compare it with their sizes.
    # The features are demeaned for this, or their distance from zero would drown their slopes.
    columns = X_b - np.r_[0, X_b.mean(axis=0)[1:]] * has_ones
    flat = np.abs(columns).max(axis=0) * max(1e-13 * spread, 2e-15 * np.abs(y).max())

    return run_to_stop(
        descent_steps(lambda theta: mse_gradient(theta, X_b, y), start, eta),
        lambda theta: mse(theta, X_b, y),
        lambda theta: bool(np.all(np.abs((X_b @ theta - y) @ columns) <= flat * len(y))),
        lambda _: (
            "Raise n_iters or eta. If the columns differ in scale, sit far from zero or are "
            "nearly collinear, plain descent crawls: use LinearRegression().fit instead."
        ),
        n_iters,
        epsilon,
        stacklevel=4,  # a warning points at the learner's line
    )
