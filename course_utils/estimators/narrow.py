"""Nearly collinear columns make a valley too narrow to descend, so first make it round."""

import numpy as np

from .._arrays import Array
from .._scaling import EPS
from .covariance import covariances, misses

# A valley's least curvature, where a standardised column's own is 1. Above this, one descent on
# the covariances is right to about ten digits.
ROOMY = 1e-4


def rounding_errors(mean: Array, scale: Array, precision: Array) -> Array:
    """How much of each standardised column may be rounding error."""
    our_own = 8 * EPS * np.sqrt(len(mean))  # from adding up a row's terms
    sizes = 1 + np.abs(mean * scale)
    errors = np.maximum(precision, our_own) * sizes
    return np.minimum(errors, np.sqrt(ROOMY))  # a column that varies is never all error


def condensed(X: Array, y: Array, scale: Array, C: Array) -> tuple[Array, Array]:
    """A square table R and a target whose products, R'R and R'target, are the covariances.

    C, of the standardised columns, is too blurred to give the narrowest curvatures. But turned
    and stretched by its eigenvectors the valley is nearly round, and a second pass measures that
    to full precision.
    """
    curvatures, axes = np.linalg.eigh(C)
    blur = len(C) * EPS * curvatures[-1]
    spreads = np.sqrt(np.maximum(curvatures, blur))
    _, turned_C, with_y = covariances(X, y, scale[:, None] * axes / spreads)

    turned_curvatures, turned_axes = np.linalg.eigh(turned_C)
    turned_spreads = np.sqrt(np.maximum(turned_curvatures, EPS))
    R = (turned_axes * turned_spreads).T @ (axes * spreads).T
    return R, with_y @ turned_axes / turned_spreads


def descend_in_round_valley(
    X: Array, y: Array, mean: Array, scale: Array, errors: Array, R: Array, target: Array
) -> tuple[float, Array]:
    """The intercept and coefficients, given R and a target that stand for the standardised data."""
    patterns, spreads, axes = np.linalg.svd(R, full_matrices=False)
    # Along an axis that spreads no more than its rounding errors, the columns are redundant.
    real = spreads > np.linalg.norm(axes * errors, axis=1)
    round_axes = axes[real] * scale / spreads[real, None]

    # In a round valley the gradient points at the bottom, so one step lands there.
    coef = (target @ patterns[:, real]) @ round_axes
    # A second step, on what the first really misses, removes its rounding error.
    mean_miss, with_miss = misses(X, y, mean, coef)
    coef += (round_axes @ with_miss) @ round_axes
    return float(mean_miss - mean @ coef), coef
