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
        self.depth = 1.15 * (valley.at_zero - valley.least) or 1
        rim = np.sqrt(self.depth) * valley.contour()
        self.halves = np.abs(rim).max(axis=0)
        self.rim = rim / self.halves
        self.controls = self.flat.controls | {
            "turn": Control(345, 0, 360, 1, slider=False),
            "tilt": Control(18, 0, 90, 1, slider=False),
        }
        self.handles = self.flat.handles | {"view": Handle("view", ["turn", "tilt"], _("The bowl"))}

    def at(
        self, eta: float, iterations: int, start_0: float, start_1: float, turn: float, tilt: float
    ) -> Moment:
        valley, start = self.flat.valley, np.array([start_0, start_1])
        run = valley.descend(start, eta, iterations)
        flat_path = run.path(self.flat.limits)
        places = (flat_path - valley.best) / self.halves
        rises = (run.values[: len(places)] - valley.least) / self.depth
        path, shadow = _lifted(places, BOTTOM + (RIM - BOTTOM) * rises), _lifted(places, FLOOR)
        eye = camera(turn, tilt)
        screen = eye[:2].T
        near, far = self._wires(eye[2])
        names = np.array([[0, -1.2, FLOOR], [-1.2, 0, FLOOR]])
        names[:, :2] *= -np.sign(eye[2, [1, 0]] + 1e-9)[:, None]  # on the floor's nearer edges
        marks: Marks = {
            "floor": _lifted(SQUARE, FLOOR) @ screen,
            "contours": strokes(_lifted(share * self.rim, FLOOR) for share in RINGS) @ screen,
            "shadow": shadow @ screen,
            "drops": segments(path[[0, -1]], shadow[[0, -1]]) @ screen,
            "far wires": far @ screen,
            "rim": _lifted(self.rim, RIM) @ screen,
            "climb": path @ screen,
            "near wires": near @ screen,
            "names": Labels(names @ screen, ["θ₀", "θ₁"]),
            "path": flat_path,
            "start": start,
        }
        return Moment(marks, self.flat.reading(run))

    def _wires(self, eye: Array) -> tuple[Array, Array]:
        """The bowl's rings and ribs: those whose outside faces the eye, and the rest."""
        shares = np.linspace(0, 1, 13)
        rings = [_lifted(share * self.rim, _height(share)) for share in RINGS]
        ribs = [_lifted(np.outer(shares, end), _height(shares)) for end in self.rim[:-1:6]]
        wires = strokes(rings + ribs)
        A = self.flat.valley.A * self.halves
        slopes = 2 * (RIM - BOTTOM) / self.depth * wires[:, :2] @ (A.T @ A)
        faces = slopes @ eye[:2] > eye[2]
        touches = faces | np.roll(faces, 1) | np.roll(faces, -1)  # so that no gap is left
        return np.where(touches[:, None], wires, np.nan), np.where(faces[:, None], np.nan, wires)


def _height(share: Array | float) -> Array | float:
    return BOTTOM + (RIM - BOTTOM) * share**2


def _lifted(places: Array, heights: Array | float) -> Array:
    return np.column_stack([places, np.broadcast_to(heights, len(places))])
