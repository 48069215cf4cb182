"""Lesson 04: one stray point turns the first component."""

import numpy as np

from ...locale import _
from ...scene.controls import Control, Handle
from ...scene.geometry import angle, line_points, round_number, unit
from ...scene.model import Labels, Marks, Moment
from .cloud import CloudModel, first_component


class Outlier(CloudModel):
    def prepare(self) -> None:
        super().prepare()
        # From about here, the one point's square is as large as all the others' together.
        self.furthest = round_number(1.2 * np.sqrt(len(self.X) * self.total))
        step = self.furthest / 100
        self.controls = {
            "distance": Control(60 * step, 0, self.furthest, step),
            "bearing": Control(100, 0, 360, 1),
        }
        self.handles = {"outlier": Handle("bearing", ["bearing", "distance"], _("The outlier"))}

    def at(self, distance: float, bearing: float) -> Moment:
        stray, m = distance * unit(bearing), len(self.X)
        mean = stray / (m + 1)
        C = self.C + np.outer(stray, mean)  # the new covariance matrix, but for a factor
        w, share = first_component(C), m * (mean @ mean) / C.trace()
        line = line_points(w, self.furthest, mean)
        marks: Marks = {
            "line": line,
            "close line": line,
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
                without=angle(self.spread),
                count=m + 1,
                share=share,
            ),
        )
