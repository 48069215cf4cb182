"""Lessons 00 and 08: handwritten digits, rebuilt from k numbers each."""

from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ...locale import _
from ...scene.controls import Control
from ...scene.model import Marks, Model, Moment

DARKEST = 16
PITCH, DROP = 10, 13  # in pixels: from one digit to the next, and from a digit down to its copy


@dataclass(eq=False)
class Digits(Model):
    """Each shade of grey is a mark of its own, in each of two panels of five digits."""

    images: Array  # ten rows of 64 pixels
    mean: Array
    components: Array
    variances: Array  # of all the clean digits, along each component
    with_noise: bool

    def prepare(self) -> None:
        self.static = np.random.RandomState(0).normal(size=self.images.shape)
        copy, digit, row, column = np.indices((2, 5, 8, 8)).reshape(4, -1)
        self.places = np.column_stack([PITCH * digit + column, DROP * copy + row]).astype(float)
        self.controls = {"k": Control(10, 0, 64, 1, whole=True)}
        if self.with_noise:
            self.controls["noise"] = Control(3, 0, 8, 0.5)

    def at(self, k: int, noise: float = 0) -> Moment:
        noisy, W = self.images + noise * self.static, self.components[:k]
        copies = (noisy - self.mean) @ W.T @ W + self.mean
        shades = np.rint([noisy, copies]).clip(0, DARKEST)
        marks: Marks = {}
        for panel, five in enumerate(np.split(shades, 2, axis=1)):
            pixels = five.ravel()
            for shade in range(1, DARKEST + 1):
                marks[f"shade {shade} in {panel}"] = self.places[pixels == shade]
        kept = self.variances[:k].sum() / self.variances.sum()
        reading = _(
            "With k = {k} new numbers, {kept:.0%} of the digits' variety is kept.", k=k, kept=kept
        )
        if self.with_noise:
            # Over all the digits: each component left out is lost, and each one kept lets noise in.
            after = np.sqrt((self.variances[k:].sum() + k * noise**2) / len(self.mean))
            reading += " " + _(
                "A pixel's typical error is {noise:.3f} before and {after:.3f} after.",
                noise=noise,
                after=after,
            )
        return Moment(marks, reading)
