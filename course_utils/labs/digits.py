"""Lessons 00 and 08: handwritten digits, rebuilt from k numbers each."""

import numpy as np
from sklearn.datasets import load_digits

from .. import draw, live
from ..estimators import PCA


def digits_lab(with_noise: bool = True) -> live.Lab:
    """Rebuild ten digits from the first k components of the clean set."""
    images = load_digits().data
    pca, clean = PCA().fit(images), images[:10]
    static = np.random.RandomState(0).normal(size=clean.shape)
    top, bottom = draw.panels(2, width=9, height=2.5, stacked=True)
    given = draw.digits(top, clean, "As given: 64 numbers each", animated=with_noise)
    rebuilt = draw.digits(bottom, clean, "Rebuilt from k numbers each", animated=True)

    def update(k: float, noise: float = 0) -> str:
        noisy, components = clean + noise * static, pca.components_[: int(k)]
        copies = (noisy - pca.mean_) @ components.T @ components + pca.mean_
        given.set_data(draw.mosaic(noisy))
        rebuilt.set_data(draw.mosaic(copies))
        kept = pca.explained_variance_ratio_[: int(k)].sum()
        reading = f"With k = {k:.0f} of 64 numbers, {kept:.0%} of the digits' variety is kept."
        if not with_noise:
            return reading
        before, after = (np.sqrt(np.mean((rows - clean) ** 2)) for rows in (noisy, copies))
        return f"{reading} A pixel's typical error is {before:.2f} before and {after:.2f} after."

    sliders = {"k": live.slider(10, 0, 64, 1)}
    if with_noise:
        sliders["noise"] = live.slider(3, 0, 8, 0.5)
    return live.Lab(top, update, "Ten handwritten digits, and their rebuilt copies.", **sliders)
