"""What the labs' figures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, get_font
from numpy.typing import ArrayLike

from .. import draw, live
from .._arrays import Array, floats
from ..datasets import cloud, noisy_line
from ..locale import _
from .models.runs import Limits
from .models.valley import Valley

HEIGHT = 2.9  # inches: low enough for sliders, picture and a question to share a laptop's screen
# What looks the same in every lab.
EXACT: dict[str, Any] = {"color": draw.BEST, "ls": "--", "lw": 1}
OURS_AND_YOURS = {_("our gradient"): draw.ANSWER, _("yours"): draw.YOURS}
COMPONENT_LABELS: dict[str, Any] = {"xlabel": _("first component"), "ylabel": _("second component")}


def walk_looks(ax: Axes) -> dict[str, live.Look]:
    """The steps from a start that can be dragged. A model need not give all of these marks."""
    return {
        "your path": live.layer(ax, draw.YOURS, lw=3, ms=7),
        "path": live.layer(ax, lw=1.3, ms=3.5),
        "now": live.layer(ax, ms=7),
        "start": live.handle(ax),
    }


def panels(*widths: float, height: float = HEIGHT) -> list[Axes]:
    """Axes side by side, so many inches wide. Keep each under 4, so that it fits a phone."""
    axes = draw.panels(len(widths), sum(widths), height)
    axes[0].get_gridspec().set_width_ratios([width - 0.6 for width in widths])  # type: ignore[union-attr]
    return axes


def step_axis(ax: Axes, most: int, **settings: Any) -> None:
    """An axis of steps that gives the first ten as much room as the next ninety."""
    ax.set_xscale("function", functions=(np.log1p, np.expm1))
    ticks = [tick for tick in (0, 1, 10, 100, 1000) if tick <= most]
    ax.set(xlim=(0, 1.1 * most), xticks=ticks, xlabel=_("step (log scale)"), **settings)


def angle_axis(ax: Axes, **settings: Any) -> None:
    """An axis of every direction of w."""
    ax.set(xlim=(-8, 368), xticks=range(0, 361, 90), xlabel=_("angle of w (degrees)"), **settings)


def note(ax: Axes, x: float, y: float, text: str, color: str, **style: Any) -> None:
    """Words in a panel, at shares of its width and height. They take the place of a legend."""
    look: dict[str, Any] = {"ha": "right" if x > 0.5 else "left", "va": "center", "size": 9} | style
    ax.text(x, y, text, color=color, transform=ax.transAxes, path_effects=draw.halo(), **look)


def key(ax: Axes, x: float, y: float, colors: dict[str, str]) -> None:
    """Names in their own colours, one under another."""
    for row, (name, color) in enumerate(colors.items()):
        note(ax, x, y - 0.08 * row, name, color)


def from_above(ax: Axes, limits: Limits, **settings: Any) -> None:
    """A panel for contours. Its scales are equal, unless that would make it a sliver."""
    (left, right), (bottom, top) = limits
    aspect = "equal" if 0.5 < (right - left) / (top - bottom) < 2 else "auto"
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect=aspect, **settings)


def contour_panel(ax: Axes, valley: Valley, limits: Limits, title: str) -> None:
    """The contours of a valley of two parameters: unless renamed, those of a line."""
    from_above(ax, limits, title=title, **draw.THETA_LABELS)
    draw.bowl_contours(ax, valley.loss, valley.best, count=120)


def stage(ax: Axes, title: str, across: float, up: float) -> dict[str, live.Look]:
    """A bare panel for a scene in three dimensions, and the looks that lie on top of it."""
    ax.set(title=title, aspect="equal", xlim=(-across, across), ylim=(-up, up))
    ax.set_axis_off()
    note(ax, 0, 0.02, _("↻ drag to turn"), draw.NOTE)
    return {"names": live.label(ax, size=10), "view": live.handle(ax)}


def cloud_or(X: ArrayLike | None) -> Array:
    return cloud() if X is None else floats("X", X)


def line_or(X: ArrayLike | None, y: ArrayLike | None) -> tuple[Array, Array]:
    if X is None and y is None:
        return noisy_line()
    if X is None or y is None:
        raise ValueError(_("Pass both X and y, or neither."))
    return floats("X", X), floats("y", y)


def names(data: object, otherwise: Sequence[str]) -> list[str]:
    """Axis labels: the names of a DataFrame's columns or of a Series, where a font has them."""
    given = list(getattr(data, "columns", [getattr(data, "name", None)]))
    families = [FontProperties(family=[family]) for family in FontProperties().get_family()]
    fonts = [get_font(findfont(family)) for family in families]

    def has_glyph(letter: str) -> bool:
        return any(font.get_char_index(ord(letter)) for font in fonts)

    if len(given) != len(otherwise) or not all(
        isinstance(name, str) and all(map(has_glyph, name)) for name in given
    ):
        return list(otherwise)
    return [name[:30].replace("$", r"\$") for name in given]


def data_plane(ax: Axes, reach: float, X: object, title: str) -> None:
    """`draw.plane`, with the names of X's two columns."""
    xlabel, ylabel = names(X, ["x₁", "x₂"])
    draw.plane(ax, reach, title=title, xlabel=xlabel, ylabel=ylabel)
