"""Exercises that name the learner's mistake."""

from . import pca, regression
from .checker import Exercise, Feedback, source

EXERCISES = pca.EXERCISES | regression.EXERCISES


def exercise(name: str) -> Exercise:
    """The exercise of this name, with .check(answer), .hint() and .solution()."""
    if name not in EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. There are: {', '.join(EXERCISES)}.")
    return EXERCISES[name]


def progress(*names: str) -> Feedback:
    """Which of these exercises passed when last checked."""
    latest = {name: exercise(name).last for name in names}
    passed = sum(feedback.passed for feedback in latest.values())
    rows = (f"{'✓' if f.passed else '·'} {name}: {f.status.lower()}" for name, f in latest.items())
    return Feedback("Your checks", f"{passed} of {len(names)} passed.", "\n".join(rows))


def show_source(*functions: object) -> None:
    """Print the helper's own code, so that what a lesson shows is what it runs."""
    print("\n\n\n".join(map(source, functions)))
