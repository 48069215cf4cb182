"""What the labs on a cloud of two columns all know of it."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...scene.geometry import quadratic
from ...scene.model import Model
from .data import about_its_mean, covariances, drawable, reach, sampled


def first_component(C: Array) -> Array:
    return np.linalg.eigh(C).eigenvectors[:, -1]


@dataclass(eq=False)
class CloudModel(Model):
    """C is X's covariance matrix, and `dots` are the demeaned rows that are drawn.

    f(w) is the variance along w. It is `largest` along `spread`.
    """

    X: Array

    def prepare(self) -> None:
        self.X = drawable(self.X, columns=2)
        cloud = about_its_mean(self.X)
        self.C = covariances(cloud)
        self.spread, self.total = first_component(self.C), float(self.C.trace())
        self.f = quadratic(self.C)
        self.largest = float(self.f(self.spread))
        self.dots = sampled(cloud)
        self.reach = reach(self.dots)
