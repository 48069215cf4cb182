"""What a lab computes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from .._arrays import Array
from .controls import Control, Handle, Settings


class Labels(NamedTuple):
    """Words that move: one text for each row of points."""

    points: Array
    texts: Sequence[str]


Marks = dict[str, Array | Labels]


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

    def arguments(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def opening(self) -> Settings:
        return {name: control.value for name, control in self.controls.items()}
