"""Lesson 05: move a data point, and the line and its valley follow."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...regression import add_ones
from ...scene.controls import Handle
from ...scene.geometry import contour_levels, ring, segments, strokes
from ...scene.model import Labels, Marks, Model, Moment
from .data import span, table, target
from .runs import coordinate
from .valley import Valley

COUNT = 8  # among a hundred points, moving one would hardly show


@dataclass(eq=False)
class Points(Model):
    X: Array
    y: Array

    def prepare(self) -> None:
        x = table(self.X, columns=1)[:, 0]
        y = target(self.y, len(x))
        if not np.ptp(x):
            raise ValueError(_("Every x is the same, so no line fits better than all the others."))
        # Rows from all along the x axis.
        ranks = np.unique(np.linspace(0, len(x) - 1, COUNT).round().astype(int))
        self.rows, points = len(x), np.column_stack([x, y])[np.argsort(x, kind="stable")[ranks]]
        self.limits = span(points[:, 0], margin=0.25), span(points[:, 1], margin=0.7)
        self.ends = np.array(self.limits[0])
        for number, point in enumerate(points, start=1):
            names = [f"x{number}", f"y{number}"]
            self.controls |= dict(zip(names, map(coordinate, point, self.limits), strict=True))
            self.handles[f"point {number}"] = Handle(
                "point", names, _("Point {number}", number=number)
            )
        self.first = Valley(points[:, :1], points[:, 1])
        # The contours keep these values, so that they shrink as the valley's floor rises.
        rise = 1.5 * float(np.var(points[:, 1])) or 1
        self.levels = contour_levels(self.first.least, self.first.least + 16 * rise, count=4)
        halves = 1.3 * np.sqrt(rise) * np.abs(ring(self.first.A.T @ self.first.A)).max(axis=0)
        self.window = np.column_stack([self.first.best - halves, self.first.best + halves])

    def at(self, **coordinates: float) -> Moment:
        points = np.reshape([coordinates[name] for name in self.controls], (-1, 2))
        x, y = points.T
        valley = Valley(points[:, :1], y)
        (intercept, slope), levels = valley.best, self.levels[self.levels > valley.least]
        shape = ring(valley.A.T @ valley.A)
        rings = [valley.best + np.sqrt(level - valley.least) * shape for level in levels]
        # Each value stands where its contour is nearest to the lowest point.
        nearest = np.argmin(np.hypot(*(shape / np.ptp(self.window, axis=1)).T)[: len(shape) // 2])
        places = np.reshape([contour[nearest] for contour in rings], (-1, 2))
        seen = ((places > self.window[:, 0]) & (places < self.window[:, 1])).all(axis=1)
        marks: Marks = {
            "errors": segments(points, np.column_stack([x, add_ones(x[:, None]) @ valley.best])),
            "line": np.column_stack([self.ends, intercept + slope * self.ends]),
            "contours": strokes(rings),
            "values": Labels(places[seen], [f"{level:.10g}" for level in levels[seen]]),
            "lowest": valley.best,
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
