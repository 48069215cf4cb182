"""Run a learner's function inside a lab, so that nothing it does can hang the lab or mislead."""

import contextlib
import io
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from types import CodeType
from typing import Any

import numpy as np

from ..._arrays import Array
from ...exercises.attempt import Endless, NotAttempted, call, explain_error, is_straight, patience
from ...locale import _
from ...optimize import Gradient
from .runs import Run

MOST_WRITES = 10_000  # a print makes two or more
OVERFLOWING = 1e50  # from a point this far out, NaN is the run's fault and not the function's


class Chatty(BaseException):
    """Not an Exception, so that a learner's own `except` cannot swallow it."""


class Sink(io.StringIO):
    """Takes what is printed. Jupyter would drop the lab's own messages to make way for it."""

    writes = 0

    def write(self, text: str) -> int:
        self.writes += 1
        if self.writes > MOST_WRITES:
            raise Chatty
        return super().write(text[:80])


@contextlib.contextmanager
def silenced(sink: io.StringIO) -> Iterator[None]:
    with (
        contextlib.redirect_stdout(sink),
        contextlib.redirect_stderr(sink),
        np.errstate(all="ignore"),
    ):
        yield


@contextlib.contextmanager
def watched(sink: Sink) -> Iterator[set[CodeType]]:
    with silenced(sink), patience() as called:
        yield called


class Learner:
    """A learner's `gradient(point, *data)`. After each run, `trouble` says what ended it early."""

    def __init__(self, function: Callable[..., Any], *data: Array) -> None:
        self.function, self.data = function, data
        self.trouble, self.hung, self.sink = "", False, Sink()
        self.straight = False  # if so, a call that has ended once will always end
        # As many steps as a plain loop over the data can take within one spell of patience.
        self.chunk = int(np.clip(50_000 // (data[0].size if data else 5000), 1, 128))

    def gradient(self) -> Gradient:
        """The function, with its answers checked. It gets copies, since it may write to them."""
        function, data = self.function, tuple(array.copy() for array in self.data)

        def checked(point: Array) -> Array:
            slopes = function(point.copy(), *data) if function is not ... else ...
            if type(slopes) is not np.ndarray or slopes.shape != point.shape:
                slopes = _as_slopes(function, slopes, point, data)
            if not math.isfinite(sum(slopes.tolist())):
                raise ValueError(_("It returned NaN or inf."))
            return slopes

        return checked

    def steps(self, steps: Iterator[Array], n: int) -> Iterator[Array]:
        """The start and up to n steps, which end early if there is trouble."""
        taken = [next(steps)]
        if not self.hung:
            self.trouble, self.sink, self.straight = "", Sink(), False
            self._take(steps, taken, 1)  # with none to show, still try one
        for step in range(n + 1):
            if step == len(taken) and not self.trouble:
                self._take(steps, taken, min(n + 1 - step, self.chunk))
            if step == len(taken):
                return
            yield taken[step]

    def _take(self, steps: Iterator[Array], taken: list[Array], count: int) -> None:
        try:
            if self.straight:  # watching for an endless loop would double the cost
                with silenced(self.sink):
                    taken.extend(itertools.islice(steps, count))
            else:
                with watched(self.sink) as called:
                    taken.extend(itertools.islice(steps, count))
                self.straight = all(map(is_straight, called))
        except (Exception, SystemExit, Endless, Chatty) as error:
            if np.abs(taken[-1]).max() < OVERFLOWING:
                self.trouble = self._explain(error, step=len(taken))

    def slopes(self, point: Array) -> Array | None:
        """The gradient at one point, unless there is trouble."""
        asked = itertools.chain([point], map(self.gradient(), [point]))
        _start, *answers = self.steps(asked, 1)
        return answers[0] if answers else None

    def _explain(self, error: BaseException, step: int) -> str:
        if isinstance(error, NotAttempted | NotImplementedError):
            return _("Your gradient is not written yet.")
        if isinstance(error, Chatty):
            return _(
                "Your gradient prints so much that it was stopped at step {step:,}.", step=step
            )
        if isinstance(error, Endless):
            self.hung = True  # finding that out again would slow every move
            return _(
                "Your gradient was stopped at step {step:,}, in a loop that never ends. Mend it, "
                "and run the cell again.",
                step=step,
            )
        return _("Your gradient failed at step {step:,}. {cause}", step=step, cause=cause_of(error))

    def printed(self) -> list[str]:
        """A sentence on what the last run printed, if anything."""
        lines = self.sink.getvalue().strip().splitlines()
        return [_("The first line that it printed: {line}", line=lines[0][:80])] if lines else []

    def verdict(self, theirs: Run, ours: Run, end: Array) -> str:
        """How their run compares with ours. `end` is where the picture shows it to end."""
        if self.trouble:
            verdict = self.trouble
        elif ours.steps == 0:
            verdict = _("Raise iterations to compare your gradient with ours.")
        elif _same_path(theirs.points, ours.points):
            verdict = _("Your gradient follows the same path.")
        elif theirs.state == "diverging":
            verdict = _("Your gradient takes another path, and diverges.")
        else:
            verdict = _(
                "Your gradient takes another path, to ({x:z.3g}, {y:z.3g}).", x=end[0], y=end[1]
            )
        return " ".join([verdict, *self.printed()])


def cause_of(error: BaseException) -> str:
    """Short enough for a reading."""
    return " ".join(explain_error(error).split())[:200]


def _as_slopes(
    function: Callable[..., Any], result: Any, point: Array, data: Sequence[Array]
) -> Array:
    if result is None or result is ...:
        call(function, point.copy(), *data)  # which can tell a stub from a missing return
        raise ValueError(_("It returned None. Is a return missing?"))
    slopes = np.asarray(result, dtype=float)
    if slopes.shape != point.shape:
        raise ValueError(
            _(
                "It returned shape {shape}, not {expected}.",
                shape=slopes.shape,
                expected=point.shape,
            )
        )
    return slopes


def _same_path(theirs: Array, ours: Array) -> bool:
    """Each coordinate must keep within a ten-thousandth of the way that it has come."""
    shared = min(len(theirs), len(ours))
    theirs, ours = theirs[:shared], ours[:shared]
    come = np.maximum.accumulate(np.abs(ours - ours[0]))
    rounding = 1e-11 * np.abs(ours).max(axis=1, keepdims=True)
    return shared > 1 and bool(np.all(np.abs(theirs - ours) <= 1e-4 * come + rounding))
