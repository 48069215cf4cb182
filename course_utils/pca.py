"""The first principal component by gradient ascent: one short function per formula.

A formula's first line turns its arguments into arrays, or says what is wrong with them.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, floats, one_per_column, pca_arrays, require_positive, table
from ._guards import Summit, gradient_from, require_same_gradient, run_to_stop
from .locale import _
from .optimize import Eta, Gradient, numerical_gradient, step_sizes


def demean(X: ArrayLike) -> Array:
    """X with each column's mean subtracted from that column."""
    X = table("X", X)
    return X - X.mean(axis=0)


def direction(w: ArrayLike) -> Array:
    """w scaled to length 1."""
    w = floats("w", w)
    length = np.linalg.norm(w)
    if length == 0:
        raise ValueError(_("w is the zero vector, so it points in no direction."))
    if not math.isfinite(length):
        raise ValueError(_("w has length NaN or inf, so it points in no direction."))
    return w / length


def projected_variance(w: ArrayLike, X: ArrayLike) -> float:
    """f(w): the variance of the demeaned X along the unit vector w."""
    w, X = pca_arrays(w, X)
    return np.sum((X @ w) ** 2) / len(X)


def variance_gradient(w: ArrayLike, X: ArrayLike) -> Array:
    """The gradient of f, from the formula."""
    w, X = pca_arrays(w, X)
    return 2 * (X.T @ (X @ w)) / len(X)


def variance_gradient_numeric(w: ArrayLike, X: ArrayLike, epsilon: float = 1e-4) -> Array:
    """The gradient of f, measured by nudging."""
    w, X = pca_arrays(w, X)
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
    """The unit w with the largest f, climbing by df(w, X). For PCA, pass demean(X).

    With eta left out, df is checked first, and eta is lesson 04's: 1 / the total variance.
    """
    X = table("X", X)
    start = one_per_column("initial_w", initial_w, X)
    if not start.any():
        raise ValueError(
            _("initial_w is the zero vector, where the gradient is zero: start elsewhere.")
        )
    gradient = gradient_from(df, X)
    summit = Summit(projected_variance, gradient, X)

    if eta is None:
        require_same_gradient(gradient, lambda w: variance_gradient(w, X), len(start))
        total_variance = np.sum(X**2) / len(X)
        eta = 1 / total_variance
    require_positive("eta", eta)

    w, _steps = run_to_stop(ascent_steps(gradient, start, eta), summit, n_iters, epsilon)
    return w
