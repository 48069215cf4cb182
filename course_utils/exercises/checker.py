"""An exercise: a right answer, inputs to try, and wrong answers keyed by their diagnoses."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ..guarded import NotAttempted, call, held_back
from ..locale import _
from .feedback import Feedback, Status
from .judging import Trial, judge_prediction
from .listing import source


@dataclass
class Exercise:
    """`right` is a function, judged on `cases` (smallest first), or a prediction's value.

    `mistakes` maps each diagnosis to an answer that deserves it, or to a tuple of such functions.
    `run(answer, *case)` gets numbers from an answer that is not a plain function.
    `explain(yours, case, expected)` says what it can see of wrong numbers that no mistake gives.
    """

    right: Any
    hints: list[str]
    mistakes: dict[str, Any]
    cases: list[tuple[Any, ...]] = field(default_factory=list)
    why: str = _("It gives the right answer on every input tried.")
    tolerance: float = 1e-6
    name: str = ""
    also_right: list[Any] = field(default_factory=list)
    run: Callable[..., Any] = call
    explain: Callable[..., str] | None = None
    last: Feedback | None = field(default=None, init=False)
    hints_given: int = field(default=0, init=False)
    learners_name: str = field(default="", init=False)

    def __post_init__(self) -> None:
        self.name = self.name or _defined_name(self.right)

    def check(self, answer: Any) -> Feedback:
        """Judge an answer. Whatever the answer does, this returns feedback."""
        self.learners_name = _defined_name(answer)
        try:
            with held_back() as printed:
                verdict = self._judge(answer)
        except NotAttempted:
            verdict = Feedback(Status.NOT_ATTEMPTED, _("Replace the ... and run this cell again."))
        folded = []
        if printed.text:
            folded.append(Feedback(Status.PRINTED, _("On the check's own inputs:"), printed.text))
        if not verdict.passed:
            folded += [
                Feedback(_("Hint {n}", n=n), hint) for n, hint in enumerate(self.hints, start=1)
            ]
        if self.cases or not verdict.passed:
            folded.append(self.solution())
        self.last = replace(verdict, folded=tuple(folded))
        return self.last

    def hint(self) -> Feedback:
        """A further hint at each call."""
        self.hints_given = min(self.hints_given + 1, len(self.hints))
        more = _("Run this again for another.") if self.hints_given < len(self.hints) else ""
        status = _("Hint {n} of {total}", n=self.hints_given, total=len(self.hints))
        return Feedback(status, f"{self.hints[self.hints_given - 1]} {more}".strip())

    def solution(self) -> Feedback:
        """Under the name of the answer last checked, so that it can be pasted over that."""
        if not self.cases:
            return Feedback(Status.SOLUTION, self.why, repr(self.right))
        try:
            code = source(self.right, self.learners_name) if _defined_name(self.right) else ""
        except (OSError, TypeError):  # a teacher's function may have no file behind it
            code = ""
        message = _("One way to write it:") if code else _("This exercise has no written solution.")
        return Feedback(Status.SOLUTION, message, code)

    def _judge(self, answer: Any) -> Feedback:
        if not self.cases:
            return judge_prediction(answer, self.right, self.mistakes, self.tolerance, self.why)
        # A class's cases are the arguments of `run`, after the class itself.
        if inspect.isclass(self.right):
            names = list(inspect.signature(self.run).parameters)[1:]
        else:
            names = list(inspect.signature(self.right).parameters)
        trial = Trial(self.cases, names, self.run, self.tolerance, self.explain)
        return trial.judge(answer, [self.right, *self.also_right], self.mistakes, self.why)


def _defined_name(answer: Any) -> str:
    """The name in its `def` or `class` line, if it has one."""
    name = getattr(answer, "__name__", "")
    return name if isinstance(name, str) and name.isidentifier() else ""
