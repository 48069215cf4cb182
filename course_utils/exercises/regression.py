"""The exercises on descent and regression: lessons 00, 05 to 07 and 09."""

import numpy as np

from .._arrays import Array
from ..locale import _
from .cases import fits, numbers
from .checker import Exercise
from .mistakes import WRONG_COLUMNS, fixed, scaled, wrong_divisors
from .solutions import (
    hessian,
    momentum_step,
    mse,
    mse_gradient,
    r_squared,
    rows_gradient,
    step_downhill,
)


def _all_pairs(theta: Array, X_b: Array, y: Array) -> Array:
    return (X_b @ theta)[:, None] - y


BROADCAST = _(
    "An (m, 1) column met an (m,) array, and numpy broadcast them into an m × m table. "
    "Keep the predictions and y both flat: no reshape is needed."
)

EXERCISES = {
    "step_downhill": Exercise(
        step_downhill,
        cases=[(1.5, -4.2, 0.1), (5.2, 3.5, 0.25), (-2.4, 7.3, 0.3), (-2 / 3, -9 / 7, 1 / 70)],
        hints=[
            _("The move is eta times the derivative."),
            _("Downhill is against the derivative: subtract."),
        ],
        mistakes={
            _("You step the wrong way, uphill. Subtract."): scaled(step_downhill, "eta", -1),
            _("You left eta out: the move is eta times the derivative."): (
                fixed(step_downhill, "eta", 1)
            ),
            _("That is only the move. Return where it takes theta."): (
                fixed(step_downhill, "theta", 0)
            ),
            _("You left the derivative out: the move is eta times it."): (
                fixed(step_downhill, "derivative", 1)
            ),
        },
    ),
    "perfect_eta": Exercise(
        0.5,
        why=_("0 - 0.5 × (-6) = 3, the bottom."),
        hints=[_("The step lands at 0 - eta × (-6)."), _("Which eta makes 6 × eta equal to 3?")],
        mistakes={
            _("That lands at 6, just as high on the other side."): 1,
            _("That is the distance to go. The move is eta times the derivative."): 3,
            _("The rule's minus sign already turns you downhill, so eta is positive."): -0.5,
            _("That moves theta by 1, but the bottom is 3 away."): 1 / 6,
            _("Upside down: 6 × eta = 3."): 2,
        },
    ),
    "mse": Exercise(
        mse,
        cases=fits(),
        hints=[
            _("X_b @ theta gives all the predictions."),
            _("Subtract y, square, and take the mean."),
        ],
        mistakes=wrong_divisors(mse, "X_b")
        | {
            BROADCAST: (
                lambda *case: np.mean(_all_pairs(*case) ** 2),
                lambda t, X_b, y: np.sum(_all_pairs(t, X_b, y) ** 2) / len(y),
            ),
            _("You forgot to square the errors, so they cancel."): (
                lambda t, X_b, y: np.mean(X_b @ t - y)
            ),
            _("You squared the mean. Square each error first."): (
                lambda t, X_b, y: np.mean(X_b @ t - y) ** 2
            ),
            _("That is the mean absolute error. Square the errors."): (
                lambda t, X_b, y: np.mean(np.abs(X_b @ t - y))
            ),
            _("You divided by 2m, as some books do. Ours divides by m."): lambda *c: mse(*c) / 2,
            _("That uses only the first feature. X_b @ theta uses them all."): (
                lambda t, X_b, y: mse(t[:2], X_b[:, :2], y)
            ),
            _("That is the root of the mean squared error."): lambda *case: np.sqrt(mse(*case)),
        },
    ),
    "mse_gradient": Exercise(
        mse_gradient,
        cases=fits(),
        hints=[
            _("Which column should the partial derivative for theta[j] use?"),
            _("Column j. X_b.T @ errors multiplies every column by the errors and adds up."),
            _("The errors are X_b @ theta - y, and the factor is 2 / len(y)."),
        ],
        mistakes=wrong_divisors(mse_gradient, "X_b")
        | WRONG_COLUMNS
        | {
            BROADCAST: (
                lambda t, X_b, y: 2 * X_b.T @ _all_pairs(t, X_b, y) / len(y),
                lambda t, X_b, y: 2 * X_b.T @ _all_pairs(t, X_b, y).T / len(y),
            ),
            _("You added the entries into one number. A gradient keeps one for each parameter."): (
                lambda *case: mse_gradient(*case).sum()
            ),
            _("You took the mean over everything. Keep one entry for each parameter: axis=0."): (
                lambda *case: mse_gradient(*case).mean()
            ),
        },
    ),
    "hessian": Exercise(
        hessian,
        cases=[(X_b,) for theta, X_b, y in fits()],
        hints=[
            _("It has a row and a column for each parameter."),
            _("X_b.T @ X_b, times 2, over m."),
        ],
        mistakes=wrong_divisors(hessian, "X_b")
        | {
            _("The transpose is on the wrong side: that is m × m."): lambda X: 2 * X @ X.T / len(X),
            _("* multiplies entry by entry. The matrix product is @."): lambda X: (
                2 * X.T * X / len(X)
            ),
        },
    ),
    "edge": Exercise(
        0.25,
        why=_("The steepest direction sets the stability limit: 2 / 8."),
        hints=[_("Every direction must be stable."), _("Each one needs eta < 2 / its eigenvalue.")],
        mistakes={
            _("That suits the gentle direction, but the steep one blows up long before."): 4,
            _("That lands the steep direction in one step. The limit is twice as far."): 0.125,
            _("That is the condition number. The limit is 2 over the largest eigenvalue."): 16,
        },
    ),
    "momentum_step": Exercise(
        momentum_step,
        cases=[
            (numbers(n, seed=n), numbers(n, seed=10 + n), eta, beta)
            for n, eta, beta in [(2, 0.2, 0.9), (3, 0.05, 0.6), (9, 1 / 70, 3 / 7)]
        ],
        hints=[_("Plain descent's step is -eta * g."), _("Add beta times the last step to it.")],
        mistakes={
            _("You step the wrong way. Subtract eta * g."): scaled(momentum_step, "eta", -1),
            _("You use an eta of your own. Use the one that is passed in."): (
                fixed(momentum_step, "eta", 0.1),
                fixed(momentum_step, "eta", 0.01),
            ),
            _("You kept all of the last step. Keep beta of it."): fixed(momentum_step, "beta", 1),
            _("That is plain descent. Add beta times the last step."): (
                fixed(momentum_step, "beta", 0)
            ),
            _("You scaled the gradient by 1 - beta, as some books do. Ours does not."): (
                lambda s, g, eta, b: b * s - (1 - b) * eta * g
            ),
        },
    ),
    "rows_gradient": Exercise(
        rows_gradient,
        cases=[(*fit, np.arange(len(fit[2]) - 1, -1, -2)) for fit in fits()],
        hints=[_("A gradient is a mean. Over how many rows, here?"), _("Divide by len(rows).")],
        mistakes={
            _("You add up the batch's rows but divide by all m. Divide by the batch's size."): (
                lambda t, X, y, rows: rows_gradient(t, X, y, rows) * len(rows) / len(y)
            ),
            _("You summed over the batch but did not divide by its size."): (
                lambda t, X, y, rows: rows_gradient(t, X, y, rows) * len(rows)
            ),
            _("You used every row. Use only those in `rows`."): lambda *case: mse_gradient(
                *case[:3]
            ),
        },
    ),
    "steps_in_epochs": Exercise(
        60,
        why=_("1,000 / 50 = 20 steps make one epoch, so three take 60."),
        hints=[_("How many batches of 50 are there in 1,000 rows?"), _("Each batch is one step.")],
        mistakes={
            _("That is one epoch. There are three."): 20,
            _("That is 3 × 50. First find how many batches make one epoch."): 150,
            _("That is the number of rows read. Each step reads 50."): 3000,
            _("That would be right for full-batch descent, at one step an epoch."): 3,
        },
    ),
    "r_squared": Exercise(
        r_squared,
        # Some of these predictions are worse than the mean.
        cases=[
            (y, y + numbers(len(y), seed=i) * (1 + i) / 4)
            for i, (theta, X_b, y) in enumerate(fits())
        ],
        hints=[_("You need two sums of squares."), _("Top: y - predicted. Bottom: y - y.mean().")],
        mistakes={
            _("That is the share left unexplained. Take 1 minus it."): lambda *c: 1 - r_squared(*c),
            _("R² can be negative, for a model that is worse than the mean. Keep its sign."): (
                lambda *case: abs(r_squared(*case)),
                lambda *case: max(r_squared(*case), 0),
            ),
            _("The baseline is y's spread, not the predictions'."): lambda y, p: r_squared(p, y),
            _("The baseline must be measured from y's mean, not from 0."): (
                lambda y, p: 1 - np.sum((y - p) ** 2) / np.sum(y**2)
            ),
            _("You divided a sum by a mean. Use two sums, or two means."): (
                lambda y, p: 1 - np.sum((y - p) ** 2) / y.var()
            ),
        },
    ),
    "new_units": Exercise(
        0.5,
        why=_("The numbers in the column grow 100 times, so its coefficient shrinks 100 times."),
        hints=[_("The predictions must not change."), _("50 × 1.7 has to equal what × 170?")],
        mistakes={
            _(
                "The wrong way round: bigger numbers in the column need a smaller coefficient."
            ): 5000,
            _("The predictions stay the same, so the coefficient cannot."): 50,
        },
    ),
}
