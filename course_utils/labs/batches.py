"""Lesson 07: descent and ascent on mini-batches, against the whole batch, by rows read."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .. import draw, live
from .._arrays import Array
from ..datasets import cloud, noisy_line
from ..pca import ascent_steps, demean, variance_gradient
from ..regression import add_ones, descent_steps, eta_limit, mse_gradient
from ..stochastic import batch_gradient, decaying
from .runs import Trail, follow, quadratic, step_axis

MOST = 500


def batch_descent_lab() -> live.Lab:
    """Lesson 05's regression, a few rows at a time."""
    X, y = noisy_line()
    X_b = add_ones(X)
    valley, curve = draw.panels(2)
    best = draw.valley(valley, X_b, y, title="Small batches stagger", xlim=(-1, 8), ylim=(-1, 6))
    cross = best + 0.2 * np.array([[-1, 0], [1, 0], [0, 0], [0, 1], [0, -1]])
    draw.path(valley, cross, draw.BEST, animated=True, zorder=3)  # again, above the scribble
    curve.set(ylabel="loss above the least", yscale="log", ylim=(1e-6, 1e3))
    return _race(
        (valley, curve),
        lambda gradient, eta: descent_steps(gradient, [0, 0], eta),
        mse_gradient,
        (X_b, y),
        quadratic(X_b.T @ X_b / len(y), best),
        {"eta": live.slider(0.05, 0.01, 0.5, 0.01), "iterations": live.iterations(300, MOST)},
        "the loss is {} above the least",
        eta_limit(X_b),
    )


def batch_ascent_lab() -> live.Lab:
    """Lesson 03's ascent, a few rows at a time: Oja's rule."""
    X = demean(cloud())
    C = X.T @ X / len(X)
    variances, axes = np.linalg.eigh(C)
    circle, curve = draw.panels(2)
    draw.plane(circle, 1.2, title="w wobbles about the best direction", xlabel="w₁", ylabel="w₂")
    draw.path(circle, draw.unit(np.arange(361)), draw.GUIDE, lw=0.8)
    draw.line(circle, axes[:, -1], draw.BEST, ls="--", lw=1)
    curve.set(ylabel="variance short of the most", yscale="log", ylim=(1e-4, 3e3))
    return _race(
        (circle, curve),
        lambda gradient, eta: ascent_steps(gradient, draw.unit(120), eta),
        variance_gradient,
        (X,),
        quadratic(variances[-1] * np.eye(2) - C),
        {"eta": live.log_slider(1e-4, -6, -2), "iterations": live.iterations(100, MOST)},
        "the variance is {} short of the most",
    )


def _race(
    axes: tuple[Axes, Axes],
    steps: Callable[[Any, Any], Iterator[Array]],
    gradient: Callable[..., Array],
    data: tuple[Array, ...],
    gap: Callable[[Array], Array],
    sliders: dict[str, Any],
    gap_in_words: str,
    limit: float = np.inf,
) -> live.Lab:
    m, formula = len(data[0]), inspect.unwrap(gradient)
    step_axis(axes[1], MOST * m, "rows read", title="The same reading, spent two ways")
    small = Trail(*axes, draw.ANSWER, "mini-batch", lw=0.9, marker="None")
    whole = Trail(*axes, draw.OTHER, "all 100 rows each step", ls="--", ms=5)
    now = draw.dots(axes[0], color=draw.ANSWER, ms=8, animated=True)

    def update(eta: float, iterations: int, batch_size: int, decay: float) -> str:
        def race(trail: Trail, rows: int, n: int) -> Any:
            sampled = batch_gradient(formula, *data, batch_size=rows)
            # Only the whole batch can converge: a small one that pauses has paused by luck.
            unstable, best = eta / (1 + decay * n) > limit, 0 if rows == m else np.inf
            run = follow(steps(sampled, decaying(eta, decay)), n, gap, best, unstable)
            trail.show(run.points, np.maximum(run.curve() * [rows, 1], [0, 1e-30]))
            return (
                run._replace(state="diverging")
                if run.values[-50:].max() > 10 * run.values[0]
                else run
            )

        read = iterations * batch_size
        run = race(small, batch_size, iterations)
        rival = run if batch_size == m else race(whole, m, read // m)
        if rival is run:
            whole.show(run.points, np.asarray(small.curve.get_xydata()))
        now.set_data(*run.points[-1:].T)
        if run.state == "diverging":
            return (
                f"{run}: the steps overshoot wildly. Lower eta, or raise the batch size or decay."
            )
        ours, theirs = (gap_in_words.format(f"{r.values[-1]:z.3f}") for r in (run, rival))
        return f"{run}: {ours}.\nWith whole-batch steps on the same {read:,} rows, {theirs}."

    return live.Lab(
        axes[0],
        update,
        "The paths of mini-batch and whole-batch steps, and their error against the rows read.",
        **sliders,
        batch_size=live.choices(1, [1, 2, 4, 5, 10, 20, 25, 50, 100]),
        decay=live.choices(0, [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]),
    )
