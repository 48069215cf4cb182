"""Lesson 08: a cloud in three dimensions, its best plane, and the points' shadows on it."""

import numpy as np

from ...locale import _
from ...pca import demean
from ...scene.controls import Control, Handle
from ...scene.geometry import SQUARE, camera, segments, strokes
from ...scene.model import Labels, Marks, Model, Moment

SIDES = np.array([3.9, 2.6])  # half the plane's length and width, as it is drawn


class Plane(Model):
    reach = 4.2

    def prepare(self) -> None:
        X = np.random.RandomState(4).normal(size=(60, 3)) * [1.5, 1, 0.4] @ camera(30, 40)
        self.X = demean(X)
        self.C = self.X.T @ self.X / len(X)
        self.axes = np.linalg.eigh(self.C).eigenvectors.T[::-1]
        self.axes *= np.sign(self.axes[:, :1])
        self.W, self.normal = self.axes[:2], self.axes[2]
        self.scores = self.X @ self.W.T
        self.best_share = np.var(self.scores, axis=0).sum() / self.C.trace()
        self.controls = {
            "flatten": Control(0, 0, 1, 0.02),
            "turn": Control(195, 0, 360, 1, slider=False),
            "tilt": Control(22, -90, 90, 1, slider=False),
        }
        self.handles = {"view": Handle("view", ["turn", "tilt"], _("The cloud"))}

    def at(self, flatten: float, turn: float, tilt: float) -> Moment:
        eye = camera(turn, tilt)
        screen, facing = eye[:2].T, float(self.normal @ eye[2])
        shadows = self.scores @ self.W
        points = self.X + flatten * (shadows - self.X)
        in_front = self.X @ self.normal * facing >= 0
        tips = 3.7 * np.eye(3)
        marks: Marks = {
            "axes": segments(0 * tips, tips) @ screen,
            "names": Labels(1.08 * tips @ screen, ["x₁", "x₂", "x₃"]),
            "far drops": segments(points[~in_front], shadows[~in_front]) @ screen,
            "far points": points[~in_front] @ screen,
            "plane": SIDES * SQUARE @ self.W @ screen,
            "components": strokes(np.outer([-1, 1], w) for w in SIDES[:, None] * self.W) @ screen,
            "shadows": shadows @ screen,
            "near drops": segments(points[in_front], shadows[in_front]) @ screen,
            "near points": points[in_front] @ screen,
        }
        seen = np.var(points @ screen, axis=0).sum() / self.C.trace()
        away = np.degrees(np.arccos(min(abs(facing), 1)))
        return Moment(
            marks,
            _(
                "Seen from here, the cloud shows {seen:.1%} of its variance. The best plane keeps "
                "{best:.1%}, and you are {away:.0f}° from facing it.",
                seen=seen,
                best=self.best_share,
                away=away,
            ),
        )
