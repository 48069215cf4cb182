"""Lessons 03 and 04: gradient ascent on a cloud."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import draw, live
from .._arrays import Array
from ..locale import _
from ..scene.geometry import CIRCLE
from . import figures
from .models.ascent import MOST, Ascent, Noise

ALT = _("The direction w over the cloud, its steps round the unit circle, and f at each step.")
TITLE = _("w turns towards the spread")


def ascent_lab(
    gradient: Callable[[Array, Array], Any] | None = None, *, X: ArrayLike | None = None
) -> live.ModelLab:
    """Climb to the first component of X. Your `gradient(w, X)` is drawn beside ours."""
    model = Ascent(figures.cloud_or(X), gradient)
    plane, circle, curve = figures.panels(3.1, 3.1, 3.1)
    figures.data_plane(plane, model.reach, X, TITLE)
    draw.dots(plane, model.dots, ms=3.5)
    looks = _looks(plane, circle, curve, highest=1.12 * model.climb.rules.best)
    if model.columns > 2:
        plane.set(**figures.COMPONENT_LABELS)
        circle.set(xlabel=_("w along the first"), ylabel=_("w along the second"))
    if gradient is not None:
        figures.key(curve, 1, 0.24, figures.OURS_AND_YOURS)
    return live.ModelLab(model, ALT, looks)


def noise_lab() -> live.ModelLab:
    """Sliders for eta, iterations and the noise that scatters the cloud about its line."""
    model = Noise()
    plane, circle, curve = figures.panels(3.1, 3.1, 3.1)
    draw.plane(plane, model.reach, title=TITLE)
    looks = _looks(plane, circle, curve, highest=2800)
    return live.ModelLab(model, ALT, looks)


def _looks(plane: Axes, circle: Axes, curve: Axes, highest: float) -> dict[str, live.Look]:
    draw.plane(circle, 1.25, title=_("Steps end on the unit circle"), xlabel="w₁", ylabel="w₂")
    draw.path(circle, CIRCLE, draw.GUIDE, lw=0.8)
    figures.step_axis(curve, MOST, title=_("f climbs, then levels off"), ylabel="f(w)")
    curve.set_ylim(0, highest)
    figures.note(curve, 1, 0.08, _("dashed: the best"), draw.BEST)
    return {
        "best line": live.layer(plane, draw.BEST, lw=1, dashed=True),
        "line": live.layer(plane, lw=2),
        "cloud": live.layer(plane, draw.DATA, ms=3.5),
        "best w": live.layer(circle, draw.BEST, lw=1, dashed=True),
        "your path": live.layer(circle, draw.YOURS, lw=3, ms=7),
        "path": live.layer(circle, lw=1.3, ms=3.5),
        "arrow": live.layer(circle, lw=2),
        "start": live.handle(circle),
        "summit": live.layer(curve, draw.BEST, lw=1, dashed=True),
        "your curve": live.layer(curve, draw.YOURS, lw=3.5),
        "to come": live.layer(curve, lw=3, alpha=0.35),
        "curve": live.layer(curve, lw=1.5),
        "now": live.layer(curve, ms=6),
    }
