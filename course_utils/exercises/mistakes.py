"""Wrong answers that several exercises share."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import Array
from ..locale import _
from .solutions import mse_gradient

Answer = Callable[..., Any]


def altered(right: Answer, name: str, change: Callable[[Any], Any]) -> Answer:
    """`right`, but its argument called `name` goes through `change` first."""
    position = list(inspect.signature(right).parameters).index(name)

    def wrong(*case: Any) -> Any:
        arguments = list(case)
        arguments[position] = change(case[position])
        return right(*arguments)

    return wrong


def scaled(right: Answer, name: str, factor: float) -> Answer:
    return altered(right, name, lambda given: factor * given)


def fixed(right: Answer, name: str, own: Any) -> Answer:
    return altered(right, name, lambda given: own)


def _column_one(theta: Array, X_b: Array, y: Array) -> Array:
    gradient = mse_gradient(theta, X_b, y)
    gradient[2:] = gradient[1]
    return gradient


WRONG_COLUMNS: dict[str, tuple[Answer, ...]] = {
    _(
        "You read column 1 for every parameter after the intercept. That is right with one feature "
        "and wrong with two: the partial derivative for theta[j] needs column j."
    ): (_column_one,),
    _("You read column 1 for every parameter, even the intercept. Use column j."): (
        lambda theta, X_b, y: np.full(len(theta), mse_gradient(theta, X_b, y)[1]),
    ),
}


def wrong_divisors(right: Answer, table: str) -> dict[str, Answer]:
    """The ways to miss the 1/m in `right`, whose argument called `table` has the m rows."""
    position = list(inspect.signature(right).parameters).index(table)

    def over(divisor: Callable[[int, int], int]) -> Answer:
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
