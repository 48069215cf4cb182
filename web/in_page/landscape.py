"""The still picture for a learner's own loss, as SVG, since the browser has no matplotlib."""

from dataclasses import replace
from urllib.parse import quote

import numpy as np

from course_utils._arrays import Array
from course_utils.labs.models.loss import Loss
from course_utils.scene.geometry import SQUARE, round_number, segments
from course_utils.scene.layout import Scene, Viewport
from course_utils.scene.overlay import Shape, Style, svg

# Sizes are in the picture's pixels.
WIDTH = 760  # of each strip
LEFT, TOP, RIGHT, BOTTOM = 140, 56, 30, 96  # its margins
PEN = Style("#222222", width=2)
WORDS = Style("#222222", font=25)
CONTOUR = Style("#8c8c8c", width=2)
SHADE = Style("#56a6dc12", cap="butt", crisp=True)
AREAS = np.linspace(0.1, 0.9, 8) ** 2  # the share of the picture that lies below each contour


def same_picture(a: Loss, b: Loss) -> bool:
    """A new gradient alone changes nothing that stands still."""
    same_ground = np.array_equal(a.heights, b.heights, equal_nan=True)
    return same_ground and (a.limits, a.at_start) == (b.limits, b.at_start)


def redraw(scene: Scene, model: Loss, words: dict[str, str]) -> tuple[Scene, list[str]]:
    """The scene with this model's limits, and the address of a picture for each strip."""
    height, strips = scene.height, [(0, WIDTH), (WIDTH, 2 * WIDTH)]
    boxes = [(left + LEFT, TOP, right - RIGHT, height - BOTTOM) for left, right in strips]
    valley = Viewport(boxes[0], model.limits[0], model.limits[1])
    curve = replace(scene.panels[1], box=boxes[1], ylim=model.loss_limits())

    lowest = curve.pixels(np.column_stack([curve.xlim, [model.lowest] * 2]))
    on_valley = _ground(valley, model) + _axes(valley, words["your_contours"], "θ₀", "θ₁")
    on_curve = [Shape(replace(PEN, dashes=(10, 8)), lowest, curve.box)]
    on_curve += _axes(curve, words["your_curve"], words["step_axis"], "J(θ)")
    pictures = [
        _address(shapes, left, height)
        for shapes, (left, _) in zip([on_valley, on_curve], strips, strict=True)
    ]
    return replace(scene, strips=strips, panels=[valley, curve]), pictures


def contour(grid: Array, heights: Array, level: float) -> Array:
    """Where the ground is at this level: one segment across each triangle that the level cuts."""
    points = np.dstack([*grid, heights - level])
    a, b, c, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)
    starts = triangles[np.isfinite(triangles).all(axis=(1, 2))]
    ends = np.roll(starts, 1, axis=1)
    crossed = (starts[..., 2] < 0) != (ends[..., 2] < 0)  # of a triangle's sides, two or none
    starts, ends = starts[crossed], ends[crossed]
    shares = starts[:, 2:] / (starts[:, 2:] - ends[:, 2:])
    crossings = (starts + shares * (ends - starts))[:, :2]
    return segments(crossings[::2], crossings[1::2])


def _ground(axes: Viewport, model: Loss) -> list[Shape]:
    """Each contour, and a wash over all that is below it, so that the lowest ground is darkest."""
    _, top, _, bottom = axes.box
    wash = replace(SHADE, width=(bottom - top) / (len(model.heights) - 1))
    shapes = []
    for level in np.unique(np.nanquantile(model.heights, AREAS)):
        below = np.where(model.heights[..., None] < level, np.dstack(list(model.grid)), np.nan)
        rows = np.pad(below, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
        line = contour(model.grid, model.heights, level)
        shapes += [Shape(wash, axes.pixels(rows), axes.box)]
        shapes += [Shape(CONTOUR, axes.pixels(line), axes.box)]
    return shapes


def _axes(axes: Viewport, title: str, xlabel: str, ylabel: str) -> list[Shape]:
    left, top, right, bottom = axes.box
    whole = (left - LEFT, 0, right + RIGHT, bottom + BOTTOM)
    frame = [left, top] + (SQUARE + 1) / 2 * [right - left, bottom - top]
    xs = _ticks(*axes.xlim) if axes.xscale == "linear" else np.array([0, 1, 10, 100])
    ys = _ticks(*axes.ylim)
    on_x = axes.pixels(np.column_stack([xs, np.full(len(xs), axes.ylim[0])]))
    on_y = axes.pixels(np.column_stack([np.full(len(ys), axes.xlim[0]), ys]))
    middle = (left + right) / 2
    places = np.array([[middle, top / 2], [middle, bottom + 68], [left - LEFT / 2, top / 2]])
    return [
        Shape(PEN, frame, whole),
        Shape(PEN, segments(on_x, on_x + [0, 8]), whole),
        Shape(PEN, segments(on_y, on_y - [8, 0]), whole),
        Shape(WORDS, on_x + [0, 28], whole, [f"{x:zg}" for x in xs]),
        Shape(replace(WORDS, anchor="end"), on_y - [14, 0], whole, [f"{y:zg}" for y in ys]),
        Shape(replace(WORDS, font=28), places, whole, [title, xlabel, ylabel]),
    ]


def _ticks(low: float, high: float) -> Array:
    step = round_number((high - low) / 4)
    return step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)


def _address(shapes: list[Shape], left: int, height: int) -> str:
    return "data:image/svg+xml," + quote(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} 0 {WIDTH} {height}" '
        f'font-family="DejaVu Sans, Verdana, sans-serif">{svg(shapes)}</svg>'
    )
