"""What a lab computes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ..locale import _
from .controls import Control, Handle, Settings, coordinate


class Labels(NamedTuple):
    """Words that move: one text for each row of points."""

    points: ArrayLike
    texts: Sequence[str]


def numbers_at(points: ArrayLike, numbers: Iterable[float], spec: str) -> Labels:
    """A number at each point, written by this format."""
    return Labels(points, [format(number, spec) for number in numbers])


Marks = dict[str, ArrayLike | Labels]


class Moment(NamedTuple):
    marks: Marks  # named points, in the units of the data; one that is left out is not drawn
    reading: str


@dataclass(eq=False)
class Model:
    """`model.at(**settings)` is the `Moment` that these settings give, whatever came before.

    A model's fields are arrays, numbers, words and the learner's functions, so
    `type(model)(**model.arguments())` is the same model.
    """

    def __post_init__(self) -> None:
        self.controls: dict[str, Control] = {}
        self.handles: dict[str, Handle] = {}
        self.prepare()

    def prepare(self) -> None:
        """Do all that needs doing only once, and fill in `controls` and `handles`."""
        raise NotImplementedError

    def at(self, *args: Any, **settings: Any) -> Moment:
        raise NotImplementedError

    def add_start(self, limits: Sequence[Sequence[float]], **opening: float) -> None:
        """A point to drag, whose mark is "start". Each keyword is a coordinate's setting."""
        for name, ends in zip(opening, limits, strict=True):
            self.controls[name] = coordinate(opening[name], ends)
        self.handles["start"] = Handle("point", list(opening), _("The start"))

    def add_start_angle(self, slider: bool = False) -> None:
        """The same, for a start that is a direction."""
        self.controls["start_angle"] = Control(120, 0, 360, 1, slider=slider)
        self.handles["start"] = Handle("bearing", ["start_angle"], _("The tip of the starting w"))

    def arguments(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def opening(self) -> Settings:
        return {name: control.value for name, control in self.controls.items()}
