"""The labs, driven from Python. nbval never moves a slider, so these do."""

import itertools
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from course_utils import draw
from course_utils.labs.ascent import ascent_lab, noise_lab
from course_utils.labs.batches import batch_ascent_lab, batch_descent_lab
from course_utils.labs.bowl import bowl_lab
from course_utils.labs.covariance import covariance_lab
from course_utils.labs.descent import descent_lab
from course_utils.labs.difference import difference_lab
from course_utils.labs.digits import digits_lab
from course_utils.labs.eigenvector import eigenvector_lab
from course_utils.labs.loss import loss_lab
from course_utils.labs.momentum import momentum_lab
from course_utils.labs.outlier import outlier_lab
from course_utils.labs.parabola import knobs_lab, parabola_lab
from course_utils.labs.plane import plane_lab
from course_utils.labs.points import points_lab
from course_utils.labs.projection import projection_lab
from course_utils.labs.shift import shift_lab
from course_utils.scene.controls import in_box

pytestmark = pytest.mark.filterwarnings(
    "error:.*(Glyph|constrained_layout|identical|non-positive|contour levels):UserWarning"
)


def cone_lab():
    return loss_lab(np.linalg.norm, start=(1, 2), xlim=(-3, 3), ylim=(-3, 3))


ITERATING = [parabola_lab, knobs_lab, ascent_lab, noise_lab, descent_lab, bowl_lab, momentum_lab]
ITERATING += [batch_descent_lab, batch_ascent_lab, cone_lab]
LABS = [*ITERATING, shift_lab, projection_lab, covariance_lab, difference_lab, eigenvector_lab]
LABS += [outlier_lab, points_lab, plane_lab, digits_lab]


@pytest.fixture(scope="module")
def labs():
    return {make: make() for make in LABS}


@pytest.fixture
def lab(labs, make):
    labs[make].reset.click()
    return labs[make]


def move(lab, **values):
    for name, value in values.items():
        if name in lab.sliders:
            lab.sliders[name].value = value
        else:
            lab.set(**{name: value})
    return lab.reading


def grab(lab, **event):
    lab.view._handle_custom_msg(event, [])


def picture(lab):
    return "".join(lab.view.frame["overlays"])


def assert_sound(lab):
    svg = ElementTree.fromstring(f"<svg>{picture(lab)}</svg>")
    assert any(path.get("d") for path in svg.iter("path"))
    assert lab.view.frame["reading"] == lab.reading != ""
    message = json.dumps(lab.view.frame, allow_nan=False)
    assert not re.search(r"\bnan\b|\binf\b", message) and len(message) < 60_000


@pytest.mark.parametrize("make", LABS)
def test_every_corner_and_every_notch_then_reset(lab):
    opening = picture(lab)
    notches = {name: lab.scene.controls[name].notches() for name in lab.sliders}
    for corner in itertools.product(*[(values[0], values[-1]) for values in notches.values()]):
        move(lab, **dict(zip(notches, corner, strict=True)))
        assert_sound(lab)
    for name, values in notches.items():
        lab.reset.click()
        assert picture(lab) == opening
        pictures = set()
        for value in values:
            move(lab, **{name: value})
            assert_sound(lab)
            pictures.add(picture(lab))
        assert len(pictures) > 5, f"{name} hardly changes the picture"


@pytest.mark.parametrize("make", [m for m in LABS if m not in (digits_lab, difference_lab)])
def test_a_handle_follows_the_pointer_and_cannot_leave_its_panel(lab):
    for name, handle in lab.scene.handles.items():
        lab.reset.click()
        x, y = lab.frame["handles"][name]
        if handle.kind != "bearing":
            grab(lab, handle=name, to=[x + 30, y + 20])
            moved = np.subtract(lab.frame["handles"][name], [x, y])[: len(handle.settings)]
            np.testing.assert_allclose(moved, [30, 20][: len(moved)], atol=4)
        left, top, right, bottom = lab.scene.panels[lab.scene.layers[name].panel].box
        for far in itertools.product([-5000, 5000], repeat=2):
            grab(lab, handle=name, to=list(far))
            assert_sound(lab)
            x, y = lab.frame["handles"][name]
            assert handle.kind == "view" or (left - 1 < x < right + 1 and top - 1 < y < bottom + 1)


@pytest.mark.parametrize("make", [projection_lab])
def test_the_tip_of_w_turns_towards_the_pointer_and_takes_its_slider_along(lab):
    (origin,) = lab.scene.panels[0].pixels(np.zeros((1, 2)))
    grab(lab, handle="tip", to=list(origin + [-50, 50]))
    assert (lab.sliders["angle"].value, lab.boxes["angle"].value) == (225, "225")
    grab(lab, handle="tip", nudge=[140, 0])
    assert lab.settings["angle"] == 5


@pytest.mark.parametrize("make", [eigenvector_lab])
def test_both_eigenvectors_can_be_hit_by_hand(lab):
    for degrees, stretch in [(39.4, "1456.7"), (127.6, "67.5"), (308, "67.5")]:
        way = np.array([[np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]])
        grab(lab, handle="tip", to=list(lab.scene.panels[0].pixels(way)[0]))
        assert f"eigenvector, and Cw = {stretch} w" in lab.reading


