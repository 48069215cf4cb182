"""A lab whose moving parts are matplotlib artists."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg

from .. import draw
from ..locale import _
from ..scene.layout import Frame, Scene
from ..scene.overlay import Shape
from . import still
from .lab import BaseLab
from .recorder import record
from .sliders import control_of


class Lab(BaseLab):
    """`update(**values)` moves the animated artists of `ax`'s figure, and returns a reading.

    Each control is labelled with its keyword. A slider called `iterations` gets a play button.
    """

    def __init__(
        self, ax: Axes, update: Callable[..., str], alt: str, **sliders: widgets.ValueWidget
    ) -> None:
        for name, slider in sliders.items():
            if not isinstance(slider, widgets.ValueWidget):
                raise TypeError(
                    _(
                        "{name} must be a widget with a value, such as live.slider(...), not "
                        "{kind}.",
                        name=name,
                        kind=type(slider).__name__,
                    )
                )
        figure: Any = ax.figure
        self._figure, self._update = figure, update
        figure.set_dpi(100 * draw.DENSITY)
        FigureCanvasAgg(figure)
        update(**{name: slider.value for name, slider in sliders.items()})  # it may set a title
        png = still.picture(figure)
        record(figure)  # refuse what cannot be drawn, before there is a widget to leave behind
        controls = {name: found for name, s in sliders.items() if (found := control_of(s))}
        _width, height = figure.canvas.get_width_height()
        scene = Scene(alt, height, still.strips(figure), controls=controls)
        FigureCanvasAgg(figure)  # a fresh canvas lets go of the pixels
        super().__init__(scene, png, sliders)

    def _frame(self) -> Frame:
        self._figure.stale = False  # only a change to what is not animated makes it stale
        reading = self._update(**self.settings)
        if self._figure.stale:
            self._show_still(still.picture(self._figure))
        overlays = self.scene.overlays(self._shapes())
        return Frame(overlays=overlays, handles={}, reading="" if reading is None else str(reading))

    def _shapes(self) -> list[Shape]:
        return record(self._figure)

    def _taken(self, name: str, number: float) -> float:
        """`update` may know what to do with the choices that it listed, and with no others."""
        control = self.scene.controls[name]
        return control.nearest_notch(number) if control.rungs and name != "iterations" else number

    def close(self) -> None:
        super().close()
        for name in ("_figure", "_update"):
            self.__dict__.pop(name, None)
