"""Lessons 03 and 04: gradient ascent on a cloud."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._arrays import Array, largest_positive
from ...datasets import cloud
from ...locale import _
from ...pca import ascent_steps, demean
from ...scene.controls import Control, log_control, step_count, tidy
from ...scene.geometry import angle, arrow_points, line_points, quadratic, unit
from ...scene.model import Marks, Model, Moment
from .data import about_its_mean, covariances, drawable, reach, sampled, stand_in, triangle
from .learner import Trial
from .runs import Rules, Run, follow

MOST = 500


class Climb:
    """Ascent on the covariance matrix C, of two features."""

    def __init__(self, C: Array, total: float | None = None) -> None:
        variances, axes = np.linalg.eigh(C)
        self.C, self.best, self.total = C, axes[:, -1], total or float(C.trace())
        # The textbook rule suits variances near 1,000, like the lessons'. Scale it with others.
        self.rules = Rules(variances[-1], unit=10.0 ** (round(np.log10(variances[-1])) - 3))

    def whole_run(self, eta: float, start: float) -> Run:
        steps = ascent_steps((2 * self.C).dot, unit(start), eta)
        return follow(steps, MOST, quadratic(self.C), self.rules)

    def show(
        self, eta: float, iterations: int, start: float, reach: float
    ) -> tuple[Run, Marks, str]:
        """The run, its marks and its reading."""
        whole = self.whole_run(eta, start)
        run = whole.until(iterations)
        w = run.end
        marks: Marks = {
            "best line": line_points(self.best, reach),
            "line": line_points(w, reach),
            "best w": line_points(self.best, 1),
            "path": run.points,
            "arrow": arrow_points(w, head=0.15),
            "summit": [(0, self.rules.best), (2 * MOST, self.rules.best)],
            "to come": whole.curve(),
            "curve": run.curve(),
            "now": run.curve()[-1],
            "start": run.points[0],
        }
        reading = _(
            "{run} Now w = ({w1:z.4f}, {w2:z.4f}), a line at {angle:.1f}° that keeps "
            "{kept:z.1%} of the variance.",
            run=run,
            w1=w[0],
            w2=w[1],
            angle=angle(w),
            kept=run.last_value / self.total,
        )
        return run, marks, reading


@dataclass(eq=False)
class Ascent(Model):
    """Beyond two columns, w starts in the plane of the first two components, and so stays in it."""

    X: Array
    gradient: Callable[[Array, Array], Any] | None = None

    def prepare(self) -> None:
        X = about_its_mean(drawable(self.X))
        self.columns = X.shape[1]
        if self.columns == 1:
            X = np.column_stack([X, np.zeros(len(X))])
        T = triangle(X)
        self.root = T[:, 1:]  # a few rows, whose products are the covariances
        self.plane = np.eye(2)
        if self.columns > 2:
            self.plane = largest_positive(np.linalg.svd(self.root, full_matrices=False).Vh[:2]).T
        seen = self.root @ self.plane
        self.climb = Climb(seen.T @ seen, total=float(np.sum(self.root**2)))
        self.dots = sampled(X) @ self.plane
        self.reach = reach(self.dots) or np.sqrt(self.climb.total)
        self.short = stand_in(X, T)
        etas = [tidy(eta / self.climb.rules.unit) for eta in (1e-4, 1e-6, 1)]
        self.controls = {
            "eta": log_control(*etas),
            "iterations": step_count(15, MOST),
        }
        self.add_start_angle(slider=True)

    def at(self, eta: float, iterations: int, start_angle: float) -> Moment:
        run, marks, reading = self.climb.show(eta, iterations, start_angle, self.reach)
        lines = [reading]
        if self.columns > 2:
            lines.append(
                _(
                    "Of {columns:,} dimensions, this is the plane of the first two components. w "
                    "starts in that plane, and the true gradient keeps it there.",
                    columns=self.columns,
                )
            )
        if self.columns == 1:
            lines.append(_("X has one column, so a second column of zeros has been added."))
        if self.gradient is not None:
            trial = Trial(self.gradient, self.short)
            steps = ascent_steps(trial.gradient, self.plane @ unit(start_angle), eta)
            theirs = trial.run(steps, iterations, self._variances, self.climb.rules)
            if theirs.steps:
                marks |= {"your path": theirs.points @ self.plane, "your curve": theirs.curve()}
            ours = run._replace(points=run.points @ self.plane.T)
            lines.append(trial.verdict(theirs, ours, self.plane))
        return Moment(marks, "\n".join(lines))

    def _variances(self, points: Array) -> Array:
        return np.sum((points @ self.root.T) ** 2, axis=1)


class Noise(Model):
    reach = 120

    def prepare(self) -> None:
        self.line = demean(cloud(noise=0))
        self.scatter = demean(cloud(noise=1)) - self.line
        self.controls = {
            "eta": log_control(1e-4, 1e-6, 1),
            "iterations": step_count(100, MOST),
            "noise": Control(0, 0, 40, 1),
        }
        self.add_start_angle()

    def at(self, eta: float, iterations: int, noise: float, start_angle: float) -> Moment:
        X = self.line + noise * self.scatter
        climb = Climb(covariances(X))
        _run, marks, reading = climb.show(eta, iterations, start_angle, self.reach)
        return Moment(marks | {"cloud": X}, reading)
