"""Exercises that name the learner's mistake.

pca, regression, loops, steps and losses set them, from `solutions`, `cases` and `mistakes`.
The loops are put together from `wrong_steps` and `stops`. A `Question` judges an answer
(`judging`, `advice`), and an `Exercise` is one that gives `feedback` with hints.
`sealing` stores one without its code.
"""

from ..locale import _
from . import components, loops, losses, optimizers, pca, regression, steps
from .checker import Exercise
from .feedback import Feedback, Status
from .listing import source

EXERCISES = {
    **pca.EXERCISES,
    **regression.EXERCISES,
    **loops.EXERCISES,
    **steps.EXERCISES,
    **losses.EXERCISES,
    **components.EXERCISES,
    **optimizers.EXERCISES,
}
for ours in EXERCISES.values():
    ours.show_solution = True  # these are for practice


def exercise(name: str) -> Exercise:
    """The exercise of this name, with .check(answer), .hint() and .solution()."""
    if name not in EXERCISES:
        raise ValueError(
            _(
                "There is no exercise {name!r}. There are: {names}.",
                name=name,
                names=", ".join(EXERCISES),
            )
        )
    return EXERCISES[name]


def progress(*exercises: str | Exercise) -> Feedback:
    """How these exercises did when last checked. Give the course's by name, or your own."""
    passed, rows = 0, []
    for number, given in enumerate(exercises, start=1):
        if isinstance(given, str):
            name, last = given, exercise(given).last
        else:
            name, last = given.name or _("exercise {number}", number=number), given.last
        if last is None:
            rows.append(_("· {name}: not checked, so run its cell", name=name))
        elif last.passed:
            passed += 1
            rows.append(_("✓ {name}: correct", name=name))
        elif last.status == Status.NOT_ATTEMPTED:
            rows.append(_("· {name}: not attempted yet", name=name))
        else:
            rows.append(_("· {name}: not yet", name=name))
    return Feedback(
        Status.SUMMARY,
        _("{passed} of {total} passed.", passed=passed, total=len(exercises)),
        "\n".join(rows),
        passed=passed == len(exercises),
    )


def show_source(*functions: object) -> None:
    """Print some functions' code, without their type annotations."""
    print("\n\n\n".join(source(function) for function in functions))
