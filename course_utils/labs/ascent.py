"""Lessons 03 and 04: gradient ascent on the cloud."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import draw, live
from .._arrays import Array
from ..datasets import cloud
from ..optimize import Gradient
from ..pca import ascent_steps, demean
from .runs import Run, Trail, follow, learners_run, quadratic, step_axis

MOST = 500
ALT = "The direction w over the cloud, its steps round the unit circle, and f at each step."


def ascent_lab(gradient: Callable[[Array, Array], Any] | None = None) -> live.Lab:
    """Sliders for eta, iterations and the start. Your `gradient(w, X)` is drawn beside ours."""
    ax, show = _ascent_picture(gradient, highest=1600)
    X = demean(cloud())
    return live.Lab(
        ax,
        lambda eta, iterations, start_angle: show(X, eta, iterations, start_angle),
        ALT,
        eta=live.log_slider(1e-4, -6, 0),
        iterations=live.iterations(15, MOST),
        start_angle=live.slider(120, 0, 360, 1),
    )


def noise_lab() -> live.Lab:
    """Sliders for eta, iterations and the noise that scatters the cloud about its line."""
    ax, show = _ascent_picture(None, highest=2800, reach=120)
    clean = demean(cloud(noise=0))
    scatter = demean(cloud(noise=1)) - clean
    return live.Lab(
        ax,
        lambda eta, iterations, noise: show(clean + noise * scatter, eta, iterations, 120),
        ALT,
        eta=live.log_slider(1e-4, -6, 0),
        iterations=live.iterations(100, MOST),
        noise=live.slider(0, 0, 40, 1),
    )


def _ascent_picture(yours: Any, highest: float, reach: float = 80) -> tuple[Any, Any]:
    plane, circle, curve = draw.panels(3)
    draw.plane(plane, reach, title="w turns towards the spread")
    draw.plane(circle, 1.25, title="Every step ends on the unit circle", xlabel="w₁", ylabel="w₂")
    draw.path(circle, draw.unit(np.arange(361)), draw.GUIDE, lw=0.8)
    step_axis(curve, MOST, title="f climbs, then levels off", ylabel="f(w)", ylim=(0, highest))
    dashed: dict[str, Any] = {"color": draw.BEST, "ls": "--", "lw": 1, "animated": True}
    best = [draw.path(ax, label="the best possible", **dashed) for ax in (plane, circle, curve)]
    line = draw.path(plane, lw=2, animated=True)
    points = draw.dots(plane, ms=3.5, animated=True)
    if yours is not None:
        your_trail = Trail(circle, curve, draw.YOURS, "your gradient", lw=4, ms=8)
    trail = Trail(circle, curve, draw.ANSWER, "gradient ascent")
    arrow = draw.path(circle, lw=2, animated=True)

    def show(X: Array, eta: float, iterations: int, start: float) -> str:
        C, ends = X.T @ X / len(X), [-2 * reach, 2 * reach]
        variances, axes = np.linalg.eigh(C)

        def run_with(gradient: Gradient, summit: float | None = None) -> Run:
            steps = ascent_steps(gradient, draw.unit(start), eta)
            return follow(steps, iterations, quadratic(C), summit)

        run = run_with((2 * C).dot, variances[-1])
        w = run.points[-1]
        points.set_data(*X.T)
        for guide in best[:2]:
            guide.set_data(*np.outer(ends, axes[:, -1]).T)
        best[2].set_data([0, 2 * MOST], [variances[-1]] * 2)
        line.set_data(*np.outer(ends, w).T)
        arrow.set_data(*draw.arrow_points(w, head=0.15).T)
        trail.show(run.points, run.curve())
        reading = (
            f"{run}: w = ({w[0]:z.4f}, {w[1]:z.4f}), a line at {draw.angle(w):.1f}° "
            f"that keeps {run.values[-1] / variances.sum():.1%} of the variance."
        )
        if yours is not None:
            your_run, verdict = learners_run(yours, (X,), run_with, run)
            your_trail.show(your_run.points, your_run.curve())
            reading += "\n" + verdict
        return reading

    return plane, show
