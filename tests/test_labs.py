"""The labs, driven from Python. nbval never moves a slider, so these do."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from course_utils import draw, overlay
from course_utils.labs.ascent import ascent_lab, noise_lab
from course_utils.labs.batches import batch_ascent_lab, batch_descent_lab
from course_utils.labs.descent import descent_lab
from course_utils.labs.difference import difference_lab
from course_utils.labs.digits import digits_lab
from course_utils.labs.momentum import momentum_lab
from course_utils.labs.parabola import parabola_lab
from course_utils.labs.projection import projection_lab
from course_utils.labs.shift import shift_lab
from course_utils.pca import variance_gradient
from course_utils.regression import mse_gradient

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
ITERATING = [parabola_lab, ascent_lab, noise_lab, descent_lab, momentum_lab]
ITERATING += [batch_descent_lab, batch_ascent_lab]


def move(lab, **values):
    for name, value in values.items():
        lab.sliders[name].value = value
    return lab.reading


def positions(slider):
    if hasattr(slider, "options"):
        return list(slider.options)
    notches = np.linspace(
        slider.min, slider.max, round((slider.max - slider.min) / slider.step) + 1
    )
    return list(slider.base**notches if hasattr(slider, "base") else notches)


def assert_sound(lab):
    picture, reading = ElementTree.fromstring(f"<div>{lab.view.value}</div>")
    assert any(path.get("d") for path in picture.iter("path"))
    assert reading.text == lab.reading != ""
    assert not re.search(r"\bnan\b|\binf\b", lab.view.value.partition("Your gradient")[0])
    assert len(lab.view.value) < 60_000


@pytest.mark.parametrize(
    "make", [*ITERATING, shift_lab, projection_lab, difference_lab, digits_lab]
)
def test_every_corner_and_every_notch_then_reset(make):
    lab = make()
    opening, notches = lab.view.value, {name: positions(s) for name, s in lab.sliders.items()}
    for corner in itertools.product(*[(values[0], values[-1]) for values in notches.values()]):
        move(lab, **dict(zip(notches, corner, strict=True)))
        assert_sound(lab)
    for name, values in notches.items():
        lab.reset.click()
        assert lab.view.value == opening
        pictures = set()
        for value in values:
            move(lab, **{name: value})
            assert_sound(lab)
            pictures.add(lab.view.value.partition("<div")[0])
        assert len(pictures) > 5, f"{name} hardly changes the picture"


@pytest.mark.parametrize("make", ITERATING)
def test_an_iterating_lab_plays_and_says_how_it_is_going(make):
    lab = make()
    assert [lab.sliders[name].description for name in ("eta", "iterations")] == [
        "eta",
        "iterations",
    ]
    opening, lab.play.playing, lab.play.value = lab.reading, True, 3
    assert "still moving after 3 steps" in lab.reading.lower()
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
    shift_lab: [
        ({}, "origin is at 107°"),
        ({"shift_x1": -49, "shift_x2": -40}, r"origin is at 39°.*\(0, 0\)"),
        ({"shift_x1": 0, "shift_x2": 0}, "origin is at 39°"),
    ],
    projection_lab: [({"angle": 39}, "1456.7 and loses 67.6"), ({"angle": 129}, "67.6 and loses")],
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
        ({"eta": 1}, r"Converged at step \d:"),
    ],
    noise_lab: [({}, "36.9°"), ({"noise": 40}, "67.1°")],
    descent_lab: [
        ({"iterations": 2000, "eta": 0.01}, "step 1,751: intercept 4.0215, slope 3.0071"),
        ({"eta": 0.1}, "step 207"),
        ({"eta": 0.4}, "step 55"),
        ({"eta": 0.45}, "step 197"),
        ({"eta": 0.46}, "step 1,368"),
        ({"eta": 0.47}, "Diverging.*0.4615"),
        ({"iterations": 3}, "Diverging"),
    ],
    momentum_lab: [
        ({"momentum": 0.5}, "momentum: converged at step 102"),
        ({"momentum": 0.95}, "momentum: converged at step 326"),
        ({"momentum": 0.7}, "momentum: converged at step 52"),
        ({"narrowness": 200}, "Plain: still moving after 600 steps. With momentum: converged"),
        ({"narrowness": 50, "eta": 2.5}, "Plain: diverging. With momentum: converged"),
        ({"eta": 3.45}, "momentum: diverging"),
    ],
    batch_descent_lab: [({"eta": 0.45}, "Diverging"), ({"batch_size": 100}, "Converged")],
    batch_ascent_lab: [
        ({"eta": 1e-2}, "Still moving after 100 steps"),
        ({"batch_size": 100}, r"Converged at step \d:"),
    ],
}


@pytest.mark.parametrize("make", ANSWERS)
def test_the_fold_out_answers(make):
    lab = make()
    for moves, words in ANSWERS[make]:
        assert re.search(words, move(lab, **moves)), moves


def test_a_smaller_step_arrives_later_and_ends_lower():
    lab = batch_ascent_lab()

    def gap(eta, iterations):
        return float(re.search(r"is (\S+) short", move(lab, eta=eta, iterations=iterations))[1])

    assert gap(1e-4, 50) < gap(1e-5, 50) and gap(1e-4, 500) > gap(1e-5, 500)


def test_the_best_k_falls_as_the_noise_rises():
    lab = digits_lab()

    def best_k(noise):
        return min(range(65), key=lambda k: float(move(lab, k=k, noise=noise).split()[-2]))

    assert 25 <= best_k(3) <= 30 and best_k(6) < 10 and best_k(0) > 55


def raises(*_):
    raise KeyError("<img src=x>")


def spins(*_):
    while True:
        pass


def scribbles(point, *data):
    for array in (point, *data):
        array[:] = 0
    return point


@pytest.mark.parametrize(
    ("make", "right"), [(ascent_lab, variance_gradient), (descent_lab, mse_gradient)]
)
def test_a_lab_runs_the_learners_gradient(make, right):
    ours = move(make(), eta=0.02, iterations=20)
    assert "same path" not in move(make(lambda *a: -right(*a)), iterations=0)
    for gradient, verdict in [
        (lambda *a: list(right(*a)), "follows the same path"),
        (lambda *a: right(*a) * [1, 0.5], "takes another path"),
        (scribbles, "takes another path"),
        (lambda *a: ..., "not written yet"),
        (lambda *a: right(*a)[:, None], "shape (2, 1)"),
        (lambda *a: print(end=""), "returned None"),
        (lambda *a: right(*a) * np.nan, "NaN"),
        (spins, "never ends"),
        (raises, "KeyError: '<img src=x>'"),
    ]:
        lab = make(gradient)
        first_line, second_line = move(lab, eta=0.02, iterations=20).split("\n")
        assert first_line == ours and verdict in second_line
        assert "<img" not in lab.view.value
        assert_sound(lab)
        amber = re.findall(rf'{draw.YOURS.lower()}"><path [^>]*d="M', lab.view.value)
        assert bool(amber) == ("path" in verdict)


def test_the_overlay_puts_a_point_where_matplotlib_does():
    (ax,) = draw.panels()
    ax.set(xlim=(0, 4), ylim=(1, 100), yscale="log")
    dots = draw.dots(ax, [[2, 10], [np.nan, 3], [np.inf, 3], [9, 10]], animated=True)
    draw.render(ax)
    ((x, y),) = re.findall(r"M(\d+) (\d+)h0", overlay.svg(dots))
    np.testing.assert_allclose([int(x), int(y)], ax.bbox.get_points().mean(axis=0), atol=0.5)


def test_a_labs_text_output_holds_its_numbers():
    data, _ = descent_lab()._repr_mimebundle_()
    assert "eta = 0.1" in data["text/plain"] and "intercept 3.3973" in data["text/plain"]
