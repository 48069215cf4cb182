"""A lab whose moving parts come from a numpy model."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex

from .. import draw
from ..scene import layout
from ..scene.model import Model
from ..scene.overlay import Shape, Style
from . import still
from .lab import BaseLab
from .sliders import slider_for

POINT = 100 * draw.DENSITY / 72  # in pixels
SCALE_NAMES = {"linear": "linear", "log": "log", "function": "log1p"}  # see labs.figures.step_axis

Look = tuple[Axes, Style]


def layer(
    ax: Axes,
    color: str = draw.ANSWER,
    lw: float = 0,
    ms: float = 0,
    dashed: bool = False,
    alpha: float = 1,
    fill: float = 0,
) -> Look:
    """A line `lw` points wide, dots `ms` points across, and an inside of opacity `fill`."""
    return ax, Style(
        color=to_hex((color, alpha), keep_alpha=alpha < 1),
        width=lw * POINT,
        dashes=(4 * lw * POINT, 3 * lw * POINT) if dashed else (),
        dot=ms * POINT,
        fill=to_hex((color, fill), keep_alpha=True) if fill else "none",
    )


def label(ax: Axes, color: str = draw.BEST, size: float = 9, anchor: str = "middle") -> Look:
    return ax, Style(color=color, font=size * POINT, anchor=anchor)


def handle(ax: Axes, color: str = draw.ANSWER, ms: float = 9) -> Look:
    return layer(ax, color, ms=ms)


class ModelLab(BaseLab):
    """`looks` gives each of the model's marks its panel and style, the lowest first."""

    def __init__(self, model: Model, alt: str, looks: dict[str, Look]) -> None:
        self.model = model
        first_panel, _style = next(iter(looks.values()))
        figure = draw.figure_of(first_panel)
        picture = still.picture(figure)
        scene = layout.Scene(
            alt,
            picture.height,
            still.strips(figure),
            [_viewport(ax, picture.height) for ax in figure.axes],
            {n: layout.Layer(figure.axes.index(ax), style) for n, (ax, style) in looks.items()},
            model.controls,
            model.handles,
        )
        FigureCanvasAgg(figure)  # a fresh canvas lets go of the pixels
        sliders = {
            n: slider_for(control) for n, control in model.controls.items() if control.slider
        }
        super().__init__(scene, sliders)
        self.show_picture(picture)

    def _frame(self) -> layout.Frame:
        return self.scene.frame(self.model, self.settings)

    def _shapes(self) -> list[Shape]:
        return self.scene.shapes(self.model.at(**self.settings).marks)

    def _obey(self, event: dict[str, Any]) -> None:
        if "handle" not in event:
            return super()._obey(event)
        changes = self.scene.moved(self.settings, self.frame, event)
        if event.get("held"):  # the sliders catch up on release: moving them too costs frames
            self.settings |= changes
            self._redraw()
        else:
            self.set(**changes)

    def close(self) -> None:
        super().close()
        self.__dict__.pop("model", None)


def _viewport(ax: Axes, height: int) -> layout.Viewport:
    left, bottom, right, top = map(float, ax.bbox.extents)
    return layout.Viewport(
        (left, height - top, right, height - bottom),
        ax.viewLim.intervalx.tolist(),
        ax.viewLim.intervaly.tolist(),
        SCALE_NAMES[ax.get_xscale()],
        SCALE_NAMES[ax.get_yscale()],
    )
