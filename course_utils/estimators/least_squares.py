"""LinearRegression.fit: read the rows once, standardise, and descend with `best_steps`."""

import numpy as np

from .._arrays import Array
from .._scaling import centred_vector, standardised, unit_scales
from .conjugate import best_steps
from .covariance import covariances, misses
from .narrow import ROOMY, condensed, descend_in_round_valley, rounding_errors

NARROW = 1e-8  # below this curvature, the covariances have rounded the valley's floor away
PERFECT = 1 - 1e-8  # an R² above this can hide a narrow valley from the descent


def least_squares(X: Array, y: Array, precision: Array) -> tuple[float, Array]:
    """The intercept and the coefficients with the least mean squared error.

    `precision` is the relative rounding error of the type that each column came in.
    """
    y_mean, y = centred_vector(y)
    if len(X) > X.shape[1]:
        intercept, coef = descend_on_covariances(X, y, precision)
    else:
        intercept, coef = descend_on_row_products(X, y, precision)
    return y_mean + intercept, coef


def descend_on_covariances(X: Array, y: Array, precision: Array) -> tuple[float, Array]:
    """The usual route, for a demeaned y."""
    mean, C, with_y = covariances(X, y)
    scale = unit_scales(mean, C.diagonal())
    C *= np.outer(scale, scale)
    errors = rounding_errors(mean, scale, precision)
    flat = max(NARROW, errors.max() ** 2)

    theta, narrowest = best_steps(C, scale * with_y, flat)
    coef = scale * theta
    if narrowest > ROOMY and coef @ with_y <= PERFECT * (y @ y) / len(y):
        return float(-mean @ coef), coef

    if narrowest > flat:  # descend once more, on what the first answer really misses
        mean_miss, with_miss = misses(X, y, mean, coef)
        theta, narrowest = best_steps(C, scale * with_miss, flat)
        coef += scale * theta
        if narrowest > flat:
            return float(mean_miss - mean @ coef), coef

    return descend_in_round_valley(X, y, mean, scale, errors, *condensed(X, y, scale, C))


def descend_on_row_products(X: Array, y: Array, precision: Array) -> tuple[float, Array]:
    """For more columns than rows. Every gradient is a blend of rows, so find the blend."""
    m, d = X.shape
    mean, scale, Z = standardised(X)
    products = Z @ Z.T / d + 1 / m  # the last term is the intercept's ones
    blend, narrowest = best_steps(products, y, ROOMY)
    if narrowest > ROOMY:
        coef = scale * (blend @ Z) / d
        return float(-mean @ coef), coef

    errors = rounding_errors(mean, scale, precision)
    Z /= np.sqrt(m)
    return descend_in_round_valley(X, y, mean, scale, errors, Z, y / np.sqrt(m))
