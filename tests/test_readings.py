"""What a lab says of odd starts, of a learner's gradient, and of their own data and losses."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes

from course_utils.datasets import cloud, noisy_line
from course_utils.labs.ascent import ascent_lab
from course_utils.labs.bowl import bowl_lab
from course_utils.labs.descent import descent_lab
from course_utils.labs.eigenvector import eigenvector_lab
from course_utils.labs.loss import loss_lab
from course_utils.labs.models import learner
from course_utils.labs.models.ascent import Ascent
from course_utils.labs.models.batches import BatchDescent
from course_utils.labs.models.descent import Descent
from course_utils.labs.models.loss import Loss
from course_utils.labs.models.momentum import Momentum
from course_utils.labs.models.parabola import Knobs, Parabola
from course_utils.labs.outlier import outlier_lab
from course_utils.labs.points import points_lab
from course_utils.labs.projection import projection_lab
from course_utils.labs.shift import shift_lab
from course_utils.pca import demean, variance_gradient
from course_utils.regression import add_ones, mse_gradient

pytestmark = pytest.mark.filterwarnings(
    "error:.*(Glyph|constrained_layout|identical|non-positive|contour levels):UserWarning"
)
X, y = noisy_line()
X_b = add_ones(X)


def read(model, **settings):
    return model.at(**model.opening() | settings).reading


def test_a_pause_in_mid_swing_does_not_win_the_race():
    plain, heavy = re.findall(r"step (\d+)", read(Momentum(), narrowness=1, momentum=0.8))
    assert int(plain) < int(heavy)


def test_a_start_that_the_edge_does_not_touch_converges():
    assert "Converged" in read(Knobs(), eta=0.4, start_b=2)
    assert "Converged at step 1." in read(Parabola(), eta=1.1, start=3)


def test_a_start_on_the_worst_direction_is_stuck():
    upright = np.array([[1.0, 0], [-1, 0], [0, 2], [0, -2]])
    assert read(Ascent(upright), start_angle=0).startswith("Stuck")


# A learner's gradient


def raises(*_):
    raise KeyError("<img src=x>")


def spins(*_):
    while True:
        pass


def scribbles(point, *data):
    for array in (point, *data):
        array[:] = 0
    return point


def stub(*_): ...


def shouts(*_):
    while True:
        print(np.zeros(2))


def after_one_step(right, wrong):
    """Right where both labs start, and nowhere else."""
    return lambda point, *data: (right if min(abs(point[0] + [0, 0.5])) < 1e-9 else wrong)(
        point, *data
    )


@pytest.mark.parametrize(
    ("make", "right"),
    [
        (lambda g: Ascent(cloud(), g), variance_gradient),
        (lambda g: Descent(X, y, g), mse_gradient),
    ],
    ids=["ascent", "descent"],
)
def test_a_lab_runs_the_learners_gradient(make, right, capsys):
    ours = read(make(None), eta=0.02, iterations=20)
    assert "same path" not in read(make(lambda *a: -right(*a)), iterations=0)
    assert "not written yet" in read(make(stub), iterations=0)
    for gradient, verdict in [
        (lambda *a: list(right(*a)), "follows the same path"),
        (
            lambda *a: print("hello") or right(*a),
            "same path. The first line that it printed: hello",
        ),
        (lambda *a: right(*a) * [1, 0.5], "takes another path"),
        (scribbles, "takes another path"),
        (lambda *a: ..., "not written yet"),
        (stub, "not written yet"),
        (..., "not written yet"),
        (lambda *a: right(*a)[:, None], "shape (2, 1)"),
        (lambda *a: print(end=""), "step 1. ValueError: It returned None"),
        (after_one_step(right, lambda *a: print(end="")), "step 2. ValueError: It returned None"),
        (
            after_one_step(right, lambda *a: right(*a) * np.nan),
            "step 2. ValueError: It returned NaN",
        ),
        (after_one_step(right, spins), "step 2, where one call took over a second"),
        (shouts, "over a second. Does it have a loop that never ends? The first line"),
        (lambda *a: exit(), "SystemExit"),
        (raises, "KeyError: '<img src=x>'"),
    ]:
        model = make(gradient)
        for _ in range(2):
            marks, reading = model.at(**model.opening() | {"eta": 0.02, "iterations": 20})
            first_line, second_line = reading.split("\n")
            assert first_line == ours and verdict in second_line
        assert "your path" in marks or "path" not in verdict
    assert capsys.readouterr() == ("", "")


def test_a_helper_that_is_rewritten_under_a_live_lab_cannot_hang_it():
    helpers = [lambda t, X, y: X.T @ (X @ t - y) / 50]
    model = Descent(X, y, lambda *case: helpers[-1](*case))
    assert "same path" in read(model)
    helpers.append(after_one_step(mse_gradient, spins))
    assert "step 2, where one call took over a second" in read(model)


def test_a_plain_loop_gets_all_its_steps_and_a_blow_up_is_no_failure():
    def looped(theta, X_b, y):
        slopes = np.zeros(2)
        for row, wanted in zip(X_b.tolist(), y.tolist(), strict=True):
            error = theta[0] * row[0] + theta[1] * row[1] - wanted
            for j in range(2):
                slopes[j] += 2 * error * row[j] / len(y)
        return slopes

    assert "same path" in read(Descent(X, y, looped), eta=0.01, iterations=2000)
    too_long = Descent(X, y, lambda *a: 100 * mse_gradient(*a))
    assert read(too_long, iterations=2000).endswith("another path, and diverges.")
    assert read(Descent(X, y, mse_gradient), eta=0.5, iterations=2000).endswith("same path.")


# Your own data

RANDOM = np.random.RandomState(0)
DIABETES = load_diabetes(as_frame=True, scaled=False)
NOISE = RANDOM.normal(size=(3000, 4))
TABLES = {
    "raw": (DIABETES.data, DIABETES.target),
    "one raw column": (DIABETES.data["s1"], DIABETES.target),
    "tiny": (1e-9 * X, 1e-9 * y),
    "huge": (1e9 * X, 1e12 * y),
    "far from zero": (1.7e9 + 1e3 * X, y + 1e6),
    "long": (NOISE * [1, 2, 3, 0.1] + 1, NOISE.sum(axis=1) + RANDOM.normal(size=3000)),
    "wide": (RANDOM.normal(size=(6, 40)), RANDOM.normal(size=6)),
    "redundant": (np.c_[X, 2 * X, np.full(100, 0.1), np.zeros(100)], y),
    "exact": (np.arange(5), 2 * np.arange(5)),
    "constant y": (X, np.full(100, 3)),
    "zero y": (X, np.zeros(100)),
    "odd names": (
        pd.DataFrame(NOISE[:50, :2], columns=["身高", "$\\x$"]),
        pd.Series(y[:50], name="$$"),
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_descent_on_any_table_takes_the_textbook_steps(name):
    features, target = TABLES[name]
    lab = descent_lab(mse_gradient, X=features, y=target)
    table, target = add_ones(np.c_[features]), np.array(target, dtype=float)
    limit = len(table) / np.linalg.norm(table, 2) ** 2
    etas = lab.scene.controls["eta"]
    assert etas.low < 0.05 * limit and 0.1 * limit < etas.value < 0.5 * limit < limit < etas.high
    theta = np.zeros(table.shape[1])
    for _ in range(lab.model.at(**lab.settings).marks["curve"].shape[0] - 1):
        theta -= etas.value * 2 * table.T @ (table @ theta - target) / len(table)
    said = float(re.search(r"loss (?:is )?([\d.e+-]*\d)", lab.reading)[1])
    assert said == pytest.approx(np.mean((table @ theta - target) ** 2), rel=1e-4, abs=0)
    assert lab.reading.endswith("follows the same path.")
    assert ("dimensions" in lab.reading) == (table.shape[1] > 2)
    lab.set(iterations=2000, eta=etas.high)
    assert lab.reading.startswith("Diverging") == target.any()
    assert lab.snapshot()


@pytest.mark.parametrize("name", ["raw", "long", "wide", "redundant"])
def test_the_least_loss_and_the_lowest_point_are_those_of_lstsq(name):
    features, target = (np.array(part, dtype=float) for part in TABLES[name])
    valley, best = Descent(features, target).valley, np.linalg.lstsq(add_ones(features), target)[0]
    np.testing.assert_allclose(valley.best, best, rtol=1e-7, atol=1e-9)
    assert valley.least == pytest.approx(np.mean((add_ones(features) @ best - target) ** 2))


@pytest.mark.parametrize("name", TABLES)
def test_ascent_on_any_table_finds_the_first_component(name):
    features = TABLES[name][0]
    lab = ascent_lab(variance_gradient, X=features)
    lab.set(iterations=500, eta=lab.scene.controls["eta"].high)
    squares = np.linalg.svd(demean(np.c_[features]), compute_uv=False) ** 2
    assert re.match(rf"Converged.*keeps {squares[0] / squares.sum():.1%} ", lab.reading)
    assert lab.reading.endswith("follows the same path.") and lab.snapshot()


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_a_change_of_units_changes_no_picture(scale):
    for make in (shift_lab, projection_lab, eigenvector_lab, outlier_lab, ascent_lab):
        usual, scaled = make(X=cloud()), make(X=scale * cloud())
        assert re.findall(r"[\d.]+[°%]", scaled.reading) == re.findall(r"[\d.]+[°%]", usual.reading)
    for make in (points_lab, bowl_lab):
        usual, scaled = make(X=X, y=y), make(X=X, y=scale * y)
        assert re.search(r"slope [\d.]*\d", usual.reading)[0] in scaled.reading


def test_a_long_table_costs_no_more_to_move_than_a_short_one():
    seen = set()
    features, target = TABLES["long"]
    model = Descent(features, target, lambda t, X, y: seen.add(len(X)) or mse_gradient(t, X, y))
    model.X = model.y = None
    marks, reading = model.at(**model.opening())
    assert seen == {100} and len(marks["fit"]) == 200 and "same path" in reading


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: descent_lab(X=X), "both X and y"),
        (lambda: descent_lab(X=X, y=y[:9]), "each of the table's 100 rows"),
        (lambda: descent_lab(X=[[1], [np.nan]], y=[1, 2]), r"NaN or inf, first at X\[1, 0\]"),
        (lambda: ascent_lab(X=pd.DataFrame({"a": ["x", "y"]})), "numbers"),
        (lambda: ascent_lab(X=np.ones((5, 2))), "Every row of X is the same"),
        (lambda: ascent_lab(X=[[1, 2]]), "at least two rows"),
        (lambda: ascent_lab(X=1e200 * cloud()), "change their units"),
        (lambda: shift_lab(X=NOISE), r"shape \(rows, 2\)"),
        (lambda: points_lab(X=np.ones(9), y=y[:9]), "Every x is the same"),
        (lambda: loss_lab(stub, start=(0, 0), xlim=(0, 1), ylim=(0, 1)), "not written yet"),
        (lambda: loss_lab(spins, start=(0, 0), xlim=(0, 1), ylim=(0, 1)), "never ends"),
        (lambda: loss_lab(abs, start=(0, 0), xlim=(0, 1), ylim=(0, 1)), "one finite number"),
        (lambda: loss_lab(sum, start=(0, 2), xlim=(0, 1), ylim=(0, 1)), "outside ylim"),
        (lambda: loss_lab(sum, start=(0, 0), xlim=(1, 0), ylim=(0, 1)), "low to high"),
        (lambda: loss_lab(sum, start=0, xlim=(0, 1), ylim=(0, 1)), "start must be two"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


# Any loss


def two_valleys(t):
    return (t[0] ** 2 - 1) ** 2 + t[1] ** 2 + 0.2 * t[0] ** 3


def two_valleys_gradient(t):
    return np.array([4 * t[0] * (t[0] ** 2 - 1) + 0.6 * t[0] ** 2, 2 * t[1]])


def absolute_error(t):
    return np.mean(np.abs(X_b @ t - y))


def ridge(t):
    return np.mean((X_b @ t - y) ** 2) + 0.5 * t[1] ** 2


def logistic(t):
    return np.mean(np.logaddexp(0, -np.sign(y - 7) * (X_b @ t)))


SQUARE, WIDE = ((-2, 2), (-2, 2)), ((-9, 9), (-9, 9))


@pytest.mark.parametrize("gradient", [None, two_valleys_gradient, stub])
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"start_0": -0.5}, r"Converged at step \d+, to a minimum. Now θ = \(-1.078, 0.000\)"),
        ({"start_0": 0.5}, r"Converged at step \d+, to a local minimum.*\(0.928, 0.000\)"),
        ({"start_0": 0, "iterations": 100, "eta": 0.1}, "At rest on a saddle"),
        ({"start_0": 0, "start_1": 0, "iterations": 5}, "At rest on a saddle"),
        ({"start_0": 1e-9, "eta": 0.1}, "Converged.*local minimum"),
        ({"eta": 0.3}, "Jittering"),
        ({"eta": 2}, "Diverging"),
        ({"eta": 1e-9}, "At rest, or too slow to see"),
    ],
)
def test_two_valleys_and_a_saddle(gradient, settings, words):
    model = Loss(two_valleys, gradient, (0.5, 1), *SQUARE)
    assert re.match(words, read(model, **{"iterations": 500} | settings))


@pytest.mark.parametrize("J", [two_valleys, absolute_error, ridge, logistic])
@pytest.mark.parametrize("scale", [1, 1e-7, 1e7])
def test_the_opening_eta_goes_most_of_the_way_down(J, scale):
    model = Loss(lambda t: scale * J(t), None, (0.5, 1), *(SQUARE if J is two_valleys else WIDE))
    path, curve = (model.at(**model.opening()).marks[name] for name in ("path", "curve"))
    floor = J(np.array([0.928, 0])) * scale if J is two_valleys else model.lowest
    assert curve[-1, 1] - floor < 0.1 * (curve[0, 1] - floor)
    assert np.abs(np.diff(path, axis=0) / model.sides).max() < 0.15


def test_kinks_slopes_plains_and_cliffs():
    def reading(J, start=(1, 1), **settings):
        return read(Loss(J, None, start, *WIDE), iterations=500, **settings)

    assert reading(absolute_error).startswith("Jittering")
    separable = reading(lambda t: np.logaddexp(0, -t[1] - t[0]) + np.logaddexp(0, t[0] - t[1]))
    assert separable.startswith("Still moving")
    assert "level ground" in reading(lambda t: max(t[0] - 5, 0))
    assert "on a peak" in reading(lambda t: np.exp(-t @ t / 9), start=(0, 0))
    assert reading(lambda t: -t @ t).startswith("Diverging")
    assert "not a finite number" in reading(lambda t: np.sqrt(t[0]) + t[1] ** 2, eta=0.3)
    assert "not defined" in reading(lambda t: np.log(t[0]) + t[1] ** 2, start_0=-1)


@pytest.mark.parametrize(
    ("wrong", "words"), [(spins, "never ends"), (raises, "J failed on the way. KeyError")]
)
def test_a_loss_that_fails_far_from_the_picture_leaves_the_lab_working(wrong, words):
    model = Loss(lambda t: t @ t if t @ t < 1e8 else wrong(), None, (1, 1), *SQUARE)
    opening = read(model)
    marks, reading = model.at(**model.opening() | {"eta": 2})
    assert words in reading and "path" not in marks
    assert read(model) == opening


def test_a_start_beside_a_kink_does_not_make_eta_a_crawl():
    beside, away = (Loss(lambda t: abs(t).sum(), None, s, *SQUARE) for s in [(1e-3, 0), (1, 1)])
    assert beside.opening()["eta"] >= away.opening()["eta"] / 10


def test_a_gradient_is_checked_against_nudges():
    def second_line(J, gradient):
        return read(Loss(J, gradient, (0.5, 1), *SQUARE)).splitlines()[1]

    assert "agrees with nudges" in second_line(two_valleys, two_valleys_gradient)
    assert "agrees" in second_line(absolute_error, lambda t: np.sign(X_b @ t - y) @ X_b / 100)
    assert "is not J's" in second_line(two_valleys, lambda t: two_valleys_gradient(t) / 2)
    assert "not written yet. The path uses nudges" in second_line(ridge, lambda t: ...)
    assert "never ends" in second_line(ridge, spins)
    assert "Converged" not in read(Loss(ridge, lambda t: t, (0.5, 1), *SQUARE), iterations=500)


def test_a_gradient_is_compared_along_the_path_where_j_is_known():
    def J(t):
        return -np.log(t[0]) - np.log(t[1]) - np.log(1 - t[0] - t[1])

    def reading(gradient, **settings):
        return read(Loss(J, gradient, (0.1, 0.7), (0, 1), (0, 1)), **settings)

    def right(t):
        return 1 / (1 - t.sum()) - 1 / t

    assert "not J's: at (0.1, 0.7) it gives (10, 1.43)" in reading(lambda t: 1 / t)
    assert "agrees with nudges" in reading(right)
    assert "could not be compared" in reading(right, start_0=1e-7, iterations=0)


def test_a_verdict_follows_the_gradient_and_the_loss_as_they_now_are():
    notebook = {"gradient": two_valleys_gradient, "tilt": 0}
    model = Loss(
        lambda t: two_valleys(t) + notebook["tilt"] * t[0],
        lambda t: notebook["gradient"](t),
        (0.5, 1),
        *SQUARE,
    )
    for gradient, words in [
        (lambda t: 2 * two_valleys_gradient(t), "is not J's"),
        (spins, "never ends"),
        (two_valleys_gradient, "agrees with nudges"),
    ]:
        notebook["gradient"] = gradient
        assert words in read(model)
    notebook["tilt"] = 0.01
    marks, reading = model.at(**model.opening())
    assert reading.startswith("J has changed") and "path" not in marks


@pytest.mark.parametrize(
    ("J", "gradient", "start", "limits", "words"),
    [
        (
            two_valleys,
            lambda t: two_valleys_gradient(t) + [0, 1],
            (1.7, 1.2),
            SQUARE,
            "At rest.*not level",
        ),
        (lambda t: t[0] ** 3 + t[1] ** 2, None, (0, 1), SQUARE, "At rest on a saddle: level here"),
        (lambda t: -(t[0] ** 2), None, (0, 1), SQUARE, "At rest on a peak"),
        (
            lambda t: (t[0] ** 2 - 1) ** 2 + t[1] ** 2 + 0.1 * t[0],
            None,
            (1.2, 1),
            [(-10, 10)] * 2,
            "Converged.*a local minimum",
        ),
        (
            lambda t: (t[0] ** 2 - 1) ** 2 + t[1] ** 2,
            None,
            (1.2, 1),
            SQUARE,
            "Converged.*to a minimum",
        ),
        (lambda t: 1e9 + t @ t, lambda t: 2 * t, (1, 1), SQUARE, "(?s)Converged.*agrees"),
    ],
)
def test_a_run_at_rest_is_never_still_moving(J, gradient, start, limits, words):
    assert re.match(words, read(Loss(J, gradient, start, *limits), iterations=500, eta=0.05))


def test_nothing_moves_before_the_first_step():
    assert read(Parabola(), iterations=0).startswith("No step yet.")


def three_loops(theta, X_b, y):
    gradient = np.zeros(len(theta))
    for j in range(len(theta)):
        for i in range(len(y)):
            prediction = 0
            for k in range(len(theta)):
                prediction += X_b[i, k] * theta[k]
            gradient[j] += 2 * (prediction - y[i]) * X_b[i, j] / len(y)
    return gradient


def test_each_call_of_a_slow_gradient_has_its_own_allowance(monkeypatch):
    features = DIABETES.data.to_numpy()
    model = Descent(demean(features) / features.std(axis=0), DIABETES.target, three_loops)
    assert "follows the same path" in read(model, iterations=20)
    monkeypatch.setattr(learner, "PATIENCE", 0.5)
    assert "same path. It is slow, so it took only" in read(model, iterations=2000)


def test_one_spike_is_not_divergence():
    model, settings = BatchDescent(), {"batch_size": 1, "eta": 0.35}
    for n in (120, 140, 160):
        marks, reading = model.at(**model.opening() | settings | {"iterations": n})
        assert reading.startswith("Still moving") and len(marks["path"]) == n + 1
    assert read(model, batch_size=1, eta=0.5, iterations=140).startswith("Diverging")


def test_a_gradient_at_rest_is_not_called_again_and_one_that_hops_is():
    calls = []

    def slip(theta, X_b, y):
        calls.append(theta)
        return mse_gradient(theta, X_b, y) * [0, 1]

    marks, reading = Descent(X, y, slip).at(0.1, 2000, 0, 0)
    assert len(calls) < 200 and len(marks["your path"]) == 2001
    assert marks["your path"][-1] == pytest.approx([0, X[:, 0] @ y / (X[:, 0] @ X[:, 0])])
    hopping = Descent(X, y, lambda theta, X_b, y: 20 * (theta - 1)).at(0.1, 2000, 0, 0)
    assert hopping.marks["your path"][-2:].tolist() == [[2, 2], [0, 0]]
