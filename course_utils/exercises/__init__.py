"""Exercises that name the learner's mistake.

pca, regression, loops, steps and losses set them, from `solutions`, `cases` and `mistakes`.
An `Exercise` runs an answer (`attempt`), judges it (`judging`, `advice`) and gives `feedback`.
"""

from . import loops, losses, pca, regression, steps
from .checker import Exercise
from .feedback import Feedback, Status
from .listing import source

EXERCISES = {
    **pca.EXERCISES,
    **regression.EXERCISES,
    **loops.EXERCISES,
    **steps.EXERCISES,
    **losses.EXERCISES,
}


def exercise(name: str) -> Exercise:
    """The exercise of this name, with .check(answer), .hint() and .solution()."""
    if name not in EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. There are: {', '.join(EXERCISES)}.")
    return EXERCISES[name]


def progress(*exercises: str | Exercise) -> Feedback:
    """How these exercises did when last checked. Give the course's by name, or your own."""
    passed, rows = 0, []
    for number, given in enumerate(exercises, start=1):
        if isinstance(given, str):
            name, last = given, exercise(given).last
        else:
            name, last = given.name or f"exercise {number}", given.last
        if last is None:
            rows.append(f"· {name}: not checked since the kernel started")
        elif last.passed:
            passed += 1
            rows.append(f"✓ {name}: correct")
        else:
            rows.append(f"· {name}: {last.status.lower()}")
    return Feedback(Status.SUMMARY, f"{passed} of {len(exercises)} passed.", "\n".join(rows))


def show_source(*functions: object) -> None:
    """Print some functions' code, without their type annotations."""
    print("\n\n\n".join(source(function) for function in functions))
