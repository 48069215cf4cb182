"""The model that an edited lab cell asks for."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from course_utils.labs.models.loss import Loss
from course_utils.scene.model import Model

from .cells import LabRecord


class Refusal(Exception):
    """The page cannot do what the cell asks. The message says why."""


@dataclass
class LabCall:
    arguments: dict[str, Any]


@contextlib.contextmanager
def noting_calls(record: LabRecord) -> Iterator[None]:
    """A lab's own module needs matplotlib. Meanwhile its function only notes its arguments."""

    def note(*args: Any, **kwargs: Any) -> LabCall:
        bound = record.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return LabCall(bound.arguments)

    module = sys.modules[record.module] = ModuleType(record.module)
    setattr(module, record.function, note)
    try:
        yield
    finally:
        sys.modules.pop(record.module, None)


def model_for(record: LabRecord, call: LabCall, words: dict[str, str]) -> Model:
    """What went into the still picture cannot change, unless the page can draw that again.

    Data that are left out are the lesson's.
    """
    arguments = dict(record.arguments)
    for name, value in call.arguments.items():
        if record.model is Loss or name == "gradient":
            arguments[name] = value
        elif value is not None and not np.array_equal(value, arguments[name]):
            raise Refusal(words["fixed_argument"].format(name=name))
    return record.model(**arguments)
