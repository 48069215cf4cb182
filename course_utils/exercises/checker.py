"""An exercise: check an answer, and fold the hints and the solution under the verdict."""

import contextlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ..guarded import NotAttempted, call, held_back
from ..locale import _
from .feedback import Feedback, Status
from .judging import Question, ways_of
from .listing import source
from .sealing import sealed, unsealed

SEALED = ["name", "hints", "why", "tolerance", "parameters", "cases", "right", "mistakes"]


@dataclass
class Exercise(Question):
    """A question as a learner meets it, with its hints and its latest feedback."""

    show_solution: bool = False
    last: Feedback | None = field(default=None, init=False)
    hints_given: int = field(default=0, init=False)
    learners_name: str = field(default="", init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.name = self.name or _defined_name(self.right)

    def check(self, answer: Any) -> Feedback:
        """Judge an answer. Whatever it does, this returns feedback: true only if it passed."""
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
        # A right prediction has already been told why.
        if self.show_solution and (verdict.status == Status.NOT_YET or (verdict and self.cases)):
            folded.append(self.solution())
        self.last = replace(verdict, folded=tuple(folded))
        return self.last

    def hint(self) -> Feedback:
        """A further hint at each call."""
        hints = self.hints or [_("This exercise has no hints.")]
        self.hints_given = min(self.hints_given + 1, len(hints))
        more = _("Run this again for another.") if self.hints_given < len(hints) else ""
        status = _("Hint {n} of {total}", n=self.hints_given, total=len(hints))
        return Feedback(status, f"{hints[self.hints_given - 1]} {more}".strip())

    def solution(self) -> Feedback:
        """Under the name of the answer last checked, so that it can be pasted over that."""
        if self.show_solution and not self.cases:
            return Feedback(Status.SOLUTION, self.why, repr(self.right))
        if self.show_solution and _defined_name(self.right):
            with contextlib.suppress(OSError, TypeError):  # it may have no file behind it
                code = source(self.right, self.learners_name)
                return Feedback(Status.SOLUTION, _("One way to write it:"), code)
        return Feedback(Status.SOLUTION, _("This exercise has no written solution."))

    def seal(self, path: str | Path) -> None:
        """Write a file that gives the same feedback, with outputs in the place of functions."""
        if self.run is not call or self.explain:
            raise ValueError(
                _(
                    "{name} cannot be sealed, since it has `run` or `explain`. Only a prediction "
                    "or a plain function of arrays can be.",
                    name=self.name,
                )
            )
        fields = {name: getattr(self, name) for name in SEALED}
        if self.cases:
            with held_back():
                (fields["right"],) = self.all_outcomes([self.right])
                fields["also_right"] = self.all_outcomes(self.also_right)
                fields["mistakes"] = {
                    diagnosis: self.all_outcomes(ways_of(ways))
                    for diagnosis, ways in self.mistakes.items()
                }
        text = sealed(fields)
        if not (trial := Exercise(**unsealed(text, path)).check(self.right)):
            raise ValueError(
                _(
                    "{name} cannot be sealed, since its own right answer would fail:\n{feedback}",
                    name=self.name,
                    feedback=trial,
                )
            )
        Path(path).write_text(text, "utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The exercise that `seal` wrote."""
        return cls(**unsealed(Path(path).read_bytes(), path))


def _defined_name(answer: Any) -> str:
    """The name in its `def` or `class` line, if it has one."""
    name = getattr(answer, "__name__", "")
    return name if isinstance(name, str) and name.isidentifier() else ""
