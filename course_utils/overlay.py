"""A matplotlib artist as a few bytes of SVG: one path, however many points it has."""

from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.image import AxesImage
from matplotlib.path import Path

SHADES = 24


def svg(artist: Any) -> str:
    """A line (with round markers, if any) or an image, clipped to its axes."""
    box, figure = artist.axes.bbox, artist.figure
    x, y, width, height = box.x0, figure.bbox.height - box.y1, box.width, box.height
    # Shapes are written in matplotlib's pixels, whose y axis points up.
    return (
        f'<svg x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
        f'viewBox="{x:.1f} {-box.y1:.1f} {width:.1f} {height:.1f}"><g transform="scale(1 -1)">'
        f"{_image(artist) if isinstance(artist, AxesImage) else _line(artist)}</g></svg>"
    )


def _line(line: Any) -> str:
    points, box = line.get_transform().transform(line.get_xydata()), line.axes.bbox
    point, strokes = line.figure.dpi / 72, ""
    if line.get_linestyle() != "None" and len(points):
        # matplotlib cuts what leaves the axes, skips NaN and inf, and thins what the eye can't see.
        drawn: Any = Path(points).cleaned(remove_nans=True, clip=box.extents, simplify=True)
        pens = "".join(["M%d %d" if code == Path.MOVETO else " %d %d" for code in drawn.codes[:-1]])
        width = line.get_linewidth() * point
        dashes = "" if line.get_linestyle() == "-" else f' stroke-dasharray="{2.5 * width:.0f}"'
        strokes += (
            f'<path stroke-width="{width:.1f}"{dashes} d="{_fill(pens, drawn.vertices[:-1])}"/>'
        )
    if line.get_marker() != "None":  # a stroke of no length, with round ends, is a dot
        inside = points[((points >= box.min) & (points <= box.max)).all(axis=1)]
        spots = inside[np.diff(inside // 2, axis=0, prepend=-1).any(axis=1)]
        width = line.get_markersize() * point
        strokes += f'<path stroke-width="{width:.1f}" d="{_fill("M%d %dh0" * len(spots), spots)}"/>'
    return f'<g stroke="{to_hex(line.get_color())}">{strokes}</g>'


def _image(image: Any) -> str:
    """One path for each shade. A PNG would be decoded after the frame is shown, and flicker."""
    shades = np.rint(image.norm(image.get_array(), clip=True).data * SHADES)
    (a, _, e), (_, d, f), _ = image.axes.transData.get_matrix()
    strokes = ""
    for shade in np.unique(shades):
        if (color := to_hex(image.cmap(shade / SHADES))) != "#ffffff":
            pixels = np.argwhere(shades == shade)[:, ::-1]
            strokes += f'<path stroke="{color}" d="{_fill("M%d %dh1" * len(pixels), pixels)}"/>'
    return (
        f'<g transform="matrix({a:.3f} 0 0 {d:.3f} {e - a / 2:.1f} {f:.1f})" '
        f'stroke-linecap="butt" shape-rendering="crispEdges">{strokes}</g>'
    )


def _fill(template: str, points: Any) -> str:
    return template % tuple(np.rint(points).astype(int).ravel().tolist())
