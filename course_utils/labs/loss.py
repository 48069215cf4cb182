"""Lesson 10: descent on any function of two parameters."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import draw, live
from .._arrays import Array
from ..locale import _
from ..scene.geometry import round_levels
from . import figures
from .models.loss import MOST, Loss

# The share of the picture that lies below each contour: closest near the bottom, where runs end.
AREAS = np.array([0.01, 0.04, 0.1, 0.19, 0.3, 0.45, 0.62, 0.8])


def loss_lab(
    J: Callable[[Array], Any],
    gradient: Callable[[Array], Any] | None = None,
    *,
    start: Sequence[float],
    xlim: Sequence[float],
    ylim: Sequence[float],
) -> live.ModelLab:
    """Descend `J(theta)`, for a theta of two numbers: by `gradient(theta)`, or else by nudges."""
    model = Loss(J, gradient, start, xlim, ylim)
    valley, curve = figures.panels(4, 3.6, height=3.2)
    title = _("Drag the start: where does it end?")
    figures.from_above(valley, model.limits, title=title, xlabel="θ₀", ylabel="θ₁")
    levels = np.unique(np.nanquantile(model.heights, AREAS))
    if len(levels) > 1:
        levels = round_levels(levels, np.gradient(levels))
    bands = np.unique([model.lowest, *levels, model.highest])
    blues = [(draw.DATA, alpha) for alpha in np.linspace(0.4, 0, len(bands) - 1)]
    valley.contourf(*model.grid, model.heights, bands, colors=blues)
    draw.contours(valley, model.grid, model.heights, levels)
    figures.step_axis(
        curve, MOST, title=_("Does the loss fall?"), ylabel="J(θ)", ylim=model.loss_limits()
    )
    curve.axhline(model.lowest, **figures.EXACT)
    figures.note(curve, 0.02, 0.04, _("the lowest in the picture"), draw.BEST)
    looks = {
        **figures.walk_looks(valley),
        "path": live.layer(valley, lw=1.2, ms=3),
        "curve": live.layer(curve, lw=1.5),
    }
    alt = _("The path of descent over the contours of the loss, and the loss at each step.")
    return live.ModelLab(model, alt, looks)
