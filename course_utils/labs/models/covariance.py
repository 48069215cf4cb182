"""Lesson 02: a cloud, and its covariance matrix."""

import numpy as np

from ...locale import _
from ...pca import demean
from ...scene.controls import Control
from ...scene.geometry import CIRCLE, strokes
from ...scene.model import Marks, Model, Moment, numbers_at
from .data import covariances

CELLS = np.array([[-1, 1], [1, 1], [-1, -1], [1, -1]])  # the centres of C's entries, row by row
WIDEST = 2  # the largest standard deviation


class Covariance(Model):
    def prepare(self) -> None:
        noise = np.random.RandomState(3).normal(size=(150, 2))
        # Exactly uncorrelated, with variances of exactly 1, so the sliders give the true C.
        self.round_cloud = np.linalg.qr(demean(noise)).Q * np.sqrt(len(noise))
        self.controls = {
            "correlation": Control(0.7, -1, 1, 0.05),
            "spread_x1": Control(2, 0.2, WIDEST, 0.1),
            "spread_x2": Control(1.5, 0.2, WIDEST, 0.1),
        }

    def at(self, correlation: float, spread_x1: float, spread_x2: float) -> Moment:
        mix = np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]])
        X = self.round_cloud @ mix * [spread_x1, spread_x2]
        C = covariances(X)
        together = X[:, 0] * X[:, 1] > 0
        radii = 0.92 * np.sqrt(np.abs(C.ravel())) / WIDEST
        discs = CELLS[:, None] + np.multiply.outer(radii, CIRCLE)
        marks: Marks = {
            "together": X[together],
            "opposed": X[~together],
            "variances": strokes(discs[[0, 3]]),
            "positive" if correlation > 0 else "negative": strokes(discs[1:3]),
            "entries": numbers_at(CELLS, C.flat, "z.2f"),
        }
        return Moment(
            marks,
            _(
                "The variances are {first:.2f} and {second:.2f}, and the covariance is "
                "{covariance:z.2f}. x₁x₂ is positive for {share:.0%} of the points.",
                first=C[0, 0],
                second=C[1, 1],
                covariance=C[0, 1],
                share=together.mean(),
            ),
        )
