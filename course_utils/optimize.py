"""What ascent and descent share: measuring a slope, step sizes, and the ways to fail."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, floats, require_finite, require_positive, whole
from .locale import _

Gradient = Callable[[Array], Array]
Eta = float | Callable[[int], float]


class ConvergenceError(RuntimeError):
    """The steps do not reach the optimum."""


class DivergenceError(ConvergenceError):
    """The steps grow instead of shrinking."""


class ConvergenceWarning(UserWarning):
    """The n_iters steps asked for ended before the optimum."""


def numerical_gradient(f: Callable[[Array], float], x: ArrayLike, epsilon: float = 1e-4) -> Array:
    """The slope of f along each coordinate of x, by central differences."""
    x = floats("x", x)
    require_finite("x", x)
    require_positive("epsilon", epsilon)
    slopes = np.zeros(x.shape)
    for j in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[j] = epsilon
        width = (x[j] + epsilon) - (x[j] - epsilon)  # 2 * epsilon, as rounding leaves it
        if width == 0:
            raise ValueError(
                _(
                    "epsilon={epsilon:g} is lost in rounding beside {value:g}: raise it.",
                    epsilon=epsilon,
                    value=x[j],
                )
            )
        slopes[j] = (f(x + nudge) - f(x - nudge)) / width
    return slopes


def step_sizes(eta: Eta) -> Iterator[float]:
    """eta for ever, or eta(0), eta(1), ... if it is a function of the step."""
    if callable(eta):
        return map(eta, itertools.count())
    return itertools.repeat(eta)


def first(n: int, steps: Iterator[Array]) -> Array:
    """The start and the first n steps, one to a row."""
    n = whole("n", n)
    return np.array(list(itertools.islice(steps, n + 1)))
