"""Wrong answers that several exercises share."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import Array
from ..locale import _
from .solutions import mse_gradient

COLUMN_ONE = _(
    "You read column 1 for every parameter after the intercept. That is right with one feature "
    "and wrong with two: the partial derivative for theta[j] needs column j."
)
ONLY_COLUMN_ONE = _("You read column 1 for every parameter, even the intercept. Use column j.")


def column_one(theta: Array, X_b: Array, y: Array) -> Array:
    gradient = mse_gradient(theta, X_b, y)
    gradient[2:] = gradient[1]
    return gradient


def only_column_one(theta: Array, X_b: Array, y: Array) -> Array:
    return np.full(len(theta), mse_gradient(theta, X_b, y)[1])


def wrong_divisors(right: Callable[..., Any], table: str) -> dict[str, Callable[..., Any]]:
    """The ways to miss the 1/m in `right`, whose argument called `table` has the m rows."""
    position = list(inspect.signature(right).parameters).index(table)

    def over(divisor: Callable[[int, int], int]) -> Callable[..., Any]:
        def wrong(*case: Array) -> Any:
            m, n = case[position].shape
            return right(*case) * m / divisor(m, n)

        return wrong

    return {
        _("You summed over the rows but did not divide by m, the number of rows."): (
            over(lambda m, n: 1)
        ),
        _("You divided by m - 1. This course divides by m, the number of rows."): (
            over(lambda m, n: m - 1)
        ),
        _(
            "You divided by the number of columns. m is the number of rows, len({table}).",
            table=table,
        ): (over(lambda m, n: n)),
        _(
            "You divided by 100, the number of rows in the lesson's data. The check passes other "
            "tables, so count the rows of the one that you are given: len({table}).",
            table=table,
        ): (over(lambda m, n: 100)),
    }
