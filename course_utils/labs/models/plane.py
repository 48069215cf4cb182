"""Lesson 08: a cloud in three dimensions, its best plane, and the points' shadows on it."""

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...pca import demean
from ...scene.controls import Control, Handle
from ...scene.geometry import SQUARE, camera, segments
from ...scene.model import Labels, Marks, Model, Moment

SIDES = np.array([3.9, 2.6])  # half the plane's length and width, as it is drawn


class Plane(Model):
    reach = 4.2

    def prepare(self) -> None:
        X = np.random.RandomState(4).normal(size=(60, 3)) * [1.5, 1, 0.4] @ camera(30, 40)
        self.X = demean(X)
        axes = np.linalg.svd(self.X).Vh
        axes *= np.sign(axes[:, :1])
        self.W, self.normal = axes[:2], axes[2]
        self.scores = self.X @ self.W.T
        self.total = _variance(self.X)
        self.best_share = _variance(self.scores) / self.total
        self.controls = {
            "flatten": Control(0, 0, 1, 0.02),
            "turn": Control(195, 0, 360, 1, slider=False),
            "tilt": Control(22, -90, 90, 1, slider=False),
        }
        self.handles = {"view": Handle("view", ["turn", "tilt"], _("The cloud"))}

    def at(self, flatten: float, turn: float, tilt: float) -> Moment:
        eye = camera(turn, tilt)
        screen, facing = eye[:2].T, float(self.normal @ eye[2])
        shadows = self.scores @ self.W @ screen
        points = (1 - flatten) * self.X @ screen + flatten * shadows
        tips, arms = 3.7 * screen, np.diag(SIDES) @ self.W @ screen
        marks: Marks = {
            "axes": segments(0 * tips, tips),
            "names": Labels(1.08 * tips, ["x₁", "x₂", "x₃"]),
            "plane": SQUARE @ arms,
            "components": segments(-arms, arms),
            "shadows": shadows,
        }
        in_front = self.X @ self.normal * facing >= 0
        for side, rows in [("near", in_front), ("far", ~in_front)]:
            marks[f"{side} points"] = points[rows]
            marks[f"{side} drops"] = segments(points[rows], shadows[rows])
        away = np.degrees(np.arccos(min(abs(facing), 1)))
        return Moment(
            marks,
            _(
                "Seen from here, the cloud shows {seen:.1%} of its variance. The best plane keeps "
                "{best:.1%}, and you are {away:.0f}° from facing it.",
                seen=_variance(points) / self.total,
                best=self.best_share,
                away=away,
            ),
        )


def _variance(points: Array) -> float:
    return points.var(axis=0).sum()
