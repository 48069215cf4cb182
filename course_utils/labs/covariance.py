"""Lesson 02: a cloud, and its covariance matrix."""

from .. import draw, live
from ..locale import _
from . import figures
from .models.covariance import Covariance


def covariance_lab() -> live.ModelLab:
    """Lean and stretch a cloud, and watch the entries of C."""
    plane, matrix = figures.panels(3.5, 3.3, height=3.2)
    draw.plane(plane, 6.5, title=_("Covariance is the mean of x₁x₂"))
    figures.note(plane, 0.99, 0.96, "x₁x₂ > 0", draw.DATA)
    figures.note(plane, 0.02, 0.96, "x₁x₂ < 0", draw.OTHER)
    draw.plane(matrix, 2, title=_("The covariance matrix C"), xlabel="", ylabel="")
    matrix.set_xticks([-1, 1], ["x₁", "x₂"])
    matrix.set_yticks([1, -1], ["x₁", "x₂"])
    matrix.tick_params(length=0, labelsize=11)
    matrix.spines[:].set(visible=True, color=draw.GUIDE)
    looks = {
        "together": live.layer(plane, draw.DATA, ms=4),
        "opposed": live.layer(plane, draw.OTHER, ms=4),
        "variances": live.layer(matrix, draw.GUIDE, fill=0.5),
        "positive": live.layer(matrix, draw.DATA, fill=0.6),
        "negative": live.layer(matrix, draw.OTHER, fill=0.6),
        "entries": live.label(matrix, size=13),
    }
    alt = _("A cloud, and its covariance matrix with a disc for the size of each entry.")
    return live.ModelLab(Covariance(), alt, looks)
