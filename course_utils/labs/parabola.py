"""Lesson 00: descent with one knob, and with two."""

import numpy as np

from .. import draw, live
from ..locale import _
from . import figures
from .models.parabola import Knobs, Parabola


def parabola_lab() -> live.ModelLab:
    """Walk down J(theta) = (theta - 3)^2 + 1, from a start that you can drag."""
    model = Parabola()
    bowl, history = figures.panels(3.9, 3.9)
    xlim, ylim = model.limits
    thetas = np.linspace(*xlim, 200)
    bowl.plot(thetas, model.valley.loss(thetas[:, None]), color=draw.GUIDE)
    bowl.set(title=_("Each step goes downhill"), xlabel="θ", ylabel="J(θ)", xlim=xlim, ylim=ylim)
    figures.note(bowl, 0.5, 0.93, _("drag the ring to move the start"), draw.NOTE, ha="center")
    history.axhline(3, **figures.EXACT)
    history.set(
        title=_("Does θ settle at 3?"), xlabel=_("step"), ylabel="θ", xlim=(0, 60), ylim=xlim
    )
    figures.note(history, 1, 0.55, _("the bottom, θ = 3"), draw.BEST)
    looks = {
        **figures.walk_looks(bowl),
        "now": live.layer(bowl, ms=8),
        "history": live.layer(history, lw=1.3, ms=3),
    }
    return live.ModelLab(model, _("Steps down a parabola, and theta at each step."), looks)


def knobs_lab() -> live.ModelLab:
    """Walk down J(a, b) = (a - 3)^2 + 3 (b - 2)^2, from a start that you can drag."""
    model = Knobs()
    valley, curve = figures.panels(3.9, 3.6)
    figures.contour_panel(
        valley, model.valley, model.limits, _("Steps cross the contours squarely")
    )
    valley.set(xlabel="a", ylabel="b")
    figures.step_axis(curve, 100, title=_("Does the loss fall?"), ylabel="J(a, b)", ylim=(-1, 45))
    looks = {
        **figures.walk_looks(valley),
        "curve": live.layer(curve, lw=1.3, ms=3),
    }
    alt = _("Steps over the contours of a bowl with two parameters, and the loss at each step.")
    return live.ModelLab(model, alt, looks)
