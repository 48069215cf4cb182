"""What a run has come to, on a loss of which nothing is known but its values."""

from collections.abc import Callable

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.geometry import unit
from .runs import Limits, Run

# Lengths, as shares of the picture's sides.
NUDGE = 1e-6
STILL = 1e-6  # a step shorter than this is no step
LOOK = 2e-3  # how far round a resting point to look
GONE = 1e6  # a run that is this far away will not be back

GRID = 70  # points along each side, at which J is measured for its contours


class Landscape:
    def __init__(self, J: Callable[[Array], float], limits: Limits) -> None:
        self.J, (self.lows, self.highs) = J, np.transpose(limits)
        self.sides = self.highs - self.lows
        self.nudges = np.diag(NUDGE * self.sides)
        self.grid = np.stack(np.meshgrid(*np.linspace(self.lows, self.highs, GRID).T))

    def survey(self, heights: Array) -> None:
        """Take in J's values over `grid`."""
        self.heights = np.where(np.isfinite(heights), heights, np.nan)
        self.lowest, self.highest = np.nanmin(self.heights), np.nanmax(self.heights)
        self.relief = np.nanquantile(self.heights, 0.5) - self.lowest or self.highest - self.lowest

    def slopes(self, theta: Array) -> Array:
        """The gradient, by central differences that suit the picture's scale."""
        J, (right, up) = self.J, self.nudges
        across, along = J(theta + right) - J(theta - right), J(theta + up) - J(theta - up)
        return np.array([across / (2 * right[0]), along / (2 * up[1])])

    def strides(self, points: Array) -> Array:
        return np.hypot(*(np.diff(points, axis=0) / self.sides).T)

    def soars(self, run: Run) -> bool:
        """Whether it has left the picture, and is higher than anything in it."""
        end = run.points[-1]
        outside = np.any((end < self.lows) | (end > self.highs))
        return bool(outside and run.values[-1] > self.highest)

    def verdict(self, run: Run) -> tuple[Run, str]:
        """The run, cut short if it has converged, and a sentence on how it is going."""
        end, strides = run.points[-1], self.strides(run.points)
        if run.state == "diverging":
            return run, str(run)
        if run.state == "stuck":
            return run, _(
                "Stopped: step {step:,} lands where J is not a finite number.", step=run.steps + 1
            )
        # With momentum, one short step may be the top of a swing, but two are a rest.
        if len(strides) >= 2 and strides[-2:].max() < STILL and (ground := self._ground(end)):
            if ground == "saddle":
                return run, _("At rest on a saddle: level here, but downhill on two sides.")
            if ground == "peak":
                return run, _("At rest on a peak: level here, but downhill all round.")
            if ground == "plain":
                return run, _("At rest on level ground, where there is no slope to follow.")
            moving = np.flatnonzero(strides >= STILL)
            run = run.until(moving[-1] + 3 if len(moving) else 2)._replace(state="converged")
            if run.values[-1] > self.lowest + 1e-3 * self.relief:
                return (
                    run,
                    _(
                        "Converged at step {steps:,}, to a local minimum: J is lower elsewhere.",
                        steps=run.steps,
                    ),
                )
            return run, _("Converged at step {steps:,}, to a minimum.", steps=run.steps)
        if self._jitters(run.points, strides):
            return (
                run,
                _(
                    "Jittering after {steps:,} steps: to and fro, in steps that hardly shrink.",
                    steps=run.steps,
                ),
            )
        return run, str(run)

    def _ground(self, theta: Array) -> str:
        """What theta stands on: a minimum, a saddle, a peak or a plain. Empty, on a slope."""
        here = self.J(theta.copy())

        def rises(ways: Array) -> Array:
            return np.array([self.J(theta + LOOK * self.sides * way) for way in ways]) - here

        ways = unit(np.arange(0, 360, 22.5))
        around = rises(ways)
        # A narrow valley could slip between those ways, so look along its own axes too.
        bends = (around + np.roll(around, 8))[[0, 2, 4, 6]]
        twist = (bends[1] - bends[3]) / 2
        if not np.isfinite(around).all():
            return ""
        axes = np.linalg.eigh([[bends[0], twist], [twist, bends[2]]]).eigenvectors.T
        ahead, behind = rises(axes), rises(-axes)
        rounding = 1e-13 * (abs(here) + self.relief)
        if np.abs(around).max() <= rounding:
            return "plain"
        if min(around.min(), ahead.min(), behind.min()) >= -rounding:
            return "minimum"
        if around.max() < 0:
            return "peak"
        falls_both_ways = np.maximum(ahead, behind) < -rounding
        rises_both_ways = np.minimum(ahead, behind) >= -rounding
        return "saddle" if falls_both_ways[0] and rises_both_ways[1] else ""

    def _jitters(self, points: Array, strides: Array) -> bool:
        """Whether the latest steps go nowhere, and are no shorter than those before them."""
        n = min(len(strides) // 3, 60)
        if n < 6:
            return False
        lately, before = strides[-n:].sum(), strides[-2 * n : -n].sum()
        drift = np.hypot(*((points[-n:].mean(0) - points[-2 * n : -n].mean(0)) / self.sides))
        return bool(lately > max(0.8 * before, n * STILL) and drift < 0.15 * lately)
