"""Lesson 07: descent and ascent on mini-batches, against the whole batch, by rows read."""

import itertools
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from ..._arrays import Array
from ...datasets import noisy_line
from ...locale import _
from ...pca import ascent_steps
from ...regression import add_ones, descent_steps
from ...scene.controls import Control, log_control, rung_control, step_count
from ...scene.geometry import angle, line_points, quadratic, swing, unit
from ...scene.model import Labels, Marks, Model, Moment, numbers_at
from ...stochastic import batches, decaying
from .cloud import CloudModel
from .runs import GRACE, Rules, Run, by_step, fate, follow
from .valley import valley_of

MOST, ROWS = 500, 100
FLOOR = 1e-4  # of the log scales
CONTROLS = {
    "batch_size": rung_control(10, [1, 2, 4, 5, 10, 20, 25, 50, ROWS], whole=True),
    "decay": rung_control(0, [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]),
}


def shuffled(table: Array, size: int) -> tuple[np.ndarray, Array]:
    """The row numbers of every step's batch, and those rows' average of 2 x x'."""
    numbers = np.array(list(itertools.islice(batches(ROWS, size), MOST + GRACE)))
    rows = table[numbers]
    return numbers, 2 * rows.mT @ rows / size


class BatchDescent(Model):
    limits = (-0.6, 6.4), (-0.6, 5.4)

    def prepare(self) -> None:
        rows = np.column_stack(noisy_line())
        self.valley, self.shuffle = valley_of(rows), cache(partial(shuffled, add_ones(rows)))
        self.gap = quadratic(self.valley.A.T @ self.valley.A, self.valley.best)
        self.controls = {
            "eta": Control(0.28, 0.01, 0.5, 0.01),  # the best for three full-batch steps
            "iterations": step_count(30, MOST),
            **CONTROLS,
        }
        self.add_start(self.limits, start_0=0, start_1=0)

    def at(
        self,
        eta: float,
        iterations: int,
        batch_size: int,
        decay: float,
        start_0: float,
        start_1: float,
    ) -> Moment:
        start, read = np.array([start_0, start_1]), iterations * batch_size
        run, rival, marks = _race(partial(self._run, start, eta, decay), batch_size, iterations)
        marks |= {
            "path": run.path(self.limits),
            "whole path": rival.path(self.limits),
            "now": run.end,
            "best": self.valley.best,
            "start": start,
        }
        ours = _("{run} The loss is {gap} above the least.", run=run, gap=_gap(run))
        if run.state == "diverging" and decay:
            ours += " " + _("The decay may yet bring it back.")
        theirs = _(
            "With full-batch steps on the same {read:,} rows, it is {gap} above.",
            read=read,
            gap=_gap(rival),
        )
        return Moment(marks, f"{ours}\n{theirs}")

    def _run(self, start: Array, eta: float, decay: float, size: int, n: int) -> Run:
        _rows, moments = self.shuffle(size)
        upcoming = zip(moments[:, :2, :2], moments[:, :2, 2], strict=True)

        def gradient(theta: Array) -> Array:
            hessian, pull = next(upcoming)
            return hessian.dot(theta) - pull

        steps = descent_steps(gradient, start, decaying(eta, decay))
        if size == ROWS and not decay:
            rules = Rules(0, fate=fate(self.valley.curvatures, [1, 1], eta))
        else:  # nothing says in advance how this run ends
            rules = _rules(size)._replace(ceiling=self.valley.ceiling(start))
        return follow(steps, n, self.gap, rules)


class BatchAscent(CloudModel):
    """X has ROWS rows."""

    def prepare(self) -> None:
        super().prepare()
        self.reach = 70
        self.shuffle = cache(partial(shuffled, self.dots))
        self.gap = quadratic(self.largest * np.eye(2) - self.C)
        self.controls = {
            "eta": log_control(1e-2, 1e-6, 1e-2),
            "iterations": step_count(10, MOST),
            **CONTROLS,
        }
        self.add_start_angle()

    def at(
        self, eta: float, iterations: int, batch_size: int, decay: float, start_angle: float
    ) -> Moment:
        start, read = unit(start_angle), iterations * batch_size
        run, rival, marks = _race(partial(self._run, start, eta, decay), batch_size, iterations)
        best = angle(self.spread)
        marks |= {
            "line": line_points(run.end, self.reach),
            "whole line": line_points(rival.end, self.reach),
            "turning": _by_rows_read(best + swing(best, run.points), batch_size, read),
            "whole turning": _by_rows_read(best + swing(best, rival.points), ROWS, read),
            "turning ticks": _ticks(read, best - 105),
            "start": 0.88 * self.reach * start,
        }
        if run.steps:
            marks["batch"] = self.dots[self.shuffle(batch_size)[0][run.steps - 1]]
        return Moment(
            marks,
            _(
                "{run} The variance is {gap} short of the most.\n"
                "With full-batch steps on the same {read:,} rows, it is {rival} short.",
                run=run,
                gap=_gap(run),
                read=read,
                rival=_gap(rival),
            ),
        )

    def _run(self, start: Array, eta: float, decay: float, size: int, n: int) -> Run:
        upcoming = iter(self.shuffle(size)[1])
        steps = ascent_steps(lambda w: next(upcoming).dot(w), start, decaying(eta, decay))
        return follow(steps, n, self.gap, _rules(size))


def _rules(size: int) -> Rules:
    """Only the whole batch can converge: a small one pauses by luck."""
    return Rules(0) if size == ROWS else Rules()


def _by_rows_read(heights: Array, size: int, read: int) -> Array:
    """Each step's height, against its share of all the rows read: a run always fills its axis."""
    return by_step(heights) * [size / max(read, 1), 1]


def _race(run_on: Callable[[int, int], Run], size: int, n: int) -> tuple[Run, Run, Marks]:
    """`run_on(size, n)`, its rival that reads as many rows in whole batches, and their gaps."""
    run, read = run_on(size, n), size * n
    rival = run if size == ROWS else run_on(ROWS, read // ROWS)
    gaps = np.maximum(run.values, FLOOR)
    marks: Marks = {
        "gaps": _by_rows_read(gaps, size, read),
        "trend": _by_rows_read(gaps if size == ROWS else _trend(gaps), size, read),
        "whole gaps": _by_rows_read(np.maximum(rival.values, FLOOR), ROWS, read),
        "ticks": _ticks(read, FLOOR / 7),
    }
    return run, rival, marks


def _trend(gaps: Array) -> Array:
    """The average of the nearby steps, on the log scale. The window is narrow at first."""
    steps = np.arange(len(gaps))
    window = np.minimum(steps // 3, len(gaps) // 12)
    firsts, ends = steps - window, np.minimum(steps + window + 1, len(gaps))
    sums = np.concatenate([[0], np.cumsum(np.log(gaps))])
    return np.exp((sums[ends] - sums[firsts]) / (ends - firsts))


def _ticks(read: int, height: float) -> Labels:
    """The numbers under an axis of rows read."""
    ticks = sorted({0, read // 2, read})
    places = [(tick / max(read, 1), height) for tick in ticks]
    return numbers_at(places, ticks, ",")


def _gap(run: Run) -> str:
    return f"{run.last_value:z.3f}" if run.last_value < 1e6 else f"{run.last_value:.1e}"
