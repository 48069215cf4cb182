"""The first principal component by gradient ascent: one short function per formula."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, checked, clean, floats, require_positive
from .optimize import Eta, Gradient, moments, numerical_gradient, run_to_stop, step_sizes


@checked
def demean(X: Array) -> Array:
    """X with each column's mean subtracted from that column."""
    return X - X.mean(axis=0)


def direction(w: ArrayLike) -> Array:
    """w scaled to length 1."""
    w = floats("w", w)
    length = np.linalg.norm(w)
    if not 0 < length < np.inf:
        cause = "is the zero vector" if length == 0 else "has length NaN or inf"
        raise ValueError(f"w {cause}, so it points in no direction.")
    return w / length


@checked
def projected_variance(w: Array, X: Array) -> float:
    """f(w): the variance of the demeaned X along the unit vector w."""
    return np.sum((X @ w) ** 2) / len(X)


@checked
def variance_gradient(w: Array, X: Array) -> Array:
    """The gradient of f, from the formula."""
    return 2 * (X.T @ (X @ w)) / len(X)


@checked
def variance_gradient_numeric(w: Array, X: Array, epsilon: float = 1e-4) -> Array:
    """The gradient of f, measured by nudging."""
    return numerical_gradient(lambda v: projected_variance(v, X), w, epsilon)


def ascent_steps(gradient: Gradient, start: ArrayLike, eta: Eta) -> Iterator[Array]:
    """The start, then one unit vector after another, for ever."""
    w = direction(start)
    for size in step_sizes(eta):
        yield w
        w = direction(w + size * gradient(w))


def gradient_ascent(
    df: Callable[[Array, Array], ArrayLike],
    X: ArrayLike,
    initial_w: ArrayLike,
    eta: float | None = None,
    n_iters: float | None = None,
    epsilon: float | None = None,
) -> Array:
    """The unit w with the largest f, climbing by df(w, X). For PCA, pass demean(X)."""
    data, start = clean(X=X, initial_w=initial_w)
    require_positive(eta=eta)
    if not start.any():
        raise ValueError(
            "initial_w is the zero vector, where the gradient is zero: start elsewhere."
        )
    if not data.any():
        raise ValueError("X is all zeros, so no direction has any variance.")
    # A guard, never the answer: knowing the summit's height tells it from a saddle.
    summit = np.linalg.eigvalsh(moments(data))[-1]

    def gradient(w: Array) -> Array:
        slopes = floats("df's result", df(w, data))
        if slopes.shape != w.shape or not np.isfinite(slopes).all():
            raise ValueError(f"df must return {len(w)} finite numbers, but returned {slopes}.")
        return slopes

    def level(w: Array) -> bool:
        g = gradient(w)
        return bool(np.linalg.norm(g - (g @ w) * w) <= 1e-10 * summit)

    def arrived(w: Array) -> bool:
        return level(w) and projected_variance(w, data) >= (1 - 1e-9) * summit

    def advice(w: Array) -> str:
        if level(w):
            return (
                "w rests on a direction that is not the best. Either initial_w is perpendicular "
                "to the best one (start elsewhere), or df is not the variance's gradient."
            )
        return "Raise eta (or leave it out) or n_iters, check df, or use PCA().fit."

    # Every eta is stable here, and a long step is the quickest.
    steps = ascent_steps(gradient, start, 100 / summit if eta is None else eta)
    w, _ = run_to_stop(
        steps, lambda w: projected_variance(w, data), arrived, advice, n_iters, epsilon
    )
    return w
