"""Lesson 04: one stray point turns the first component."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import angle, line_points, round_number, unit
from ...scene.model import Labels, Marks, Model, Moment
from .data import about_its_mean, drawable, reach, sampled


@dataclass(eq=False)
class Outlier(Model):
    X: Array

    def prepare(self) -> None:
        cloud = about_its_mean(drawable(self.X, columns=2))
        self.m, self.squares, self.dots = len(cloud), cloud.T @ cloud, sampled(cloud)
        self.without = np.linalg.eigh(self.squares).eigenvectors[:, -1]
        self.reach = reach(self.dots)
        # From about here, the one point's square is as large as all the others' together.
        self.furthest = round_number(1.2 * np.sqrt(self.squares.trace()))
        step = self.furthest / 100
        self.controls = {
            "distance": Control(60 * step, 0, self.furthest, step),
            "bearing": Control(100, 0, 360, 1),
        }
        self.handles = {"outlier": Handle("bearing", ["bearing", "distance"], _("The outlier"))}

    def at(self, distance: float, bearing: float) -> Moment:
        stray, m = distance * unit(bearing), self.m
        squares = self.squares + m / (m + 1) * np.outer(stray, stray)  # about the new mean
        w, mean = np.linalg.eigh(squares).eigenvectors[:, -1], stray / (m + 1)
        share = (m / (m + 1) * distance) ** 2 / squares.trace()
        marks: Marks = {
            "line": line_points(w, self.furthest, mean),
            "close line": line_points(w, self.furthest, mean),
            "close outlier": stray,
            "outlier": stray,
            "with": Labels(self.reach * np.array([0.98, -0.76]), [_("with the outlier")]),
            "without": Labels(self.reach * np.array([0.98, -0.92]), [_("without")]),
        }
        return Moment(
            marks,
            _(
                "The first component is at {angle:.0f}°, and without the outlier at "
                "{without:.0f}°. That one point in {count:,} holds {share:.0%} of the variance.",
                angle=angle(w),
                without=angle(self.without),
                count=m + 1,
                share=share,
            ),
        )
