"""Lesson 03: turn w until Cw lines up with it."""

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import angle as line_angle
from ...scene.geometry import arrow_points, swing, unit
from ...scene.model import Labels, Marks, Moment
from .cloud import CloudModel
from .data import written

LONGEST = 1.5  # Cw is drawn shrunk, so that this is its greatest length


class Eigenvector(CloudModel):
    def prepare(self) -> None:
        super().prepare()
        self.controls = {"angle": Control(100, 0, 360, 1)}
        self.lined_up = [
            round(line_angle(self.spread) % 90 + turn, 4) for turn in range(0, 360, 90)
        ]
        tip = Handle("bearing", ["angle"], _("The tip of w"), magnets=self.lined_up)
        self.handles = {"tip": tip}

    def turn(self, degrees: Array | float) -> Array:
        """The angle from w to Cw, anticlockwise."""
        return swing(degrees, unit(degrees) @ self.C)

    def at(self, angle: float) -> Moment:
        # A whole degree can miss the minor axis by so much that Cw points well away.
        angle = next((exact for exact in self.lined_up if abs(angle - exact) <= 0.5), angle)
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
            "now": (angle, turn),
            "tip": w,
        }
        stretch = written(length, self.largest)
        if abs(turn) < 0.05 or angle in self.lined_up:
            reading = _(
                "They line up at {angle:.1f}°: w is an eigenvector, and Cw = {stretch} w.",
                angle=angle,
                stretch=stretch,
            )
        else:
            reading = _(
                "Cw points {turn:.1f}° away from w, and is {stretch} times as long.",
                turn=abs(turn),
                stretch=stretch,
            )
        return Moment(marks, reading)
