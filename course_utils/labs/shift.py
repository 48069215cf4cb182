"""Lesson 01: what a cloud's position does to the best line through the origin."""

import numpy as np

from .. import draw, live
from ..datasets import cloud
from ..pca import demean, gradient_ascent, variance_gradient


def shift_lab() -> live.Lab:
    """Move the cloud, and compare the best line through the origin with the line of spread."""
    X = cloud()
    spread = gradient_ascent(variance_gradient, demean(X), [1, 0])
    ends = np.array([[-400], [400]])
    (ax,) = draw.panels(width=7.2, height=4.2)
    title = "A line through the origin chases the cloud's mean"
    draw.plane(ax, title=title, xlim=(-170, 170), ylim=(-110, 150))
    points = draw.dots(ax, animated=True)
    along = draw.path(ax, color=draw.BEST, ls="--", lw=1, label="the spread", animated=True)
    best = draw.path(ax, lw=2, label="best line through the origin", animated=True)
    centre = draw.dots(ax, color=draw.BEST, ms=8, label="the mean", animated=True)

    def update(shift_x1: float, shift_x2: float) -> str:
        moved = X + [shift_x1, shift_x2]
        mean, w = moved.mean(axis=0), np.linalg.eigh(moved.T @ moved).eigenvectors[:, -1]
        points.set_data(*moved.T)
        centre.set_data(*mean[:, None])
        along.set_data(*(mean + ends * spread).T)
        best.set_data(*(ends * w).T)
        return (
            f"The best line through the origin is at {draw.angle(w):.0f}°, and the spread is at "
            f"{draw.angle(spread):.0f}°. The mean is at ({mean[0]:z.0f}, {mean[1]:z.0f})."
        )

    return live.Lab(
        ax,
        update,
        "The shifted cloud, its direction of spread, and the best line through the origin.",
        shift_x1=live.slider(-80, -150, 60, 1),
        shift_x2=live.slider(40, -90, 50, 1),
    )