@pytest.mark.parametrize("make", [eigenvector_lab])
def test_the_slider_and_the_box_find_all_four_eigenvectors(lab):
    found = [angle for angle in range(360) if "line up" in move(lab, angle=angle)]
    assert found == [39, 129, 219, 309]
    lab.boxes["angle"].value = "129"
    assert "line up at 128.6°" in lab.reading and lab.boxes["angle"].value == "129"


@pytest.mark.parametrize("make", [bowl_lab, plane_lab])
def test_every_scene_turns_at_the_same_gentle_rate(lab):
    turn, (x, y) = lab.settings["turn"], lab.frame["handles"]["view"]
    grab(lab, handle="view", to=[x - 30 * draw.DENSITY, y])
    assert turn - lab.settings["turn"] == 20


@pytest.mark.parametrize("make", LABS)
def test_every_notch_is_a_short_number(lab):
    for name in lab.sliders:
        assert max(len(in_box(notch)) for notch in lab.scene.controls[name].notches()) <= 11


@pytest.mark.parametrize("make", [points_lab])
def test_the_valleys_bottom_stays_in_its_panel_at_its_true_place(lab):
    random, controls = np.random.RandomState(0), lab.scene.controls
    for _ in range(50):
        settings = {name: random.uniform(it.low, it.high) for name, it in controls.items()}
        marks = lab.model.at(**settings).marks
        slope, intercept = np.polyfit(*np.reshape(list(settings.values()), (-1, 2)).T, 1)
        for axis, name, truth in [(0, "intercepts", intercept), (1, "slopes", slope)]:
            ticks, numbers = marks[name].points[:, axis], list(map(float, marks[name].texts))
            assert np.interp(marks["lowest"][axis], ticks, numbers) == pytest.approx(truth)


def test_six_digit_data_leave_the_numbers_on_an_axis_apart():
    (ax, *_) = draw.panels(3)
    ax.set_xlim(-600_000, 600_000)
    draw.render(ax)
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert not any(a.padded(4).overlaps(b) for a, b in itertools.pairwise(boxes))


@pytest.mark.parametrize("make", ITERATING)
def test_an_iterating_lab_plays_and_says_how_it_is_going(lab):
    opening, lab.play.playing, lab.play.value = lab.reading, True, 3
    assert "Still moving after 3 steps" in lab.reading
    lab.reset.click()
    lab.play.value = 4  # a tick that crossed the click on its way from the browser
    assert lab.reading == opening


# The numbers in the lessons' fold-out answers, which no cell prints.
ANSWERS = {
    parabola_lab: [
        ({"iterations": 60, "eta": 0.01}, "Still moving"),
        ({"eta": 0.1}, "Converged at step 45"),
        ({"eta": 0.9}, "Converged at step 45"),
        ({"eta": 1}, "hops between 0 and 6"),
        ({"eta": 1.01}, "Diverging"),
    ],
    knobs_lab: [({"eta": 0.33}, "Still moving"), ({"eta": 0.34}, "Diverging")],
    shift_lab: [
        ({}, "origin is at 107°"),
        ({"shift_x1": -49, "shift_x2": -40}, r"origin is at 39°.*\(0, 0\)"),
        ({"shift_x1": 0, "shift_x2": 0}, "origin is at 39°"),
    ],
    projection_lab: [({"angle": 39}, "1456.7 and loses 67.6"), ({"angle": 129}, "67.6 and loses")],
    covariance_lab: [({"correlation": -0.5}, "4.00 and 2.25, and the covariance is -1.50")],
    difference_lab: [
        ({"epsilon": 1}, "10 or more for f, and 0"),
        ({"epsilon": 1e-14}, r": \d for"),
    ],
    ascent_lab: [
        ({"iterations": 500}, "Converged at step 60"),
        ({"eta": 1e-5}, "Converged at step 486"),
        ({"eta": 1e-6}, "Still moving"),
        ({"eta": 1e-4, "start_angle": 128}, r"\(0.7816, 0.6238\)"),
        ({"start_angle": 129}, r"\(-0.7816, -0.6238\)"),
        ({"eta": 1}, r"Converged at step \d\."),
    ],
    noise_lab: [({}, "36.9°"), ({"noise": 40}, "67.1°")],
    outlier_lab: [({"distance": 100}, "at 40°.*at 39°"), ({"distance": 400}, "at 73°")],
    descent_lab: [
        (
            {"iterations": 2000, "eta": 0.01},
            "step 1,751. The intercept is 4.0215, the slope 3.0071",
        ),
        ({"eta": 0.1}, "step 207"),
        ({"eta": 0.4}, "step 55"),
        ({"eta": 0.45}, "step 197"),
        ({"eta": 0.46}, "step 1,368"),
        ({"eta": 0.47}, "Diverging.*0.4615"),
        ({"iterations": 3}, "Diverging"),
    ],
    momentum_lab: [
        ({"momentum": 0.5}, "momentum: Converged at step 102"),
        ({"momentum": 0.95}, "momentum: Converged at step 326"),
        ({"momentum": 0.7}, "momentum: Converged at step 52"),
        ({"narrowness": 200}, "descent: Still moving after 600 steps.\nWith momentum: Converged"),
        ({"narrowness": 50, "eta": 2.5}, "descent: Diverging.\nWith momentum: Converged"),
        ({"eta": 3.45}, "momentum: Diverging"),
    ],
    batch_descent_lab: [
        ({}, "0.061 above.*\n.*0.126 above"),
        ({"iterations": 300}, "0.548 above.*\n.*0.001 above"),
        ({"decay": 0.1}, "is 0.000 above the least"),
        ({"eta": 0.45, "batch_size": 1, "decay": 0}, "Diverging"),
        ({"batch_size": 100}, "Converged"),
    ],
    batch_ascent_lab: [
        ({"iterations": 50}, "5.609 short.*\n.*0.000 short"),
        ({"batch_size": 100}, r"Converged at step \d\."),
    ],
}


