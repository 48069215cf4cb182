"""Inputs to judge answers on, and wrong loops to recognise them by."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .._arrays import Array
from ..optimize import Gradient

# Smallest first. Only the square one lets a wrong axis through without an error.
SHAPES = [(3, 2), (4, 4), (5, 3), (7, 5)]
SUM = "You summed over the rows but did not divide by m, the number of rows."
M_MINUS_ONE = "You divided by m - 1. This course divides by m, the number of rows."
COLUMNS = "You divided by the number of columns. m is the number of rows, len(X)."


def tables() -> list[Array]:
    """Small whole numbers, which a learner can follow by hand."""
    return [np.random.RandomState(m).randint(-4, 9, (m, n)).astype(float) for m, n in SHAPES]


def vector(length: int, seed: int = 1) -> Array:
    return np.random.RandomState(seed).choice([-2.0, 1, 2, 3, 5], length, replace=length > 5)


def loop_cases(point: str) -> list[tuple[Gradient, Array, float]]:
    """A gradient, a start and eta."""

    def stretching(by: list[int]) -> Gradient:
        def gradient(at: Array) -> Array:
            return np.multiply(by, at)

        # These are what the learner sees of it, in the feedback and in Python's own errors.
        gradient.__name__, gradient.__qualname__ = f"lambda {point}: {by} * {point}", "gradient"
        return gradient

    stretches = [([4, 1], 0.1), ([1, 6, 2], 0.05), ([3, 1, 8, 2], 0.02)]
    return [(stretching(by), vector(len(by)), eta) for by, eta in stretches]


def wrong_divisors(right: Callable[..., Any], table: int) -> dict[str, Callable[..., Any]]:
    """The ways to miss the 1/m in `right`, whose argument number `table` has the m rows."""

    def over(divisor: Callable[[int, int], int]) -> Callable[..., Any]:
        return lambda *case: right(*case) * len(case[table]) / divisor(*case[table].shape)

    return {
        SUM: over(lambda m, n: 1),
        M_MINUS_ONE: over(lambda m, n: m - 1),
        COLUMNS: over(lambda m, n: n),
    }


def wrong_loops(right: Callable[..., Iterator[Array]], way: str) -> dict[str, Callable[..., Any]]:
    """The slips that an ascent loop and a descent loop share."""

    def scaled(factor: float) -> Callable[..., Any]:
        return lambda gradient, start, eta: right(gradient, start, factor * eta)

    def stale(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
        at_start = gradient(next(right(gradient, start, eta)))
        return right(lambda _: at_start, start, eta)

    sized = "Each step is {} as long as it should be. `gradient` already holds the 2 and the 1/m."
    return {
        f"You step the wrong way. {way}": scaled(-1),
        sized.format("half"): scaled(0.5),
        sized.format("twice"): scaled(2),
        "You left eta out: the step is eta times the gradient.": lambda g, s, eta: right(g, s, 1),
        "The point never moves. Store each new point in the variable that you yield.": scaled(0),
        "You use the start's gradient for every step. Ask for it anew inside the loop.": stale,
        "Your steps are right, but the start is missing: yield first, then step.": (
            lambda *case: itertools.islice(right(*case), 1, None)
        ),
        "You yield only once. Put the yield inside a `while True:` loop.": (
            lambda *case: itertools.islice(right(*case), 1)
        ),
        "You wrote `return`, which ends the loop at once. `yield` hands a value out and goes on.": (
            lambda *case: next(right(*case))
        ),
    }
