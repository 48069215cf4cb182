"""The picture of what stands still, and the snapshot that a notebook saves."""

import itertools
import textwrap
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from .. import draw
from ..locale import fonts
from ..scene.overlay import Shape, cut

CAPTION = 13 * draw.DENSITY  # the size of its letters, in pixels
ALIGN = {"start": "left", "middle": "center", "end": "right"}


def picture(figure: Figure) -> Image.Image:
    """Draw the figure. From now on its panels must stay where they are."""
    drawn = draw.render(figure.axes[0])
    figure.set_layout_engine("none")
    return drawn


def strips(figure: Figure) -> list[list[int]]:
    """The left and right of each part, if the figure is cut wherever nothing is in the way."""
    parts = [*figure.axes, *figure.legends, *figure.texts]
    spans = sorted(tuple(box.intervalx) for part in parts if (box := part.get_tightbbox()))
    width, _height = figure.canvas.get_width_height()
    cuts, reached = [0], spans[0][1]
    for left, right in spans[1:]:
        if left > reached:
            cuts.append(round((left + reached) / 2))
        reached = max(reached, right)
    return [list(pair) for pair in itertools.pairwise([*cuts, width])]


def pieces(picture: Image.Image, strips: Sequence[Sequence[int]]) -> list[str]:
    """Each strip of the picture, as the address of an image."""
    crops = [picture.crop((left, 0, right, picture.height)) for left, right in strips]
    return ["data:image/png;base64," + b64encode(draw.png(crop)).decode() for crop in crops]


def snapshot(picture: Image.Image, shapes: list[Shape], caption: str) -> bytes:
    """The picture with its shapes on it, and a caption beneath."""
    still = picture.convert("RGB")
    letter_width = CAPTION if fonts.CHINESE.search(caption) else 0.56 * CAPTION
    letters = int(still.width / letter_width)
    lines = [line for part in caption.splitlines() for line in textwrap.wrap(part, letters)]
    below = round(1.4 * CAPTION * len(lines) + CAPTION) if lines else 0
    # At 72 dots an inch, a point is a pixel.
    size = ((still.width + 0.01) / 72, (still.height + below + 0.01) / 72)
    figure = Figure(size, dpi=72, facecolor="white")
    figure.figimage(np.asarray(still), yo=below, origin="upper", zorder=-1)
    from_top = Affine2D().scale(1, -1).translate(0, still.height + below)
    for order, shape in enumerate(shapes):
        clip = Bbox(np.sort(from_top.transform(np.reshape(shape.clip, (2, 2))), axis=0))
        for artist in _artists(shape):
            artist.set(transform=from_top, zorder=order, clip_box=clip, clip_on=True)
            figure.add_artist(artist)
    for row, line in enumerate(lines):
        place = (CAPTION / 2, still.height + 1.4 * CAPTION * (row + 1))
        text = Text(*place, line, size=CAPTION, color=draw.BEST, parse_math=False)
        figure.add_artist(text).set_transform(from_top)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return draw.png(draw.image(canvas))


def _artists(shape: Shape) -> list[Line2D | PathPatch | Text]:
    style, points, _clip, texts = shape
    if style.font:
        look: dict[str, Any] = {"size": style.font, "color": style.color, "ha": ALIGN[style.anchor]}
        look |= {"va": "center_baseline", "parse_math": False, "path_effects": draw.halo(5)}
        return [Text(x, y, text, **look) for (x, y), text in zip(points, texts, strict=True)]
    artists: list[Line2D | PathPatch | Text] = []
    if style.fill != "none":
        artists.append(PathPatch(Path(points), facecolor=style.fill, lw=0))
    if style.width:
        line = Line2D(*cut(points).T, color=style.color, lw=style.width, snap=False)
        line.set(solid_capstyle="round", dash_capstyle="round")
        if style.dashes:
            line.set_dashes([dash / style.width for dash in style.dashes])
        artists.append(line)
    if style.dot:
        marker = "o" if style.cap == "round" else "s"
        artists.append(Line2D(*points.T, ls="", c=style.color, marker=marker, ms=style.dot, mew=0))
    return artists
