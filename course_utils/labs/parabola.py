"""Lesson 00: descent with one knob."""

import numpy as np

from .. import draw, live
from ..regression import descent_steps
from .runs import Trail, follow, quadratic


def parabola_lab() -> live.Lab:
    """Walk down J(theta) = (theta - 3)^2 + 1 from theta = 0."""
    J = quadratic(np.eye(1), centre=3, floor=1)
    bowl, history = draw.panels(2, height=3)
    thetas = np.linspace(-3, 9, 200)
    bowl.plot(thetas, J(thetas[:, None]), color=draw.GUIDE)
    bowl.set(title="Each step follows the slope", xlabel="θ", ylabel="J(θ)")
    bowl.set(xlim=(-3, 9), ylim=(0, 25))
    history.axhline(3, color=draw.BEST, ls="--", lw=1, label="the bottom, θ = 3")
    history.set(title="Does θ settle at 3?", xlabel="step", ylabel="θ", xlim=(0, 60), ylim=(-3, 9))
    trail = Trail(bowl, history, draw.ANSWER, "the steps")
    now = draw.dots(bowl, color=draw.ANSWER, ms=9, animated=True)

    def update(eta: float, iterations: int) -> str:
        steps = descent_steps(lambda theta: 2 * (theta - 3), [0], eta)
        run = follow(steps, iterations, J, best=1, unstable=eta > 1.001)
        theta = run.points[:, 0]
        trail.show(np.c_[theta, run.values], np.c_[np.arange(len(theta)), theta])
        now.set_data(theta[-1:], run.values[-1:])
        edge = " It hops between 0 and 6 for ever." if abs(eta - 1) < 0.001 else ""
        return f"{run}: θ = {theta[-1]:.3f} and J = {run.values[-1]:.3f}.{edge}"

    return live.Lab(
        bowl,
        update,
        "Steps down a parabola, and theta at each step.",
        eta=live.slider(0.1, 0.01, 1.1, 0.01),
        iterations=live.iterations(10, 60),
    )
