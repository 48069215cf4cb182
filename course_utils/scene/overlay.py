"""Shapes as a few bytes of SVG: one path for each, however many points it has."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np

from .._arrays import Array

Box = Sequence[float]  # left, top, right, bottom
FAR = 10_000  # pixels; a browser drops the dashes of a much longer line, and then the line
MANY = 150  # points; a path with more is worth thinning
GRAIN = 2  # pixels; of several points that are this close, one is enough


@dataclass(frozen=True)
class Style:
    """Sizes are in the picture's pixels, and 0 means none. Colours are #rrggbb or #rrggbbaa."""

    color: str = "none"
    width: float = 0
    dashes: Sequence[float] = ()
    dot: float = 0
    cap: str = "round"
    crisp: bool = False  # no soft edges, which would leave seams between the pixels of an image
    fill: str = "none"
    font: float = 0
    anchor: str = "middle"


class Shape(NamedTuple):
    style: Style
    points: Array  # in pixels from the top left; a row that is not finite lifts the pen
    clip: Box
    texts: Sequence[str] = ()


def svg(shapes: Iterable[Shape]) -> str:
    """The inside of an <svg> element whose units are the picture's pixels."""
    parts = []
    for (left, top, right, bottom), group in itertools.groupby(shapes, lambda s: tuple(s.clip)):
        x, y, width, height = (round(side) for side in (left, top, right - left, bottom - top))
        parts.append(
            f'<svg x="{x}" y="{y}" width="{width}" height="{height}" fill="none" '
            f'viewBox="{x} {y} {width} {height}">'
            f"{''.join(map(_shape, group))}</svg>"
        )
    return "".join(parts)


def _shape(shape: Shape) -> str:
    style, points, _clip, texts = shape
    if style.font:
        return "".join(map(_text, itertools.repeat(style), points, texts))
    pen = f'stroke="{style.color}" stroke-linecap="{style.cap}"'
    if style.crisp:
        pen += ' shape-rendering="crispEdges"'
    drawn = ""
    if style.width or style.fill != "none":
        if style.dashes:
            pen += f' stroke-dasharray="{" ".join(f"{dash:.1f}" for dash in style.dashes)}"'
        # At the bends of a long, thin path the eye cannot tell, and round ones are slow to draw.
        join = "bevel" if len(points) > MANY and style.width < 5 else "round"
        pen += f' stroke-linejoin="{join}"'
        pen += f' fill="{style.fill}"'
        drawn += f'<path {pen} stroke-width="{style.width:.1f}" d="{_line(points)}"/>'
    if style.dot:
        drawn += f'<path {pen} stroke-width="{style.dot:.1f}" d="{_dots(points, style.dot)}"/>'
    return drawn


def _text(style: Style, point: Array, text: str) -> str:
    if not _near(point[None])[0]:
        return ""
    return (
        f'<text x="{point[0]:.0f}" y="{point[1]:.0f}" font-size="{style.font:.0f}" '
        f'fill="{style.color}" text-anchor="{style.anchor}" dominant-baseline="central" '
        f'stroke="#fff" stroke-width="5" paint-order="stroke">{escape(text)}</text>'
    )


def _near(points: Array) -> np.ndarray:
    close = np.abs(points) < FAR
    return close[:, 0] & close[:, 1]


def _dots(points: Array, size: float) -> str:
    """A stroke of no length, with round ends, is a dot."""
    spots = np.rint(points[_near(points)]).astype(int)
    if len(spots) > MANY:
        cells = spots // max(GRAIN, int(size / 2))
        spots = spots[np.unique(cells[:, 0] * 2 * FAR + cells[:, 1], return_index=True)[1]]
    return "M%d %dh0" * len(spots) % tuple(spots.ravel().tolist())


def _line(points: Array) -> str:
    if len(points) > MANY:
        cells = np.floor(points / GRAIN)
        moves = cells[1:-1] != cells[:-2]
        points = points[np.concatenate([[True], moves[:, 0] | moves[:, 1], [True]])]
    if (np.abs(points) >= FAR).any():
        points = cut(points)
    return _path(np.rint(points))


def _path(points: Array) -> str:
    down = np.isfinite(points[:, 0] + points[:, 1])
    if down.all():
        lengths = [len(points)]
    else:
        lengths = (np.diff(np.flatnonzero(np.concatenate([[1], ~down, [1]]))) - 1).tolist()
    template = "".join("M" + "%d %d " * length for length in lengths if length)
    return template % tuple(points[down].ravel().tolist())


@np.errstate(all="ignore")
def cut(points: Array) -> Array:
    """The parts of a path that lie within FAR of the picture's corner."""
    starts, ways = points[:-1], np.diff(points, axis=0)
    # How far along each segment it meets the two edges of each axis.
    low, high = (-FAR - starts) / ways, (FAR - starts) / ways
    enters = np.minimum(low, high).max(axis=1).clip(min=0)
    leaves = np.maximum(low, high).min(axis=1).clip(max=1)
    seen = (enters < leaves) & np.isfinite(ways).all(axis=1)
    reaches_its_end = seen & (leaves == 1)
    starts_a_piece = seen & ~np.append(False, reaches_its_end[:-1])
    # A segment that starts a piece gives a lift of the pen, its first point and its last.
    # One that goes on from the segment before gives only its last.
    lifts = np.full_like(starts, np.nan)
    firsts = starts + enters.reshape(-1, 1) * ways
    lasts = starts + leaves.reshape(-1, 1) * ways
    wanted = np.column_stack([starts_a_piece, starts_a_piece, seen])
    return np.stack([lifts, firsts, lasts], axis=1)[wanted].clip(-FAR, FAR)
