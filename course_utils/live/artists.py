"""A lab whose moving parts are matplotlib artists. Agg draws them over the rest at each move."""

from collections.abc import Callable

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg

from .. import draw
from ..locale import _
from ..scene.layout import Frame, Scene
from . import still
from .lab import BaseLab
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
        self._figure, self._update = draw.figure_of(ax), update
        self._figure.set_dpi(100 * draw.DENSITY)
        self._canvas = FigureCanvasAgg(self._figure)
        update(**{name: slider.value for name, slider in sliders.items()})  # it may set a title
        self._draw_still()
        controls = {name: found for name, s in sliders.items() if (found := control_of(s))}
        _width, height = self._canvas.get_width_height()
        scene = Scene(alt, height, still.strips(self._figure), controls=controls)
        super().__init__(scene, sliders)

    def _moving(self) -> list[Artist]:
        """The animated artists, the lowest first."""
        parts: list[Artist] = [self._figure, *self._figure.axes]
        artists = [child for part in parts for child in part.get_children()]
        moving = [artist for artist in artists if artist.get_animated() and artist.get_visible()]
        return sorted(moving, key=Artist.get_zorder)

    def _draw_still(self) -> None:
        moving = self._moving()
        for artist in moving:
            artist.set_visible(False)  # matplotlib would draw even an animated image
        still.picture(self._figure)
        for artist in moving:
            artist.set_visible(True)
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)

    def _frame(self) -> Frame:
        self._figure.stale = False  # only a change to what is not animated makes it stale
        reading = self._update(**self.settings)
        if self._figure.stale:
            self._draw_still()
        self._canvas.restore_region(self._background)
        for artist in self._moving():
            self._figure.draw_artist(artist)
        self.show_picture(draw.image(self._canvas))
        overlays = [""] * len(self.scene.strips)
        return Frame(overlays=overlays, handles={}, reading="" if reading is None else str(reading))

    def _setting_for(self, name: str, number: float) -> float:
        """`update` may know what to do with the choices that it listed, and with no others."""
        control = self.scene.controls[name]
        return control.nearest_notch(number) if control.rungs and name != "iterations" else number

    def close(self) -> None:
        super().close()
        for name in ("_figure", "_update", "_canvas", "_background"):
            self.__dict__.pop(name, None)
