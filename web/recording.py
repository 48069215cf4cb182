"""Run a notebook's cells, and keep what the browser needs of each: its names, and its lab."""

import ast
import contextlib
import inspect
import io
import pickle
import warnings
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from course_utils.live import ModelLab

from .in_page.cells import LabRecord, Step, execute

LARGEST_VALUE = 200_000  # bytes; the 10,000 rows of lesson 07 fit, but not all the digits


class Recorder:
    def __init__(self) -> None:
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.values: dict[str, bytes] = {}

    def run(self, cell: str, source: str) -> tuple[Step, object]:
        """What the cell leaves for later ones, and the value of its last line."""
        known = set(self.namespace)
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            result = execute(source, cell, self.namespace)
        plt.close("all")
        now = {n: pickle.dumps(value) for n, value in self.namespace.items() if _is_plain(value)}
        changed = {
            name: value
            for name, value in now.items()
            if value != self.values.get(name) and len(value) <= LARGEST_VALUE
        }
        self.values = now
        return Step(cell, source, changed, self.namespace.keys() - known), result

    def record(self, source: str, lab: ModelLab) -> LabRecord:
        function = self.namespace[last_call(source)]
        parameters = inspect.signature(function).parameters.values()
        arguments = lab.model.arguments()
        return LabRecord(
            function.__module__,
            function.__name__,
            inspect.Signature([it.replace(annotation=it.empty) for it in parameters]),
            type(lab.model),
            {name: _portable(value) for name, value in arguments.items()},
            editable=any(map(callable, arguments.values())),
            scene=lab.scene,
            labels={name: slider.description for name, slider in lab.sliders.items()},
        )


def last_call(source: str) -> str:
    """The name of the function or method whose call ends the cell, if one does."""
    match ast.parse(source).body:
        case [*_, ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name)))]:
            return name
    return ""


def _is_plain(value: object) -> bool:
    """Whether numpy alone can load it."""
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))  # type: ignore[call-overload]
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf"
    return type(value) in (bool, int, float)


def _portable(value: object) -> object:
    """A learner's function is made again from the cell, and the browser has no pandas."""
    if callable(value):
        return None
    return np.asarray(value) if hasattr(value, "__array__") else value
