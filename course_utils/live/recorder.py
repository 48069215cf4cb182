"""Let animated artists draw themselves, and keep what they draw as the overlay's shapes."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform
from matplotlib.typing import ColorType

from .._arrays import Array
from ..locale import _
from ..scene.geometry import segments
from ..scene.overlay import Box, Shape, Style

MOST_PIXELS = 10_000  # in an animated image
CAPS = {"round": "round", "butt": "butt", "projecting": "square"}
CIRCLE = Path.unit_circle().vertices


def record(figure: Figure) -> list[Shape]:
    recorder = Recorder(figure)
    artists = [child for part in [figure, *figure.axes] for child in part.get_children()]
    moving = [artist for artist in artists if artist.get_animated() and artist.get_visible()]
    for artist in sorted(moving, key=Artist.get_zorder):
        recorder.artist = artist
        if isinstance(artist, AxesImage):
            recorder.draw_pixels(artist)
        else:
            artist.draw(recorder)
    return recorder.shapes


class Recorder(RendererBase):
    """matplotlib turns text, collections and markers into calls of `draw_path`."""

    artist: Artist

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.dpi, self.box, self.shapes = figure.dpi, figure.bbox.frozen(), list[Shape]()
        _, self.height = figure.canvas.get_width_height()
        self.from_top = Affine2D().scale(1, -1).translate(0, self.height)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.box.width, self.box.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def flipy(self) -> bool:
        return False

    def draw_path(
        self,
        gc: GraphicsContextBase,
        path: Path,
        transform: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        if gc.get_hatch():
            raise self._refusal(_("A hatch cannot be animated."))
        if gc.get_clip_path()[0] is not None:
            raise self._refusal(_("A clip path, such as that of polar axes, cannot be animated."))
        width, (_offset, dashes) = self.points_to_pixels(gc.get_linewidth()), gc.get_dashes()
        style = Style(
            color=to_hex(gc.get_rgb(), keep_alpha=True),
            width=width,
            dashes=() if dashes is None else self.points_to_pixels(np.array(dashes)).tolist(),
            cap=CAPS[gc.get_capstyle()],
            join=gc.get_joinstyle(),
            fill=_fill(gc, rgbFace),
        )
        points = _flattened(path, transform + self.from_top)
        self.shapes.append(Shape(style, points, self._clip(gc.get_clip_rectangle())))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: ColorType | None = None,
    ) -> None:
        """Plain round dots make one shape between them, which is much quicker than one each."""
        outline, fill = marker_trans.transform(marker_path.vertices), _fill(gc, rgbFace)
        radius, edge = outline.max(initial=0), self.points_to_pixels(gc.get_linewidth())
        is_round = outline.shape == np.shape(CIRCLE) and np.allclose(outline, radius * CIRCLE)
        one_color = edge == 0 or to_hex(gc.get_rgb(), keep_alpha=True) == fill
        if is_round and one_color and fill.endswith("ff"):
            style = Style(color=fill, dot=2 * radius + edge)
            points = (trans + self.from_top).transform(path.vertices)
            self.shapes.append(Shape(style, points, self._clip(gc.get_clip_rectangle())))
        else:
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)

    def draw_pixels(self, image: AxesImage) -> None:
        """One shape for each colour. A PNG would be decoded after its frame, and flicker."""
        colors = image.to_rgba(image.get_array(), bytes=True).copy()  # type: ignore[arg-type]
        rows, columns, _channels = colors.shape
        if rows * columns > MOST_PIXELS:
            raise self._refusal(
                _(
                    "An animated image may have at most {most_pixels:,} pixels.",
                    most_pixels=MOST_PIXELS,
                )
            )
        transform = image.get_transform()
        if not transform.is_affine or not np.allclose(transform.get_matrix()[[0, 1], [1, 0]], 0):
            raise self._refusal(_("An animated image must be upright, and on linear scales."))
        alpha = image.get_alpha()
        colors[..., 3] = colors[..., 3] * (1 if alpha is None else alpha)
        extent = np.reshape(image.get_extent(), (2, 2)).T
        (left, bottom), (right, top) = (transform + self.from_top).transform(extent)
        first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
        across, down = (right - left) / columns, (last - first) / rows
        row, column = np.indices((rows, columns)).reshape(2, -1)
        starts = np.column_stack([left + across * column, first + down * (row + 0.5)])
        codes = colors.view(">u4").ravel()
        for code in np.unique(codes):
            style = Style(color=f"#{code:08x}", width=abs(down), cap="butt", crisp=True)
            chosen = starts[codes == code]
            points = segments(chosen, chosen + [across, 0])
            self.shapes.append(Shape(style, points, self._clip(image.axes.bbox)))

    def draw_image(self, *args: Any, **kwargs: Any) -> None:
        raise self._refusal(_("A bitmap cannot be animated."))

    def draw_gouraud_triangles(self, *args: Any, **kwargs: Any) -> None:
        raise self._refusal(_("Gouraud shading cannot be animated."))

    def _clip(self, box: Bbox | None) -> Box:
        left, bottom, right, top = (box or self.box).extents
        return left, self.height - top, right, self.height - bottom

    def _refusal(self, problem: str) -> ValueError:
        return ValueError(
            _(
                "A lab cannot animate this {name}. {problem} Leave out animated=True, and the "
                "whole figure will be redrawn at each move.",
                name=type(self.artist).__name__,
                problem=problem,
            )
        )


def _fill(gc: GraphicsContextBase, face: ColorType | None) -> str:
    if face is None:
        return "none"
    return to_hex(to_rgba(face, gc.get_alpha() if gc.get_forced_alpha() else None), keep_alpha=True)


def _flattened(path: Path, transform: Transform) -> Array:
    """The path as straight lines, with a row of NaN wherever the pen lifts."""
    if path.codes is None:
        return transform.transform(path.vertices)
    flat = path.cleaned(transform, remove_nans=True)
    points, codes = np.array(flat.vertices)[:-1], np.asarray(flat.codes)[:-1]
    starts = np.flatnonzero(codes == Path.MOVETO)
    closes = np.flatnonzero(codes == Path.CLOSEPOLY)
    # A closed path goes on past its start, so that its last corner is like the others.
    firsts = starts[np.searchsorted(starts, closes) - 1]
    points[closes] = points[firsts]
    beyond = points[firsts] + 0.3 * (points[firsts + 1] - points[firsts])
    gaps = np.full((len(starts[1:]), 2), np.nan)
    return np.insert(points, [*(closes + 1), *starts[1:]], np.vstack([beyond, gaps]), axis=0)
