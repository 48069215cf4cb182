"""What every lab shares: typed values, snapshots, the overlay, and a teacher's own lab."""

import io
import re
from base64 import b64decode

import ipywidgets as widgets
import matplotlib.style
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from course_utils import draw, live
from course_utils.labs.descent import descent_lab
from course_utils.labs.shift import shift_lab
from course_utils.saving import WIDGET, before_save
from course_utils.scene import overlay


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def panel():
    (ax,) = draw.panels()
    ax.set(xlim=(0, 4), ylim=(0, 4))
    return ax


def test_a_typed_value_is_obeyed_and_nonsense_is_explained():
    lab = descent_lab()
    for name, text, value in [
        ("iterations", "1,751", 1751),
        ("iterations", " 2e3 ", 2000),
        ("eta", "0,4612", 0.4612),
        ("eta", "0。25", 0.25),
        ("eta", "０．１２５", 0.125),
        ("eta", "0.46153846", 0.46153846),
        ("eta", "9", 0.5),
        ("eta", "fast", 0.5),
        ("eta", "nan", 0.5),
    ]:
        lab.boxes[name].value = text
        assert (lab.settings[name], lab.boxes[name].value) == (value, str(value))
        explained = lab.view.frame["reading"].endswith("eta takes a number from 0.01 to 0.5.")
        assert explained == (value == 0.5)
    lab = shift_lab()
    lab.boxes["shift_x1"].value = "−49"
    assert lab.sliders["shift_x1"].value == -49
    with pytest.raises(ValueError, match="no eta. It has: shift_x1, shift_x2"):
        lab.set(eta=1)


def test_a_lab_is_saved_as_a_picture_of_its_settings_and_no_other_widget_is_touched():
    lab = descent_lab()
    opening, _ = lab._repr_mimebundle_()
    assert "eta = 0.1, iterations = 10\n" in opening["text/plain"]
    assert "intercept is 3.3973" in opening["text/plain"]
    lab.set(eta=0.4, start_0=2)
    data, metadata = lab._repr_mimebundle_()
    assert "eta = 0.4, iterations = 10, start_0 = 2\n" in data["text/plain"]
    before, after = (pixels(b64decode(bundle["image/png"])) for bundle in (opening, data))
    for part in (slice(lab.scene.height), slice(lab.scene.height, None)):  # picture and caption
        assert np.abs(before[part] - after[part]).max() > 200
    ours = {"data": data, "metadata": metadata}
    theirs = {"data": {"image/png": "", WIDGET: {}}, "metadata": {}}
    before_save({"type": "notebook", "content": {"cells": [{"outputs": [ours, theirs, {}]}]}})
    assert WIDGET not in ours["data"] and WIDGET in theirs["data"]


def test_interacts_sliders_are_saved_as_words_unless_their_state_is_saved():
    def saved(metadata):
        output = {"data": {"text/plain": repr(widgets.interactive(abs_of, x=1)), WIDGET: {}}}
        notebook = {"cells": [{"outputs": [output]}], "metadata": metadata}
        before_save({"type": "notebook", "content": notebook})
        return output["data"]

    def abs_of(x):
        return abs(x)

    assert saved({}) == {"text/plain": "Run this cell to get its sliders."}
    assert WIDGET in saved({"widgets": {}})


def test_the_browsers_rounding_of_a_slider_changes_no_setting():
    lab = shift_lab()
    for typed in ("0", "0.3"):
        lab.boxes["shift_x1"].value = typed
        lab.sliders["shift_x1"].value = -2.84217e-14
        assert (lab.settings["shift_x1"], lab.boxes["shift_x1"].value) == (float(typed), typed)
    lab.sliders["shift_x1"].value = 5
    lab.sliders["shift_x1"].value = -2.84217e-14
    assert lab.boxes["shift_x1"].value == "0"


def test_a_misspelt_mark_is_an_error():
    with pytest.raises(KeyError, match="'lien'"):
        shift_lab().scene.shapes({"lien": np.zeros((2, 2))})


def test_a_dark_style_changes_nothing():
    def pictures():
        ax = panel()
        ax.set(title="a title", xlabel="x", yscale="log", ylim=(1, 100))
        draw.path(ax, [[0, 1], [2, 20]], label="a label")
        ax.text(1, 50, "a note")
        return draw.png(draw.render(ax)), descent_lab().snapshot()

    usual = pictures()
    with matplotlib.style.context("dark_background"):
        assert pictures() == usual


