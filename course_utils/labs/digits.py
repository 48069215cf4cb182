"""Lessons 00 and 08: handwritten digits, rebuilt from k numbers each."""

import numpy as np
from matplotlib.colors import to_hex
from sklearn.datasets import load_digits

from .. import draw, live
from ..estimators import PCA
from ..locale import _
from ..pca import demean
from ..scene.overlay import Style
from .models.digits import DARKEST, DROP, PITCH, Digits

PIXEL = 12  # of a digit, in the picture's pixels
WIDE, HIGH = 5 * PITCH + 2, DROP + 17  # a panel, in the pixels of a digit


def digits_lab(with_noise: bool = True) -> live.ModelLab:
    """Rebuild ten digits from the first k components of the clean set."""
    images, labels = load_digits(return_X_y=True)
    pca = PCA().fit(images)
    shown = images[:10] if with_noise else [_clearest(images[labels == n]) for n in range(10)]
    variances = pca.transform(images).var(axis=0)
    model = Digits(np.array(shown), pca.mean_, pca.components_, variances, with_noise)
    inches = PIXEL / (100 * draw.DENSITY)
    axes = draw.panels(2, width=2 * (WIDE + 1) * inches, height=HIGH * inches)
    draw.figure_of(axes[0]).set_layout_engine("none")
    looks = {}
    for panel, ax in enumerate(axes):
        ax.set_position((panel / 2, 0, WIDE / (WIDE + 1) / 2, 1))
        ax.set(xlim=(-2.5, WIDE - 2.5), ylim=(HIGH - 5.5, -5.5))
        ax.set_axis_off()
        for place in range(5):
            digit = str(5 * panel + place)
            ax.text(
                PITCH * place + 3.5, DROP + 10, digit, color=draw.NOTE, ha="center", va="center"
            )
        for shade in range(1, DARKEST + 1):
            grey = to_hex(str(1 - shade / DARKEST))
            looks[f"shade {shade} in {panel}"] = (
                ax,
                Style(grey, dot=PIXEL, cap="square", crisp=True),
            )
    axes[0].text(0, -2, _("As given: 64 numbers each"), size=10)
    axes[0].text(0, DROP - 2, _("Rebuilt from k numbers each"), size=10)
    return live.ModelLab(model, _("Ten handwritten digits, and their rebuilt copies."), looks)


def _clearest(images: np.ndarray) -> np.ndarray:
    """The one that is most like their average."""
    return images[np.linalg.norm(demean(images), axis=1).argmin()]
