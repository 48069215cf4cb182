"""Lesson 05: gradient descent fits a line."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import draw, live
from .._arrays import Array
from ..datasets import noisy_line
from ..optimize import Gradient
from ..regression import add_ones, descent_steps, eta_limit, mse
from .runs import Run, Trail, follow, learners_run, quadratic, step_axis

MOST = 2000


def descent_lab(gradient: Callable[[Array, Array, Array], Any] | None = None) -> live.Lab:
    """Sliders for eta and iterations. Your `gradient(theta, X_b, y)` is drawn beside ours."""
    return live.Lab(
        *descent_picture(gradient),
        "The line on the data, the path over the contours of the loss, and the loss at each step.",
        eta=live.slider(0.1, 0.01, 0.5, 0.005),
        # A learner's gradient may be a slow loop, and a wrong one shows in far fewer steps.
        iterations=live.iterations(10, MOST if gradient is None else 1000),
    )


def descent_picture(yours: Any = None) -> tuple[Axes, Callable[[float, int], str]]:
    """The lab's figure, and the function that moves it."""
    X, y = noisy_line()
    X_b, ends = add_ones(X), np.array([0.0, 2.0])
    fit, valley, curve = draw.panels(3)
    draw.dots(fit, np.c_[X, y])
    fit.set(title="The line finds the data", xlabel="x", ylabel="y", xlim=ends, ylim=(-1, 14))
    best = draw.valley(valley, X_b, y, title="θ walks down the valley", xlim=(-1, 9), ylim=(-2, 8))
    least, limit, C = mse(best, X_b, y), eta_limit(X_b), X_b.T @ X_b / len(y)
    step_axis(curve, MOST, title="Does the loss fall?", ylabel="J(θ)", yscale="log")
    curve.set(ylim=(0.7, 1000), yticks=[1, 10, 100, 1000], yticklabels=[1, 10, 100, 1000])
    curve.axhline(least, color=draw.BEST, ls="--", lw=1, label="the least possible loss")
    if yours is not None:
        your_line = draw.path(fit, color=draw.YOURS, lw=5, animated=True)
        your_trail = Trail(valley, curve, draw.YOURS, "your gradient", lw=4, ms=8)
    line = draw.path(fit, lw=2, animated=True)
    trail = Trail(valley, curve, draw.ANSWER, "gradient descent")
    hessian = 2 * C

    def update(eta: float, iterations: int) -> str:
        def run_with(gradient: Gradient) -> Run:
            steps = descent_steps(gradient, [0, 0], eta)
            return follow(steps, iterations, quadratic(C, best, least), unstable=eta > limit)

        run = run_with(lambda theta: hessian.dot(theta - best))  # mse_gradient, rearranged
        intercept, slope = run.points[-1]
        line.set_data(ends, intercept + slope * ends)
        trail.show(run.points, run.curve())
        if run.state == "diverging":
            reading = f"{run}: each step overshoots more than the last, since eta > {limit:.4f}."
        else:
            reading = (
                f"{run}: intercept {intercept:.4f}, slope {slope:.4f}, loss {run.values[-1]:.4f}."
            )
        if yours is not None:
            your_run, verdict = learners_run(yours, (X_b, y), run_with, run)
            your_trail.show(your_run.points, your_run.curve())
            heights = (your_run.points[-1:] @ [[1, 1], ends]).ravel()
            your_line.set_data(ends[: len(heights)], heights)
            reading += "\n" + verdict
        return reading

    return fit, update
