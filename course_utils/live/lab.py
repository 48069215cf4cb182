"""The widget that every lab is: controls above, then the picture, then a reading."""

import warnings
from bisect import bisect_left
from collections.abc import Collection
from typing import Any

import ipywidgets as widgets
from PIL.Image import Image

from .. import draw
from ..locale import _
from ..scene.controls import NAMES, Control, in_box
from ..scene.layout import Frame, Scene
from ..scene.overlay import Shape
from . import still
from .panel import Panel
from .sliders import Player, reset_button
from .view import View


class BaseLab(Panel):
    """`settings` is what the lab shows. The sliders, boxes, handles and buttons all change it."""

    def __init__(self, scene: Scene, sliders: dict[str, widgets.ValueWidget]) -> None:
        self.scene, self.sliders, self.boxes = scene, sliders, dict[str, widgets.Text]()
        self._opening: dict[str, Any] = {n: control.value for n, control in scene.controls.items()}
        self._opening |= {name: slider.value for name, slider in sliders.items()}
        self.settings, self._following, self._frames = dict(self._opening), False, 0
        numeric = {name: slider for name, slider in sliders.items() if name in scene.controls}
        self._positions = {name: slider.value for name, slider in numeric.items()}
        self.view = View(scene=scene.data(), sliders={n: it.model_id for n, it in numeric.items()})
        self.view.on_msg(self._heard)
        self._redraw()
        controls = [self._control(name) for name in sliders]
        bar = widgets.Box([*controls, self._buttons()]).add_class("lab-controls")
        super().__init__([bar, self.view])
        self.add_class("lab-whole")

    def _frame(self) -> Frame:
        """The overlays and the reading, for the present settings."""
        raise NotImplementedError

    def _shapes(self) -> list[Shape]:
        """What the present overlays are made of."""
        return []

    def set(self, **changes: Any) -> None:
        """Change several settings, and draw once."""
        if unknown := changes.keys() - self.settings.keys():
            raise ValueError(
                _(
                    "This lab has no {name}. It has: {settings}.",
                    name=min(unknown),
                    settings=", ".join(self.settings),
                )
            )
        for name, value in changes.items():
            control = self.scene.controls.get(name)
            self.settings[name] = value = control.within(value) if control else value
            if name in self.sliders:  # a setting can stand between two notches, but a slider cannot
                notch = control.nearest_notch(value) if control else value
                self._quietly(self.sliders[name], notch)
        self._show(changes)

    def _show(self, changed: Collection[str]) -> None:
        try:
            self._redraw()  # first, since the picture is what the eye is waiting for
        finally:
            for name in self.boxes.keys() & changed:
                self._quietly(self.boxes[name], in_box(self.settings[name]))
            if self.play and "iterations" in changed:
                self._quietly(self.play, self._rung())

    def _redraw(self) -> None:
        self.frame = self._frame()
        self.reading = self.frame["reading"]
        self.summary = f"{self.scene.alt}\n{self._settings_in_words()}\n{self.reading}"
        self._show_frame(self.frame)

    def _show_frame(self, frame: Frame) -> None:
        self._frames += 1  # the view waits for an answer, so even an equal frame must be sent
        self.view.frame = {**frame, "number": self._frames}

    def show_picture(self, picture: Image) -> None:
        """Put this under the overlays."""
        self._still = picture
        self.view.pictures = still.pieces(picture, self.scene.strips)

    def _settings_in_words(self) -> str:
        """Every slider, and every handle that has been moved."""
        return ", ".join(
            f"{NAMES.get(name, name)} = {in_box(value)}"
            for name, value in self.settings.items()
            if name in self.sliders or value != self._opening[name]
        )

    def _control(self, name: str) -> widgets.Box:
        """A slider, with a box for its number: its own readout cannot read back what it shows."""
        slider = self.sliders[name]
        slider.description = NAMES.get(name, name).replace("_", " ")
        slider.style.description_width, slider.layout.margin = "76px", "2px 8px 2px 0"
        slider.observe(lambda change: self._slid(name, change["new"]), "value")
        if name not in self.scene.controls:
            return widgets.Box([slider]).add_class("lab-control")
        slider.readout = False
        box = self.boxes[name] = widgets.Text(
            in_box(slider.value), description=slider.description, continuous_update=False
        ).add_class("lab-number")
        box.observe(lambda change: self._typed(name, self.scene.controls[name]), "value")
        return widgets.Box([slider, box]).add_class("lab-control")

    def _slid(self, name: str, position: Any) -> None:
        """The view and the slider itself both tell of a move. Whichever is first is obeyed."""
        if control := self.scene.controls.get(name):
            position = control.cleaned(position)  # a browser may answer with its own rounding
            if position == self._positions.get(name):
                return
            self._positions[name] = position
        if not self._following:
            self.settings[name] = position
            self._show([name])

    def _heard(self, view: View, event: dict[str, Any], buffers: list[bytes]) -> None:
        answered = self._frames
        try:
            self._obey(event)
        finally:
            if self._frames == answered:  # the view would wait for ever
                self._show_frame(self.frame)

    def _obey(self, event: dict[str, Any]) -> None:
        name, position = event["slider"], event["to"]
        options = getattr(self.sliders[name], "options", None)
        self._slid(name, options[position] if options else position)

    def _typed(self, name: str, control: Control) -> None:
        if self._following:
            return
        number = control.typed(self.boxes[name].value)
        self.set(
            **{name: self.settings[name] if number is None else self._setting_for(name, number)}
        )
        if note := control.objection(number, self.sliders[name].description):
            self._show_frame(self.frame | {"reading": f"{self.reading}\n{note}"})

    def _setting_for(self, name: str, number: float) -> float:
        """The setting that a typed number stands for."""
        return number

    def _quietly(self, widget: widgets.ValueWidget, value: object) -> None:
        """Make a control follow the settings, without taking that for a change to them."""
        self._following = True
        try:
            widget.value = value
        finally:
            self._following = False

    def _buttons(self) -> widgets.HBox:
        self.reset, self.play = reset_button(self._reset), None
        if "iterations" not in self.boxes:
            return widgets.HBox([self.reset])
        self._rungs = self.scene.controls["iterations"].notches()
        last = len(self._rungs) - 1
        self.play = Player(value=self._rung(), max=last, interval=120, show_repeat=False)
        self.play.layout.width = "72px"
        self.play.observe(self._tick, "value")
        return widgets.HBox([self.play, self.reset])

    def _rung(self) -> int:
        """The player counts the slider's notches."""
        return min(bisect_left(self._rungs, self.settings["iterations"]), len(self._rungs) - 1)

    def _tick(self, change: dict[str, Any]) -> None:
        if self._following:
            return
        if change["owner"].playing or change["new"] == 0:
            self.set(iterations=self._rungs[change["new"]])
        else:  # this tick was already on its way when Reset stopped the player
            self._quietly(change["owner"], self._rung())

    def _reset(self, button: widgets.Button) -> None:
        if self.play:
            self.play.playing = False
        self.set(**self._opening)

    def snapshot(self) -> bytes:
        """A PNG of the lab as it is now, with its settings and its reading."""
        if settings := self._settings_in_words():
            heading = _(
                "A snapshot at {settings}. Run the cell to make it live.", settings=settings
            )
        else:
            heading = _("A snapshot. Run the cell to make it live.")
        with warnings.catch_warnings():  # the reading may quote a column's name, in any script
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            return still.snapshot(self._still, self._shapes(), f"{heading}\n{self.reading}")

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs)
        picture, about_it = draw.picture_bundle(self.snapshot(), self.summary)
        return data | picture, metadata | about_it

    def close(self) -> None:
        super().close()
        for name in ("sliders", "boxes", "view", "reset", "play", "scene", "frame", "_still"):
            self.__dict__.pop(name, None)
