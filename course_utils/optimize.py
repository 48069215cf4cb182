"""What ascent and descent share: measuring a slope, step sizes, and when to stop."""

import itertools
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, floats, require_finite, require_positive, whole

Gradient = Callable[[Array], Array]
Eta = float | Callable[[int], float]

BUDGET = 100_000  # steps, when n_iters is left out


class ConvergenceError(RuntimeError):
    """The steps did not reach the optimum."""


class DivergenceError(ConvergenceError):
    """The steps grow instead of shrinking."""


class ConvergenceWarning(UserWarning):
    """The n_iters steps asked for ended before the optimum."""


def numerical_gradient(f: Callable[[Array], float], x: ArrayLike, epsilon: float = 1e-4) -> Array:
    """The slope of f along each coordinate of x, by central differences."""
    x = floats("x", x)
    require_finite(x=x)
    require_positive(epsilon=epsilon)
    slopes = np.zeros(x.shape)
    for j in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[j] = epsilon
        width = (x[j] + epsilon) - (x[j] - epsilon)  # 2 * epsilon, as rounding leaves it
        if width == 0:
            raise ValueError(f"epsilon={epsilon:g} is lost in rounding beside {x[j]:g}: raise it.")
        slopes[j] = (f(x + nudge) - f(x - nudge)) / width
    return slopes


def step_sizes(eta: Eta) -> Iterator[float]:
    """eta for ever, or eta(0), eta(1), ... if it is a function of the step."""
    return map(eta, itertools.count()) if callable(eta) else itertools.repeat(eta)


def first(n: int, steps: Iterator[Array]) -> Array:
    """The start and the first n steps, one to a row."""
    return np.array(list(itertools.islice(steps, whole("n", n) + 1)))


def moments(X: Array) -> Array:
    """X'X / m, or XX' / m if that is smaller: their non-zero eigenvalues are the same."""
    with np.errstate(over="ignore"):
        products = (X.T @ X if len(X) >= X.shape[1] else X @ X.T) / len(X)
    if X.any() and not 1e-150 < products.max() < 1e150:
        raise ValueError("The data are too large or too small to square: change their units.")
    return products


def run_to_stop(
    steps: Iterator[Array],
    objective: Callable[[Array], float],
    arrived: Callable[[Array], bool],
    advice: Callable[[Array], str],
    n_iters: float | None,
    epsilon: float | None,
    stacklevel: int = 3,
) -> tuple[Array, int]:
    """Follow `steps` to a stop, and return the last iterate and the number of steps taken.

    With `epsilon`, stop when the objective changes by less than that. Without, ask `arrived`.
    """
    require_positive(epsilon=epsilon)
    limit = BUDGET if n_iters is None else whole("n_iters", n_iters)
    last = np.inf
    for step, point in enumerate(steps):
        if epsilon is None:  # the question costs as much as a step, so ask at every tenth
            done = (step % 10 == 0 or step == limit) and arrived(point)
        else:
            value = objective(point)
            done, last = abs(value - last) < epsilon, value
        if done:
            return point, step
        if step == limit:
            break
    message = f"Not converged after {limit:,} steps. {advice(point)}"
    if n_iters is None:
        raise ConvergenceError(message)
    warnings.warn(message, ConvergenceWarning, stacklevel=stacklevel)
    return point, limit
