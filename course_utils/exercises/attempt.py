"""Run a learner's code, and tell a stub from an attempt and their error from ours."""

import contextlib
import dis
import functools
import itertools
import site
import sys
import traceback
import weakref
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..locale import _

DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
LIBRARIES: list[Path | str] = [
    Path(__file__).parents[1],  # this course
    Path(contextlib.__file__).parent,  # Python's own
    Path(np.__file__).parents[1],
    *site.getsitepackages(),
]
if users_packages := site.getusersitepackages():  # a browser's Python has none
    LIBRARIES.append(users_packages)


class NotAttempted(Exception):
    """The `...` of the stub is still there."""


class Mistake(Exception):
    """A fault that shows while an answer runs. The message is its diagnosis."""


class Endless(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


@functools.lru_cache(maxsize=4096)
def _is_learners(filename: str) -> bool:
    in_library = any(Path(filename).is_relative_to(folder) for folder in LIBRARIES)
    return not in_library and not filename.startswith("<frozen")


@functools.lru_cache(maxsize=64)
def _jumps_to_itself(code: CodeType) -> bool:
    """Python 3.11 reports no new line in a one-line `while True: pass`."""
    jumps = [op for op in dis.get_instructions(code) if op.opname == "JUMP_BACKWARD"]
    return any(op.argval == op.offset for op in jumps)


@functools.lru_cache(maxsize=64)
def is_straight(code: CodeType) -> bool:
    """With no branch and no loop, it runs the same lines at every call."""
    return not any("JUMP" in op.opname for op in dis.get_instructions(code))


@contextlib.contextmanager
def patience(lines: int = 1_000_000) -> Iterator[set[CodeType]]:
    """End a loop that would hang the notebook. Only the learner's own lines are counted.

    Yields a set, which fills with those of the learner's functions that run.
    """
    counted, before, watching = itertools.count(), sys.gettrace(), True
    called: set[CodeType] = set()
    caller = sys._getframe(2)  # the frame of the `with` statement

    def on_call(frame: FrameType, *event: object) -> Any:
        if not _is_learners(frame.f_code.co_filename):
            return None
        called.add(frame.f_code)
        frame.f_trace_opcodes = _jumps_to_itself(frame.f_code)
        return on_line

    def on_line(frame: FrameType, *event: object) -> Any:
        if next(counted) > lines:
            raise endless()
        return on_line

    def endless() -> Endless:
        error = Endless(_("this loop never ends."))
        # Raising switches tracing off. If a bare `except` discards the error, switch it on again.
        weakref.finalize(error, resume)
        return error

    def resume() -> None:
        if watching:
            for frame, _line in traceback.walk_stack(sys._getframe()):
                if frame is caller:
                    break
                frame.f_trace = on_call(frame)
            sys.settrace(on_call)

    sys.settrace(on_call)
    try:
        yield called
    finally:
        watching = False
        sys.settrace(before)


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
    """The error and the learner's lines that led to it, with no frames of ours or of numpy's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if _is_learners(frame.filename)]
    lines = [
        _("in {name}, line {line}:  {code}", name=frame.name, line=frame.lineno, code=frame.line)
        for frame in theirs[-3:]
    ]
    return "\n".join([f"{type(error).__name__}: {error}", *lines])
