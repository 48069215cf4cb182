"""Run a learner's code so that it can neither hang the notebook nor flood it."""

import contextlib
import dis
import functools
import site
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, TextIO

import numpy as np

from .locale import _

MOST_PRINTED = 4000  # characters
DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
LIBRARIES: list[Any] = [
    Path(__file__).parent,  # this course
    Path(contextlib.__file__).parent,  # Python's own
    Path(np.__file__).parents[1],
    *site.getsitepackages(),
    site.getusersitepackages(),  # None, in a browser
]
ONE_AT_A_TIME = threading.RLock()  # so that sys.stdout is put back in the order it was taken


class NotAttempted(Exception):
    """The `...` of the stub is still there."""


class Endless(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through.

    Python stops tracing when a trace function raises. A bare `except` would then loop on
    unwatched, so when it discards this error, `watch_again` is called.
    """

    def __init__(self, watch_again: Callable[[], None]) -> None:
        super().__init__(_("this was still running, so it was stopped."))
        self.watch_again = watch_again

    def __del__(self) -> None:
        self.watch_again()


FAILURES = (Exception, SystemExit, Endless)  # the ways in which a learner's code can end badly


class Guarded:
    """`function`, which raises Endless if any one call goes on for more than `seconds`.

    Watching doubles the cost of a short function. So a call that met no branch and no loop is the
    last to be watched: make a new Guarded whenever the learner may have changed their code.
    """

    def __init__(self, function: Callable[..., Any], seconds: float = 1) -> None:
        self.function, self.seconds, self.may_loop = function, seconds, True

    def __call__(self, *arguments: Any) -> Any:
        if not self.may_loop:
            return self.function(*arguments)
        self.started, self.ran, self.watching = perf_counter(), set[CodeType](), True
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            result = self.function(*arguments)
        finally:
            self.watching = False
            sys.settrace(before)
        self.may_loop = any(map(_jumps, self.ran))
        return result

    def _on_call(self, frame: FrameType, *event: object) -> Any:
        code = frame.f_code
        if code.co_name == "_find_and_load":  # an import can be slow, but is no loop
            self.started = perf_counter()
        if not _is_learners(code.co_filename):
            return None
        self.ran.add(code)
        # Python 3.11 reports no new line in a one-line `while True: pass`.
        frame.f_trace_opcodes = 0 in _jumps(code)
        return self._on_line

    def _on_line(self, frame: FrameType, *event: object) -> Any:
        if perf_counter() - self.started > self.seconds:
            raise Endless(lambda: self._watch_again(frame))
        return self._on_line

    def _watch_again(self, frame: FrameType) -> None:
        if self.watching:
            frame.f_trace = self._on_line
            sys.settrace(self._on_call)


@functools.lru_cache(maxsize=4096)
def _is_learners(filename: str) -> bool:
    in_library = any(folder and Path(filename).is_relative_to(folder) for folder in LIBRARIES)
    return not in_library and not filename.startswith("<frozen")


@functools.lru_cache(maxsize=256)
def _jumps(code: CodeType) -> list[int]:
    """How far each of its branches and loops jumps."""
    return [op.argval - op.offset for op in dis.get_instructions(code) if "JUMP" in op.opname]


class Printed:
    """Stands in for a stream. It keeps the beginning of what one thread prints.

    Another thread is another cell, where widgets run in a subshell, so its prints pass through.
    """

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.thread, self.text = stream, threading.get_ident(), ""

    def write(self, text: str) -> int:
        if threading.get_ident() != self.thread:
            return self.stream.write(text)
        if len(self.text) <= MOST_PRINTED < len(self.text) + len(text):
            kept = (self.text + text)[:MOST_PRINTED]
            self.text = kept + "\n" + _("The rest of what it printed is left out.")
        elif len(self.text) <= MOST_PRINTED:
            self.text += text
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextlib.contextmanager
def held_back() -> Iterator[Printed]:
    """Yields what the block prints. Its warnings are dropped."""
    with (
        ONE_AT_A_TIME,
        np.errstate(all="ignore"),
        contextlib.redirect_stderr(Printed(sys.stderr)),
        contextlib.redirect_stdout(Printed(sys.stdout)) as printed,
    ):
        yield printed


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
    return "\n".join([f"{type(error).__name__}: {error}"[:MOST_PRINTED], *lines])
