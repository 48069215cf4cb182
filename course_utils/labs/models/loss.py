"""Lesson 10: descent on any function of two parameters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..._arrays import Array, floats
from ...guarded import FAILURES, Endless, Guarded, NotAttempted, call, held_back
from ...locale import _
from ...regression import descent_steps
from ...scene.controls import Control, log_control, step_count, tidy
from ...scene.geometry import round_number
from ...scene.model import Marks, Model, Moment
from .data import span, written
from .landscape import GONE, LOOK, Landscape
from .learner import Trial, cause_of
from .runs import HUGE, STILL, Rules, Run, follow, strides

MOST, OPENING = 500, 100
GRID = 70  # points along each side, at which J is measured for its contours
LEAP = 0.12  # of the picture; at the opening eta, no step is longer
ENDLESS = _("One call of J took over a second. Does it have a loop that never ends?")


@dataclass(eq=False)
class Loss(Model):
    J: Callable[[Array], Any]
    gradient: Callable[[Array], Any] | None
    start: Sequence[float]
    xlim: Sequence[float]
    ylim: Sequence[float]

    def prepare(self) -> None:
        self.limits = [_pair("xlim", self.xlim), _pair("ylim", self.ylim)]
        start = np.array(_pair("start", self.start))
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
        self.middle, self.sides = np.mean(self.limits, axis=1), np.ptp(self.limits, axis=1)
        land = Landscape(self.J, self.sides)
        try:
            with held_back():
                self._survey(land, start)
                eta = self._fitting_eta(land, start)
        except NotAttempted:
            raise ValueError(_("J is not written yet.")) from None
        except Endless:
            raise ValueError(ENDLESS) from None
        self.controls = {
            "eta": log_control(eta, tidy(eta / 100), tidy(eta * 100), 0.05),
            "iterations": step_count(OPENING, MOST),
            "momentum": Control(0, 0, 0.99, 0.01),
        }
        self.add_start(self.limits, start_0=start[0], start_1=start[1])

    def loss_limits(self) -> tuple[float, float]:
        """For the axis of J: they take in the start, and the lower ground of the picture."""
        return span(np.array([self.lowest, np.nanquantile(self.heights, 0.7), self.at_start]), 0.1)

    def _survey(self, land: Landscape, start: Array) -> None:
        value = Guarded(call)(self.J, start.copy())
        if value is None or np.shape(value) != () or not abs(value) < HUGE:
            raise ValueError(
                _("J must return one finite number, but J(start) is {value!r}.", value=value)
            )
        self.at_start = float(value)
        self.grid = np.stack(
            np.meshgrid(*[np.linspace(low, high, GRID) for low, high in self.limits])
        )
        self.points = self.grid.reshape(2, -1).T
        self.heights = land.heights(self.points).reshape(GRID, GRID)
        known = self.heights[np.isfinite(self.heights)]
        if len(np.unique(known)) < 2:
            raise ValueError(_("J is the same all over the picture, so it has no contours."))
        self.lowest, self.highest = known.min(), known.max()
        self.relief = np.median(known) - self.lowest or self.highest - self.lowest
        self.rules = Rules(ceiling=2 * max(self.highest, self.at_start) - self.lowest)

    def _fitting_eta(self, land: Landscape, start: Array) -> float:
        """A round eta with which the run sets off downhill in short steps, and does not zigzag."""
        # With this one, a step down a typical slope would cross the picture.
        eta = round_number(self.sides.max() ** 2 / self.relief)
        # From a start on level ground every eta looks good, so try one beside it too.
        beside = start + 0.03 * np.where(start > self.middle, -self.sides, self.sides)
        for _halving in range(40):
            if all(self._is_gentle(land, point, eta) for point in (start, beside)):
                break
            eta = round_number(eta / 2.2)
        return eta

    def _is_gentle(self, land: Landscape, start: Array, eta: float) -> bool:
        if np.hypot(*(eta * land.slopes(start) / self.sides)) > LEAP:
            return False  # before J is asked about a point far outside the picture
        run = follow(descent_steps(land.slopes, start, eta), 40, land.heights, Rules())
        moves, lengths = np.diff(run.points[:8], axis=0), strides(run.points / self.sides)
        zigzags = np.any(np.sum(moves[1:] * moves[:-1], axis=1) < 0)
        climbs = np.any(np.diff(run.values) > 0.01 * self.relief)
        visible = np.any(lengths[:7] > LOOK)  # a kink always zigzags
        return not (climbs or np.any(lengths > LEAP) or (zigzags and visible))

    def at(
        self, eta: float, iterations: int, momentum: float, start_0: float, start_1: float
    ) -> Moment:
        start = np.array([start_0, start_1], dtype=float)
        steps = partial(descent_steps, start=start, eta=eta, momentum=momentum)
        try:
            with held_back():
                marks, reading = self._moment(Landscape(self.J, self.sides), steps, iterations)
        except Endless:
            marks, reading = {}, ENDLESS
        except FAILURES as error:  # a run can leave the picture, beyond which J was never tried
            marks, reading = {}, _("J failed on the way. {cause}", cause=cause_of(error))
        return Moment(marks | {"start": start}, reading)

    def _moment(self, land: Landscape, steps: Callable[..., Any], n: int) -> Moment:
        spots = slice(None, None, 101)  # scattered all over the picture
        drawn, now = self.heights.ravel()[spots], land.heights(self.points[spots])
        if not np.allclose(now, drawn, rtol=1e-12, atol=1e-6 * self.relief, equal_nan=True):
            return Moment(
                {}, _("J has changed since its contours were drawn. Run this cell again.")
            )
        run, lines = self._run(land, steps, n)
        if np.isnan(run.values[0]):
            return Moment({}, _("J is not defined at this start."))
        run, status = self._verdict(land, run)
        if run.state != "diverging":
            x, y = map(written, run.end, self.sides, (4, 4))
            loss = written(run.last_value, self.relief)
            status += " " + _("Now θ = ({x}, {y}) and J = {loss}.", x=x, y=y, loss=loss)
        marks: Marks = {
            "path": run.path(self.limits),
            "curve": run.curve(),
            "now": run.end,
        }
        return Moment(marks, "\n".join([status, *lines]))

    def _run(self, land: Landscape, steps: Callable[..., Any], n: int) -> tuple[Run, list[str]]:
        """By the learner's gradient if it works, and a line on that; or else by nudges."""

        def heights(points: Array) -> Array:
            gone = np.any(np.abs(points - self.middle) > GONE * self.sides, axis=1)
            return np.where(gone, np.inf, land.heights(points))

        lines = []
        if self.gradient is not None:
            trial = Trial(self.gradient)
            run = trial.run(steps(trial.gradient), n, heights, self.rules)
            if not trial.failure:
                return run, [" ".join([_compared(land, trial, run), *trial.notes])]
            lines.append(_("{trouble} The path uses nudges instead.", trouble=trial.failure))
        return follow(steps(land.slopes), n, heights, self.rules), lines

    def _verdict(self, land: Landscape, run: Run) -> tuple[Run, str]:
        """The run, cut short if it has converged, and a sentence on how it is going."""
        if run.state != "moving":
            return run, str(run)
        if not run.rests(STILL * self.sides):
            jittering = _(
                "Jittering after {steps:,} steps: to and fro, in steps that hardly shrink.",
                steps=run.steps,
            )
            return run, jittering if run.jitters(self.sides) else str(run)
        rises = land.rises_round(run.end)
        if not (rises.min() >= 0 and rises.any()):
            return run, land.resting_place(run.end, rises)
        moving = 1 + np.flatnonzero(strides(run.points / self.sides) > STILL)
        run = run.until(moving.max(initial=0) + 2)
        if self.lowest < run.last_value - rises.max():
            return run, _(
                "Converged at step {steps:,}, to a local minimum: J is lower elsewhere.",
                steps=run.steps,
            )
        return run, _("Converged at step {steps:,}, to a minimum.", steps=run.steps)


def _compared(land: Landscape, trial: Trial, run: Run) -> str:
    """Whether the learner's gradient is J's, at some of the points that it stepped from."""
    steps = np.unique(np.geomspace(1, run.steps or 1, 10).astype(int)) - 1
    agreed = 0
    for point in run.points[steps]:
        given = trial.gradient(point)
        allowed = land.allows(point, given)
        if allowed is False:
            where, theirs, ours = (
                f"({x:z.3g}, {y:z.3g})" for x, y in (point, given, land.slopes(point))
            )
            return _(
                "The path follows your gradient, which is not J's: at {where} it gives {theirs}, "
                "and nudges give {ours}.",
                where=where,
                theirs=theirs,
                ours=ours,
            )
        agreed += bool(allowed)
    if not agreed:
        return _("The path follows your gradient, which could not be compared with nudges here.")
    return _("The path follows your gradient, which agrees with nudges at the points tried on it.")


def _pair(name: str, given: Sequence[float]) -> list[float]:
    pair = floats(name, given)
    if pair.shape != (2,) or not np.isfinite(pair).all():
        raise ValueError(
            _("{name} must be two finite numbers, not {given!r}.", name=name, given=given)
        )
    return pair.tolist()
