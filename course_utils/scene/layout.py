"""Where a model's marks go in the picture, and how they look."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .controls import PIXELS_PER_DEGREE, Control, Handle, Settings
from .model import Labels, Marks, Model
from .overlay import Box, Shape, Style, svg

SCALES: dict[str, Callable[..., Array]] = {"linear": np.asarray, "log": np.log, "log1p": np.log1p}
SLACK = 12  # pixels by which a handle may stand outside its panel, and still be whole


class Frame(TypedDict):
    """All that the view needs, to show one moment."""

    overlays: list[str]  # SVG, one for each strip
    handles: dict[str, list[float]]  # where each one is, in pixels
    reading: str


@dataclass(frozen=True)
class Viewport:
    """A panel of the picture. One that holds a handle has linear scales."""

    box: Box
    xlim: Sequence[float]
    ylim: Sequence[float]
    xscale: str = "linear"
    yscale: str = "linear"

    def pixels(self, points: Array) -> Array:
        left, top, right, bottom = self.box
        pixels = np.empty_like(points, dtype=float)
        pixels[:, 0] = _stretch(points[:, 0], self.xscale, self.xlim, left, right)
        pixels[:, 1] = _stretch(points[:, 1], self.yscale, self.ylim, bottom, top)
        return pixels

    def points(self, pixels: Array) -> Array:
        left, top, right, bottom = self.box
        shares = (pixels - [left, bottom]) / [right - left, top - bottom]
        lows, highs = np.transpose([self.xlim, self.ylim])
        return lows + shares * (highs - lows)


def _stretch(values: Array, scale: str, limits: Sequence[float], near: float, far: float) -> Array:
    scaled = SCALES[scale]
    low, high = scaled(limits)
    return (scaled(values) - low) * ((far - near) / (high - low)) + near


@dataclass(frozen=True)
class Layer:
    panel: int
    style: Style


@dataclass(frozen=True)
class Scene:
    """A lab's figure, as plain data. It is cut into upright strips, which can wrap."""

    alt: str
    height: int
    strips: Sequence[Sequence[int]]  # the left and right of each
    panels: Sequence[Viewport] = ()
    layers: dict[str, Layer] = field(default_factory=dict)  # by mark, the lowest first
    controls: dict[str, Control] = field(default_factory=dict)
    handles: dict[str, Handle] = field(default_factory=dict)

    def data(self) -> dict[str, Any]:
        """For JSON."""
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Scene":
        return cls(
            data["alt"],
            data["height"],
            data["strips"],
            [Viewport(**panel) for panel in data["panels"]],
            {n: Layer(it["panel"], Style(**it["style"])) for n, it in data["layers"].items()},
            {name: Control(**control) for name, control in data["controls"].items()},
            {name: Handle(**handle) for name, handle in data["handles"].items()},
        )

    def frame(self, model: Model, settings: Settings) -> Frame:
        """The overlays and the reading, for these settings."""
        marks, reading = model.at(**settings)
        handles = {}
        for name, handle in self.handles.items():
            if handle.kind == "view":
                handles[name] = [PIXELS_PER_DEGREE * settings[angle] for angle in handle.settings]
            else:
                handles[name] = self._pixels(name, marks[name])[0].tolist()
        return Frame(overlays=self.overlays(self.shapes(marks)), handles=handles, reading=reading)

    def moved(self, settings: Settings, frame: Frame, event: dict[str, Any]) -> Settings:
        """The settings that an event from the view changes. `frame` is the one for `settings`."""
        name = event["handle"]
        handle, panel = self.handles[name], self.panels[self.layers[name].panel]
        if "nudge" in event:
            return handle.nudged(self.controls, settings, *event["nudge"])
        pixels = np.array([frame["handles"][name], event["to"]])
        at, to = pixels / PIXELS_PER_DEGREE if handle.kind == "view" else panel.points(pixels)
        return handle.dragged(self.controls, settings, at, to)

    @np.errstate(all="ignore")
    def shapes(self, marks: Marks) -> list[Shape]:
        if unknown := marks.keys() - self.layers.keys():
            raise KeyError(f"The figure gives no look to the mark {min(unknown)!r}.")
        shapes = []
        for name, layer in self.layers.items():
            if name not in marks:
                continue
            mark, box = marks[name], self.panels[layer.panel].box
            if isinstance(mark, Labels):
                strip = next(strip for strip in self.strips if strip[0] <= box[0] < strip[1])
                whole = (strip[0], 0, strip[1], self.height)  # a label may stand in the margin
                shapes.append(Shape(layer.style, self._pixels(name, mark), whole, mark.texts))
            elif name in self.handles:
                shapes += _knob(layer.style, self._pixels(name, mark), box)
            else:
                shapes.append(Shape(layer.style, self._pixels(name, mark), box))
        return shapes

    def overlays(self, shapes: list[Shape]) -> list[str]:
        return [
            svg(shape for shape in shapes if shape.clip[0] < right and shape.clip[2] > left)
            for left, right in self.strips
        ]

    def _pixels(self, name: str, mark: ArrayLike | Labels) -> Array:
        points = mark.points if isinstance(mark, Labels) else mark
        return self.panels[self.layers[name].panel].pixels(np.asarray(points).reshape(-1, 2))


def _knob(style: Style, at: Array, box: Box) -> list[Shape]:
    """A ring in a halo: the look of everything that can be dragged."""
    roomy = np.add(box, [-SLACK, -SLACK, SLACK, SLACK]).tolist()
    return [
        Shape(replace(style, color=style.color[:7] + "38", dot=2 * style.dot), at, roomy),
        Shape(style, at, roomy),
        Shape(replace(style, color="#ffffff", dot=0.55 * style.dot), at, roomy),
    ]