def test_contours_carry_their_true_values():
    (ax,), X_b = draw.panels(), np.array([[1.0, 0], [1, 1], [1, 3]])
    draw.valley(ax, X_b, np.array([1, 3, 4]), xlim=(-3, 6), ylim=(-3, 5))
    assert len(ax.texts) >= 4
    for text in ax.texts:
        loss = np.mean((X_b @ text.get_position() - [1, 3, 4]) ** 2)
        assert float(text.get_text()) == pytest.approx(loss, rel=0.01)


COORDINATE = st.integers(-40_000, 40_000).map(lambda n: n + 0.5)


@given(st.lists(st.tuples(COORDINATE, COORDINATE), min_size=2, max_size=6))
def test_cutting_a_path_keeps_just_the_length_that_is_near(corners):
    corners = np.array(corners)
    kept = np.nansum(np.hypot(*np.diff(overlay.cut(corners), axis=0).T))
    samples = np.linspace(corners[:-1], corners[1:], 4001)
    near = (np.abs(samples) <= overlay.FAR).all(axis=2).mean(axis=0)
    assert kept == pytest.approx(near @ np.hypot(*np.diff(corners, axis=0).T), abs=300)


def test_the_overlay_skips_what_is_not_a_number_and_keeps_text_as_text():
    points = np.array([[1, 2], [3, 4], [np.nan, 0], [5, 6], [7, 8], [np.inf, 0]])
    svg = overlay.svg(
        [
            overlay.Shape(overlay.Style("#000000", width=1, dot=2), points, (0, 0, 9, 9)),
            overlay.Shape(overlay.Style("#000000", font=9), points[:1], (0, 0, 9, 9), ["<b>"]),
        ]
    )
    assert re.findall(r' d="(.*?) ?"', svg) == ["M1 2 3 4 M5 6 7 8", "M1 2h0M3 4h0M5 6h0M7 8h0"]
    assert "&lt;b&gt;" in svg


def image(ax, **style):
    return ax.imshow(np.arange(12).reshape(3, 4), interpolation="nearest", aspect="auto", **style)


ARTISTS = {
    "line": lambda ax: ax.plot([0, 1, np.nan, 2, 9], [1, 3, 0, 1, 4], "o-", lw=4, ms=12)[0],
    "dashes": lambda ax: ax.plot([0, 4], [1, 3], "-.", lw=6, alpha=0.5)[0],
    "steps": lambda ax: ax.step([0.5, 1, 3], [1, 3, 2], "s-", lw=5, ms=24, mfc="none", mew=4)[0],
    "scatter": lambda ax: ax.scatter([1, 2, 3], [1, 3, 2], [400, 900, 2000], [0, 1, 2], alpha=0.6),
    "plain scatter": lambda ax: ax.scatter([1, 2, 3], [1, 3, 2], 900),
    "text": lambda ax: ax.text(1, 2, "Ob $x^2$", size=50, rotation=20, color="red"),
    "arrow": lambda ax: ax.annotate("", (3, 3), (1, 1), arrowprops={"width": 20, "headwidth": 40}),
    "fill": lambda ax: ax.fill_between([0, 2, 5], [1, 3, 1], alpha=0.5),
    "bar": lambda ax: ax.bar([2], [3], edgecolor="black", lw=3)[0],
    "endless line": lambda ax: ax.axline((0, 1), slope=0.5, lw=8),
    "image": lambda ax: image(ax, extent=(1, 3, 0.5, 2), alpha=0.7),
    "hatch": lambda ax: ax.bar([2], [3], hatch="/")[0],
    "large image": lambda ax: ax.imshow(np.eye(200), extent=(0, 4, 0, 4), aspect="auto"),
    "gouraud": lambda ax: ax.pcolormesh(np.eye(3), shading="gouraud"),
    "upturned image": lambda ax: image(ax, extent=(3, 1, 0, 6), origin="lower"),
}


def misses(picture, other):
    """The pixels with no match within a screen pixel: matplotlib snaps its markers that far."""
    nearby = sliding_window_view(other, (5, 5), axis=(0, 1))
    inner = picture[2:-2, 2:-2]
    beyond = np.maximum(inner - nearby.max(axis=(3, 4)), nearby.min(axis=(3, 4)) - inner)
    return np.sum(beyond.max(axis=2) > 30)


def as_matplotlib_draws(figure):
    (canvas := FigureCanvasAgg(figure)).draw()
    return np.array(canvas.buffer_rgba(), dtype=int)[..., :3]


