"""Lesson 05: gradient descent fits a line."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import draw, live
from .._arrays import Array
from ..locale import _
from . import figures
from .models.data import span
from .models.descent import MOST, Descent
from .models.valley import Valley

ALT = _("The line on the data, the path over the contours of the loss, and the loss at each step.")


def descent_lab(
    gradient: Callable[[Array, Array, Array], Any] | None = None,
    *,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
) -> live.ModelLab:
    """Fit y to the columns of X. Your `gradient(theta, X_b, y)` is drawn beside ours."""
    model = Descent(*figures.line_or(X, y), gradient)
    looks = descent_figure(model, *figures.names(X, ["x"]), *figures.names(y, ["y"]))
    return live.ModelLab(model, ALT, looks)


def descent_figure(model: Descent, x_name: str = "x", y_name: str = "y") -> dict[str, live.Look]:
    fit, valley, curve = figures.panels(3.1, 3.1, 3.1)
    ys = model.dots[:, -1]
    # Every prediction starts at zero, so show it, unless the data would become a sliver.
    ylim = span(np.append(ys, 0) if np.abs(ys).min() < 2 * np.ptp(ys) else ys, margin=0.1)
    if model.features == 1:
        draw.dots(fit, model.dots)
        fit.set(title=_("The line finds the data"), xlabel=x_name, ylabel=y_name, xlim=model.ends)
        ours, yours = live.layer(fit, lw=2), live.layer(fit, draw.YOURS, lw=4)
    else:
        draw.path(fit, np.repeat(ylim, 2), **figures.EXACT)
        fit.set(
            title=_("Perfect predictions lie on the line"), xlabel=_("prediction"), ylabel=y_name
        )
        fit.set_xlim(ylim)
        ours, yours = live.layer(fit, ms=3), live.layer(fit, draw.YOURS, ms=5)
    fit.set_ylim(ylim)
    valley_panel(valley, model, _("θ walks down the valley"))
    _loss_panel(curve, model)
    return {
        "your fit": yours,
        "fit": ours,
        **figures.walk_looks(valley),
        "your curve": live.layer(curve, draw.YOURS, lw=3.5),
        "curve": live.layer(curve, lw=1.5),
    }


def valley_panel(ax: Axes, model: Descent, title: str) -> None:
    seen = Valley(np.column_stack([model.valley.A @ model.plane, model.valley.b]))
    figures.contour_panel(ax, seen, model.limits, title)
    if model.features > 1:
        ax.set(xlabel=_("θ, across the valley"), ylabel=_("θ, along the valley"))


def _loss_panel(ax: Axes, model: Descent) -> None:
    figures.step_axis(ax, MOST, title=_("Does the loss fall?"), ylabel="J(θ)", yscale="log")
    at_zero = max(model.valley.at_zero, model.valley.rules.unit)
    ax.set_ylim(model.floor / (20 * at_zero / model.floor) ** 0.12, 20 * at_zero)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.minorticks_off()
    if model.floor == model.valley.least:  # a perfect fit's loss of 0 has no place on this scale
        ax.axhline(model.floor, **figures.EXACT)
        figures.note(ax, 1, 0.05, _("the least possible"), draw.BEST)
    if model.gradient is not None:
        figures.key(ax, 1, 0.94, figures.OURS_AND_YOURS)
