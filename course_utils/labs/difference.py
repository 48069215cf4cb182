"""Lesson 02: the size of the nudge in a central difference."""

import numpy as np

from .. import draw, live
from ..datasets import cloud
from ..pca import demean, variance_gradient, variance_gradient_numeric


def difference_lab() -> live.Lab:
    """The error of a measured slope, for the quadratic f and for a cubic."""
    X, w = demean(cloud()), np.array([0.6, 0.8])
    exact = variance_gradient(w, X)

    def cubic_slope(epsilon: float) -> float:
        return ((1 + epsilon) ** 3 - (1 - epsilon) ** 3) / (2 * epsilon)

    def errors(epsilon: float) -> list[float]:
        miss = np.linalg.norm(variance_gradient_numeric(w, X, epsilon) - exact)
        relative = (miss / np.linalg.norm(exact), abs(cubic_slope(epsilon) - 3) / 3)
        return [max(float(error), 1e-16) for error in relative]

    chord_ax, error_ax = draw.panels(2)
    x = np.linspace(-0.2, 2.2, 100)
    chord_ax.plot(x, x**3, color=draw.OTHER)
    chord_ax.plot(x, 3 * x - 2, color=draw.BEST, ls="--", lw=1, label="true slope at x = 1")
    chord_ax.set(title="A wide nudge tilts the cubic's chord", xlabel="x", ylabel="x³")
    chord_ax.set(xlim=(-0.2, 2.2), ylim=(-2, 9))
    chord = draw.path(chord_ax, color=draw.GRADIENT, label="measured slope", animated=True)
    probes = draw.dots(chord_ax, color=draw.GRADIENT, ms=7, animated=True)
    nudges = np.logspace(-14, 0, 57)
    of_f, of_cubic = np.transpose([errors(epsilon) for epsilon in nudges])
    error_ax.loglog(nudges, of_f, color=draw.ANSWER, label="f, a quadratic")
    error_ax.loglog(nudges, of_cubic, color=draw.OTHER, ls="--", label="x³, a cubic")
    error_ax.set(title="Too small a nudge is bad for both", ylabel="relative error of the slope")
    error_ax.set(xlabel="epsilon", xlim=(4e-15, 2.5), ylim=(2e-17, 3))
    marks = [draw.dots(error_ax, color=c, ms=9, animated=True) for c in (draw.ANSWER, draw.OTHER)]

    def update(epsilon: float) -> str:
        ends, now = np.array([1 - epsilon, 1 + epsilon]), errors(epsilon)
        chord.set_data(x[[0, -1]], np.mean(ends**3) + cubic_slope(epsilon) * (x[[0, -1]] - 1))
        probes.set_data(ends, ends**3)
        for mark, error in zip(marks, now, strict=True):
            mark.set_data([epsilon], [error])
        f, cubic = ("10 or more" if e < 1e-10 else int(-np.log10(e)) for e in now)
        return f"Correct digits in the measured slope: {f} for f, and {cubic} for the cubic."

    alt = "A chord across a cubic, and the error of a measured slope for each size of nudge."
    return live.Lab(chord_ax, update, alt, epsilon=live.log_slider(1e-4, -14, 0, 0.25))
