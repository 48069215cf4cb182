"""Lesson 05's lab drawn by other means. All share its mathematics, so only the drawing differs."""

import io
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import Image, display
from matplotlib.colors import to_hex

from course_utils import draw, live
from course_utils.datasets import noisy_line
from course_utils.labs.descent import descent_figure
from course_utils.labs.models.descent import MOST, Descent
from course_utils.live.models import POINT


def descent_picture() -> tuple[Any, Callable[..., None]]:
    """The lab's figure with a matplotlib line for each mark, and the function that moves them."""
    model, lines = Descent(*noisy_line()), {}
    for name, (ax, style) in descent_figure(model).items():
        if name in ("fit", "path", "curve"):
            look = {"lw": style.width / POINT, "marker": "o", "ms": style.dot / POINT}
            lines[name] = draw.path(ax, color=style.color, animated=True, **look)

    def update(eta: float, iterations: int) -> None:
        marks = model.at(eta, iterations, 0, 0).marks
        for name, line in lines.items():
            line.set_data(*np.transpose(marks[name]))

    return ax, update


def sliders() -> dict[str, Any]:
    return {"eta": live.slider(0.1, 0.01, 0.5, 0.005), "iterations": live.iterations(10, MOST)}


def wired(view: Any, redraw: Callable[..., Any]) -> widgets.VBox:
    controls = sliders()

    def changed(_: Any = None) -> None:
        redraw(**{name: slider.value for name, slider in controls.items()})

    for slider in controls.values():
        slider.observe(changed, "value")
    changed()
    return widgets.VBox([*controls.values(), view])


def empty() -> widgets.VBox:
    """The limit: a round trip that changes a few bytes."""
    view = widgets.HTML()
    return wired(view, lambda eta, iterations: setattr(view, "value", f"{eta} {iterations}"))


def teachers_lab() -> live.Lab:
    return live.Lab(*descent_picture(), "Lesson 05's figure.", **sliders())


def ordinary_figure() -> tuple[Any, Callable[..., None]]:
    """At the usual 100 dots an inch, which is a quarter of the pixels that the lab shows."""
    ax, update = descent_picture()
    ax.figure.set_dpi(100)
    for artist in ax.figure.findobj(lambda artist: artist.get_animated()):
        artist.set_animated(False)
    return ax, update


def interact() -> None:
    def rebuild(eta: float, iterations: int) -> None:
        ax, update = ordinary_figure()
        update(eta, iterations)
        ax.figure.savefig(file := io.BytesIO(), format="png")
        display(Image(file.getvalue()))

    widgets.interact(rebuild, **sliders())


def ipympl() -> widgets.VBox:
    from ipympl.backend_nbagg import Canvas, FigureManager

    ax, update = ordinary_figure()
    draw.render(ax)
    ax.figure.set_layout_engine("none")
    canvas = Canvas(ax.figure)
    FigureManager(canvas, 0)
    return wired(canvas, lambda **values: (update(**values), canvas.draw_idle()))


def layers(ax: Any) -> list[tuple[Any, Any, str]]:
    """(the line, if it moves; its points; its colour) for all that is drawn in `ax`."""
    lines = [
        (line if line.get_animated() else None, line.get_xydata(), to_hex(line.get_color()))
        for line in ax.lines
    ]
    rings = [ring for contours in ax.collections for level in contours.allsegs for ring in level]
    gap = [[np.nan, np.nan]]
    return (
        lines + [(None, np.vstack([np.r_[ring, gap] for ring in rings]), draw.GUIDE)]
        if rings
        else lines
    )


def mirrored(
    update: Callable[..., None], pairs: list[tuple[Any, Any]], hold: Any
) -> Callable[..., None]:
    def redraw(**values: Any) -> None:
        update(**values)
        for line, mark in pairs:
            if line is not None:
                with hold(mark):
                    mark.x, mark.y = line.get_xydata().T

    return redraw


def bqplot() -> widgets.VBox:
    import bqplot as bq

    first, update = descent_picture()
    figures, pairs = [], []
    for ax in first.figure.axes:
        y_scale = bq.LogScale if ax.get_yscale() == "log" else bq.LinearScale
        (left, right), (low, high) = ax.get_xlim(), ax.get_ylim()
        scales = {"x": bq.LinearScale(min=left, max=right), "y": y_scale(min=low, max=high)}
        marks = []
        for line, points, color in layers(ax):
            kind = bq.Scatter if color == draw.DATA.lower() else bq.Lines
            marks.append(kind(x=points[:, 0], y=points[:, 1], scales=scales, colors=[color]))
            pairs.append((line, marks[-1]))
        axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
        figures.append(
            bq.Figure(marks=marks, axes=axes, layout={"width": "320px", "height": "330px"})
        )
    return wired(widgets.HBox(figures), mirrored(update, pairs, lambda mark: mark.hold_sync()))


def plotly() -> widgets.VBox:
    import plotly.graph_objects as go
    from plotly.subplots import make_subplots

    first, update = descent_picture()
    figure, pairs = go.FigureWidget(make_subplots(1, 3)), []
    figure.update_layout(width=960, height=330, showlegend=False)
    for column, ax in enumerate(first.figure.axes, start=1):
        figure.update_xaxes(range=ax.get_xlim(), col=column)
        figure.update_yaxes(range=ax.get_ylim(), col=column)
        for line, points, color in layers(ax):
            mode = "markers" if color == draw.DATA.lower() else "lines"
            figure.add_scatter(
                x=points[:, 0], y=points[:, 1], mode=mode, line_color=color, row=1, col=column
            )
            pairs.append((line, figure.data[-1]))
    redraw = mirrored(update, pairs, lambda _: figure.batch_update())

    def in_one_message(**values: Any) -> None:
        with figure.batch_update():
            redraw(**values)

    return wired(figure, in_one_message)
