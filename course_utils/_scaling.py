"""Demean and standardise columns without losing digits, however far from zero they sit."""

import numpy as np

from ._arrays import Array, require_finite
from .locale import _

EPS = float(np.finfo(float).eps)


def rough_mean(X: Array) -> Array:
    """The mean of a few rows. Subtracting it leaves a constant column exactly zero."""
    offsets = np.subtract(X[:: len(X) // 16 + 1], X[0], dtype=float)
    sizes = np.abs(offsets).max(axis=0)
    if np.any((sizes > 0) & (sizes < 1e-140)):
        raise ValueError(_("A column's values are too small to square: change its units."))
    return X[0] + offsets.mean(axis=0)


def require_squares(squares: Array, X: Array) -> None:
    """A NaN anywhere in X reaches its sums of squares, so X itself need not be searched."""
    if not np.all(squares < 1e280):
        require_finite("X", X)
        raise ValueError(_("Some values are too large to square: change their units."))


@np.errstate(over="ignore", invalid="ignore")
def centred(X: Array) -> tuple[Array, Array, Array]:
    """X's mean, a demeaned copy of X, and its columns' variances."""
    shift = rough_mean(X)
    Z = X - shift
    rest = Z.mean(axis=0)
    Z -= rest
    squares = np.einsum("ij,ij->j", Z, Z)
    require_squares(squares, X)
    return shift + rest, Z, squares / len(X)


def centred_vector(y: Array) -> tuple[float, Array]:
    """y's mean, and y without it."""
    mean, column, _variance = centred(y.reshape(-1, 1))
    return mean[0], column[:, 0]


def unit_scales(mean: Array, variance: Array) -> Array:
    """What standardises each column: 1 / its deviation, or 0 if it varies only by rounding."""
    deviation = np.sqrt(np.maximum(variance, 0))
    varies = deviation > EPS * np.abs(mean)
    return np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)


def standardised(X: Array) -> tuple[Array, Array, Array]:
    """X's mean, the scale of each column, and (X - mean) * scale."""
    mean, Z, variance = centred(X)
    scale = unit_scales(mean, variance)
    Z *= scale
    return mean, scale, Z


class StandardUnits:
    """A regression on standardised columns: the same predictions, in a rounder valley.

    Only an intercept can make up for demeaning, so without a constant column this only scales.
    """

    def __init__(self, X_b: Array, y: Array) -> None:
        self.mean, self.scale, self.X_b = standardised(X_b)
        # The place of the first constant column. With none, it is empty and selects nothing.
        self.intercept = np.flatnonzero((self.scale == 0) & (self.mean != 0))[:1]
        if not len(self.intercept):
            self.scale = unit_scales(np.zeros_like(self.mean), np.mean(X_b**2, axis=0))
            self.X_b = X_b * self.scale
            self.y_mean, self.y = 0.0, y
        else:
            self.X_b[:, self.intercept] = 1
            self.y_mean, self.y = centred_vector(y)

    def from_original(self, theta: Array) -> Array:
        standard = np.divide(theta, self.scale, out=np.zeros_like(theta), where=self.scale > 0)
        standard[self.intercept] = self.mean @ theta - self.y_mean
        return standard

    def to_original(self, standard: Array) -> Array:
        theta = standard * self.scale
        height = self.y_mean + standard[self.intercept] - self.mean @ theta
        theta[self.intercept] = height / self.mean[self.intercept]
        return theta
