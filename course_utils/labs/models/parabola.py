"""Lesson 00: descent with one knob, and with two."""

import numpy as np

from ...locale import _
from ...scene.controls import Control, step_count
from ...scene.model import Marks, Model, Moment
from .runs import by_step
from .valley import Valley


class Parabola(Model):
    """J(theta) = (theta - 3)^2 + 1."""

    limits = (-3, 9), (0, 30)

    def prepare(self) -> None:
        self.valley = Valley(np.array([[1, 3], [0, 1]]))  # the squares of theta - 3, and of 1
        self.controls = {
            "eta": Control(0.1, 0.01, 1.1, 0.01),
            "iterations": step_count(10, 60),
        }
        self.add_start([(-2, 8)], start=0)

    def at(self, eta: float, iterations: int, start: float) -> Moment:
        run = self.valley.descend(np.array([start]), eta, iterations)
        theta = run.points[:, 0]
        path = np.column_stack([theta, run.values])
        marks: Marks = {
            "path": run._replace(points=path).path(self.limits),
            "history": by_step(theta),
            "now": path[-1],
            "start": path[0],
        }
        status = str(run)
        if run.state == "hopping":
            status = _(
                "It hops between {start:zg} and {other:zg} for ever.", start=start, other=6 - start
            )
        return Moment(
            marks,
            _(
                "{status} Now θ = {theta:z.3f} and J = {loss:.3f}.",
                status=status,
                theta=theta[-1],
                loss=run.last_value,
            ),
        )


class Knobs(Model):
    """J(a, b) = (a - 3)^2 + 3 (b - 2)^2."""

    limits = (-1, 7), (-1, 5)

    def prepare(self) -> None:
        # The square of a - 3, and three times that of b - 2.
        self.valley = Valley(np.array([[1, 0, 3], [0, 1, 2], [0, 1, 2], [0, 1, 2]]))
        self.controls = {
            "eta": Control(0.1, 0.01, 0.4, 0.01),
            "iterations": step_count(10, 100),
        }
        self.add_start(self.limits, start_a=0, start_b=0)

    def at(self, eta: float, iterations: int, start_a: float, start_b: float) -> Moment:
        start = np.array([start_a, start_b])
        run = self.valley.descend(start, eta, iterations)
        marks: Marks = {
            "path": run.path(self.limits),
            "curve": run.curve(),
            "now": run.end,
            "start": start,
        }
        if run.state == "diverging":
            return Moment(
                marks, _("{run} Each step overshoots b = 2 by more than the last.", run=run)
            )
        a, b = run.end
        return Moment(
            marks,
            _(
                "{run} Now a = {a:z.3f}, b = {b:z.3f} and J = {loss:.3f}.",
                run=run,
                a=a,
                b=b,
                loss=run.last_value,
            ),
        )
