"""Lesson 06: plain descent races momentum down a valley."""

import numpy as np

from .. import draw, live
from ..regression import descent_steps
from .runs import Trail, follow, quadratic, step_axis

MOST = 600


def momentum_lab() -> live.Lab:
    """The valley's curvature is 1 across and 1 / narrowness along, so plain descent's edge is 2."""
    valley, curve = draw.panels(2, height=3.2)
    draw.plane(valley, title="Two runners, one eta", xlabel="along", ylabel="across")
    valley.set(xlim=(-10, 4), ylim=(-4.5, 4.5))
    step_axis(curve, MOST, title="Who reaches the floor first?", ylabel="loss", yscale="log")
    curve.set_ylim(1e-9, 1e3)
    contours = draw.path(valley, color=draw.GUIDE, lw=0.7, animated=True)
    ring = np.vstack([draw.unit(np.arange(0, 361, 6)), [np.nan, np.nan]])
    rings = np.vstack([radius * ring for radius in (0.25, 0.7, 1.5, 2.6, 4)])
    plain = Trail(valley, curve, draw.ANSWER, "plain descent")
    heavy = Trail(valley, curve, draw.OTHER, "with momentum", ls="--", ms=5, lw=1)

    def update(eta: float, iterations: int, momentum: float, narrowness: float) -> str:
        curvatures = np.array([1 / narrowness, 1])
        contours.set_data(*(rings / np.sqrt(curvatures)).T)
        readings = []
        for name, trail, beta in [("Plain", plain, 0.0), ("With momentum", heavy, momentum)]:
            steps = descent_steps(curvatures.__mul__, [-9, 2], eta, beta)
            loss, unstable = quadratic(np.diag(curvatures / 2)), eta > 2 * (1 + beta) + 1e-9
            run = follow(steps, iterations, loss, 0, unstable)
            trail.show(run.points, run.curve(above=-1e-30))  # a log axis has no place for 0
            readings.append(f"{name}: {str(run).lower()}.")
        return " ".join(readings)

    return live.Lab(
        valley,
        update,
        "Plain descent and descent with momentum in a narrow valley, and the loss of each.",
        eta=live.slider(1.8, 0.05, 4, 0.05),
        iterations=live.iterations(MOST, MOST),
        momentum=live.slider(0.7, 0, 0.99, 0.01),
        narrowness=live.choices(50, [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500]),
    )
