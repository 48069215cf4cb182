"""Sliders and a matplotlib figure, joined into one fast widget.

What stands still is drawn once, as a PNG. A slider move sends only the artists marked
`animated=True`, as SVG laid over it.
"""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes

from . import draw, overlay


class Panel(widgets.VBox):
    """A widget that saves as a picture, and frees its memory when its cell is run again."""

    _by_cell: dict[str, tuple[str, list["Panel"]]] = {}
    picture, summary = b"", ""

    def __init__(self, children: list[Any]) -> None:
        super().__init__(children)
        if kernel := getattr(get_ipython(), "kernel", None):
            request = kernel.get_parent()
            cell = request["metadata"].get("cellId") or request["content"].get("code")
            run, made = self._by_cell.get(cell, ("", []))
            if run != request["header"]["msg_id"]:
                while made:
                    made.pop().close()
            self._by_cell[cell] = (request["header"]["msg_id"], [*made, self])

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = draw.picture_bundle(self.picture, self.summary)
        return super()._repr_mimebundle_(**kwargs) | data, metadata

    def __repr__(self) -> str:
        return self.summary

    def close(self) -> None:
        if self.comm is not None:
            _close_parts(self)
            super().close()
            self.children, self.picture = (), b""  # IPython's Out keeps the closed widget alive


def _close_parts(widget: Any) -> None:
    widget.unobserve_all()
    for name in ("layout", "style", "children"):
        parts = getattr(widget, name, ())
        for part in parts if isinstance(parts, tuple) else [parts]:
            _close_parts(part)
            part.close()


class Lab(Panel):
    """`update(**values)` moves the animated artists of `ax`'s figure, and returns a reading.

    Each slider is labelled with its keyword. One called `iterations` gets a play button.
    """

    def __init__(self, ax: Axes, update: Callable[..., str], alt: str, **sliders: Any) -> None:
        self.sliders, self._update, self._alt = sliders, update, alt
        self._opening = {name: slider.value for name, slider in sliders.items()}
        figure: Any = ax.figure
        self._moving = [a for axes in figure.axes for a in axes.get_children() if a.get_animated()]
        self._moving.sort(key=lambda artist: artist.zorder)
        for image in (image for axes in figure.axes for image in axes.images):
            image.set_visible(not image.get_animated())  # matplotlib draws even animated images
        canvas = draw.render(ax)
        figure.set_layout_engine("none")
        self._size = width, _ = canvas.get_width_height()

        stacked = {"grid_area": "1 / 1", "width": "100%", "margin": "0", "height": "auto"}
        still = widgets.Image(value=draw.png(canvas), layout=stacked | {"align_self": "flex-start"})
        self.view = widgets.HTML(layout=stacked)
        stack = {"grid_template_columns": "100%", "max_width": f"{width // draw.DENSITY}px"}
        super().__init__([self._controls(), widgets.GridBox([still, self.view], layout=stack)])
        self._redraw()
        for artist in self._moving:
            artist.set_visible(True)
            artist.axes.draw_artist(artist)
        self.picture = draw.png(canvas)
        type(canvas)(figure)  # a fresh canvas lets go of the pixels

    def _controls(self) -> widgets.Box:
        for name, slider in self.sliders.items():
            slider.description = name.replace("_", " ")
            slider.layout.width, slider.style.description_width = "370px", "78px"
            slider.layout.margin = "2px"
            slider.observe(self._redraw, "value")
        self.reset = reset_button(self._reset)
        buttons = [self.reset]
        if steps := self.sliders.get("iterations"):
            self.play = widgets.Play(max=len(steps.options) - 1, interval=120, show_repeat=False)
            widgets.dlink((steps, "index"), (self.play, "value"))
            self.play.observe(self._tick, "value")
            buttons.insert(0, self.play)
        parts = [*self.sliders.values(), widgets.HBox(buttons)]
        return widgets.Box(parts, layout={"flex_flow": "row wrap"})

    def _tick(self, _: Any) -> None:
        if self.play.playing or self.play.value == 0:
            self.sliders["iterations"].index = self.play.value
        else:  # this tick was already on its way when Reset stopped the player
            self.play.value = self.sliders["iterations"].index

    def _reset(self, _: Any) -> None:
        if "iterations" in self.sliders:
            self.play.playing = False
        for name, value in self._opening.items():
            self.sliders[name].value = value

    def _redraw(self, _: Any = None) -> None:
        values = {name: slider.value for name, slider in self.sliders.items()}
        self.reading = self._update(**values)
        settings = ", ".join(f"{name} = {value:g}" for name, value in values.items())
        self.summary = f"{self._alt}\n{settings}\n{self.reading}"
        # One widget holds picture and reading, so a move is one message. Its height is fixed.
        self.view.value = (
            f'<svg viewBox="0 0 {self._size[0]} {self._size[1]}" role="img" '
            f'aria-label="{escape(self._alt)}" style="display:block;position:relative;width:100%" '
            'fill="none" stroke-linecap="round" stroke-linejoin="round">'
            f"{''.join(map(overlay.svg, self._moving))}</svg>"
            '<div role="status" style="height:4.4em;line-height:1.4;padding-top:.3em;'
            f'font-size:1.08em;overflow:auto;white-space:pre-line">{escape(self.reading)}</div>'
        )

    def close(self) -> None:
        super().close()
        for name in ("sliders", "view", "reset", "play", "_update", "_moving"):
            self.__dict__.pop(name, None)


def reset_button(on_click: Callable[[Any], None]) -> widgets.Button:
    button = widgets.Button(description="Reset", icon="undo", layout={"width": "84px"})
    button.on_click(on_click)
    return button


def slider(value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    decimals = len(f"{step:g}".partition(".")[2])
    return widgets.FloatSlider(value, min=low, max=high, step=step, readout_format=f".{decimals}f")


def log_slider(value: float, low: int, high: int, step: float = 0.1) -> widgets.FloatLogSlider:
    """From 10 ** low to 10 ** high."""
    return widgets.FloatLogSlider(value, min=low, max=high, step=step, readout_format=".1e")


def choices(value: float, options: list[Any]) -> widgets.SelectionSlider:
    return widgets.SelectionSlider(options=options, value=value)


def iterations(value: int, most: int) -> widgets.SelectionSlider:
    """Single steps at first, where each one shows, and then ever longer strides."""
    rungs = [*range(30), *range(30, 100, 5), *range(100, 300, 20), *range(300, 1000, 50)]
    return choices(value, [n for n in [*rungs, *range(1000, most, 200)] if n < most] + [most])
