"""Lesson 03: turn w until Cw lines up with it."""

import numpy as np
from numpy.typing import ArrayLike

from .. import draw, live
from ..locale import _
from ..scene.geometry import CIRCLE
from . import figures
from .models.eigenvector import LONGEST, Eigenvector


def eigenvector_lab(*, X: ArrayLike | None = None) -> live.ModelLab:
    """Drag w round the unit circle, and watch what the covariance matrix makes of it."""
    model = Eigenvector(figures.cloud_or(X))
    plane, curve = figures.panels(3.5, 4, height=3.4)
    figures.data_plane(plane, 1.7, X, _("C pulls w towards the spread"))
    plane.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    draw.dots(plane, 1.8 * model.dots / model.reach, ms=3, alpha=0.35)
    draw.path(plane, CIRCLE, draw.GUIDE, lw=0.8)
    draw.path(plane, LONGEST * CIRCLE @ model.C / model.largest, draw.GRADIENT, lw=0.6, alpha=0.4)
    figures.note(plane, 0.99, 0.04, _("Cw and the cloud are not to scale"), draw.NOTE, size=8)
    angles = np.linspace(0, 360, 1441)
    curve.axhline(0, **figures.EXACT)
    curve.plot(angles, model.turn(angles), color=draw.GRADIENT)
    figures.angle_axis(
        curve,
        title=_("At an eigenvector, C does not turn w"),
        ylabel=_("from w to Cw (degrees)"),
        ylim=(-95, 95),
        yticks=range(-90, 91, 45),
    )
    looks = {
        "along Cw": live.layer(plane, draw.GRADIENT, lw=0.8, dashed=True),
        "w": live.layer(plane, lw=3),
        "Cw": live.layer(plane, draw.GRADIENT, lw=2),
        "tip": live.handle(plane),
        "name of w": live.label(plane, draw.ANSWER, size=11),
        "name of Cw": live.label(plane, draw.GRADIENT, size=11),
        "now": live.layer(curve, ms=9),
    }
    alt = _("The arrows w and Cw, and the angle between them for every direction of w.")
    return live.ModelLab(model, alt, looks)
