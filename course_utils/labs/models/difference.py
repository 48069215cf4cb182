"""Lesson 02: the size of the nudge in a central difference."""

import numpy as np

from ...datasets import cloud
from ...locale import _
from ...pca import demean, variance_gradient, variance_gradient_numeric
from ...scene.controls import log_control
from ...scene.model import Labels, Marks, Model, Moment


def cubic_slope(epsilon: float) -> float:
    return ((1 + epsilon) ** 3 - (1 - epsilon) ** 3) / (2 * epsilon)


class Difference(Model):
    xlim = (-0.2, 2.2)

    def prepare(self) -> None:
        self.X, self.w = demean(cloud()), np.array([0.6, 0.8])
        self.exact = variance_gradient(self.w, self.X)
        self.controls = {"epsilon": log_control(1, 1e-14, 1, 0.25)}

    def errors(self, epsilon: float) -> list[float]:
        """The relative error of the numerical derivative, for f and for the cubic."""
        miss = np.linalg.norm(variance_gradient_numeric(self.w, self.X, epsilon) - self.exact)
        relative = (miss / np.linalg.norm(self.exact), abs(cubic_slope(epsilon) - 3) / 3)
        return [max(float(error), 1e-16) for error in relative]

    def at(self, epsilon: float) -> Moment:
        probes, ends = np.array([1 - epsilon, 1 + epsilon]), np.array(self.xlim)
        slope, errors = cubic_slope(epsilon), self.errors(epsilon)
        marks: Marks = {
            "chord": np.column_stack([ends, np.mean(probes**3) + slope * (ends - 1)]),
            "probes": np.column_stack([probes, probes**3]),
            "slope": Labels((-0.1, 8.3), [_("numerical derivative: {slope:.4f}", slope=slope)]),
            "of f": (epsilon, errors[0]),
            "of the cubic": (epsilon, errors[1]),
        }
        f, cubic = (_("10 or more") if e < 1e-10 else int(-np.log10(e)) for e in errors)
        return Moment(
            marks,
            _(
                "Correct digits in the numerical derivative: {f} for f, and {cubic} for the cubic.",
                f=f,
                cubic=cubic,
            ),
        )
