"""Lesson 06: plain descent races momentum down a valley."""

import functools

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...regression import descent_steps
from ...scene.controls import Control, rung_control, step_count
from ...scene.geometry import CIRCLE, quadratic, strokes
from ...scene.model import Marks, Model, Moment, numbers_at
from .runs import Rules, Run, fate, follow

MOST = 600
LEVELS = np.array([0.02, 0.3, 1, 3, 7])
FLOOR = 1e-9  # of the loss's log scale


class Momentum(Model):
    """The valley's curvature is 1 across and 1 / narrowness along, so plain descent's edge is 2."""

    limits = (-10, 4), (-4.5, 4.5)

    def prepare(self) -> None:
        radii = np.sqrt(2 * LEVELS)
        self.rings = strokes(np.multiply.outer(radii, CIRCLE))
        self.values = numbers_at(np.outer(radii[1:], [0, 1]), LEVELS[1:], "g")
        self.controls = {
            "eta": Control(1.8, 0.05, 4, 0.05),
            "iterations": step_count(MOST, MOST),
            "momentum": Control(0.7, 0, 0.99, 0.01),
            "narrowness": rung_control(50, [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500]),
        }
        self.add_start(self.limits, start_along=-9, start_across=2)

    def at(
        self,
        eta: float,
        iterations: int,
        momentum: float,
        narrowness: float,
        start_along: float,
        start_across: float,
    ) -> Moment:
        start = start_along, start_across
        plain = whole_run(narrowness, start, eta, 0).until(iterations)
        heavy = whole_run(narrowness, start, eta, momentum).until(iterations)
        marks: Marks = {
            "contours": self.rings / np.sqrt([1 / narrowness, 1]),
            "values": self.values,
            "plain path": plain.path(self.limits),
            "plain curve": plain.curve(FLOOR),
            "heavy path": heavy.path(self.limits),
            "heavy curve": heavy.curve(FLOOR),
            "start": start,
        }
        return Moment(
            marks, _("Plain descent: {plain}\nWith momentum: {heavy}", plain=plain, heavy=heavy)
        )


@functools.lru_cache(maxsize=2)  # a move of iterations changes neither run
def whole_run(narrowness: float, start: tuple[float, float], eta: float, momentum: float) -> Run:
    curvatures = np.array([1 / narrowness, 1])

    def gradient(theta: Array) -> Array:
        return curvatures * theta

    steps = descent_steps(gradient, start, eta, momentum)
    # A swing has lost most of its height after 1 / (1 - momentum) steps.
    swing = round(2 * momentum / (1 - momentum))
    rules = Rules(0, near=1e-6, look_ahead=swing, fate=fate(curvatures, start, eta, momentum))
    loss = quadratic(np.diag(curvatures / 2))
    return follow(steps, MOST, loss, rules)
