"""Lesson 05: the loss as a bowl, in three dimensions."""

from numpy.typing import ArrayLike

from .. import draw, live
from ..locale import _
from . import figures
from .descent import valley_panel
from .models.bowl import Bowl


def bowl_lab(*, X: ArrayLike | None = None, y: ArrayLike | None = None) -> live.ModelLab:
    """Turn the bowl of the loss, with the path on it and its contours beneath. X has one column."""
    model = Bowl(*figures.line_or(X, y))
    scene, valley = figures.panels(4, 3.5, height=3.4)
    on_top = figures.stage(scene, _("The loss is the height of a bowl"), across=1.6, up=1.35)
    valley_panel(valley, model.flat, _("Its middle, from above"))
    looks = {
        "floor": live.layer(scene, draw.GUIDE, lw=0.6, fill=0.12),
        "contours": live.layer(scene, draw.GUIDE, lw=0.7),
        "shadow": live.layer(scene, lw=1.2, alpha=0.5),
        "drops": live.layer(scene, draw.NOTE, lw=0.7, dashed=True),
        "far wires": live.layer(scene, draw.DATA, lw=0.6, alpha=0.45),
        "rim": live.layer(scene, draw.DATA, lw=1.2, fill=0.1),
        "climb": live.layer(scene, lw=1.6, ms=4),
        "near wires": live.layer(scene, draw.DATA, lw=0.9),
        **on_top,
        **figures.walk_looks(valley),
    }
    alt = _("The loss as a bowl with the path of descent on it, and the same path on its contours.")
    return live.ModelLab(model, alt, looks)
