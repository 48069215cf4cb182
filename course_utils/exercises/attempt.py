"""Run a learner's code, and tell a stub from an attempt and their error from ours."""

import dis
import itertools
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..checks import Array
from ..optimize import Gradient

STEPS = 4  # a loop is judged by its first iterates, since many wrong loops end in the right place
DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


class NotAttempted(Exception):
    """The `...` of the stub is still there."""


class Overwritten(Exception):
    """A loop changed an iterate after yielding it."""


@dataclass(repr=False)
class LoopGradient:
    """The gradient handed to a learner's loop. It ends a loop that would hang the check."""

    formula: str
    gradient: Gradient
    calls: int = 0

    def __call__(self, point: Array) -> Array:
        self.calls += 1
        if self.calls > 20_000:
            raise RuntimeError("the loop took 20,000 steps and never yielded. Is `yield` in it?")
        return self.gradient(np.asarray(point, dtype=float))

    def __repr__(self) -> str:
        return self.formula


def first_iterates(steps: Iterable[Any]) -> list[Any]:
    yielded = [(point, np.array(point)) for point in itertools.islice(steps, STEPS)]
    if any(point is ... for point, _ in yielded):
        raise NotAttempted
    if any(np.array(point).tobytes() != as_it_was.tobytes() for point, as_it_was in yielded):
        raise Overwritten(
            "You changed an array in place after yielding it, so a list of your steps forgets "
            "where it has been. Build a new array: a = a + b does, while a += b overwrites."
        )
    return [point for point, _ in yielded]


def call(function: Any, *arguments: Any) -> Any:
    """function(*arguments), unless it is still a stub."""
    try:
        result = function if function is ... else function(*arguments)
    except NotImplementedError:
        raise NotAttempted from None
    if result is ... or (result is None and _is_empty(function)):
        raise NotAttempted
    return result


def _is_empty(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and all(op.opname in DOES_NOTHING for op in dis.get_instructions(code))


def explain_error(error: BaseException) -> str:
    """The error and the learner's line that raised it, with no frames of ours or of numpy's."""
    libraries = (Path(__file__).parents[1], Path(np.__file__).parents[1])
    theirs = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not any(map(Path(frame.filename).is_relative_to, libraries))
    ]
    text = traceback.format_exception_only(error)[0].strip()
    if not theirs:
        return text
    return f"{text}\nin {theirs[-1].name}, line {theirs[-1].lineno}:  {theirs[-1].line}"
