"""Read a table once, and keep only what a quadratic objective needs: means and covariances."""

import functools
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import ThreadpoolController

from .._arrays import Array
from .._scaling import require_squares, rough_mean

BLOCK = 65_536  # numbers in a block of rows: small enough to stay in the processor's cache
FEWEST_ROWS = 4096  # among all the threads: a wide table's products are slow on fewer
# BLAS leaves all cores but one idle on a table this narrow, so threads of ours share out its rows.
WIDEST_SHARED, SMALLEST_SHARED, MOST_THREADS = 256, 1_000_000, 4
ONE_FIT_AT_A_TIME = threading.Lock()  # or BLAS's limit could be put back to another fit's


def blocks(X: Array, shift: Array, threads: int = 1) -> Iterator[tuple[slice, Array]]:
    """X - shift, some rows at a time, in one reused buffer: X is never copied."""
    size = min(len(X), max(BLOCK // X.shape[1], FEWEST_ROWS // threads))
    buffer = np.empty_like(X[:size], dtype=float)
    shifts = np.empty_like(buffer)
    shifts[:] = shift  # numpy subtracts equal shapes much faster than it broadcasts short rows
    for start in range(0, len(X), size):
        n = min(size, len(X) - start)
        rows = slice(start, start + n)
        yield rows, np.subtract(X[rows], shifts[:n], out=buffer[:n])


@functools.cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _threads_for(X: Array) -> int:
    """No more than the user lets BLAS have."""
    if X.size < SMALLEST_SHARED or X.shape[1] > WIDEST_SHARED:
        return 1
    return min([MOST_THREADS, *(library["num_threads"] for library in _blas().info())])


@np.errstate(over="ignore", invalid="ignore")
def covariances(
    X: Array, y: Array | None = None, axes: Array | None = None
) -> tuple[Array, Array, Array]:
    """In one pass: X's mean, its covariance matrix, and its covariances with a demeaned y.

    Given a square matrix of `axes`, all three are those of X @ axes.
    """
    (m, d), threads = X.shape, _threads_for(X)
    shift = rough_mean(X)  # squaring values that sit near 1e9 would round their spread away

    @np.errstate(over="ignore", invalid="ignore")
    def totals(thread: int) -> tuple[Array, Array, Array]:
        share = slice(m * thread // threads, m * (thread + 1) // threads)
        products, sums, with_y = np.zeros((d, d)), np.zeros(d), np.zeros(d)
        for rows, block in blocks(X[share], shift, threads):
            if axes is not None:
                block = block @ axes
            products += block.T @ block
            sums += np.ones(len(block)) @ block
            if y is not None:
                with_y += y[share][rows] @ block
        return products, sums, with_y

    if threads == 1:
        products, sums, with_y = totals(0)
    else:
        with ONE_FIT_AT_A_TIME, _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            shares = list(pool.map(totals, range(threads)))
        products, sums, with_y = (np.sum(parts, axis=0) for parts in zip(*shares, strict=True))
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
