"""The drawing boilerplate of the lessons, and the colours that they all share."""

import io
from base64 import b64encode
from collections.abc import Callable, Sequence
from html import escape
from typing import Any, cast

import matplotlib
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patheffects import AbstractPathEffect, withStroke
from matplotlib.text import Text
from numpy.typing import ArrayLike
from PIL import Image

from ._arrays import Array
from .locale import _, fonts
from .scene.geometry import angle as angle
from .scene.geometry import arrow_points as arrow_points
from .scene.geometry import contour_levels, quadratic
from .scene.geometry import segments as segments
from .scene.geometry import unit as unit

DATA = "#56A6DC"  # blue
ANSWER = "#D1301F"  # red: the current direction or line, and the path that led to it
GRADIENT = "#5B2A86"  # purple
OTHER = "#008F7A"  # green: a second method or data set, for comparison
YOURS = "#E69F00"  # amber: the learner's own code
BEST = "#222222"  # black: the exact answer
GUIDE = "#A8A8A8"  # grey
NOTE = "#666666"  # darker grey, for words

THETA_LABELS = {"xlabel": _("θ₀ (intercept)"), "ylabel": _("θ₁ (slope)")}

DENSITY = 2  # picture pixels per screen pixel

# The colours above need white paper, whatever style the notebook has chosen.
ON_WHITE: dict[Any, str] = {
    "axes.facecolor": "white",
    "axes.edgecolor": "black",
    "axes.labelcolor": "black",
    "text.color": "black",
}

fonts.fall_back_on_chinese_font()


