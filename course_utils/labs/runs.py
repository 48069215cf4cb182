"""What the iterating labs share: follow some steps, and say in words how they are going."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from .. import draw
from .._arrays import Array
from ..exercises.attempt import Endless, NotAttempted, call, explain_error, patience
from ..optimize import Gradient

EPSILON = 1e-8  # the labs stop by the textbook rule, as the lessons do
FAR = 1e9  # a path that gets this far out has left every picture for good


class Run(NamedTuple):
    points: Array  # the start, then each step
    values: Array  # the objective at each
    state: str  # "converged", "still moving" or "diverging"

    def __str__(self) -> str:
        steps = len(self.points) - 1
        if self.state == "converged":
            return f"Converged at step {steps:,}"
        if self.state == "diverging":
            return "Diverging"
        return f"Still moving after {steps:,} step{'s' * (steps != 1)}"

    def curve(self, above: float = 0) -> Array:
        """(step, objective) pairs to plot."""
        return np.column_stack([np.arange(len(self.values)), self.values - above])


@np.errstate(all="ignore")
def follow(
    steps: Iterator[Array],
    n: int,
    objective: Callable[[Array], Array],
    best: float | None = None,
    unstable: bool = False,
) -> Run:
    """Take up to n steps. `objective` gives a value for each row of points.

    Given `best`, a pause far from that value is not taken for convergence.
    """
    points = np.array(list(itertools.islice(steps, 1)))
    values = objective(points)
    while len(points) <= n:  # in chunks: one test for many steps, and few wasted after a stop
        chunk = min(max(len(points), 32), 256, n + 1 - len(points))
        more = np.array(list(itertools.islice(steps, chunk)))
        points, values = np.concatenate([points, more]), np.concatenate([values, objective(more)])
        gone = ~(np.abs(points[1:]).max(axis=1) < FAR)
        settled = np.abs(np.diff(values)) < EPSILON
        if best is not None:
            settled &= np.abs(values[1:] - best) < 1e-3
        if (gone | settled).any():
            last = int(np.argmax(gone | settled))
            end, state = (last + 1, "diverging") if gone[last] else (last + 2, "converged")
            return Run(points[:end], values[:end], state)
    return Run(points, values, "diverging" if unstable and n else "still moving")


def quadratic(C: Array, centre: Any = 0, floor: float = 0) -> Callable[[Array], Array]:
    """floor + (p - centre)' C (p - centre) for each row p: both objectives have this form."""
    return lambda points: floor + np.sum((points - centre) @ C * (points - centre), axis=-1)


def step_axis(ax: Axes, most: int, name: str = "step", **settings: Any) -> None:
    """An axis of steps that gives the first ten as much room as the next ninety."""
    ax.set_xscale("function", functions=(np.log1p, np.expm1))
    ticks = [tick for tick in (0, 1, 10, 100, 1000, 10_000) if tick <= most]
    ax.set(xlim=(0, 1.1 * most), xticks=ticks, xlabel=f"{name} (log scale)", **settings)


class Trail:
    """A path over two parameters, with a dot at each step, and its objective's curve."""

    def __init__(self, plane: Axes, curve: Axes, color: str, label: str, **style: Any) -> None:
        style = {"animated": True, "lw": 1.3} | style
        self.path = draw.path(plane, (), color, **{"marker": "o", "ms": 3.5} | style)
        self.curve = draw.path(curve, color=color, label=label, **style | {"marker": "None"})

    def show(self, points: Array, curve: Array) -> None:
        self.path.set_data(*points.T)
        self.curve.set_data(*curve.T)


@np.errstate(all="ignore")
def learners_run(
    function: Any, data: tuple[Array, ...], run_with: Callable[[Gradient], Run], right: Run
) -> tuple[Run, str]:
    """The run that the learner's gradient gives, and a sentence on how it compares."""
    data = tuple(array.copy() for array in data)  # their code may write to its arguments

    def try_once(point: Array) -> None:
        with patience():
            slopes = call(function, point.copy(), *data)
        if slopes is None:
            raise ValueError("it returned None. Is the return missing?")
        if np.shape(slopes) != point.shape:
            raise ValueError(f"it returned shape {np.shape(slopes)}, not {point.shape}.")
        if not np.isfinite(slopes).all():
            raise ValueError("it returned NaN or inf.")

    nothing = Run(np.empty((0, 2)), np.empty(0), "")
    try:
        try_once(right.points[0])  # checking every step as closely would slow the sliders
        run = run_with(lambda point: np.asarray(function(point.copy(), *data), dtype=float))
    except NotAttempted:
        return nothing, "Your gradient is not written yet."
    except (Exception, SystemExit, Endless) as error:
        return nothing, "Your gradient failed: " + " ".join(explain_error(error).split())[:200]
    if len(right.points) == 1:
        return run, "Raise iterations to compare your gradient with ours."
    shared = min(len(run.points), len(right.points))
    if np.allclose(run.points[:shared], right.points[:shared], atol=1e-6):
        return run, "Your gradient follows the same path."
    if run.state == "diverging" != right.state:
        return run, "Your gradient takes another path, and diverges."
    x, y = run.points[-1]
    return run, f"Your gradient takes another path, to ({x:.3g}, {y:.3g})."
