"""Follow some steps, and judge how they are going. Every iterating lab is judged here."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..._arrays import Array
from ...locale import _

EPSILON = 1e-8  # the labs stop by the textbook rule, as the lessons do
HUGE = 1e100  # a run that gets this far is over, before it can overflow
GRACE = 500  # steps, in which a run that has soared may still come back
STILL = 1e-6  # of a picture's side; a step shorter than this cannot be seen

State = Literal["moving", "converged", "diverging", "hopping", "undefined"]
Objective = Callable[[Array], Array]  # a value for each row of points
Limits = Sequence[Sequence[float]]  # of x, and of y


class Rules(NamedTuple):
    """A run has converged when a step changes the objective by less than EPSILON, and the
    objective stays within `near` of `best` from then on. Both are counted in `unit`.

    It is diverging if it stands above `ceiling`, and mostly still does up to GRACE steps later.
    """

    best: float = np.inf  # which no run reaches
    unit: float = 1
    near: float = 1e-5
    look_ahead: int = 0  # steps; a run with momentum can pause in mid-swing
    ceiling: float = np.inf
    fate: State = "moving"  # how it is known to end, if it cannot converge

    def arrival(self, values: Array) -> int | None:
        """The step at which a run with these values converges, if it does."""
        near = np.abs(values - self.best) < self.near * self.unit
        stays = np.logical_and.accumulate(near[::-1])[::-1]
        pauses = np.abs(np.diff(values)) < EPSILON * self.unit
        steps = 1 + np.flatnonzero(pauses & stays[1:])
        return int(steps[0]) if len(steps) and steps[0] + self.look_ahead < len(values) else None


class Run(NamedTuple):
    points: Array  # the start, then each step
    values: Array  # the objective at each
    state: State

    @property
    def steps(self) -> int:
        return len(self.points) - 1

    @property
    def end(self) -> Array:
        return self.points[-1]

    @property
    def last_value(self) -> float:
        return self.values[-1]

    def __str__(self) -> str:
        if self.state == "converged":
            return _("Converged at step {steps:,}.", steps=self.steps)
        if self.state == "diverging":
            return _("Diverging.")
        if self.state == "hopping":
            return _("At the stability limit: it hops to and fro for ever.")
        if self.state == "undefined":
            return _(
                "Stopped: step {step:,} lands where J is not a finite number.", step=self.steps + 1
            )
        if self.steps == 0:
            return _("No step yet.")
        if self.rests(1e-13 * np.abs(self.end).max()):
            return _("Stuck where the steps change nothing, short of the best.")
        if self.steps == 1:
            return _("Still moving after 1 step.")
        return _("Still moving after {steps:,} steps.", steps=self.steps)

    def rests(self, within: ArrayLike) -> bool:
        """With momentum, one short step may be the top of a swing, but two are a rest."""
        return self.steps > 0 and bool(np.all(np.abs(np.diff(self.points[-3:], axis=0)) <= within))

    def jitters(self, sides: Array) -> bool:
        """Whether the latest steps go nowhere, and are no shorter than those before them."""
        n = min(self.steps // 3, 60)
        if n < 6:
            return False
        before, lately = np.split(self.points[-2 * n :] / sides, 2)
        drift = np.linalg.norm(lately.mean(axis=0) - before.mean(axis=0))
        walked = strides(lately).sum()
        return walked > 0.8 * strides(before).sum() and drift < 0.15 * walked

    def path(self, limits: Limits) -> Array:
        """The points to draw. A diverging run ends where it leaves the picture, or it would cross
        it again and again."""
        if self.state != "diverging":
            return self.points
        lows, highs = np.transpose(limits)
        outside = np.flatnonzero(((self.points < lows) | (self.points > highs)).any(axis=1))
        return self.points[: outside[0] + 1] if len(outside) else self.points

    def curve(self, floor: float = -np.inf) -> Array:
        """(step, objective) pairs to plot. A log scale needs a floor."""
        return by_step(np.maximum(self.values, floor))

    def until(self, n: int) -> "Run":
        """The same run, if it had been allowed only n steps."""
        if n >= self.steps:
            return self
        state = "moving" if self.state == "converged" or n == 0 else self.state
        return Run(self.points[: n + 1], self.values[: n + 1], state)


def by_step(heights: Array) -> Array:
    """(step, height) pairs."""
    return np.column_stack([np.arange(len(heights)), heights])


def strides(points: Array) -> Array:
    return np.linalg.norm(np.diff(points, axis=0), axis=1)


def judge(points: Array, values: Array, rules: Rules) -> Run:
    """The run that these steps make. They may have overflowed, so silence numpy first."""
    tame = np.abs(values) < HUGE
    if not tame.all():
        end = int(np.argmin(tame))
        state: State = "undefined" if np.isnan(values[end]) else "diverging"
        return Run(points[: end or 1], values[: end or 1], state)
    if rules.fate == "moving" and (step := rules.arrival(values)):
        return Run(points[: step + 1], values[: step + 1], "converged")
    return Run(points, values, rules.fate if len(points) > 1 else "moving")


@np.errstate(all="ignore")
def follow(steps: Iterator[Array], n: int, objective: Objective, rules: Rules) -> Run:
    """Take up to n steps, in chunks: one test for many steps, and few wasted after a stop."""
    points = np.array([next(steps)])
    run = judge(points, objective(points), rules)
    while (wanted := n + rules.look_ahead - run.steps) > 0:
        chunk = min(max(run.steps, 32 + rules.look_ahead), 256, wanted)
        if not len(more := np.array(list(itertools.islice(steps, chunk)))):
            break
        values = np.concatenate([run.values, objective(more)])
        run = judge(np.concatenate([run.points, more]), values, rules)
        if run.state == "converged" or len(run.values) < len(values):
            return run.until(n)
    if n and run.last_value > rules.ceiling and _stays_above(rules.ceiling, steps, objective):
        return run._replace(state="diverging")
    return run.until(n)


def _stays_above(ceiling: float, steps: Iterator[Array], objective: Objective) -> bool:
    """One unlucky row, or a swing of momentum, can throw a run up high and let it fall again."""
    later = list(itertools.islice(steps, GRACE // 2, GRACE))
    return not later or bool(np.mean(objective(np.array(later)) <= ceiling) < 0.5)


def fate(curvatures: ArrayLike, offsets: ArrayLike, eta: float, momentum: float = 0) -> State:
    """How descent ends, from these offsets along a valley's axes, if it cannot converge."""
    steepest = np.max(curvatures, where=np.not_equal(offsets, 0), initial=0)
    past_the_edge = eta * steepest / (2 * (1 + momentum)) - 1
    if abs(past_the_edge) < 1e-12:
        return "hopping"
    return "diverging" if past_the_edge > 0 else "moving"
