"""Answers a lesson page's requests: open a lab, move it, run a cell, or sum up the checks."""

import contextlib
import json
import pickle
import traceback
from dataclasses import replace
from typing import Any, cast

import numpy as np

from course_utils.exercises import EXERCISES, Feedback
from course_utils.guarded import explain_error, held_back
from course_utils.labs.models.loss import Loss
from course_utils.scene.model import Model

from . import landscape
from .cells import LabRecord, Step, execute
from .lab import LabState
from .lab_call import LabCall, Refusal, model_for, noting_calls

# What an installed course has, and a page has not.
INSTALLED = {
    "anywidget",
    "IPython",
    "ipywidgets",
    "matplotlib",
    "pandas",
    "PIL",
    "scipy",
    "sklearn",
}

Reply = dict[str, Any]


class Lesson:
    def __init__(self, pickled: bytes) -> None:
        steps, self.words = pickle.loads(pickled)
        self.steps: dict[str, Step] = {step.cell: step for step in steps}
        # Of each live cell's last run: the names that it defined, and what its checks said.
        self.defined: dict[str, dict[str, Any]] = {}
        self.checked: dict[str, dict[str, Feedback]] = {}
        self.labs: dict[str, LabState] = {}
        self.originals: dict[str, Model] = {}  # of each lab that can be edited

    def answer(self, request: str) -> str:
        """JSON in, JSON out."""
        action, cell, *arguments = json.loads(request)
        return json.dumps(getattr(self, action)(self.steps[cell], *arguments))

    def open(self, step: Step) -> Reply:
        """Make a lab as the lesson has it."""
        record = step.lab
        assert record
        if record.editable:
            with noting_calls(record):
                call = self._execute(step, step.source)
            assert isinstance(call, LabCall)
            model = self.originals[step.cell] = model_for(record, call, self.words)
        else:
            model = record.model(**record.arguments)
        lab = self.labs[step.cell] = LabState(model, record.scene, record.labels)
        return lab.opening()

    def move(self, step: Step, event: dict[str, Any]) -> Reply:
        return self.labs[step.cell].answer(event)

    def run(self, step: Step, source: str) -> Reply:
        """Only the checker's feedback goes back as HTML. All else is text."""
        reply = Reply()
        for exercise in EXERCISES.values():
            exercise.last = None
        try:
            with held_back() as printed, contextlib.redirect_stderr(printed):
                if step.lab:
                    reply["lab"] = self._rebuild(step, step.lab, source)
                elif type(result := self._execute(step, source)) is Feedback:
                    reply["html"] = result._repr_html_()
                elif result is not None:
                    print(repr(result))
        except MemoryError:
            raise  # only a new Python gets the memory back
        except BaseException as error:
            reply["error"] = self._explain(error, step)
        self.checked[step.cell] = {
            name: it.last for name, it in EXERCISES.items() if it.last is not None
        }
        return reply | {"printed": printed.text}

    def sum_up(self, step: Step, unchanged: list[str]) -> str:
        """The list of checks, from those cells whose code is still as it was run."""
        checks = {name: it for cell in unchanged for name, it in self.checked.get(cell, {}).items()}
        for name, exercise in EXERCISES.items():
            exercise.last = checks.get(name)
        return cast(Feedback, execute(step.source, step.cell, {}))._repr_html_()

    def _rebuild(self, step: Step, record: LabRecord, source: str) -> Reply:
        with noting_calls(record):
            call = self._execute(step, source)
        if not isinstance(call, LabCall):
            raise Refusal(self.words["no_lab"].format(name=record.function))
        original, model = self.originals[step.cell], model_for(record, call, self.words)
        scene, redrawn = replace(record.scene, controls=model.controls, handles=model.handles), {}
        if isinstance(model, Loss) and not landscape.same_picture(model, cast(Loss, original)):
            scene, redrawn["pictures"] = landscape.redraw(scene, model, self.words)
        lab = self.labs[step.cell] = LabState(model, scene, record.labels)
        return lab.opening() | redrawn

    def _execute(self, step: Step, source: str) -> object:
        namespace = self._namespace(step)
        before = dict(namespace)
        try:
            return execute(source, step.cell, namespace)
        finally:
            self.defined[step.cell] = {
                name: value for name, value in namespace.items() if before.get(name) is not value
            }

    def _namespace(self, step: Step) -> dict[str, Any]:
        """The names that a kernel would know, after running the cells above this one."""
        above = self._above(step)
        namespace: dict[str, Any] = {"__name__": "__main__", "np": np}
        for earlier in above:
            earlier.set_values(namespace)
            if earlier.live:
                namespace |= self.defined.get(earlier.cell, {})
            else:
                earlier.define(namespace)
        if step.lab:  # its picture shows the lesson's data, even if an answer has an X of its own
            for earlier in above:
                earlier.set_values(namespace)
        return namespace

    def _above(self, step: Step) -> list[Step]:
        cells = list(self.steps)
        return [self.steps[cell] for cell in cells[: cells.index(step.cell)]]

    def _explain(self, error: BaseException, step: Step) -> str:
        if isinstance(error, Refusal):
            return str(error)
        if isinstance(error, ModuleNotFoundError) and error.name in INSTALLED:
            return self.words["not_here"].format(name=error.name)
        if isinstance(error, NameError):
            stored = [earlier for earlier in self._above(step) if not earlier.live]
            if any(error.name in earlier.new_names for earlier in stored):
                return self.words["not_here"].format(name=error.name)
        if isinstance(error, SyntaxError):
            return "".join(traceback.format_exception_only(error))
        return explain_error(error)
