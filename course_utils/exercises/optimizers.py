"""The exercises on stochastic descent and Adam: lessons 07 and 11."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import Array
from ..locale import _
from .cases import fits, numbers
from .checker import Exercise
from .mistakes import altered, scaled
from .solutions import adam_step, sgd


def _shuffles(m: int, epochs: int) -> list[Any]:
    random = np.random.RandomState(m)
    return [random.permutation(m) for epoch in range(epochs)]


def _full_batches_only(
    X_b: Array, y: Array, theta: Array, eta: float, size: int, orders: Any
) -> Array:
    return sgd(X_b, y, theta, eta, size, [order[: len(y) // size * size] for order in orders])


def _dividing_by(divisor: Callable[[int, int], int]) -> Callable[..., Array]:
    """Each batch's sum is divided by `divisor(m, batch_size)`."""

    def wrong(X_b: Array, y: Array, theta: Array, eta: float, size: int, orders: Any) -> Array:
        for order in orders:
            for rows in np.split(order, range(size, len(y), size)):
                scale = len(rows) / divisor(len(y), size)
                theta = sgd(X_b, y, theta, eta * scale, size, [rows])
        return theta

    return wrong


def _moving_by(move: Callable[[Array, Array, int], Array]) -> Callable[..., Any]:
    """The right v and s, but theta falls by eta times `move(v, s, t)`."""

    def wrong(theta: Array, g: Array, v: Array, s: Array, t: int, eta: float) -> Any:
        v, s = adam_step(theta, g, v, s, t, eta)[1:]
        return theta - eta * move(v, s, t), v, s

    return wrong


def _returning_corrected(theta: Array, g: Array, v: Array, s: Array, t: int, eta: float) -> Any:
    theta, v, s = adam_step(theta, g, v, s, t, eta)
    return theta, v / (1 - 0.9**t), s / (1 - 0.999**t)


EXERCISES = {
    "sgd": Exercise(
        sgd,
        cases=[
            (X_b, y, theta, 1 / (50 + 10 * i), size, _shuffles(len(y), epochs=2 + i % 2))
            for i, ((theta, X_b, y), size) in enumerate(
                zip(fits(), [2, 1, 3, 2, 8, 5, 4], strict=True)
            )
        ],
        hints=[
            _("The outer loop is `for order in orders`. The inner one cuts `order` into batches."),
            _("The batches begin at range(0, len(order), batch_size). Slice the rows from order."),
            _("Take one step for each batch, with the gradient of X_b[rows] and y[rows] alone."),
        ],
        mistakes={
            _("You read the rows in their stored order. Take each batch's rows from `order`."): (
                altered(sgd, "orders", np.sort)
            ),
            _("That is only one epoch. Carry theta on through every order in `orders`."): (
                altered(sgd, "orders", lambda orders: orders[:1]),
                altered(sgd, "orders", lambda orders: orders[-1:]),
            ),
            _("You leave out the last batch when it is short. Its rows get a step too."): (
                _full_batches_only
            ),
            _("You divide by batch_size, but the last batch may be short. Use len(rows)."): (
                _dividing_by(lambda m, size: size)
            ),
            _("You add up the batch's rows but divide by all m. Divide by the batch's size."): (
                _dividing_by(lambda m, size: m)
            ),
            _("You summed over the batch but did not divide by its size."): (
                _dividing_by(lambda m, size: 1)
            ),
            _("You step the wrong way, uphill. Subtract."): scaled(sgd, "eta", -1),
            _("The step is half as long as it should be: the gradient has a 2."): (
                scaled(sgd, "eta", 0.5)
            ),
        },
    ),
    "adam_step": Exercise(
        adam_step,
        cases=[
            (*[numbers(n, seed) for seed in (n, 10 + n, 20 + n)], numbers(n, 30) ** 2, t, eta)
            for n, t, eta in [(2, 1, 0.5), (3, 4, 0.2), (9, 25, 3 / 7)]
        ],
        hints=[
            _("Update v and s first. Each keeps most of itself, and takes in a little of g or g²."),
            _("Correct them in new variables: divide by 1 - 0.9**t and by 1 - 0.999**t."),
            _("Step with the corrected averages, but return the uncorrected ones."),
        ],
        mistakes={
            _("You left out the bias correction. Divide v by 1 - 0.9**t, and s by 1 - 0.999**t."): (
                _moving_by(lambda v, s, t: v / np.sqrt(s))
            ),
            _("The correction has no t in it. Raise 0.9 and 0.999 to the power t."): (
                _moving_by(lambda v, s, t: v / 0.1 / np.sqrt(s / 0.001))
            ),
            _("You divided by the average of the squares. Take its square root."): (
                _moving_by(lambda v, s, t: v / (1 - 0.9**t) / (s / (1 - 0.999**t)))
            ),
            _("You returned the corrected averages. The next step needs the uncorrected ones."): (
                _returning_corrected
            ),
            _("You step the wrong way, uphill. Subtract."): scaled(adam_step, "eta", -1),
            _("That is only theta. Return theta, v, s."): lambda *case: adam_step(*case)[0],
        },
    ),
}
