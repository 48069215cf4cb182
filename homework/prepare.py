"""Write what students get beside the notebook: its data, and a sealed check for each task.

python prepare.py

The solutions are read from the notebook, so run this again whenever you change one.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
import numpy as np

from course_utils.exercises import Exercise
from course_utils.exercises.cases import fits, numbers

FOLDER = Path(__file__).parent / "source/weighted"


def solutions() -> dict[str, Any]:
    names: dict[str, Any] = {"np": np}
    for cell in nbformat.read(FOLDER / "weighted_least_squares.ipynb", as_version=4).cells:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
            exec(cell.source, names)
    return names


def spring() -> np.ndarray:
    random = np.random.RandomState(12)
    load = np.arange(1, 25) / 10
    sigma = np.where(load <= 1.4, 0.1, 2.5)
    return np.column_stack([load, 10 + 4 * load + random.normal(0, sigma), sigma])


def wrong_weights(right: Callable[..., Any]) -> dict[str, Any]:
    """The slips that the loss and its gradient share."""
    return {
        "You left the weights out: that is lesson 05's formula.": (
            lambda t, X, y, c: right(t, X, y, np.ones(len(y)))
        ),
        "You divided by the number of rows. A weighted mean divides by the sum of the weights.": (
            lambda t, X, y, c: right(t, X, y, c) * c.sum() / len(y)
        ),
        "You did not divide by the sum of the weights.": (
            lambda t, X, y, c: right(t, X, y, c) * c.sum()
        ),
        "You squared the weights along with the errors. Each weight appears once.": (
            lambda t, X, y, c: right(t, X, y, c**2) * np.sum(c**2) / c.sum()
        ),
    }


def exercises() -> list[Exercise]:
    names = solutions()
    loss, gradient, descent = (
        names[f"weighted_{task}"] for task in ("loss", "gradient", "descent")
    )
    cases = [(*fit, np.abs(numbers(len(fit[2]), seed))) for seed, fit in enumerate(fits())]
    runs = [(X_b, y, c, 1 / (40 + 5 * i), 1 + 2 * i) for i, (_, X_b, y, c) in enumerate(cases)]
    return [
        Exercise(
            loss,
            cases=cases,
            hints=["Find the errors first.", "* multiplies two flat arrays entry by entry."],
            mistakes=wrong_weights(loss)
            | {
                "You forgot to square the errors, so they cancel.": (
                    lambda t, X, y, c: c @ (X @ t - y) / c.sum()
                ),
            },
        ),
        Exercise(
            gradient,
            cases=cases,
            hints=[
                "A weight is a constant, so it stays in front of its row's derivative.",
                "With every weight equal to 1, your formula must become lesson 05's.",
            ],
            mistakes=wrong_weights(gradient)
            | {
                "You added the entries into one number. Keep one for each parameter.": (
                    lambda *case: gradient(*case).sum()
                ),
            },
        ),
        Exercise(
            descent,
            cases=runs,
            hints=[
                "theta needs an entry for each column of X_b.",
                "This check calls your gradient, so get that right first.",
            ],
            mistakes={
                "You step the wrong way, uphill. Subtract.": (
                    lambda X, y, c, eta, n: descent(X, y, c, -eta, n)
                ),
                "Your steps ignore the weights. Use the weighted gradient.": (
                    lambda X, y, c, eta, n: descent(X, y, np.ones(len(y)), eta, n)
                ),
                "Each step is half as long as it should be. Has your gradient lost its 2?": (
                    lambda X, y, c, eta, n: descent(X, y, c, eta / 2, n)
                ),
                "You take one step too many.": lambda *case: descent(*case[:4], case[4] + 1),
                "You take one step too few.": lambda *case: descent(*case[:4], case[4] - 1),
                "You return after one step. Is `return` indented into the loop?": (
                    lambda *case: descent(*case[:4], 1)
                ),
            },
        ),
    ]


if __name__ == "__main__":
    np.savetxt(
        FOLDER / "spring.csv", spring(), "%.2f", ",", header="load,length,sigma", comments=""
    )
    for exercise in exercises():
        exercise.seal(FOLDER / f"{exercise.name}.json")
