"""Lesson 01: what a cloud's position does to the best line through the origin."""

import numpy as np

from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import angle, line_points, round_number
from ...scene.model import Marks, Moment
from .cloud import CloudModel, first_component
from .data import written


class Shift(CloudModel):
    def prepare(self) -> None:
        super().prepare()
        self.mean = self.X.mean(axis=0)
        # The mean can go this far from the origin, which takes in both no shift and demeaning.
        self.size = round_number(max(2.2 * np.sqrt(self.total), 1.6 * np.abs(self.mean).max()))
        step = self.size / 100
        for name, mean, opening in zip(("shift_x1", "shift_x2"), self.mean, (-80, 40), strict=True):
            centre = round(-mean / step)
            value = np.clip(opening, centre - 110, centre + 110)
            low, high = (centre - 110) * step, (centre + 110) * step
            self.controls[name] = Control(float(value * step), low, high, step)
        self.handles = {"mean": Handle("point", ["shift_x1", "shift_x2"], _("The cloud"), size=0.3)}

    def at(self, shift_x1: float, shift_x2: float) -> Moment:
        mean = self.mean + [shift_x1, shift_x2]
        w = first_component(self.C + np.outer(mean, mean))
        marks: Marks = {
            "cloud": self.dots + mean,
            "spread": line_points(self.spread, self.size, mean),
            "line": line_points(w, self.size),
            "mean": mean,
        }
        x1, x2 = (written(value, self.size, digits=3) for value in mean)
        return Moment(
            marks,
            _(
                "The best line through the origin is at {angle:.0f}°, and the spread is at "
                "{spread:.0f}°. The mean is at ({x1}, {x2}).",
                angle=angle(w),
                spread=angle(self.spread),
                x1=x1,
                x2=x2,
            ),
        )
