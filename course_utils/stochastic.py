"""Ascent and descent on a few rows at a time: the same loops, fed by a sampling gradient."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, can_square, one_per_column, one_per_row, require_positive, table, whole
from .locale import _
from .optimize import DivergenceError, Gradient
from .pca import ascent_steps, variance_gradient
from .regression import descent_steps, eta_limit, mse, mse_gradient


def batches(m: int, batch_size: int, seed: int = 0) -> Iterator[NDArray[np.intp]]:
    """Row numbers, batch_size at a time, from one shuffle of all m rows after another."""
    m = whole("m", m, least=1)
    batch_size = min(whole("batch_size", batch_size, least=1), m)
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
        raise ValueError(_("decay must be a finite number, 0 or more, not {decay!r}.", decay=decay))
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
    X_b = table("X_b", X_b)
    y = one_per_row("y", y, X_b)
    start = one_per_column("initial_theta", initial_theta, X_b)
    n_iters = whole("n_iters", n_iters)
    require_positive("eta", eta)

    sizes = decaying(eta, decay)
    limit = eta_limit(X_b)
    if sizes(n_iters) >= limit:
        raise DivergenceError(
            _(
                "eta={eta:g} with decay={decay:g} would diverge: no step is under {limit:.4g}, the "
                "largest stable eta for these data. Use a smaller eta, or standardise the "
                "columns.",
                eta=eta,
                decay=decay,
                limit=limit,
            )
        )

    gradient = batch_gradient(mse_gradient, X_b, y, batch_size=batch_size, seed=seed)
    for step, theta in enumerate(descent_steps(gradient, start, sizes)):
        if step == n_iters or not can_square(theta):
            break

    loss_without_a_fit = max(mse(start, X_b, y), mse(np.zeros_like(start), X_b, y))
    with np.errstate(over="ignore"):
        diverged = not can_square(theta) or mse(theta, X_b, y) > 10 * loss_without_a_fit
    if diverged:
        raise DivergenceError(
            _(
                "eta={eta:g} diverged on batches of {batch_size}. Use a smaller eta or larger "
                "batches, or standardise the columns.",
                eta=eta,
                batch_size=batch_size,
            )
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
    X = table("X", X)
    start = one_per_column("initial_w", initial_w, X)
    n_iters = whole("n_iters", n_iters)
    require_positive("eta", eta)
    if not (X @ start).any():
        raise ValueError(
            _("initial_w is zero, or perpendicular to every row of X: no step moves it.")
        )

    gradient = batch_gradient(variance_gradient, X, batch_size=batch_size, seed=seed)
    steps = ascent_steps(gradient, start, decaying(eta, decay))
    return next(islice(steps, n_iters, None))  # the start is number 0
