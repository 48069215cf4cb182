"""Lesson 04: one stray point turns the first component."""

from numpy.typing import ArrayLike

from .. import draw, live
from ..locale import _
from ..scene.geometry import SQUARE
from . import figures
from .models.outlier import Outlier


def outlier_lab(*, X: ArrayLike | None = None) -> live.ModelLab:
    """Drag one extra point away from the demeaned cloud."""
    model = Outlier(figures.cloud_or(X))
    wide, close = figures.panels(3.7, 3.7, height=3.4)
    figures.data_plane(wide, 1.05 * model.furthest, X, _("From afar: drag the outlier"))
    figures.data_plane(close, model.reach, X, _("Close up: the line leaves the cloud"))
    for ax, size in [(wide, 1.5), (close, 4)]:
        draw.dots(ax, model.dots, ms=size)
        draw.line(ax, model.reach * model.spread, **figures.EXACT)
    draw.path(wide, model.reach * SQUARE, draw.NOTE, lw=0.6)
    looks = {
        "line": live.layer(wide, lw=1.5),
        "outlier": live.handle(wide, draw.OTHER),
        "close line": live.layer(close, lw=2),
        "close outlier": live.layer(close, draw.OTHER, ms=7),
        # These stand still, but must lie on top of the line, which can cross them.
        "with": live.label(close, draw.ANSWER, anchor="end"),
        "without": live.label(close, anchor="end"),
    }
    alt = _("A cloud and one outlier, from afar and close up, with the first component.")
    return live.ModelLab(model, alt, looks)
