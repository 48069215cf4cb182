"""Inputs to judge answers on. Every argument changes from case to case, and in sign if it may."""

import numpy as np

from .._arrays import Array
from ..pca import demean, direction
from ..regression import add_ones

# Smallest first. Only the square one lets a wrong axis through without an error.
SHAPES = [(3, 2), (4, 4), (5, 3), (7, 5), (8, 2), (12, 9), (11, 3)]
BY_HAND = 8  # the longest row or column that a learner might follow on paper


def numbers(shape: int | tuple[int, int], seed: int) -> Array:
    """Between -4 and 4, and never whole. Short ones have one decimal; long ones show rounding."""
    random = np.random.RandomState(seed)
    if np.max(shape) > BY_HAND:
        return random.uniform(-4, 4, shape)
    return random.choice([n for n in range(-39, 40) if n % 10], shape) / 10


def tables() -> list[Array]:
    """Tables of several shapes."""
    return [numbers(shape, seed) for seed, shape in enumerate(SHAPES)]


def directions() -> list[tuple[Array, Array]]:
    """A unit w, and a demeaned X."""
    return [
        (direction(numbers(X.shape[1], 10 + i)), demean(X) * len(X) / 10)  # no recurring decimals
        for i, X in enumerate(tables())
    ]


def fits() -> list[tuple[Array, Array, Array]]:
    """theta, X_b and y."""
    return [
        (numbers(X.shape[1], 20 + i), add_ones(X[:, 1:]), numbers(len(X), 30 + i))
        for i, X in enumerate(tables())
    ]
