"""Run a learner's gradient inside a lab, and say how that went."""

import itertools
import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

import numpy as np

from ..._arrays import Array
from ...guarded import FAILURES, Endless, Guarded, NotAttempted, call, explain_error, held_back
from ...locale import _
from .runs import Objective, Rules, Run, follow

OVERFLOWING = 1e50  # from a point this far out, NaN is the run's fault and not the function's
PATIENCE = 5  # seconds for one move
WHILE = 47  # steps; a prime, so that a run that hops to and fro does not seem to rest


class Trial:
    """One run along `function(point, *data)`. Nothing of it is kept for the next move."""

    def __init__(self, function: Callable[..., Any], *data: Array) -> None:
        self.function, self.guarded = function, Guarded(call)
        self.data = [array.copy() for array in data]  # it may write to them
        self.failure, self.notes = "", list[str]()

    def gradient(self, point: Array) -> Array:
        result = self.guarded(self.function, point.copy(), *self.data)
        if result is None:
            raise ValueError(_("It returned None. Is a return missing?"))
        slopes = np.asarray(result)
        if slopes.shape != point.shape:
            raise ValueError(
                _(
                    "It returned shape {shape}, not {expected}.",
                    shape=slopes.shape,
                    expected=point.shape,
                )
            )
        if not math.isfinite(sum(slopes.tolist())):
            raise ValueError(_("It returned NaN or inf."))
        return slopes

    def run(self, steps: Iterator[Array], n: int, objective: Objective, rules: Rules) -> Run:
        """Up to n of these steps along `gradient`. With none to show, it still tries one."""
        with held_back() as printed:
            run = follow(self._until_failure(steps), n or 1, objective, rules)
        if run.state != "moving" or run.steps >= (n or 1):
            self.failure = ""  # any came after the steps that count
        elif not self.failure:
            self.notes.append(_("It is slow, so it took only {steps:,} steps.", steps=run.steps))
        if line := printed.text.strip().partition("\n")[0][:80]:
            self.notes.append(_("The first line that it printed: {line}", line=line))
        return run.until(n)

    def _until_failure(self, steps: Iterator[Array]) -> Iterator[Array]:
        deadline, step, earlier = perf_counter() + PATIENCE, 0, np.array(np.nan)
        try:
            for point in steps:
                yield point
                step += 1
                if perf_counter() > deadline:
                    return
                if step % WHILE == 0:
                    if np.allclose(point, earlier, rtol=1e-7, atol=0):  # it has come to rest
                        yield from itertools.repeat(point)
                    earlier = point
        except NotAttempted:
            self.failure = _("Your gradient is not written yet.")
        except Endless:
            self.failure = _(
                "Your gradient was stopped at step {step:,}, where one call took over a second. "
                "Does it have a loop that never ends?",
                step=step,
            )
        except FAILURES as error:
            if np.abs(point).max() < OVERFLOWING:
                self.failure = _(
                    "Your gradient failed at step {step:,}. {cause}",
                    step=step,
                    cause=cause_of(error),
                )

    def verdict(self, theirs: Run, ours: Run, plane: Array) -> str:
        """How their run compares with ours. The columns of `plane` are the picture's axes."""
        if self.failure:
            verdict = self.failure
        elif ours.steps == 0:
            verdict = _("Raise iterations to compare your gradient with ours.")
        elif _same_path(theirs.points, ours.points):
            verdict = _("Your gradient follows the same path.")
        elif theirs.state == "diverging":
            verdict = _("Your gradient takes another path, and diverges.")
        else:
            x, y = theirs.end @ plane
            verdict = _("Your gradient takes another path, to ({x:z.3g}, {y:z.3g}).", x=x, y=y)
        return " ".join([verdict, *self.notes])


def cause_of(error: BaseException) -> str:
    """Short enough for a reading."""
    return " ".join(explain_error(error).split())[:200]


def _same_path(theirs: Array, ours: Array) -> bool:
    """Each coordinate must keep within a ten-thousandth of the way that it has come."""
    shared = min(len(theirs), len(ours))
    theirs, ours = theirs[:shared], ours[:shared]
    come = np.maximum.accumulate(np.abs(ours - ours[0]))
    rounding = 1e-11 * np.abs(ours).max(axis=1, keepdims=True)
    return shared > 1 and bool(np.all(np.abs(theirs - ours) <= 1e-4 * come + rounding))
