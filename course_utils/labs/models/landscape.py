"""A loss of which nothing is known but its values: its slopes, and the ground about a point."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._arrays import Array
from ...guarded import Guarded
from ...locale import _
from ...scene.geometry import unit

# Lengths, as shares of the picture's sides.
NUDGE = 1e-6
LOOK = 2e-3  # how far round a resting point to look
GONE = 1e6  # a run that is this far away will not be back


class Landscape:
    """J as it is now. Make a new one for each move, since the learner may have changed J."""

    def __init__(self, J: Callable[[Array], Any], sides: Array) -> None:
        self.J, self.sides, self.nudges = Guarded(J), sides, np.diag(NUDGE * sides)

    def height(self, theta: Array) -> float:
        """J, or NaN where it is not defined."""
        try:
            value = float(self.J(theta))
        except (ArithmeticError, ValueError):
            return math.nan
        return value if math.isfinite(value) else math.nan

    def heights(self, points: Array) -> Array:
        return np.array([self.height(theta) for theta in points.copy()])

    def slopes(self, theta: Array) -> Array:
        """The gradient, by central differences that suit the picture's scale."""
        J, (right, up) = self.height, self.nudges
        across, along = J(theta + right) - J(theta - right), J(theta + up) - J(theta - up)
        return np.array([across / (2 * right[0]), along / (2 * up[1])])

    def allows(self, theta: Array, gradient: Array) -> bool | None:
        """Whether J can have this gradient here. None, if J is not defined all round.

        At a kink the slopes ahead and behind differ, and anything between them will do.
        """
        here = self.height(theta.copy())
        rises = [self.heights(theta + self.nudges) - here, here - self.heights(theta - self.nudges)]
        if np.isnan(rises).any():
            return None
        claimed = self.nudges @ gradient
        miss = claimed - np.clip(claimed, *np.sort(rises, axis=0))
        return bool(np.abs(miss).max() <= 1e-3 * np.abs(rises).max() + 1e-14 * abs(here))

    def rises_round(self, theta: Array) -> Array:
        """How much higher J is, a short way off in each direction."""
        here = self.height(theta.copy())

        def towards(degrees: ArrayLike) -> Array:
            return self.heights(theta + LOOK * self.sides * unit(degrees)) - here

        around = towards(np.arange(0, 360, 22.5))
        # A narrow valley could slip between those ways, so look along its own axes too.
        across, rising, upright, falling = (around[:8] + around[8:])[::2]
        slant = np.degrees(np.arctan2(rising - falling, across - upright)) / 2
        rises = np.append(around, towards(np.nan_to_num(slant) + np.arange(0, 360, 90)))
        return np.where(np.abs(rises) < 1e-14 * abs(here), 0, rises)  # which is rounding

    def resting_place(self, theta: Array, rises: Array) -> str:
        """What can be said of a run that rests here, on anything but a minimum."""
        if not rises.any():
            return _("At rest on level ground, where the gradient is zero.")
        if rises.max() <= 0:
            return _("At rest on a peak: level here, and nothing nearby is higher.")
        fall_by_slope = LOOK * np.hypot(*(self.slopes(theta) * self.sides))
        if fall_by_slope < -rises.min() / 2:
            return _("At rest on a saddle: level here, but with lower ground nearby.")
        if fall_by_slope > 0:
            return _("At rest, or too slow to see, although J is not level here.")
        return _("At rest.")
