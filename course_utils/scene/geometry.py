"""Arrows, rings and rotations, as rows of points. A row of NaN lifts the pen."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array


def unit(degrees: ArrayLike) -> Array:
    """The unit vector at this angle from the first axis."""
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


CIRCLE = unit(np.arange(0, 361, 5))
SQUARE = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


def bearing(points: Array) -> Array:
    """The angle of each point from the first axis, in degrees."""
    return np.degrees(np.arctan2(points[..., 1], points[..., 0]))


def swing(degrees: Array | float, points: Array) -> Array:
    """How far the line at this angle must turn to meet each point: a right angle at most."""
    return (bearing(points) - degrees + 90) % 180 - 90


def angle(w: ArrayLike) -> float:
    """The angle of the line along w, from 0 up to 180 degrees: w and -w give the same line."""
    return round(float(bearing(np.asarray(w))), 6) % 180


def arrow_points(tip: ArrayLike, tail: ArrayLike = (0, 0), head: float = 0.1) -> Array:
    """An arrow as one stroke of the pen."""
    end, back = np.asarray(tip, dtype=float), np.subtract(tail, tip, dtype=float)
    back *= min(0.5, head / (float(np.hypot(*back)) or 1))
    across = 0.4 * np.array([-back[1], back[0]])
    return np.array([tail, end, end + back + across, end, end + back - across])


def strokes(paths: Array) -> Array:
    """A stack of paths, as one."""
    lifts = np.full_like(paths[:, :1], np.nan, dtype=float)
    return np.hstack([paths, lifts]).reshape(-1, paths.shape[-1])


def segments(starts: Array, ends: Array) -> Array:
    """Points for a path that joins each start to its end."""
    return strokes(np.stack([starts, ends], axis=1))


def line_points(w: Array, reach: float, through: ArrayLike = (0, 0)) -> Array:
    """The line along the unit vector w, long enough to cross a picture of this reach."""
    return np.add(through, np.outer([-4 * reach, 4 * reach], w))


def quadratic(C: Array, centre: ArrayLike = 0, floor: float = 0) -> Callable[[Array], Array]:
    """floor + (p - centre)' C (p - centre) for each row p: most objectives have this form."""

    def objective(points: Array) -> Array:
        away = points - np.asarray(centre)
        return floor + np.einsum("...j,...j", away @ C, away)

    return objective


def ring(C: Array) -> Array:
    """The ellipse of the points p with p'Cp = 1."""
    scales = np.sqrt(C.diagonal())  # taken out first, or raw columns would be lost in rounding
    values, axes = np.linalg.eigh(C / np.outer(scales, scales))
    return CIRCLE / np.sqrt(np.maximum(values, 1e-16)) @ axes.T / scales


def camera(turn: float, tilt: float) -> Array:
    """Three rows: the screen's right, its up, and the way to the eye. The third axis is upright."""
    (cos_turn, sin_turn), (cos_tilt, sin_tilt) = unit([turn, tilt])
    right = [cos_turn, -sin_turn, 0]
    up = [sin_turn * sin_tilt, cos_turn * sin_tilt, cos_tilt]
    eye = [-sin_turn * cos_tilt, -cos_turn * cos_tilt, sin_tilt]
    return np.array([right, up, eye])


def round_number(size: float) -> float:
    """The nearest of ..., 0.5, 1, 2, 5, 10, ..."""
    power = int(np.floor(np.log10(size)))
    candidates = [float(f"{digit}e{power}") for digit in (1, 2, 5, 10)]
    return min(candidates, key=lambda candidate: abs(np.log(candidate / size)))


def round_levels(levels: Array, gaps: Array) -> Array:
    """Each to as few digits as keep it apart from a neighbour that is its gap away."""
    decimals = -np.floor(np.log10(gaps / 2)).astype(int)
    return np.unique([round(level, n) for level, n in zip(levels, decimals, strict=True)])


def contour_levels(least: float, most: float, count: int = 5) -> Array:
    """Round values for the contours of a bowl, each about 2.5 times as high as the last."""
    rises = (most - least) / 2.5 ** np.arange(count, 0, -1)
    return round_levels(least + rises, rises)
