"""Lesson 05: the loss as a bowl, in three dimensions."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import SQUARE, camera, segments, strokes
from ...scene.model import Labels, Marks, Model, Moment
from .data import drawable
from .descent import Descent

FLOOR, BOTTOM, RIM = -0.75, -0.4, 0.75  # heights in the scene, which is about 2 wide
RINGS = np.linspace(0, 1, 7)[1:]  # as shares of the rim's radius


@dataclass(eq=False)
class Bowl(Model):
    X: Array
    y: Array

    def prepare(self) -> None:
        self.flat = Descent(drawable(self.X, columns=1), self.y)
        valley = self.flat.valley
        if not np.ptp(self.flat.dots[:, 0]):
            raise ValueError(_("Every x is the same, so the loss is a gutter and not a bowl."))
        depth = 1.15 * (valley.at_zero - valley.least) or 1
        rim = np.sqrt(depth) * valley.contour()
        # A place is measured from the lowest point, in halves of the floor's sides.
        self.halves = np.abs(rim).max(axis=0)
        self.A = valley.A * self.halves / np.sqrt(depth)
        self.rim = rim / self.halves
        self.rings = strokes(np.multiply.outer(RINGS, self.rim))
        ribs = strokes(np.linspace(0, self.rim[:-1:6], 13, axis=1))
        self.wires = self._on_the_bowl(np.vstack([self.rings, ribs]))
        self.controls = self.flat.controls | {
            "turn": Control(345, 0, 360, 1, slider=False),
            "tilt": Control(18, 0, 90, 1, slider=False),
        }
        self.handles = self.flat.handles | {"view": Handle("view", ["turn", "tilt"], _("The bowl"))}

    def at(
        self, eta: float, iterations: int, start_0: float, start_1: float, turn: float, tilt: float
    ) -> Moment:
        flat, reading = self.flat.at(eta, iterations, start_0, start_1)
        places = (np.asarray(flat["path"]) - self.flat.valley.best) / self.halves
        path, shadow = self._on_the_bowl(places), _lifted(places, FLOOR)
        eye = camera(turn, tilt)
        near, far = self._wires(eye[2])
        names = np.array([[0, -1.2, FLOOR], [-1.2, 0, FLOOR]])
        names[:, :2] *= -np.sign(eye[2, [1, 0]] + 1e-9)[:, None]  # on the floor's nearer edges
        scene = {
            "floor": _lifted(SQUARE, FLOOR),
            "contours": _lifted(self.rings, FLOOR),
            "shadow": shadow,
            "drops": segments(path[[0, -1]], shadow[[0, -1]]),
            "far wires": far,
            "rim": self._on_the_bowl(self.rim),
            "climb": path,
            "near wires": near,
        }
        screen = eye[:2].T
        marks: Marks = {name: points @ screen for name, points in scene.items()}
        marks["names"] = Labels(names @ screen, ["θ₀", "θ₁"])
        return Moment(marks | {"path": flat["path"], "start": flat["start"]}, reading)

    def _on_the_bowl(self, places: Array) -> Array:
        rises = np.sum((places @ self.A.T) ** 2, axis=1)  # 1 at the rim
        return _lifted(places, BOTTOM + (RIM - BOTTOM) * rises)

    def _wires(self, eye: Array) -> tuple[Array, Array]:
        """The bowl's rings and ribs: those whose outside faces the eye, and the rest."""
        wires = self.wires
        slopes = 2 * (RIM - BOTTOM) * wires[:, :2] @ self.A.T @ self.A
        faces = slopes @ eye[:2] > eye[2]
        touches = faces | np.roll(faces, 1) | np.roll(faces, -1)  # so that no gap is left
        return np.where(touches[:, None], wires, np.nan), np.where(faces[:, None], np.nan, wires)


def _lifted(places: Array, heights: Array | float) -> Array:
    return np.column_stack([places, np.broadcast_to(heights, len(places))])
