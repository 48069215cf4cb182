"""The exercises on PCA: lessons 01 to 04, 07 and 08."""

import numpy as np

from ..locale import _
from ..pca import direction
from .cases import SHAPES, directions, numbers, tables
from .checker import Exercise
from .mistakes import scaled, wrong_divisors
from .solutions import (
    deflate,
    demean,
    eta_for,
    oja_step,
    projected_variance,
    rebuild,
    variance_gradient,
)

EXERCISES = {
    "first_row": Exercise(
        [-2, -20],
        why=_("The column means are 3 and 30, and (1, 10) - (3, 30) = (-2, -20)."),
        hints=[_("Find each column's mean first."), _("The means are 3 and 30. Subtract them.")],
        mistakes={
            _("You used the row's own mean, 5.5. Each column has a mean of its own."): [-4.5, 4.5],
            _("You used the mean of all six numbers. Take one mean per column."): [-15.5, -6.5],
            _("The sign is flipped: it is the value minus the mean."): [2, 20],
            _("20 is the middle value of x2, but its mean is (10 + 20 + 60) / 3."): [-2, -10],
            _("Those are the means. Now subtract them from the first row."): [3, 30],
        },
    ),
    "demean": Exercise(
        demean,
        cases=[(X,) for X in tables()],
        hints=[
            _("You need one mean for each column, so as many means as there are features."),
            _("X.mean(axis=0) runs down the rows and leaves one number per column."),
            _("Subtracting a row of numbers from X subtracts it from every row."),
        ],
        mistakes={
            _("You took the mean over the wrong axis: each row's mean. Columns need axis=0."): (
                lambda X: X - X.mean(axis=1, keepdims=True)
            ),
            _("The mean is over the wrong axis: axis=1 gives one per row. Use axis=0."): (
                lambda X: X - X.mean(axis=1)
            ),
            _("You subtracted one mean, of everything. Each column needs its own: axis=0."): (
                lambda X: X - X.mean()
            ),
            _("You subtracted each column's sum in place of its mean."): lambda X: (
                X - X.sum(axis=0)
            ),
            _("You divided the sums by m - 1. A mean divides by m."): (
                lambda X: X - X.sum(axis=0) / (len(X) - 1)
            ),
            _("Those are the means. Return X with them subtracted."): lambda X: X.mean(axis=0),
            _("You also divided by the deviations. That is standardising; only subtract."): (
                lambda X: demean(X) / X.std(axis=0)
            ),
            _("X came back unchanged. Return the result of the subtraction."): lambda X: X,
        },
    ),
    "projected_variance": Exercise(
        projected_variance,
        cases=directions(),
        hints=[
            _("X @ w gives all m projections at once."),
            _("Square them, add up, divide by len(X)."),
        ],
        mistakes=wrong_divisors(projected_variance, "X")
        | {
            _(
                "You got 0. X's columns have mean 0, so whatever is added up before it is squared "
                "cancels. Square each projection first: (X @ w) ** 2."
            ): (lambda w, X: 0.0),
            _("That is the standard deviation. The variance has no square root."): (
                lambda w, X: np.std(X @ w)
            ),
            _("X * w multiplies entry by entry. A projection also adds along the row: X @ w."): (
                lambda w, X: np.sum((X * w) ** 2) / len(X)
            ),
            _("You averaged the entries of X * w. A projection adds along the row first: X @ w."): (
                lambda w, X: np.mean((X * w) ** 2)
            ),
        },
    ),
    "doubled_w": Exercise(
        4,
        why=_("Each projection doubles, so each square, and their mean, grows 4 times."),
        hints=[_("What happens to one projection, x · w?"), _("It doubles. Then f squares it.")],
        mistakes={
            _("The projections double, but f squares them."): 2,
            _("That is 0. If you typed 2^2: in Python, a power is written **."): 0,
            _("The direction is the same, but f's formula feels w's length too."): 1,
        },
    ),
    "variance_gradient": Exercise(
        variance_gradient,
        cases=directions(),
        hints=[
            _("Start with the projections, X @ w: one number per row."),
            _("X.T @ (those) multiplies each column by them and adds up: one number per column."),
            _("That leaves the 2, and the division by len(X)."),
        ],
        mistakes=wrong_divisors(variance_gradient, "X")
        | {
            _("You added the entries into one number. A gradient keeps one for each column."): (
                lambda w, X: variance_gradient(w, X).sum()
            ),
            _("You took the mean over everything. Keep one entry for each column: axis=0."): (
                lambda w, X: variance_gradient(w, X).mean()
            ),
            _("You scaled the gradient to length 1. Only w is renormalised."): (
                lambda w, X: direction(variance_gradient(w, X))
            ),
            _("You used column 1 for every entry. Entry j needs column j."): (
                lambda w, X: np.full(len(w), variance_gradient(w, X)[1])
            ),
        },
    ),
    "one_ascent_step": Exercise(
        [0.6, 0.8],
        why=_("(1, 0) + 0.5 (4, 8) = (3, 4), whose length is 5."),
        tolerance=0.015,
        hints=[_("Step first: w + eta * gradient."), _("That gives (3, 4). Divide by its length.")],
        mistakes={
            _("That is the step, but its length is 5: you forgot to renormalise."): [3, 4],
            _("You stepped the wrong way. Ascent adds the gradient."): [-0.2425, -0.9701],
            _("You divided by the sum, 7. The length is the square root of 3² + 4²."): [
                3 / 7,
                4 / 7,
            ],
            _("That is the gradient's own direction. Add the step to w first."): [0.447, 0.894],
            _("You divided by 25, the squared length. Take its square root."): [0.12, 0.16],
            _("You left eta out: the step is 0.5 times the gradient."): [0.53, 0.848],
        },
    ),
    "line_direction": Exercise(
        [0.8, 0.6],
        why=_("Along the line, (1, 0.75) has length 1.25. Demeaning removes the 3."),
        tolerance=0.015,
        hints=[
            _("Go 1 to the right along the line. How far up?"),
            _("Scale (1, 0.75) to length 1."),
        ],
        mistakes={
            _("The direction is right, but its length is 1.25. Renormalise."): [1, 0.75],
            _("The direction is right, but its length is 5. Renormalise."): [4, 3],
            _("That was the noisy cloud's answer. Work from the slope, 0.75."): [0.7816, 0.6238],
            _("The entries are swapped: x2 changes less than x1 does."): [0.6, 0.8],
            _("Those are the slope and the intercept. w is a unit vector along the line."): [
                0.75,
                3,
            ],
            _("The right line. Give the arrow whose entries are positive."): [-0.8, -0.6],
        },
    ),
    "shrunk_gradient": Exercise(
        1_000_000,
        why=_("X appears twice in the gradient, so it shrinks by 1,000 × 1,000."),
        hints=[
            _("Look at the formula: 2 X.T @ (X @ w) / m."),
            _("Count how often X appears in it."),
        ],
        mistakes={
            _("That would be right if X appeared once in the gradient. It appears twice."): 1000,
            _("X appears twice, and the two factors multiply. They do not add."): 2000,
            _("w keeps its length, but the gradient is made from X too."): 1,
            _("The right idea. Give how many times smaller it is, as a number above 1."): 1e-6,
            _("That is 12, which is what Python makes of 10^6. A power is written **."): 10 ^ 6,
            _("That is 1002, which is what Python makes of 1000^2. A power is **."): 1000 ^ 2,
        },
    ),
    "eta_for": Exercise(
        eta_for,
        cases=[(X,) for w, X in directions()],
        hints=[
            _("X.var(axis=0) gives each column's variance."),
            _("Add those up, and take 1 over it."),
        ],
        mistakes={
            _("That is the total variance. eta is 1 over it."): lambda X: 1 / eta_for(X),
            _("You averaged over everything. Add up the columns' variances."): lambda X: (
                1 / X.var()
            ),
            _("You used standard deviations. The gradient grows like the variance."): (
                lambda X: 1 / X.std(axis=0).sum()
            ),
            _("The variance is over the wrong axis. Columns need axis=0."): (
                lambda X: 1 / X.var(axis=1).sum()
            ),
            _("Your variances divide by m - 1. This course divides by m."): (
                lambda X: 1 / X.var(axis=0, ddof=1).sum()
            ),
        },
    ),
    "oja_step": Exercise(
        oja_step,
        cases=[
            (w, numbers(len(w), seed=70 + i), 1 / (20 + 5 * i))
            for i, (w, X) in enumerate(directions())
        ],
        hints=[
            _("With one row, the gradient is 2 (x · w) x."),
            _("Step along it, then renormalise."),
        ],
        mistakes={
            _("The result's length is not 1. Renormalise: divide the new v by its own length."): (
                lambda w, x, eta: w + eta * 2 * (x @ w) * x
            ),
            _("You step the wrong way. Ascent adds."): scaled(oja_step, "eta", -1),
            _("The step is half as long as it should be: the gradient has a 2."): (
                scaled(oja_step, "eta", 0.5)
            ),
            _("You divided by len(x), the number of features. The batch has one row."): (
                lambda w, x, eta: oja_step(w, x, eta / len(x))
            ),
            _("x * w multiplies entry by entry. The projection is one number, x @ w."): (
                lambda w, x, eta: direction(w + eta * 2 * x * w * x)
            ),
        },
    ),
    "deflate": Exercise(
        deflate,
        cases=[(X, w) for X, (w, demeaned) in zip(tables(), directions(), strict=True)],
        hints=[
            _("Row x projects to the point (x @ w) * w. Subtract that point from the row."),
            _("np.outer(X @ w, w) is the table of all the projected points."),
        ],
        mistakes={
            _("Those are the projected points. Subtract them from X."): lambda X, w: np.outer(
                X @ w, w
            ),
            _("X came back unchanged. Collect the new rows, and return those."): lambda X, w: X,
            _("np.outer's arguments are swapped. The projections go first, to give a row each."): (
                lambda X, w: X - np.outer(w, X @ w)
            ),
            _("You subtracted the sum of all the projections from every row. Each has its own."): (
                lambda X, w: X - np.sum(X @ w) * w
            ),
            _("You added the projected points. Subtract them."): lambda X, w: (
                X + np.outer(X @ w, w)
            ),
            _("(X @ w) * w pairs m numbers with n. Use np.outer, to get a row per sample."): (
                lambda X, w: X - (X @ w) * w
            ),
            _("You subtracted the number x @ w. The projected point is that number times w."): (
                lambda X, w: X - (X @ w)[:, None]
            ),
        },
    ),
    "rebuild": Exercise(
        rebuild,
        cases=[
            (numbers((m, k), 80 + m), numbers((k, n), 90 + m) / 4, numbers(n, 100 + m))
            for (m, n), k in zip(SHAPES, [1, 4, 2, 3, 2, 5, 2], strict=True)
        ],
        hints=[
            _("Z @ W blends the components for every row."),
            _("What was subtracted at the start?"),
        ],
        mistakes={
            _("You forgot to add the mean back."): lambda Z, W, mean: Z @ W,
            _("You subtracted the mean again. On the way back, add it."): (
                lambda Z, W, mean: Z @ W - mean
            ),
            _("W.T is for the way there. The way back is Z @ W."): lambda Z, W, mean: (
                Z @ W.T + mean
            ),
        },
    ),
    "choose_k": Exercise(
        3,
        why=_("The total is 20, and the running shares are 50%, 80%, 95% and 100%."),
        hints=[_("Divide each variance by the total."), _("Add the shares up until you pass 90%.")],
        mistakes={
            _("Two components keep 16 of 20, which is only 80%."): 2,
            _("Four keep everything, but fewer already pass 90%."): 4,
        },
    ),
}
