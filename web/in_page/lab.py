"""A lab's settings, and the events that change them."""

from typing import Any

import numpy as np

from course_utils.scene.controls import Settings, in_box
from course_utils.scene.layout import Scene
from course_utils.scene.model import Model


class LabState:
    def __init__(self, model: Model, scene: Scene, labels: dict[str, str]) -> None:
        self.model, self.scene, self.labels = model, scene, labels
        self.notches = {name: np.array(scene.controls[name].notches()) for name in labels}
        self.settings = model.opening()
        self.frame = scene.frame(model, self.settings)

    def opening(self) -> dict[str, Any]:
        """All that the page needs to make the lab, but for the pictures of what stands still."""
        counts = {name: len(notches) for name, notches in self.notches.items()}
        return {
            "scene": self.scene.data(),
            "labels": self.labels,
            "notches": counts,
        } | self._state()

    def answer(self, event: dict[str, Any]) -> dict[str, Any]:
        changes, note = self._changes(event)
        self.settings |= changes
        self.frame = self.scene.frame(self.model, self.settings)
        return self._state() | {"note": note}

    def _changes(self, event: dict[str, Any]) -> tuple[Settings, str]:
        if "handle" in event:
            return self.scene.moved(self.settings, self.frame, event), ""
        if "reset" in event:
            return self.model.opening(), ""
        name = event["slider"]
        control = self.scene.controls[name]
        if "notch" in event:
            return {name: control.within(self.notches[name][event["notch"]].item())}, ""
        number = control.typed(event["text"])
        note = control.objection(number, self.labels[name])
        return {} if number is None else {name: control.within(number)}, note

    def _state(self) -> dict[str, Any]:
        sliders = {
            name: {
                "notch": int(np.abs(notches - self.settings[name]).argmin()),
                "text": in_box(self.settings[name]),
            }
            for name, notches in self.notches.items()
        }
        return {"frame": self.frame, "sliders": sliders}
