"""Ascent and descent on a few rows at a time: the same loops, fed by a sampling gradient."""

import inspect
import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, clean, require_positive, whole
from .optimize import DivergenceError, Gradient
from .pca import ascent_steps, variance_gradient
from .regression import descent_steps, mse, mse_gradient, require_stable


def batches(m: int, batch_size: int, seed: int = 0) -> Iterator[NDArray[np.intp]]:
    """Row numbers, batch_size at a time, from one shuffle of all m rows after another."""
    batch_size = min(whole("batch_size", batch_size, least=1), whole("m", m, least=1))
    random = np.random.RandomState(seed)
    waiting = random.permutation(m)
    while True:
        if len(waiting) < batch_size:
            waiting = np.concatenate([waiting, random.permutation(m)])
        yield waiting[:batch_size]
        waiting = waiting[batch_size:]


def batch_gradient(
    gradient: Callable[..., Array], *data: Array, batch_size: int, seed: int = 0
) -> Gradient:
    """gradient(point, *data), but on the next batch of rows at every call."""
    upcoming = batches(len(data[0]), batch_size, seed)

    def on_next_batch(point: Array) -> Array:
        rows = next(upcoming)
        return gradient(point, *[array.take(rows, axis=0) for array in data])

    return on_next_batch


def decaying(eta: float, decay: float) -> Callable[[int], float]:
    """A step size that starts at eta and has halved after 1 / decay steps."""
    if not 0 <= decay < np.inf:
        raise ValueError(f"decay must be a finite number, 0 or more, not {decay!r}.")
    return lambda t: eta / (1 + decay * t)


def stochastic_descent(
    X_b: ArrayLike,
    y: ArrayLike,
    initial_theta: ArrayLike,
    eta: float,
    n_iters: float,
    batch_size: int = 1,
    decay: float = 0,
    seed: int = 0,
) -> Array:
    """theta after n_iters steps of descent, each on batch_size rows."""
    X_b, y, start = clean(X_b=X_b, y=y, initial_theta=initial_theta)
    require_positive(eta=eta)
    sizes = decaying(eta, decay)
    require_stable(sizes(whole("n_iters", n_iters)), X_b)  # even the last step may be too long
    # The data were checked once above, so the steps can use the bare formula.
    gradient = batch_gradient(
        inspect.unwrap(mse_gradient), X_b, y, batch_size=batch_size, seed=seed
    )
    with np.errstate(over="ignore", invalid="ignore"):
        theta = _after(n_iters, descent_steps(gradient, start, sizes))
        no_fit = max(mse(start, X_b, y), float(np.mean(y**2)))
        if not np.isfinite(theta).all() or mse(theta, X_b, y) > 10 * no_fit:
            raise DivergenceError(
                f"eta={eta:g} diverged on batches of {batch_size}. Use a smaller eta or larger "
                "batches, or standardise the columns."
            )
    return theta


def stochastic_ascent(
    X: ArrayLike,
    initial_w: ArrayLike,
    eta: float,
    n_iters: float,
    batch_size: int = 1,
    decay: float = 0,
    seed: int = 0,
) -> Array:
    """w after n_iters steps of ascent, each on batch_size rows (Oja's rule). Demean X first."""
    X, start = clean(X=X, initial_w=initial_w)
    require_positive(eta=eta)
    if not (X @ start).any():
        raise ValueError("initial_w is zero, or perpendicular to every row of X: no step moves it.")
    gradient = batch_gradient(
        inspect.unwrap(variance_gradient), X, batch_size=batch_size, seed=seed
    )
    return _after(n_iters, ascent_steps(gradient, start, decaying(eta, decay)))


def _after(n_iters: float, steps: Iterator[Array]) -> Array:
    return next(itertools.islice(steps, whole("n_iters", n_iters), None))
