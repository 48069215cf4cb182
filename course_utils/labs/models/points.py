"""Lesson 06: move a data point, and the line and its valley follow."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Handle, coordinate
from ...scene.geometry import contour_levels, round_number, segments, strokes
from ...scene.model import Marks, Model, Moment, numbers_at
from .data import span, with_target
from .valley import Valley, on_line, valley_of

COUNT = 8  # among a hundred points, moving one would hardly show
TICKS, EDGE = np.array([-2, 0, 2]), 2.3  # of the valley's panel


@dataclass(eq=False)
class Points(Model):
    X: Array
    y: Array

    def prepare(self) -> None:
        rows = with_target(self.X, self.y, columns=1)
        x = rows[:, 0]
        if not np.ptp(x):
            raise ValueError(_("Every x is the same, so no line fits better than all the others."))
        # Rows from all along the x axis.
        ranks = np.unique(np.linspace(0, len(x) - 1, COUNT).round().astype(int))
        self.rows, points = len(x), rows[np.argsort(x, kind="stable")[ranks]]
        self.limits = span(points[:, 0], margin=0.25), span(points[:, 1], margin=0.7)
        self.ends = np.array(self.limits[0])
        for number, point in enumerate(points, start=1):
            names = [f"x{number}", f"y{number}"]
            self.controls |= dict(zip(names, map(coordinate, point, self.limits), strict=True))
            self.handles[f"point {number}"] = Handle(
                "point", names, _("Point {number}", number=number)
            )
        self.first = valley_of(points)
        # The contours keep these values, so that they shrink as the valley's floor rises.
        rise = 1.5 * float(np.var(points[:, 1])) or 1
        self.levels = contour_levels(self.first.least, self.first.least + 100 * rise, count=6)
        halves = np.sqrt(rise) * np.abs(self.first.contour()).max(axis=0)
        self.spacing = np.array([round_number(0.6 * half) for half in halves])
        self.centre = np.round(self.first.best / self.spacing) * self.spacing

    def _map(self, valley: Valley) -> Marks:
        """The valley, in ticks from the middle of its panel. It zooms out to keep the bottom."""
        away = np.abs((valley.best - self.centre) / self.spacing).max()
        spacing = self.spacing * 2 ** np.ceil(np.log2(max(away / TICKS[-1], 1)))
        bottom, began = (np.array([valley.best, self.first.best]) - self.centre) / spacing
        levels, shape = self.levels[self.levels > valley.least], valley.contour() / spacing
        rings = bottom + np.multiply.outer(np.sqrt(levels - valley.least), shape)
        # Each value stands where its contour is nearest to the lowest point.
        nearest = np.argmin(np.hypot(*shape[: len(shape) // 2].T))
        places = rings[:, nearest]
        seen = np.abs(places).max(axis=1) < EDGE
        intercepts, slopes = (self.centre + np.outer(TICKS, spacing)).T
        margin = np.full(len(TICKS), -EDGE)
        return {
            "contours": strokes(rings),
            "values": numbers_at(places[seen], levels[seen], ".10g"),
            "began": began,
            "lowest": bottom,
            "intercepts": numbers_at(np.column_stack([TICKS, margin - 0.25]), intercepts, "z.4g"),
            "slopes": numbers_at(np.column_stack([margin - 0.15, TICKS]), slopes, "z.4g"),
        }

    def at(self, **coordinates: float) -> Moment:
        points = np.reshape([coordinates[name] for name in self.controls], (-1, 2))
        x, valley = points[:, 0], valley_of(points)
        intercept, slope = valley.best
        marks = self._map(valley) | {
            "errors": segments(points, on_line(valley.best, x)),
            "line": on_line(valley.best, self.ends),
        }
        marks |= dict(zip(self.handles, points, strict=True))
        if not np.ptp(x):
            return Moment(marks, _("Every x is the same, so many lines fit equally well."))
        reading = _(
            "The best line has intercept {intercept:z#.3g} and slope {slope:z#.3g}, and its loss "
            "is {least:#.3g}.",
            intercept=intercept,
            slope=slope,
            least=valley.least,
        )
        if len(points) < self.rows:
            reading += " " + _(
                "These are {count} of the {rows:,} rows, so that each one counts.",
                count=len(points),
                rows=self.rows,
            )
        return Moment(marks, reading)
