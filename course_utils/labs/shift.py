"""Lesson 01: what a cloud's position does to the best line through the origin."""

from numpy.typing import ArrayLike

from .. import draw, live
from ..locale import _
from . import figures
from .models.shift import Shift


def shift_lab(*, X: ArrayLike | None = None) -> live.ModelLab:
    """Drag the cloud, and compare the best line through the origin with the line of spread."""
    model = Shift(figures.cloud_or(X))
    (ax,) = figures.panels(4.4, height=3.5)
    figures.data_plane(ax, 1.35 * model.size, X, _("A line through the origin chases the mean"))
    ax.set_xlim(-1.75 * model.size, 1.75 * model.size)
    names = {_("best line through the origin"): draw.ANSWER, _("the spread (dashed)"): draw.BEST}
    figures.key(ax, 0.02, 0.13, names)
    looks = {
        "cloud": live.layer(ax, draw.DATA, ms=3.5),
        "spread": live.layer(ax, draw.BEST, lw=1, dashed=True),
        "line": live.layer(ax, lw=2),
        "mean": live.handle(ax, draw.BEST),
    }
    alt = _("The shifted cloud, its direction of spread, and the best line through the origin.")
    return live.ModelLab(model, alt, looks)
