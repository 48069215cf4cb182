"""Lesson 06: plain descent races momentum down a valley."""

from .. import draw, live
from ..locale import _
from . import figures
from .models.momentum import FLOOR, MOST, Momentum


def momentum_lab() -> live.ModelLab:
    """Two runners leave a start that you can drag."""
    model = Momentum()
    valley, curve = figures.panels(4.2, 3.8)
    draw.plane(valley, title=_("Two runners, one eta"), xlabel=_("along"), ylabel=_("across"))
    valley.set(xlim=model.limits[0], ylim=model.limits[1])
    figures.step_axis(curve, MOST, title=_("Who reaches the bottom first?"), ylabel=_("loss"))
    curve.set(yscale="log", ylim=(FLOOR / 2, 1e3))
    figures.key(
        curve, 0.03, 0.16, {_("plain descent"): draw.ANSWER, _("with momentum"): draw.OTHER}
    )
    looks = {
        "contours": live.layer(valley, draw.GUIDE, lw=0.7),
        "values": live.label(valley, draw.NOTE, size=8),
        "plain path": live.layer(valley, lw=1.1, ms=3.5),
        "heavy path": live.layer(valley, draw.OTHER, lw=0.9, ms=5),
        "start": live.handle(valley, draw.BEST),
        "plain curve": live.layer(curve, lw=1.5),
        "heavy curve": live.layer(curve, draw.OTHER, lw=0.9),
    }
    alt = _("Plain descent and descent with momentum in a narrow valley, and the loss of each.")
    return live.ModelLab(model, alt, looks)