def panels(
    count: int = 1, width: float = 0, height: float = 3.3, stacked: bool = False
) -> list[Axes]:
    """Axes side by side in a new figure, or stacked."""
    size = (width or min(1.2 + 3.9 * count, 9.6), height)
    figure = Figure(size, dpi=100 * DENSITY, facecolor="white")
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.07)
    FigureCanvasAgg(figure)
    with matplotlib.rc_context(ON_WHITE):
        axes = list(figure.subplots(*((count, 1) if stacked else (1, count)), squeeze=False).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(which="both", labelsize=9, colors="black")
        ax.ticklabel_format(scilimits=(-4, 4))  # longer numbers would run into each other
    return axes


def plane(ax: Axes, reach: float = 0, **settings: Any) -> None:
    """Axes through the origin, with equal scales so that angles are true."""
    ax.axhline(0, color=GUIDE, lw=0.6, zorder=0)
    ax.axvline(0, color=GUIDE, lw=0.6, zorder=0)
    limits = {"xlim": (-reach, reach), "ylim": (-reach, reach)} if reach else {}
    ax.set(aspect="equal", **{"xlabel": "x₁", "ylabel": "x₂"} | limits | settings)


def dots(ax: Axes, points: ArrayLike = (), color: str = DATA, **style: Any) -> Line2D:
    """A dot for each row of `points`."""
    return path(ax, points, color, **{"ls": "", "marker": "o", "ms": 4, "mew": 0} | style)


def path(ax: Axes, points: ArrayLike = (), color: str = ANSWER, **style: Any) -> Line2D:
    """A line through the rows of `points`. A row of NaN lifts the pen."""
    return ax.plot(*np.reshape(points, (-1, 2)).T, color=color, **style)[0]


def line(ax: Axes, w: ArrayLike, color: str = ANSWER, through: Any = (0, 0), **style: Any) -> None:
    """The endless line along w."""
    ax.axline(tuple(through), tuple(np.add(through, w)), color=color, **style)


def arrow(ax: Axes, tip: ArrayLike, color: str, tail: ArrayLike = (0, 0), **style: Any) -> None:
    path(ax, arrow_points(tip, tail, head=0.035 * np.ptp(ax.get_xlim())), color, lw=2, **style)


def halo(width: float = 2.5) -> list[AbstractPathEffect]:
    """For a text's `path_effects`: a white edge, which keeps it legible over lines."""
    return [withStroke(linewidth=width, foreground="white")]


def contours(ax: Axes, grid: Array, heights: Array, levels: Array) -> None:
    """Grey contours, each with its value. `grid` is the pair that np.meshgrid returns."""
    lines = ax.contour(*grid, heights, levels, colors=GUIDE, linewidths=0.7, linestyles="solid")
    labels = ax.clabel(lines, fmt="%.10g", fontsize=8, colors=NOTE, inline_spacing=2)
    taken: list[Array] = []  # in inches
    for label in labels:
        place = ax.transData.transform(label.get_position()) / ax.figure.dpi
        if any(np.hypot(*(place - other)) < 0.17 for other in taken):  # it would cover that one
            label.set_visible(False)
        else:
            taken.append(place)


def bowl_contours(ax: Axes, loss: Callable[[Array], Array], best: Array, count: int) -> None:
    """Fill the axes with a loss's contours, from `count` points a side. `best` gets a cross."""
    xs, ys = np.linspace(*ax.get_xlim(), count), np.linspace(*ax.get_ylim(), count)
    grid = np.stack(np.meshgrid(xs, ys))
    heights = loss(np.moveaxis(grid, 0, -1))
    contours(ax, grid, heights, contour_levels(float(loss(best)), heights.max()))
    dots(ax, best, BEST, marker="+", ms=10, mew=1.5, zorder=3)


def valley(ax: Axes, X_b: Array, y: Array, **settings: Any) -> Array:
    """Contours of the mean squared error over two parameters. Returns the lowest point."""
    best = np.asarray(np.linalg.lstsq(X_b, y)[0], dtype=float)
    loss = quadratic(X_b.T @ X_b / len(y), best, floor=np.mean((X_b @ best - y) ** 2))
    ax.set(aspect="equal", **THETA_LABELS | settings)
    bowl_contours(ax, loss, best, count=150)
    return best


def digits(
    ax: Axes, images: Array, title: str, labels: Sequence[Any] = (), **style: Any
) -> AxesImage:
    """Rows of 64 pixels as one strip of 8 x 8 pictures, with a blank column after each."""
    padded = np.pad(np.reshape(images, (-1, 8, 8)), ((0, 0), (0, 0), (0, 1)))
    ax.set(title=title, frame_on=False, yticks=[])
    ax.set_xticks(9 * np.arange(len(labels)) + 3.5, [str(label) for label in labels])
    ax.tick_params(length=0)
    shades: dict[str, Any] = {"cmap": "gray_r", "vmin": 0, "vmax": 16} | style
    return ax.imshow(np.hstack(list(padded)), interpolation="nearest", **shades)


def figure_of(ax: Axes) -> Figure:
    return cast(Figure, ax.get_figure(root=True))


def render(ax: Axes) -> Image.Image:
    """Draw the figure that holds `ax`, with one legend for all that is labelled."""
    figure = figure_of(ax)
    for axes in figure.axes:
        axes.title.set_fontsize(10.5)
    named = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if named and not figure.findobj(Legend):
        columns = min(len(named), int(figure.get_figwidth() / 1.7))
        figure.legend(
            named.values(),
            named,
            ncols=columns,
            loc="outside lower center",
            frameon=False,
            fontsize=9,
        )
    if same_color(figure.get_facecolor(), "white"):
        _ink_for_white_paper(figure)
    if fonts.chinese_font() is None:
        words = "".join(text.get_text() for text in figure.findobj(Text))
        if fonts.CHINESE.search(words):
            fonts.say_what_to_install()
    if engine := figure.get_layout_engine():
        engine.execute(figure)  # with equal aspects, one pass can clip a title
    figure.canvas.draw()
    return image(cast(FigureCanvasAgg, figure.canvas))


def _ink_for_white_paper(figure: Figure) -> None:
    """A dark style gives white to every text that is not given a colour."""
    default = matplotlib.rcParams["text.color"]
    if not same_color(default, "black"):
        for text in figure.findobj(Text):
            if same_color(text.get_color(), default):
                text.set_color("black")
        for legend in figure.findobj(Legend):
            legend.get_frame().set_facecolor("white")


def image(canvas: FigureCanvasAgg) -> Image.Image:
    """The canvas in a palette of 256 colours, which keeps saved lessons light."""
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE)
    # Quantising averages the background with its neighbours, so make it white again.
    picture.putpalette([255 if value > 250 else value for value in picture.getpalette() or []])
    return picture


def png(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "png")
    return file.getvalue()


def picture_bundle(picture: bytes, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata that show a PNG in a notebook, at its size on the screen."""
    width = Image.open(io.BytesIO(picture)).width // DENSITY
    data = {"image/png": b64encode(picture).decode(), "text/plain": alt}
    return data, {"image/png": {"width": width, "alt": alt}}


def show(ax: Axes, alt: str) -> None:
    """Show the figure that holds `ax`. JupyterLab drops alt text, so it is the caption too."""
    data, metadata = picture_bundle(png(render(ax)), alt)
    display(data, metadata=metadata, raw=True)
    display({"text/html": f"<small><i>{escape(alt)}</i></small>"}, raw=True)