@pytest.mark.parametrize("kind", ARTISTS)
def test_an_animated_artist_is_drawn_as_matplotlib_would(kind):
    ax = panel()
    artist = ARTISTS[kind](ax)
    artist.set_animated(True)
    ax.set(xlim=(0, 4), ylim=(0, 4))
    lab = live.Lab(ax, lambda: "", "")
    ours = pixels(lab.snapshot())[: lab.scene.height]
    artist.set_animated(False)
    theirs = as_matplotlib_draws(ax.figure)
    artist.set_visible(False)
    bare = as_matplotlib_draws(ax.figure)
    assert misses(theirs, bare) > 2000
    assert misses(theirs, ours) + misses(ours, theirs) < 0.02 * misses(theirs, bare)


def test_polar_axes_can_be_animated():
    ax = Figure((3, 3)).add_subplot(projection="polar")
    (line,) = ax.plot([0, 1], [0, 1], lw=5, animated=True)
    lab = live.Lab(ax, lambda to: line.set_xdata([0, to]), "", to=live.slider(1, 0, 3, 1))
    opening = lab.view.pictures
    lab.set(to=3)
    assert lab.view.pictures != opening
    lab.reset.click()
    assert lab.view.pictures == opening


def red_and_blue(address):
    picture = pixels(b64decode(address.partition(",")[2]))
    return [np.all(np.abs(picture - it) < 20, axis=2) for it in ([255, 0, 0], [0, 0, 255])]


def test_a_teachers_lab_takes_any_control_and_any_figure():
    figure = Figure((8, 3))
    left, right = figure.subplots(1, 2, gridspec_kw={"wspace": 0.4})
    (line,) = right.plot([0, 1], [0, 1], animated=True)

    def update(color, iterations, size, show):
        line.set(color=color, visible=show)
        return f"{color} {iterations!r} {size}"

    lab = live.Lab(
        left,
        update,
        "A line.",
        color=widgets.Dropdown(options=["red", "blue"]),
        iterations=widgets.IntSlider(4, 0, 20, 2),
        size=live.choices(1, [1, 2, 8]),
        show=widgets.Checkbox(True),
    )
    lab.sliders["color"].value, lab.boxes["size"].value = "blue", "7"
    lab.play.playing, lab.play.value = True, 3
    assert lab.reading == "blue 6 8" and "color = blue" in lab.summary
    assert [red_and_blue(strip)[1].any() for strip in lab.view.pictures] == [False, True]
    lab.sliders["show"].value = False
    assert not np.any(red_and_blue(lab.view.pictures[1]))
    lab.reset.click()
    assert lab.reading == "red 4 1"
    with pytest.raises(TypeError, match="size must be a widget"):
        live.Lab(left, update, "A line.", size=(0, 5))


def test_a_slider_may_have_any_number_of_notches():
    lab = live.Lab(panel(), lambda size: f"{size}", "", size=live.slider(1, 0.5, 1e12, 0.25))
    lab.boxes["size"].value = "7.3"
    assert (lab.reading, lab.sliders["size"].value) == ("7.3", 7.25)


def test_a_change_to_what_stands_still_is_drawn_too():
    ax = panel()
    dot = draw.dots(ax, [1, 1], "red", ms=9, animated=True)
    lab = live.Lab(ax, lambda top: ax.set_ylim(0, top) and "", "", top=live.slider(4, 2, 8, 1))
    still = lab.view.pictures
    lab.sliders["top"].value = 2
    y = np.nonzero(red_and_blue(lab.view.pictures[0])[0])[0].mean()
    assert lab.view.pictures != still
    assert lab.scene.height - y == pytest.approx(dot.axes.bbox.intervaly.mean(), abs=1.5)


def test_a_move_that_the_view_and_the_slider_both_tell_of_is_drawn_once():
    seen = []
    lab = live.Lab(
        panel(),
        lambda **values: seen.append(values),
        "",
        eta=live.slider(0.5, 0, 1, 0.1),
        iterations=live.iterations(3, 100),
    )
    seen.clear()
    for name, position, value in [("eta", 0.30000001, 0.3), ("iterations", 31, 35)]:
        for _ in range(2):
            number = lab.view.frame["number"]
            lab.view._handle_custom_msg({"slider": name, "to": position}, [])
            assert lab.view.frame["number"] == number + 1  # the view waits for each answer
        lab.sliders[name].value = value
    assert seen == [{"eta": 0.3, "iterations": 3}, {"eta": 0.3, "iterations": 35}]
