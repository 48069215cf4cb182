"""Lesson 02: turn w, and watch the variance of the projections."""

import numpy as np

from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import arrow_points, line_points, segments, unit
from ...scene.model import Labels, Marks, Moment
from .cloud import CloudModel
from .data import written


class Projection(CloudModel):
    def prepare(self) -> None:
        super().prepare()
        self.controls = {"angle": Control(100, 0, 360, 1)}
        self.handles = {"tip": Handle("bearing", ["angle"], _("The tip of w"))}

    def at(self, angle: float) -> Moment:
        w = unit(angle)
        kept, shadows = float(self.f(w)), np.outer(self.dots @ w, w)
        tip = 0.85 * self.reach * w
        marks: Marks = {
            "drops": segments(self.dots, shadows),
            "line": line_points(w, self.reach),
            "shadows": shadows,
            "arrow": arrow_points(0.92 * tip, head=0.1 * self.reach),
            "name": Labels(0.85 * self.reach * unit(angle + 12), ["w"]),
            "kept": (angle, kept),
            "lost": (angle, self.total - kept),
            "tip": tip,
        }
        f, lost, total = (written(v, self.total) for v in (kept, self.total - kept, self.total))
        return Moment(
            marks,
            _(
                "w = ({w1:z.2f}, {w2:z.2f}) keeps a variance of {f} and loses {lost}. Together "
                "they make {total}, of which {share:z.1%} is kept.",
                w1=w[0],
                w2=w[1],
                f=f,
                lost=lost,
                total=total,
                share=kept / self.total,
            ),
        )
