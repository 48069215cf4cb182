"""Lesson 08: a cloud in three dimensions, its best plane, and the points' shadows on it."""

from .. import draw, live
from ..locale import _
from . import figures
from .models.plane import SIDES, Plane


def plane_lab() -> live.ModelLab:
    """Turn the cloud until you see the most of it, and flatten it onto its best plane."""
    model = Plane()
    scene, flat = figures.panels(4, 3.7, height=3.5)
    on_top = figures.stage(
        scene, _("Three numbers for each point"), 1.15 * model.reach, model.reach
    )
    draw.plane(flat, title=_("Two numbers for each projection"), **figures.COMPONENT_LABELS)
    flat.set(xlim=(-1.1 * SIDES[0], 1.1 * SIDES[0]), ylim=(-1.2 * SIDES[1], 1.2 * SIDES[1]))
    draw.dots(flat, model.scores, draw.ANSWER)
    looks = {
        "axes": live.layer(scene, draw.GUIDE, lw=0.8),
        "far drops": live.layer(scene, draw.GUIDE, lw=0.6, alpha=0.7),
        "far points": live.layer(scene, draw.DATA, ms=4.5, alpha=0.6),
        "plane": live.layer(scene, lw=0.8, fill=0.1),
        "components": live.layer(scene, lw=0.6, alpha=0.5),
        "shadows": live.layer(scene, ms=3),
        "near drops": live.layer(scene, draw.NOTE, lw=0.6),
        "near points": live.layer(scene, draw.DATA, ms=5),
        **on_top,
    }
    alt = _("A cloud in three dimensions with its best plane, and its projection onto that plane.")
    return live.ModelLab(model, alt, looks)
