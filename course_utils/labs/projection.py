"""Lesson 02: turn w, and watch the variance of the projections."""

import numpy as np
from numpy.typing import ArrayLike

from .. import draw, live
from ..locale import _
from . import figures
from .models.projection import Projection


def projection_lab(*, X: ArrayLike | None = None) -> live.ModelLab:
    """The cloud's shadows on the line along w, and the variance kept and lost at every angle."""
    model = Projection(figures.cloud_or(X))
    plane, curve = figures.panels(3.7, 4, height=3.4)
    figures.data_plane(plane, model.reach, X, _("Each point drops onto the line along w"))
    draw.dots(plane, model.dots)
    angles = np.arange(361)
    kept = model.f(draw.unit(angles))
    curve.plot(angles, kept, color=draw.ANSWER)
    curve.plot(angles, model.total - kept, color=draw.GUIDE, ls="--")
    figures.angle_axis(
        curve,
        title=_("Most kept is least lost"),
        ylabel=_("variance"),
        ylim=(0, 1.12 * model.total),
    )
    for name, color, heights in [
        (_("kept: f(w)"), draw.ANSWER, kept),
        (_("lost"), draw.NOTE, -kept),
    ]:
        peak = 90 + int(np.argmax(heights[90:270]))
        curve.text(peak, kept.max() + 0.04 * model.total, name, color=color, ha="center", size=9)
    looks = {
        "drops": live.layer(plane, draw.GUIDE, lw=0.6),
        "line": live.layer(plane, lw=0.8),
        "shadows": live.layer(plane, ms=3.5),
        "arrow": live.layer(plane, lw=1.6),
        "name": live.label(plane, draw.ANSWER, size=11),
        "tip": live.handle(plane),
        "lost": live.layer(curve, draw.GUIDE, ms=9),
        "kept": live.layer(curve, ms=9),
    }
    alt = _("The cloud projected onto a line, and the variance kept and lost at each angle.")
    return live.ModelLab(model, alt, looks)
