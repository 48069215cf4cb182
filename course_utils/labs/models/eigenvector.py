"""Lesson 03: turn w until Cw lines up with it."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import angle as line_angle
from ...scene.geometry import arrow_points, unit
from ...scene.model import Labels, Marks, Model, Moment
from .data import centred, reach, some, table, written

LONGEST = 1.5  # Cw is drawn shrunk, so that this is its greatest length


@dataclass(eq=False)
class Eigenvector(Model):
    X: Array

    def prepare(self) -> None:
        cloud = centred(table(self.X, columns=2))
        self.C = cloud.T @ cloud / len(cloud)
        variances, axes = np.linalg.eigh(self.C)
        self.largest, self.dots = variances[-1], 1.8 * some(cloud) / reach(some(cloud))
        self.controls = {"angle": Control(100, 0, 360, 1)}
        magnets = [line_angle(axis) + half_turn for axis in axes.T for half_turn in (0, 180)]
        self.handles = {"tip": Handle("bearing", ["angle"], _("The tip of w"), magnets=magnets)}

    def turn(self, degrees: Array | float) -> Array:
        """The angle from w to Cw, anticlockwise."""
        w = unit(degrees)
        (w1, w2), (v1, v2) = w.T, (w @ self.C).T
        return np.degrees(np.arctan2(w1 * v2 - w2 * v1, w1 * v1 + w2 * v2))

    def at(self, angle: float) -> Moment:
        w = unit(angle)
        Cw = self.C @ w
        length = float(np.hypot(*Cw))
        vanishes = length < 1e-7 * self.largest
        turn = 0.0 if vanishes else float(self.turn(angle))
        along, drawn = unit(angle + turn), LONGEST * Cw / self.largest
        side = -1 if turn < 0 else 1  # the names stand on the outer sides of their arrows
        marks: Marks = {
            "along Cw": np.array([[0, 0], 4 * along]),
            "Cw": arrow_points(drawn, head=0.16),
            "w": arrow_points(0.92 * w, head=0.16),
            "name of w": Labels(1.1 * unit(angle - 14 * side), ["w"]),
            "name of Cw": Labels(drawn + 0.24 * unit(angle + turn + 90 * side), ["Cw"]),
            "now": np.array([angle, turn]),
            "tip": w,
        }
        stretch = written(length, self.largest)
        if abs(turn) < 1:
            reading = _(
                "They line up, to within a degree: w is an eigenvector, and Cw = {stretch} w.",
                stretch=stretch,
            )
        else:
            reading = _(
                "Cw points {turn:.1f}° away from w, and is {stretch} times as long.",
                turn=abs(turn),
                stretch=stretch,
            )
        return Moment(marks, reading)
