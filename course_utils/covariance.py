"""Read a table once, and keep only what a quadratic objective needs: means and covariances."""

from collections.abc import Iterator

import numpy as np

from ._arrays import Array, require_finite

EPS = float(np.finfo(float).eps)
BLOCK = 65_536  # numbers in a block of rows: small enough to stay in the processor's cache


def rough_mean(X: Array) -> Array:
    """The mean of a few rows. Subtracting it leaves a constant column exactly zero."""
    offsets = np.subtract(X[:: len(X) // 16 + 1], X[0], dtype=float)
    if 0 < np.abs(offsets).max(axis=0).min(initial=1, where=offsets.any(axis=0)) < 1e-140:
        raise ValueError("A column's values are too small to square: change its units.")
    return X[0] + offsets.mean(axis=0)


def require_squares(squares: Array, X: Array) -> None:
    """A NaN anywhere in X reaches its sums of squares, so X itself need not be searched."""
    if not np.all(squares < 1e280):
        require_finite(X=X)
        raise ValueError("Some values are too large to square: change their units.")


def blocks(X: Array, shift: Array) -> Iterator[tuple[slice, Array]]:
    """X - shift, some rows at a time, in one reused buffer: X is never copied."""
    size = min(len(X), max(BLOCK // X.shape[1], 4096))
    buffer = np.empty_like(X[:size], dtype=float)
    shifts = np.empty_like(buffer)
    shifts[:] = shift  # numpy subtracts equal shapes much faster than it broadcasts short rows
    for start in range(0, len(X), size):
        n = min(size, len(X) - start)
        rows = slice(start, start + n)
        yield rows, np.subtract(X[rows], shifts[:n], out=buffer[:n])


@np.errstate(over="ignore", invalid="ignore")
def covariances(X: Array, y: Array | None = None) -> tuple[Array, Array, Array]:
    """In one pass: X's mean, its covariance matrix, and its covariances with a demeaned y."""
    m, d = X.shape
    shift = rough_mean(X)  # squaring values that sit near 1e9 would round their spread away
    products, sums, with_y = np.zeros((d, d)), np.zeros(d), np.zeros(d)
    for rows, block in blocks(X, shift):
        products += block.T @ block
        sums += np.ones(len(block)) @ block
        if y is not None:
            with_y += y[rows] @ block
    require_squares(products.diagonal(), X)
    rest = sums / m
    return shift + rest, products / m - np.outer(rest, rest), with_y / m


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