@pytest.mark.parametrize("make", ANSWERS)
def test_the_fold_out_answers(lab, make):
    for moves, words in ANSWERS[make]:
        assert re.search(words, move(lab, **moves)), moves


@pytest.mark.parametrize("make", [batch_ascent_lab])
def test_a_smaller_step_arrives_later_and_ends_lower(lab):
    def gap(eta, iterations):
        reading = move(lab, eta=eta, iterations=iterations, batch_size=1)
        return float(re.search(r"is (\S+) short", reading)[1])

    assert gap(1e-4, 50) < gap(1e-5, 50) and gap(1e-4, 500) > gap(1e-5, 500)


@pytest.mark.parametrize("make", [digits_lab])
def test_the_best_k_falls_as_the_noise_rises(lab):
    def best_k(noise):
        return min(range(65), key=lambda k: float(move(lab, k=k, noise=noise).split()[-2]))

    assert best_k(3) == 23 and best_k(6) == 10 and best_k(0) > 55
    images = load_digits().data
    pca, noisy = PCA(23).fit(images), images + np.random.default_rng(0).normal(0, 3, images.shape)
    measured = np.sqrt(np.mean((pca.inverse_transform(pca.transform(noisy)) - images) ** 2))
    assert float(move(lab, k=23, noise=3).split()[-2]) == pytest.approx(measured, abs=0.02)


@pytest.mark.parametrize("make", [points_lab])
def test_the_line_follows_a_moved_point(lab):
    lab.set(x8=0.3, y8=13)
    x, y = np.reshape(list(lab.settings.values()), (-1, 2)).T
    slope, intercept = np.polyfit(x, y, 1)
    assert f"intercept {intercept:#.3g} and slope {slope:#.3g}" in lab.reading


@pytest.mark.parametrize("make", [plane_lab])
def test_a_view_shows_the_variance_that_it_says_and_the_best_faces_the_plane(lab):
    model, shown = lab.model, {}
    for turn, tilt in itertools.product(range(0, 360, 5), range(0, 90, 5)):
        marks, reading = model.at(0, turn, tilt)
        on_screen = np.vstack([marks["far points"], marks["near points"]])
        shown[reading] = on_screen.var(axis=0).sum() / model.X.var(axis=0).sum()
        assert f"shows {shown[reading]:.1%}" in reading
    assert re.search(r"shows 96.1%.*keeps 96.1%.* [0-3]° from", max(shown, key=shown.get))


ALONE = """
import json, pickle, sys
for name in "matplotlib ipywidgets anywidget IPython sklearn pandas PIL scipy".split():
    sys.modules[name] = None
from course_utils.scene.layout import Scene
frames = []
for kind, arguments, data in pickle.load(sys.stdin.buffer):
    model, scene = kind(**arguments), Scene.from_data(json.loads(data))
    frames.append(scene.frame(model, model.opening()))
print(json.dumps(frames))
"""


def test_every_lab_runs_from_plain_data_with_numpy_alone(labs):
    for lab in labs.values():
        lab.reset.click()
    given = [
        (type(x.model), x.model.arguments(), json.dumps(x.scene.data())) for x in labs.values()
    ]
    run = subprocess.run(
        [sys.executable, "-c", ALONE],
        input=pickle.dumps(given),
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        check=True,
    )
    assert json.loads(run.stdout) == [lab.frame for lab in labs.values()]


@pytest.mark.parametrize("make", LABS)
def test_no_panel_is_too_wide_for_a_narrow_window(lab):
    assert max(right - left for left, right in lab.scene.strips) <= 2 * 440


def test_no_contour_value_covers_another():
    (ax,) = draw.panels()
    grid = np.stack(np.meshgrid(*[np.linspace(-4, 4, 70)] * 2))
    draw.contours(ax, grid, np.hypot(*grid), np.array([0.2, 0.25, 0.3, 0.35, 3]))
    boxes = [text.get_window_extent().shrunk(0.7, 0.7) for text in ax.texts if text.get_visible()]
    assert len(boxes) >= 2 and not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
