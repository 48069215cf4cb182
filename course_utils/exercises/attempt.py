"""Run a learner's code, and tell a stub from an attempt and their error from ours."""

import contextlib
import dis
import inspect
import itertools
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

STEPS = 4  # a loop is judged by its first iterates, since many wrong loops end in the right place
DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
ADVICE = {
    r"name '[mB]' is not": "The formula's letter is not defined yet. Count the rows with len().",
    r"name 'direction' is not": "Import it first: from course_utils.pca import direction",
    r"^gradient\(\) takes": "This `gradient` already knows the data. Give it only the point.",
    r"operand.*'function'": "You used a function as if it were a number. Call it, with brackets.",
    r"bitwise_xor|for \^": "In Python, a power is written **, not ^.",
    r"^matmul|not aligned": (
        "The two sides of a product do not fit: the left needs as many columns as the right has "
        "rows. Check their order, and whether one needs .T."
    ),
    r"could not be broadcast": (
        "Two shapes do not match. *, /, + and - work entry by entry; the matrix product is @."
    ),
    r"never ends": "Your code is still running after a million lines, so it was stopped.",
}


class NotAttempted(Exception):
    """The `...` of the stub is still there."""


class Overwritten(Exception):
    """A loop changed an iterate after yielding it."""


class Endless(BaseException):
    """Not an Exception, so that a learner's own `except` cannot swallow it."""


@contextlib.contextmanager
def patience(lines: int = 1_000_000) -> Iterator[None]:
    """End a loop that would hang the notebook."""
    counted, before = itertools.count(), sys.gettrace()

    def trace(*_: Any) -> Any:
        if next(counted) > lines:
            raise Endless("this loop never ends. Is a `yield` or a `return` missing from it?")
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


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
    libraries = [Path(file).parents[1] for file in (__file__, np.__file__)]
    theirs = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not any(map(Path(frame.filename).is_relative_to, libraries))
    ]
    text = f"{type(error).__name__}: {error}"
    if not theirs:
        return text
    return f"{text}\nin {theirs[-1].name}, line {theirs[-1].lineno}:  {theirs[-1].line}"


def advise(error: BaseException) -> str:
    """What a beginner's error usually means."""
    meant = (advice for pattern, advice in ADVICE.items() if re.search(pattern, str(error)))
    return next(meant, "Your code raised an error.")


def borrowed_values(function: Any) -> list[str]:
    """The notebook's numbers and arrays that a function reads in place of its arguments."""
    codes, names = [getattr(function, "__code__", None)], set()
    for code in filter(None, codes):
        codes += filter(inspect.iscode, code.co_consts)
        names |= {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    return sorted(n for n in names if isinstance(function.__globals__.get(n), Number | np.ndarray))
