"""Lesson 02: the size of the nudge in a central difference."""

import numpy as np

from .. import draw, live
from ..locale import _
from . import figures
from .models.difference import Difference


def difference_lab() -> live.ModelLab:
    """The error of a numerical derivative, for the quadratic f and for a cubic."""
    model = Difference()
    chord, error = figures.panels(3.8, 4, height=3.2)
    x = np.linspace(*model.xlim, 100)
    chord.plot(x, x**3, color=draw.OTHER)
    chord.plot(x, 3 * x - 2, **figures.EXACT)
    chord.text(-0.1, 7.3, _("true derivative at x = 1: 3"), color=draw.BEST, size=9, va="center")
    chord.set(title=_("The chord between the two probes"), xlabel="x", ylabel="x³")
    chord.set(xlim=model.xlim, ylim=(-2, 9))
    nudges = model.controls["epsilon"].notches()
    of_f, of_cubic = np.transpose([model.errors(epsilon) for epsilon in nudges])
    error.loglog(nudges, of_f, color=draw.ANSWER)
    error.loglog(nudges, of_cubic, color=draw.OTHER, ls="--")
    figures.note(error, 0.8, 0.88, _("x³, a cubic"), draw.OTHER)
    figures.note(error, 0.7, 0.1, _("f, a quadratic"), draw.ANSWER)
    error.set(title=_("Which nudge is best?"), ylabel=_("relative error"))
    error.set(xlabel="epsilon", xlim=(4e-15, 3), ylim=(2e-17, 3))
    looks = {
        "chord": live.layer(chord, draw.GRADIENT, lw=1.5),
        "probes": live.layer(chord, draw.GRADIENT, ms=7),
        "slope": live.label(chord, draw.GRADIENT, anchor="start"),
        "of f": live.layer(error, ms=9),
        "of the cubic": live.layer(error, draw.OTHER, ms=9),
    }
    alt = _(
        "A chord across a cubic, and the error of a numerical derivative for each size of nudge."
    )
    return live.ModelLab(model, alt, looks)
