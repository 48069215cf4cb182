"""Lesson 01: what a cloud's position does to the best line through the origin."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import angle, line_points, round_number
from ...scene.model import Marks, Model, Moment
from .data import about_its_mean, drawable, sampled, written


@dataclass(eq=False)
class Shift(Model):
    X: Array

    def prepare(self) -> None:
        X = drawable(self.X, columns=2)
        cloud = about_its_mean(X)
        self.mean, self.C, self.dots = X.mean(axis=0), cloud.T @ cloud / len(X), sampled(cloud)
        self.spread = np.linalg.eigh(self.C).eigenvectors[:, -1]
        # The mean can go this far from the origin, which takes in both no shift and demeaning.
        self.size = round_number(max(2.2 * np.sqrt(self.C.trace()), 1.6 * np.abs(self.mean).max()))
        step = self.size / 100
        for name, mean, opening in zip(("shift_x1", "shift_x2"), self.mean, (-80, 40), strict=True):
            centre = round(-mean / step)
            value = np.clip(opening, centre - 110, centre + 110)
            low, high = (centre - 110) * step, (centre + 110) * step
            self.controls[name] = Control(float(value * step), low, high, step)
        self.handles = {"mean": Handle("point", ["shift_x1", "shift_x2"], _("The cloud"), size=0.3)}

    def at(self, shift_x1: float, shift_x2: float) -> Moment:
        mean = self.mean + [shift_x1, shift_x2]
        w = np.linalg.eigh(self.C + np.outer(mean, mean)).eigenvectors[:, -1]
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
