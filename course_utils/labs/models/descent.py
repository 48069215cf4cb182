"""Lesson 05: gradient descent fits a line."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...regression import add_ones, descent_steps
from ...scene.controls import Control, step_count, tidy
from ...scene.geometry import round_number
from ...scene.model import Marks, Model, Moment
from .data import sampled, span, stand_in, with_target
from .learner import Trial
from .runs import Run
from .valley import on_line, valley_of

MOST = 2000


@dataclass(eq=False)
class Descent(Model):
    """With more than one feature, theta is seen in the plane that holds zero, the lowest point and
    the valley's steepest direction."""

    X: Array
    y: Array
    gradient: Callable[[Array, Array, Array], Any] | None = None

    def prepare(self) -> None:
        rows = with_target(self.X, self.y)
        self.features, self.valley = rows.shape[1] - 1, valley_of(rows)
        self.dots = sampled(rows)
        self.ends = np.array(span(self.dots[:, 0], margin=0.02))
        self.plane = np.eye(2) if self.features == 1 else self._fitting_plane()
        self.limits = self._window()
        self.floor = max(self.valley.least, 1e-8 * self.valley.rules.unit)
        short = stand_in(rows, self.valley.T)
        self.short = add_ones(short[:, :-1]), short[:, -1]
        self.controls = {
            "eta": self._etas(),
            "iterations": step_count(10, MOST),
        }
        self.add_start(self.limits, start_0=0, start_1=0)

    def _fitting_plane(self) -> Array:
        best, (steepest, next_steepest) = self.valley.best, self.valley.axes[:2]
        rest = best - (best @ steepest) * steepest
        if np.linalg.norm(rest) <= 1e-12 * np.linalg.norm(best):
            rest = next_steepest
        across = steepest if best @ steepest >= 0 else -steepest
        return np.column_stack([across, rest / np.linalg.norm(rest)])

    def _window(self) -> list[tuple[float, float]]:
        """Limits about the lowest point that take in zero, and the first drop to the floor."""
        valley = self.valley
        centre, steepest = valley.best @ self.plane, valley.axes[0]
        landing = (valley.best @ steepest) * steepest @ self.plane
        rise = valley.at_zero - valley.least
        # How far one must go along each axis, alone, to climb as high as zero is.
        steepness = np.linalg.norm(valley.A @ self.plane, axis=0)
        climb = np.sqrt(max(rise, 0)) / np.where(steepness > 0, steepness, np.inf)
        if self.features > 1:
            climb[1] = 0  # the floor may be almost endless
        halves = np.max([1.25 * abs(centre), 1.25 * abs(landing - centre), 0.6 * climb], axis=0)
        halves[halves <= 1e-30 * halves.max()] = halves.max() or 1
        if halves.max() < 3 * halves.min():  # equal scales, so that steps cross contours squarely
            halves[:] = halves.max()
        pairs = zip(centre.tolist(), halves.tolist(), strict=True)
        return [(middle - half, middle + half) for middle, half in pairs]

    def _etas(self) -> Control:
        """From a crawl to a little past the edge."""
        step = round_number(self.valley.limit / 100)
        notches = 10 * np.ceil(1.05 * self.valley.limit / (10 * step))
        return Control(tidy(20 * step), tidy(2 * step), tidy(max(notches, 100) * step), step)

    def _marks(self, run: Run) -> Marks:
        """Its "fit" is the line; or, for several features, each prediction and its y."""
        theta = run.end
        if self.features == 1:
            fit = on_line(theta, self.ends)
        else:
            fit = np.column_stack([theta[0] + self.dots[:, :-1] @ theta[1:], self.dots[:, -1]])
        seen = run._replace(points=run.points @ self.plane)
        return {"fit": fit, "path": seen.path(self.limits), "curve": run.curve(self.floor)}

    def at(self, eta: float, iterations: int, start_0: float, start_1: float) -> Moment:
        start = self.plane @ [start_0, start_1]
        run = self.valley.descend(start, eta, iterations)
        marks = self._marks(run) | {"start": (start_0, start_1)}
        lines = [self.reading(run)]
        if self.features > 1:
            lines.append(
                _(
                    "Of θ's {count:,} dimensions, the contours show the plane that holds zero, the "
                    "best θ and the steepest direction.",
                    count=self.features + 1,
                )
            )
        if self.gradient is not None:
            trial = Trial(self.gradient, *self.short)
            steps = descent_steps(trial.gradient, start, eta)
            rules = self.valley.rules._replace(ceiling=self.valley.ceiling(start))
            theirs = trial.run(steps, iterations, self.valley.loss, rules)
            if theirs.steps:
                marks |= {f"your {name}": mark for name, mark in self._marks(theirs).items()}
            lines.append(trial.verdict(theirs, run, self.plane))
        return Moment(marks, "\n".join(lines))

    def reading(self, run: Run) -> str:
        if run.state == "diverging":
            return _(
                "{run} Each step overshoots more than the last, since eta > {limit:.4g}.",
                run=run,
                limit=self.valley.limit,
            )
        if self.features > 1:
            return _(
                "{run} The loss is {loss:#.5g}, and the least possible is {least:#.5g}.",
                run=run,
                loss=run.last_value,
                least=self.valley.least,
            )
        return _(
            "{run} The intercept is {intercept:z#.5g}, the slope {slope:z#.5g} and the loss "
            "{loss:#.5g}.",
            run=run,
            intercept=run.end[0],
            slope=run.end[1],
            loss=run.last_value,
        )
