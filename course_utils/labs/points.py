"""Lesson 06: move a data point, and the line and its valley follow."""

from numpy.typing import ArrayLike

from .. import draw, live
from ..locale import _
from . import figures
from .models.points import EDGE, TICKS, Points
from .models.valley import on_line


def points_lab(*, X: ArrayLike | None = None, y: ArrayLike | None = None) -> live.ModelLab:
    """Eight of the rows, each of which you can drag. X has one column."""
    model = Points(*figures.line_or(X, y))
    fit, valley = figures.panels(3.9, 3.9, height=3.3)
    (xlabel,), (ylabel,) = figures.names(X, ["x"]), figures.names(y, ["y"])
    fit.set(title=_("Drag any point"), xlabel=xlabel, ylabel=ylabel)
    fit.set(xlim=model.limits[0], ylim=model.limits[1])
    draw.path(fit, on_line(model.first.best, model.ends), **figures.EXACT)
    figures.key(fit, 0.03, 0.95, {_("the best line"): draw.ANSWER, _("where it began"): draw.BEST})
    valley.set(title=_("The data shape the valley"), **draw.THETA_LABELS)
    valley.set(xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE))
    for axis in (valley.xaxis, valley.yaxis):  # the model gives the numbers, so leave room for them
        axis.set_ticks(TICKS, ["00000"] * len(TICKS), alpha=0)
    looks = {
        "errors": live.layer(fit, draw.GUIDE, lw=1.2),
        "line": live.layer(fit, lw=2),
        **{name: live.handle(fit, draw.DATA, ms=8) for name in model.handles},
        "contours": live.layer(valley, draw.GUIDE, lw=0.8),
        "values": live.label(valley, draw.NOTE, size=8),
        "intercepts": live.label(valley),
        "slopes": live.label(valley, anchor="end"),
        "began": live.layer(valley, draw.BEST, ms=9),
        "lowest": live.layer(valley, ms=7),
    }
    alt = _("A few data points with their best line, and the contours of the loss that they make.")
    return live.ModelLab(model, alt, looks)
