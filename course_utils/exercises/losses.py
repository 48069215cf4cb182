"""The exercises on other losses: lesson 10."""

import numpy as np

from ..locale import _
from .cases import fits
from .checker import Exercise
from .mistakes import fixed, scaled, wrong_divisors
from .solutions import logistic_gradient, mse_gradient, ridge_gradient

EXERCISES = {
    "ridge_gradient": Exercise(
        ridge_gradient,
        cases=[(*fit, 2 / (4 + 3 * i)) for i, fit in enumerate(fits())],
        tolerance=1e-7,  # the penalty is a small part of the whole
        hints=[
            _("The derivative of alpha * theta[j] ** 2 is 2 * alpha * theta[j]."),
            _("Add that to entry j of mse_gradient, for every j except 0."),
        ],
        mistakes={
            _("You penalise the intercept too. Entry 0 gets nothing from the penalty."): (
                lambda t, X_b, y, alpha: mse_gradient(t, X_b, y) + 2 * alpha * t
            ),
            _("The penalty's gradient has lost its 2: the derivative of a² is 2a."): (
                scaled(ridge_gradient, "alpha", 0.5)
            ),
            _("You subtract the penalty's gradient. The penalty is added to the loss, so add."): (
                scaled(ridge_gradient, "alpha", -1)
            ),
            _("You divide the penalty by m, as some books do. Ours is not a mean over the rows."): (
                lambda t, X_b, y, alpha: ridge_gradient(t, X_b, y, alpha / len(y))
            ),
            _("That is the gradient of the mean squared error alone. Add the penalty's."): (
                fixed(ridge_gradient, "alpha", 0)
            ),
            _("You added the penalty itself. The gradient needs its partial derivatives."): (
                lambda t, X_b, y, alpha: mse_gradient(t, X_b, y) + alpha * np.sum(t[1:] ** 2)
            ),
        },
    ),
    "logistic_gradient": Exercise(
        logistic_gradient,
        cases=[(theta / 2, X_b, (y > y.mean()).astype(float)) for theta, X_b, y in fits()],
        hints=[
            _("First find every row's p: the sigmoid of X_b @ theta."),
            _("It is mse_gradient, with p - y in place of the errors, and no 2."),
        ],
        mistakes=wrong_divisors(logistic_gradient, "X_b")
        | {
            _("There is no 2 here. That came from the square, and this loss has none."): (
                lambda *case: 2 * logistic_gradient(*case)
            ),
            _("You left the sigmoid out. The prediction is p, not X_b @ theta."): (
                mse_gradient,
                lambda *case: mse_gradient(*case) / 2,
            ),
            _("Your sigmoid runs the wrong way. It needs exp(-z), with a minus sign."): (
                scaled(logistic_gradient, "theta", -1)
            ),
        },
    ),
}
