"""Lesson 02: turn w, and watch the variance of the projections."""

import numpy as np

from .. import draw, live
from ..datasets import cloud
from ..pca import demean, projected_variance


def projection_lab() -> live.Lab:
    """The cloud's shadows on the line along w, and the variance kept and lost at every angle."""
    X = demean(cloud())
    total = X.var(axis=0).sum()
    plane, curve = draw.panels(2, height=3.7)
    draw.plane(plane, 80, title="Each point drops onto the line along w")
    draw.dots(plane, X)
    angles = np.arange(181)
    kept = np.array([projected_variance(w, X) for w in draw.unit(angles)])
    curve.plot(angles, kept, color=draw.ANSWER, label="kept: f(w)")
    curve.plot(angles, total - kept, color=draw.GUIDE, ls="--", label="lost")
    curve.set(title="Most kept is least lost", xlabel="angle of w (degrees)", ylabel="variance")
    curve.set(xlim=(-4, 184), ylim=(0, 1600), xticks=range(0, 181, 45))
    drops = draw.path(plane, color=draw.GUIDE, lw=0.6, animated=True)
    line = draw.path(plane, lw=1, animated=True)
    shadows = draw.dots(plane, color=draw.ANSWER, ms=3.5, animated=True)
    kept_now = draw.dots(curve, color=draw.ANSWER, ms=9, animated=True)
    lost_now = draw.dots(curve, color=draw.GUIDE, ms=9, animated=True)

    def update(angle: float) -> str:
        w = draw.unit(angle)
        feet, f = np.outer(X @ w, w), projected_variance(w, X)
        lost = np.sum((X - feet) ** 2) / len(X)
        drops.set_data(*draw.segments(X, feet).T)
        line.set_data(*np.outer([-120, 120], w).T)
        shadows.set_data(*feet.T)
        kept_now.set_data([angle], [f])
        lost_now.set_data([angle], [lost])
        return (
            f"w = ({w[0]:z.2f}, {w[1]:z.2f}) keeps a variance of {f:.1f} and loses {lost:.1f}. "
            f"Together they make {f + lost:.1f}, of which {f / total:.1%} is kept."
        )

    alt = "The cloud projected onto a line, and the variance kept and lost at each angle."
    return live.Lab(plane, update, alt, angle=live.slider(100, 0, 180, 1))
