"""Lesson 10: descent on any function of two parameters."""

import io
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numpy as np

from ..._arrays import Array, floats
from ...exercises.attempt import Endless, NotAttempted, call, is_straight, patience
from ...locale import _
from ...regression import descent_steps
from ...scene.controls import Control, Handle, log_control, step_count
from ...scene.geometry import round_number
from ...scene.model import Marks, Model, Moment
from .data import span, written
from .landscape import GONE, LOOK, Landscape
from .learner import Chatty, Learner, Sink, cause_of, silenced, watched
from .runs import Run, coordinate, in_sight

MOST, OPENING = 500, 100
LEAP = 0.12  # of the picture; at the opening eta, no step is longer
# Where a gradient is checked, as shares of the picture: no round numbers, where kinks like to be.
SPOTS = np.array([[0.213, 0.317], [0.781, 0.239], [0.529, 0.563], [0.277, 0.811], [0.859, 0.743]])


@dataclass(eq=False)
class Loss(Model):
    J: Callable[[Array], Any]
    gradient: Callable[[Array], Any] | None
    start: Sequence[float]
    xlim: Sequence[float]
    ylim: Sequence[float]

    def prepare(self) -> None:
        self.limits = [_pair("xlim", self.xlim), _pair("ylim", self.ylim)]
        start = _pair("start", self.start)
        for name, (low, high), value in zip(("xlim", "ylim"), self.limits, start, strict=True):
            if not low < high:
                raise ValueError(
                    _(
                        "{name} must run from low to high, not from {low} to {high}.",
                        name=name,
                        low=low,
                        high=high,
                    )
                )
            if not low <= value <= high:
                raise ValueError(
                    _(
                        "start must lie in the picture, but {value} is outside {name}.",
                        value=value,
                        name=name,
                    )
                )
        self.land, self.branches = Landscape(self._height, self.limits), False
        try:
            self._survey(np.array(start))
            eta = self._fitting_eta(np.array(start))
        except Endless:
            raise ValueError(_("J has a loop that never ends.")) from None
        except Chatty:
            raise ValueError(_("J prints too much: a lab calls it thousands of times.")) from None
        self.learner = None if self.gradient is None else Learner(self.gradient)
        self.opinion = self._check(self.learner) if self.learner else ""
        self.controls = {
            "eta": log_control(eta, float(f"{eta / 100:g}"), float(f"{eta * 100:g}"), 0.05),
            "iterations": step_count(OPENING, MOST),
            "momentum": Control(0, 0, 0.99, 0.01),
            "start_0": coordinate(start[0], self.limits[0]),
            "start_1": coordinate(start[1], self.limits[1]),
        }
        self.handles = {"start": Handle("point", ["start_0", "start_1"], _("The start"))}

    def loss_limits(self) -> tuple[float, float]:
        """For the axis of J: they take in the start, and the lower ground of the picture."""
        shown = np.array([self.land.lowest, np.nanquantile(self.land.heights, 0.7), self.at_start])
        return span(shown, 0.1)

    def _height(self, theta: Array) -> float:
        """J, or NaN where it is not defined."""
        try:
            if self.branches:  # so it may hang somewhere that has not been tried
                with patience():
                    return float(self.J(theta))
            return float(self.J(theta))
        except (ArithmeticError, ValueError):
            return math.nan

    def _survey(self, start: Array) -> None:
        try:
            with watched(Sink()):
                value = call(self.J, start.copy())
        except NotAttempted:
            raise ValueError(_("J is not written yet.")) from None
        if value is None or np.shape(value) != () or not np.isfinite(value):
            raise ValueError(
                _("J must return one finite number, but J(start) is {value!r}.", value=value)
            )
        self.at_start, heights, functions = float(value), [], set[CodeType]()
        for row in np.moveaxis(self.land.grid, 0, -1):
            with watched(Sink()) as called:
                heights.append([self._height(theta.copy()) for theta in row])
            functions |= called
        self.branches = not all(map(is_straight, functions))
        if len(np.unique(np.array(heights)[np.isfinite(heights)])) < 2:
            raise ValueError(_("J is the same all over the picture, so it has no contours."))
        self.land.survey(np.array(heights))

    def _fitting_eta(self, start: Array) -> float:
        """A round eta with which the run sets off downhill in short steps, and does not zigzag."""
        land = self.land
        # With this one, a step down a typical slope would cross the picture.
        eta = round_number(float(land.sides.max()) ** 2 / land.relief)
        # From a start on level ground every eta looks good, so try one beside it too.
        beside = start + 0.03 * land.sides * np.sign(land.lows + land.sides * SPOTS[2] - start)
        for _halving in range(40):
            if all(self._is_gentle(point, eta) for point in (start, beside)):
                break
            eta = round_number(eta / 2.2)
        return eta

    def _is_gentle(self, start: Array, eta: float) -> bool:
        with watched(Sink()):
            if np.hypot(*(eta * self.land.slopes(start) / self.land.sides)) > LEAP:
                return False  # before J is asked about a point far outside the picture
            run = self._walk(descent_steps(self.land.slopes, start, eta), 40)
        moves = np.diff(run.points[:8], axis=0)
        zigzags = np.any(np.sum(moves[1:] * moves[:-1], axis=1) < 0)
        climbs = np.diff(run.values).max(initial=0) > 0.01 * self.land.relief
        leaps = self.land.strides(run.points).max(initial=0) > LEAP
        visible = self.land.strides(run.points[:8]).max(initial=0) > LOOK  # a kink always zigzags
        return not (climbs or leaps or (zigzags and visible))

    def _check(self, learner: Learner) -> str:
        """Whether the learner's gradient is J's. One spot in five may fall on a kink."""
        misses, failures = [], []
        for spot in self.land.lows + SPOTS * self.land.sides:
            with watched(Sink()):
                measured = self.land.slopes(spot)
            given = learner.slopes(spot)
            if given is None:
                if np.isfinite(measured).all():
                    failures.append(learner.trouble)
                continue
            miss = np.linalg.norm((given - measured) * self.land.sides)
            allowed = 1e-3 * np.linalg.norm(measured * self.land.sides) + 1e-6 * self.land.relief
            if miss > allowed:
                misses.append((spot, given, measured))
        if failures:
            return _(
                "The path follows your gradient, but it fails elsewhere. {failure}",
                failure=failures[0],
            )
        if len(misses) < 2:
            return _("The path follows your gradient, which agrees with nudges.")
        where, theirs, ours = (f"({x:z.3g}, {y:z.3g})" for x, y in misses[0])
        return _(
            "The path follows your gradient, which is not J's: at {where} it gives {theirs}, and "
            "nudges give {ours}.",
            where=where,
            theirs=theirs,
            ours=ours,
        )

    def _walk(self, steps: Iterator[Array], n: int) -> Run:
        """Up to n steps, but none after the run has left J's domain or every picture."""
        points, values = list[tuple[float, float]](), list[float]()
        far = GONE * self.land.sides.max()
        for theta in itertools.islice(steps, n + 1):
            x, y = theta.tolist()
            value = self._height(theta.copy())
            if points and not math.isfinite(value):
                return Run(np.array(points), np.array(values), "stuck")
            points.append((x, y))
            values.append(value)
            if abs(x - self.xlim[0]) + abs(y - self.ylim[0]) > far:
                return Run(np.array(points), np.array(values), "diverging")
        return Run(np.array(points), np.array(values), "moving")

    def _run(self, start: Array, eta: float, momentum: float, n: int) -> tuple[Run, list[str]]:
        """By the learner's gradient if it works, and a line on that; or else by nudges."""
        lines = []
        if learner := self.learner:
            steps = descent_steps(learner.gradient(), start, eta, momentum)
            run = self._walk(learner.steps(steps, n), n)
            if run.state != "moving" or not learner.trouble:
                return run, [" ".join([self.opinion, *learner.printed()])]
            lines.append(_("{trouble} The path uses nudges instead.", trouble=learner.trouble))
        return self._walk(descent_steps(self.land.slopes, start, eta, momentum), n), lines

    def at(
        self, eta: float, iterations: int, momentum: float, start_0: float, start_1: float
    ) -> Moment:
        start = np.array([start_0, start_1], dtype=float)
        try:
            with silenced(io.StringIO()):
                return self._moment(start, eta, momentum, iterations)
        except Endless:
            return Moment({"start": start}, _("J has a loop that never ends."))
        except Exception as error:  # a run can leave the picture, beyond which J was never tried
            return Moment(
                {"start": start}, _("J failed on the way. {cause}", cause=cause_of(error))
            )

    def _moment(self, start: Array, eta: float, momentum: float, iterations: int) -> Moment:
        run, lines = self._run(start, eta, momentum, iterations)
        if self.land.soars(run):  # momentum can swing that high, and still come back
            whole, _status = self._run(start, eta, momentum, MOST)
            if whole.state != "moving" or self.land.soars(whole):
                run = run._replace(state="diverging")
        run, status = self.land.verdict(run)
        (theta_0, theta_1), loss = run.points[-1], run.values[-1]
        if not np.isfinite(loss):
            status = _("J is not defined at this start.")
        elif run.state != "diverging":
            x, y = map(written, (theta_0, theta_1), self.land.sides, (4, 4))
            status += " " + _(
                "Now θ = ({x}, {y}) and J = {loss}.",
                x=x,
                y=y,
                loss=written(loss, self.land.relief),
            )
        marks: Marks = {
            "path": in_sight(run.points, run.state, self.limits),
            "curve": run.curve(),
            "now": run.points[-1],
            "start": start,
        }
        return Moment(marks, "\n".join([status, *lines]))


def _pair(name: str, given: Sequence[float]) -> list[float]:
    pair = floats(name, given)
    if pair.shape != (2,) or not np.isfinite(pair).all():
        raise ValueError(
            _("{name} must be two finite numbers, not {given!r}.", name=name, given=given)
        )
    return pair.tolist()
