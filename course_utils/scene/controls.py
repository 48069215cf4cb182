"""A lab's settings, and the handles that change them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .._arrays import Array
from ..locale import _
from .geometry import bearing, round_number

Settings = dict[str, float]

TO_ASCII = str.maketrans("−－＋。．，ｅＥ", "--+..,ee")  # float() itself knows the wide digits
PIXELS_PER_DEGREE = 3  # of a drag that turns a view

# What a learner reads for each of the course's sliders. Any other setting shows its own name.
NAMES = {
    "angle": _("angle"),
    "batch_size": _("batch_size"),
    "bearing": _("bearing"),
    "correlation": _("correlation"),
    "decay": _("decay"),
    "distance": _("distance"),
    "eta": _("eta"),
    "flatten": _("flatten"),
    "iterations": _("iterations"),
    "momentum": _("momentum"),
    "narrowness": _("narrowness"),
    "noise": _("noise"),
    "shift_x1": _("shift_x1"),
    "shift_x2": _("shift_x2"),
    "spread_x1": _("spread_x1"),
    "spread_x2": _("spread_x2"),
    "start_angle": _("start_angle"),
    "tilt": _("tilt"),
    "turn": _("turn"),
}


@dataclass(frozen=True)
class Control:
    """One setting: where it opens, and the values that it may take."""

    value: float
    low: float
    high: float
    step: float = 0  # between notches; in powers of ten, if `log`
    log: bool = False
    rungs: Sequence[float] = ()  # uneven notches, in place of `step`
    whole: bool = False
    slider: bool = True  # if not, only a handle moves it

    def notches(self) -> list[float]:
        """The positions of its slider."""
        if self.rungs:
            return list(self.rungs)
        return [self._notch(n) for n in range(self._last_notch() + 1)]

    def nearest_notch(self, value: float) -> float:
        if self.rungs:
            return min(self.rungs, key=lambda rung: abs(rung - value))
        return self._notch(min(round(self._steps_to(value)), self._last_notch()))

    def _steps_to(self, value: float) -> float:
        return (math.log10(value / self.low) if self.log else value - self.low) / self.step

    def _last_notch(self) -> int:
        return int(self._steps_to(self.high) + 1e-6)

    def _notch(self, n: int) -> float:
        if self.log:
            return self.within(float(f"{self.low * 10 ** (n * self.step):g}"))
        return self.within(tidy(tidy(self.low) + tidy(n * self.step)))

    def cleaned(self, value: float) -> float:
        """A browser's slider gives -2.8e-14 for 0. This is the notch that it means, if any."""
        if self.rungs or abs(math.remainder(self._steps_to(value), 1)) > 1e-4:
            return value
        return self.nearest_notch(value)

    def within(self, value: float) -> float:
        """The nearest value that is allowed. It may lie between two notches."""
        value = min(max(value, self.low), self.high)
        return round(value) if self.whole else value

    def snapped(self, value: float) -> float:
        """The nearest whole number of steps that is allowed."""
        return self.within(tidy(round(value / self.step) * self.step))

    def typed(self, text: str) -> float | None:
        """The number that was typed, if it is one. A comma is a decimal mark, except in a count."""
        try:
            number = float(text.translate(TO_ASCII).replace(",", "" if self.whole else "."))
        except ValueError:
            return None
        return number if math.isfinite(number) else None

    def objection(self, number: float | None, description: str) -> str:
        """What to say of a typed number that cannot be taken as it is. Empty, if it can."""
        if number is not None and self.low <= number <= self.high:
            return ""
        low, high = f"{self.low:g}", f"{self.high:g}"
        return _(
            "{description} takes a number from {low} to {high}.",
            description=description,
            low=low,
            high=high,
        )


def tidy(value: float) -> float:
    """0.3, for 0.30000000000000004."""
    return float(f"{value:.12g}")


def in_box(value: object) -> str:
    """A setting, as its box shows it: a notch briefly, and a typed number to its last digit."""
    return f"{value:z.12g}" if isinstance(value, float) else str(value)


def coordinate(value: float, limits: Sequence[float]) -> Control:
    """A setting that only a handle moves, within these limits."""
    low, high = limits
    return Control(float(value), low, high, round_number((high - low) / 150), slider=False)


def log_control(value: float, low: float, high: float, step: float = 0.1) -> Control:
    return Control(value, low, high, step, log=True)


def rung_control(value: float, rungs: Sequence[float], whole: bool = False) -> Control:
    return Control(value, min(rungs), max(rungs), rungs=tuple(rungs), whole=whole)


def step_count(value: int, most: int) -> Control:
    """Single steps at first, where each one shows, and then ever longer strides."""
    rungs = [*range(30), *range(30, 100, 5), *range(100, 300, 20), *range(300, 1000, 50)]
    rungs += range(1000, most, 200)
    return rung_control(value, sorted({n for n in rungs if n < most} | {value, most}), whole=True)


@dataclass(frozen=True)
class Handle:
    """Something to grab. The model says where a point or a bearing is, in a mark of its name.

    point    `settings` are its x and, if there are two, its y
    bearing  `settings` are its angle about the origin and, if there are two, its distance
    view     `settings` are a camera's turn and tilt, and the whole panel is the handle
    """

    kind: Literal["point", "bearing", "view"]
    settings: Sequence[str]
    label: str
    size: float = 0  # of the area that can be grabbed, as a share of the panel; 0 for a fingertip
    magnets: Sequence[float] = ()  # angles too exact to hit by hand

    def dragged(
        self, controls: dict[str, Control], now: Settings, at: Array, to: Array
    ) -> Settings:
        """The settings that take it from one point to another. A view's points are in degrees."""
        if self.kind == "bearing":
            wanted = [float(bearing(to)) % 360, math.hypot(*to)]
        else:
            moves = zip(self.settings, to - at, strict=False)
            wanted = [now[name] + move for name, move in moves]
        changes = self._allowed(controls, wanted)
        for magnet in self.magnets:
            if abs(wanted[0] - magnet) < 1.5:
                changes[self.settings[0]] = magnet
        return changes

    def nudged(self, controls: dict[str, Control], now: Settings, right: int, up: int) -> Settings:
        """The settings after so many presses of the arrow keys."""
        strides = [right + up] if len(self.settings) == 1 else [right, up]
        if self.kind == "view":
            strides = [5 * right, -5 * up]
        wanted = [
            now[name] + stride * controls[name].step
            for name, stride in zip(self.settings, strides, strict=True)
        ]
        return self._allowed(controls, wanted)

    def _allowed(self, controls: dict[str, Control], wanted: list[float]) -> Settings:
        if self.kind != "point":
            wanted = [wanted[0] % 360, *wanted[1:]]
        pairs = zip(self.settings, wanted, strict=False)
        return {name: controls[name].snapped(value) for name, value in pairs}
