"""The ipywidgets controls of a lab."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from numbers import Real

import ipywidgets as widgets
import numpy as np
import traitlets

from ..locale import _
from ..scene.controls import Control, rung_control, step_count

FINEST = 1e-6  # the browser's slider rounds to seven decimals


class Player(widgets.Play):
    """The page calls it `playing` in ipywidgets 8, and `_playing` in 7. This has both, as one."""

    playing = traitlets.Bool().tag(sync=True)
    _playing = traitlets.Bool().tag(sync=True)

    @traitlets.observe("playing", "_playing")
    def _agree(self, change: dict[str, bool]) -> None:
        self.playing = self._playing = change["new"]


def slider(value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    decimals = max(0, -int(Decimal(f"{step:g}").as_tuple().exponent))
    return widgets.FloatSlider(value, min=low, max=high, step=step, readout_format=f".{decimals}f")


def log_slider(value: float, low: float, high: float, step: float = 0.1) -> widgets.FloatLogSlider:
    """From 10 ** low to 10 ** high."""
    return widgets.FloatLogSlider(value, min=low, max=high, step=step, readout_format=".1e")


def choices(value: object, options: Sequence[object]) -> widgets.SelectionSlider:
    return widgets.SelectionSlider(options=options, value=value)


def iterations(value: int, most: int) -> widgets.SelectionSlider:
    """Single steps at first, where each one shows, and then ever longer strides."""
    return choices(value, step_count(value, most).rungs)


def reset_button(on_click: Callable[[widgets.Button], None]) -> widgets.Button:
    button = widgets.Button(description=_("Reset"), icon="undo", layout={"width": "84px"})
    button.on_click(on_click)
    return button


def slider_for(control: Control) -> widgets.ValueWidget:
    if control.log:
        low, high = np.log10([control.low, control.high])
        return log_slider(control.value, low, high, control.step)
    if control.step < FINEST:
        return choices(control.nearest_notch(control.value), control.notches())
    if control.whole:
        return widgets.IntSlider(control.value, control.low, control.high, control.step)
    return slider(control.value, control.low, control.high, control.step)


def control_of(widget: widgets.ValueWidget) -> Control | None:
    """The numbers that a slider offers. None, for any other kind of widget."""
    if isinstance(widget, widgets.FloatLogSlider):
        low, high = widget.base**widget.min, widget.base**widget.max
        return Control(widget.value, low, high, widget.step * np.log10(widget.base), log=True)
    if isinstance(widget, widgets.FloatSlider | widgets.IntSlider):
        whole = isinstance(widget, widgets.IntSlider)
        return Control(widget.value, widget.min, widget.max, widget.step or 0.1, whole=whole)
    if isinstance(widget, widgets.SelectionSlider) and all(
        isinstance(option, Real) for option in widget.options
    ):
        whole = all(isinstance(option, int) for option in widget.options)
        return rung_control(widget.value, widget.options, whole)
    return None
