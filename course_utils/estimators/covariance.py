"""Read a table once, and keep only what a quadratic objective needs: means and covariances."""

from collections.abc import Iterator

import numpy as np

from .._arrays import Array
from .._scaling import require_squares, rough_mean

BLOCK = 65_536  # numbers in a block of rows: small enough to stay in the processor's cache
FEWEST_ROWS = 4096  # but a wide table's products are slow on fewer rows than this


def blocks(X: Array, shift: Array) -> Iterator[tuple[slice, Array]]:
    """X - shift, some rows at a time, in one reused buffer: X is never copied."""
    size = min(len(X), max(BLOCK // X.shape[1], FEWEST_ROWS))
    buffer = np.empty_like(X[:size], dtype=float)
    shifts = np.empty_like(buffer)
    shifts[:] = shift  # numpy subtracts equal shapes much faster than it broadcasts short rows
    for start in range(0, len(X), size):
        n = min(size, len(X) - start)
        rows = slice(start, start + n)
        yield rows, np.subtract(X[rows], shifts[:n], out=buffer[:n])


@np.errstate(over="ignore", invalid="ignore")
def covariances(
    X: Array, y: Array | None = None, axes: Array | None = None
) -> tuple[Array, Array, Array]:
    """In one pass: X's mean, its covariance matrix, and its covariances with a demeaned y.

    Given a square matrix of `axes`, all three are those of X @ axes.
    """
    m, d = X.shape
    shift = rough_mean(X)  # squaring values that sit near 1e9 would round their spread away
    products, sums, with_y = np.zeros((d, d)), np.zeros(d), np.zeros(d)
    for rows, block in blocks(X, shift):
        if axes is not None:
            block = block @ axes
        products += block.T @ block
        sums += np.ones(len(block)) @ block
        if y is not None:
            with_y += y[rows] @ block
    require_squares(products.diagonal(), X)
    if axes is not None:
        shift = shift @ axes
    rest = sums / m
    return shift + rest, products / m - np.outer(rest, rest), with_y / m


def misses(X: Array, y: Array, mean: Array, coef: Array) -> tuple[float, Array]:
    """In one pass: the mean of y - (X - mean) @ coef, and its covariances with X's columns."""
    total, with_miss = 0.0, np.zeros_like(coef)
    for rows, block in blocks(X, mean):
        miss = y[rows] - block @ coef
        total += miss.sum()
        with_miss += miss @ block
    return total / len(X), with_miss / len(X)
