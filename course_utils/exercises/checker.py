"""An exercise: check an answer, and fold the hints and the solution under the verdict."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..guarded import NotAttempted, held_back
from ..locale import _
from .feedback import Feedback, Status
from .judging import Question
from .listing import source


@dataclass
class Exercise(Question):
    """A question as a learner meets it, with its hints, its solution and its latest feedback."""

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
                verdict = self.judge(answer)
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


def _defined_name(answer: Any) -> str:
    """The name in its `def` or `class` line, if it has one."""
    name = getattr(answer, "__name__", "")
    return name if isinstance(name, str) and name.isidentifier() else ""
