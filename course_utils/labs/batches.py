"""Lesson 07: descent and ascent on mini-batches, against the whole batch, by rows read."""

from matplotlib.axes import Axes

from .. import draw, live
from ..datasets import cloud
from ..locale import _
from . import figures
from .models.batches import FLOOR, BatchAscent, BatchDescent

ALT = _("The paths of mini-batch and full-batch steps, and their error against the rows read.")
RUNNERS = {_("mini-batch"): draw.ANSWER, _("all 100 rows each step"): draw.OTHER}


def batch_descent_lab() -> live.ModelLab:
    """Lesson 05's regression, a few rows at a time."""
    model = BatchDescent()
    valley, curve = figures.panels(3.5, 4)
    figures.contour_panel(valley, model.valley, model.limits, _("Small batches stagger"))
    looks = {
        "path": live.layer(valley, lw=0.7, alpha=0.55),
        "whole path": live.layer(valley, draw.OTHER, lw=1.3, ms=4.5),
        "best": live.layer(valley, draw.BEST, ms=4),
        "now": live.layer(valley, ms=7),
        "start": live.handle(valley, draw.BEST),
    }
    looks |= _race_panel(curve, _("loss above the least"), highest=1e4)
    figures.key(curve, 1, 0.95, RUNNERS)
    return live.ModelLab(model, ALT, looks)


def batch_ascent_lab() -> live.ModelLab:
    """Lesson 03's ascent, a few rows at a time: Oja's rule."""
    model = BatchAscent(cloud())
    plane, turning, curve = figures.panels(3.1, 3.1, 3.1)
    draw.plane(plane, model.reach, title=_("The latest batch pulls w"))
    draw.dots(plane, model.dots, ms=3)
    draw.line(plane, model.spread, **figures.EXACT)
    best = draw.angle(model.spread)
    _rows_axis(turning, title=_("w wobbles about the best"), ylabel=_("angle of w (degrees)"))
    turning.set_ylim(best - 92, best + 92)
    turning.axhline(best, **figures.EXACT)
    figures.key(turning, 1, 0.14, RUNNERS)
    looks = {
        "whole line": live.layer(plane, draw.OTHER, lw=1.3),
        "line": live.layer(plane, lw=2),
        "batch": live.layer(plane, draw.GRADIENT, ms=6),
        "start": live.handle(plane, draw.BEST),
        "turning": live.layer(turning, lw=0.9),
        "whole turning": live.layer(turning, draw.OTHER, lw=1.3, ms=4.5),
        "turning ticks": live.label(turning),
    }
    looks |= _race_panel(curve, _("variance short of the most"), highest=5e3)
    return live.ModelLab(model, ALT, looks)


def _rows_axis(ax: Axes, **settings: str) -> None:
    """It runs from no rows to all that are read, so its numbers are the model's to give."""
    ax.set(xlim=(-0.02, 1.1), xticks=[0, 0.5, 1], xlabel=_("rows read"), **settings)
    ax.tick_params(axis="x", labelcolor="none")


def _race_panel(ax: Axes, ylabel: str, highest: float) -> dict[str, live.Look]:
    _rows_axis(ax, title=_("The same rows, spent two ways"), ylabel=ylabel, yscale="log")
    ax.set_ylim(FLOOR / 2, highest)
    ax.minorticks_off()
    return {
        "gaps": live.layer(ax, lw=0.6, alpha=0.3),
        "trend": live.layer(ax, lw=2),
        "whole gaps": live.layer(ax, draw.OTHER, lw=1.3, ms=4.5),
        "ticks": live.label(ax),
    }
