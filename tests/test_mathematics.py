"""pca, regression, optimize and stochastic, against independent references."""

import itertools
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes, load_wine
from sklearn.metrics import mean_squared_error

from course_utils.datasets import cloud, noisy_line
from course_utils.optimize import (
    ConvergenceError,
    ConvergenceWarning,
    DivergenceError,
    first,
    numerical_gradient,
)
from course_utils.pca import (
    ascent_steps,
    demean,
    direction,
    gradient_ascent,
    projected_variance,
    variance_gradient,
    variance_gradient_numeric,
)
from course_utils.regression import add_ones, descent_steps, gradient_descent, mse, mse_gradient
from course_utils.stochastic import batches, stochastic_ascent, stochastic_descent

x = np.array([[1], [2], [3], [4]])
X_B, Y = add_ones(x), 2 * x[:, 0] + 1
PAIR = np.array([[3, 4], [-3, -4]])
CROSS = [[2, 0], [-2, 0], [0, 1], [0, -1]]
seeds, widths, powers = st.integers(0, 10**6), st.integers(1, 5), st.integers(-9, 9)
ascend = partial(gradient_ascent, variance_gradient)


def problem(seed, n):
    random = np.random.default_rng(seed)
    X = random.normal(size=(30, n)) * 1.5 ** np.arange(n)
    return X, random.normal(size=n), random.normal(size=30)


@given(seeds, widths)
def test_formulas_match_references(seed, n):
    X, w, y = problem(seed, n)
    centred, C = demean(X + 7), np.atleast_2d(np.cov(X.T, bias=True))
    assert_allclose(centred.mean(axis=0), 0, atol=1e-12)
    assert_allclose(projected_variance(w, centred), np.var(X @ w))
    assert_allclose(variance_gradient(w, centred), 2 * C @ w)
    assert_allclose(variance_gradient_numeric(w, centred), 2 * C @ w, atol=1e-7)
    assert_allclose(mse(w, X, y), mean_squared_error(y, X @ w))
    nudged = numerical_gradient(lambda t: mean_squared_error(y, X @ t), w)
    assert_allclose(mse_gradient(w, X, y), nudged, atol=1e-7)


@given(seeds, widths, powers)
def test_ascent_finds_the_first_singular_vector_in_any_units(seed, n, power):
    X, start, _ = problem(seed, n)
    w, best = ascend(demean(X) * 10.0**power, start), np.linalg.svd(demean(X)).Vh[0]
    assert_allclose(w * np.sign(w @ best), best, atol=1e-7)


@given(seeds, st.integers(1, 3), powers)
def test_descent_finds_least_squares_in_any_units(seed, n, power):
    X, _, y = problem(seed, n)
    theta = gradient_descent(add_ones(X), y * 10.0**power, np.zeros(n + 1))
    assert_allclose(theta / 10.0**power, np.linalg.lstsq(add_ones(X), y)[0], atol=1e-9)


def test_the_lessons_numbers():
    X, y = noisy_line()
    theta = gradient_descent(add_ones(X), y, [0, 0], 0.01, 1e4, 1e-8)
    assert theta[0] == pytest.approx(4.021457858204859, abs=1e-12)
    assert_allclose(gradient_descent(add_ones(X), y, [0, 0]), [4.02369667, 3.00517447], atol=1e-8)
    for df in (variance_gradient, variance_gradient_numeric):
        w = gradient_ascent(df, demean(cloud()), [0, 1], 0.001, 1e4, 1e-8)
        assert_allclose(w, [0.7816, 0.6238], atol=5e-5)


def test_y_as_a_column():
    assert_allclose(gradient_descent(X_B, Y[:, None], [0, 0]), [1, 2])
    assert mse([1, 2], X_B, Y[:, None]) == 0
    assert_array_equal(mse_gradient([[1], [2]], X_B, Y[:, None]), [0, 0])


def test_tiny_y():
    assert_allclose(gradient_descent(X_B, Y * 1e-5, [0, 0]), [1e-5, 2e-5])


def test_unstable_eta_names_the_largest_stable_one():
    X_b = add_ones(10 * x)
    limit = len(X_b) / np.linalg.svd(X_b).S[0] ** 2
    with pytest.raises(DivergenceError, match=f"largest stable eta.*{limit:.4g}"):
        gradient_descent(X_b, Y, [0, 0], eta=0.01)
    assert_allclose(gradient_descent(X_b, Y, [0, 0], eta=0.99 * limit), [1, 0.2])


def test_each_parameter_reads_its_own_column():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert_allclose(gradient_descent(add_ones(corners), 1 + corners @ [2, 3], [0] * 3), [1, 2, 3])


def test_n_iters_is_obeyed():
    theta = np.zeros(2)
    for _ in range(5):
        theta = theta - 0.01 * 2 / 4 * X_B.T @ (X_B @ theta - Y)
    with pytest.warns(ConvergenceWarning, match="5 steps") as caught:
        assert_allclose(gradient_descent(X_B, Y, [0, 0], eta=0.01, n_iters=5), theta)
        assert_allclose(ascend(CROSS, [1, 1], eta=0.5, n_iters=5), direction([3**5, 1.5**5]))
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_descent_on_raw_columns():
    X_b = add_ones([[0], [10], [20], [30], [100]])
    assert_allclose(gradient_descent(X_b, [32, 50, 68, 86, 212], [0, 0]), [32, 1.8])
    assert_allclose(gradient_descent(add_ones(x + 2000), Y, [0, 0]), [-3999, 2])
    assert_allclose(gradient_descent(add_ones(x + 1.7e9), Y + 1.7e9, [0, 0]), [1 - 1.7e9, 2])


@pytest.mark.parametrize("load", [partial(load_diabetes, scaled=False), load_wine])
def test_descent_on_classroom_data(load):
    X, y = load(return_X_y=True)
    theta = gradient_descent(add_ones(X), y, np.ones(X.shape[1] + 1))
    assert_allclose(theta, np.linalg.lstsq(add_ones(X), y)[0], rtol=1e-7)


@given(seeds, st.integers(1, 3), st.sampled_from([None, 1, -5]))
def test_descent_with_any_constant_column_or_none(seed, n, constant):
    X, _, y = problem(seed, n)
    X_b = (X + 1) * 1000.0 ** np.arange(n)
    if constant is not None:
        X_b = np.insert(X_b, seed % (n + 1), constant, axis=1)
    start = np.random.default_rng(seed).normal(size=X_b.shape[1])
    assert_allclose(gradient_descent(X_b, y, start), np.linalg.lstsq(X_b, y)[0], rtol=1e-6)
    with pytest.warns(ConvergenceWarning):
        assert_allclose(gradient_descent(X_b, y, start, n_iters=0), start)


def test_a_crawl_is_an_error_that_names_the_way_out():
    with pytest.raises(ConvergenceError, match=r"leave eta out.*LinearRegression\(\)\.fit"):
        gradient_descent(add_ones(x + 2000), Y, [0, 0], eta=1e-7)


def test_a_path_that_blows_up_names_eta():
    X, y = noisy_line()
    with pytest.raises(ValueError, match="likely cause is too large an eta"):
        first(1751, descent_steps(lambda t: mse_gradient(t, add_ones(X), y), [0, 0], eta=0.6))


def test_the_default_ascent_step_is_one_over_the_total_variance():
    X, start = demean(cloud()), np.array([0, 1])
    step = start + 2 * np.cov(X.T, bias=True) @ start / X.var(axis=0).sum()
    with pytest.warns(ConvergenceWarning):
        assert_allclose(ascend(X, start, n_iters=1), step / np.linalg.norm(step))


@pytest.mark.parametrize(
    "df",
    [
        lambda w, X: -variance_gradient(w, X),
        lambda w, X: -2 * X.T @ X @ w,
        lambda w, X: 2 * X.T @ X @ w,
        lambda w, X: X.T @ X @ w / len(X),
        lambda w, X: variance_gradient(w, X)[::-1],
        lambda w, X: np.zeros(2),
    ],
    ids=["minus", "minus, no 1/m", "no 1/m", "no 2", "reversed", "zero"],
)
@pytest.mark.parametrize("epsilon", [None, 1e-8])
def test_a_wrong_df_does_not_look_right(df, epsilon):
    with pytest.raises(ConvergenceError, match="df is not the gradient"):
        gradient_ascent(df, demean(cloud()), [0, 1], epsilon=epsilon)


def test_a_measured_df_is_a_right_one():
    w = gradient_ascent(variance_gradient_numeric, demean(cloud()), [0, 1])
    assert_allclose(w, [0.7816, 0.6238], atol=5e-5)


def test_with_an_eta_any_df_is_followed():
    w = gradient_ascent(lambda w, X: -variance_gradient(w, X), CROSS, [1, 1], 0.1, epsilon=1e-14)
    assert_allclose(w, [0, 1], atol=1e-6)


def test_integers_are_nudged_as_floats():
    for point in ([3, 3], np.array([3, 3])):
        assert_allclose(numerical_gradient(lambda v: np.sum(v**2), point), [6, 6])
    assert numerical_gradient(np.sum, [5e11]) == 1
    assert projected_variance([1], np.array([[100], [-100]], dtype=np.int8)) == 10_000


def test_tiny_points():
    assert_allclose(ascend(PAIR * 1e-3, [1, 0]), [0.6, 0.8])


def test_the_minor_axis_is_never_the_answer():
    with pytest.raises(ConvergenceError, match="perpendicular"):
        ascend(CROSS, [0, 1])
    assert_allclose(ascend(CROSS, [1e-12, 1]), [1, 0], atol=1e-9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ascend(PAIR, [0, 0]), "initial_w is the zero vector"),
        (lambda: direction([0, 0]), "zero vector"),
        (lambda: ascend([[1, np.nan], [2, 3]], [1, 0]), r"X contains NaN or inf.*\[0, 1\]"),
        (lambda: demean([[1, np.inf], [2, 3]]), "X contains NaN or inf"),
        (lambda: mse([0, 0], X_B, [1, 2, np.nan, 4]), "y contains NaN"),
        (lambda: gradient_descent(X_B, Y, [0, np.inf]), "initial_theta contains"),
        (lambda: demean(np.empty((0, 2))), "no rows"),
        (lambda: gradient_descent(np.empty((0, 2)), [], [0, 0]), "no rows"),
        (lambda: gradient_descent(X_B, Y[:3], [0, 0]), "y has shape.*4 rows"),
        (lambda: ascend(PAIR, [1, 0, 0]), "initial_w has shape.*2 columns"),
        (lambda: gradient_descent(X_B, Y, [0, 0], eta=0), "eta must be"),
        (lambda: ascend(PAIR, [1, 0], eta=-1), "eta must be"),
        (lambda: ascend(PAIR, [1, 0], n_iters=2.5), "n_iters must be a whole"),
        (lambda: ascend(PAIR, [1, 0], epsilon=np.nan), "epsilon must be"),
        (lambda: gradient_ascent(lambda w, X: 1.0, PAIR, [1, 0]), "df must return 2"),
        (lambda: demean([1, 2, 3]), "reshape"),
        (lambda: demean([["a", "b"]]), "real numbers"),
        (lambda: demean([[1, 2], [3]]), "equal length"),
        (lambda: demean([[1j, 2]]), "real numbers"),
        (lambda: demean(np.ma.masked_equal([[1.0], [-999]], -999)), "X has masked"),
        (lambda: demean(list(np.ma.masked_equal([[1], [-999]], -999))), "X has masked"),
        (lambda: mse([0, 0], X_B, np.ma.masked_equal(Y, 3)), "y has masked"),
        (lambda: demean([[1.5, np.datetime64("NaT", "D")]]), "X holds dates"),
        (lambda: add_ones(pd.DataFrame({"day": pd.to_datetime([0]), "x": 1})), "X holds dates"),
        (lambda: numerical_gradient(np.sum, [1e20]), "lost in rounding"),
        (lambda: stochastic_descent(X_B, Y, [0, 0], 0.01, 5, batch_size=0), "batch_size"),
        (lambda: stochastic_ascent(PAIR, [1, 0], 0.01, 5, decay=-1), "decay"),
        (lambda: stochastic_ascent(PAIR, [0, 0], 0.01, 5), "initial_w is zero"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_no_function_changes_its_arguments():
    X, w, y = arrays = problem(0, 3)
    copies = [array.copy() for array in arrays]
    demean(X), direction(w), add_ones(X), numerical_gradient(np.sum, w)
    for formula in (projected_variance, variance_gradient, variance_gradient_numeric):
        formula(w, X)
    mse(w, X, y), mse_gradient(w, X, y), ascend(X, w), gradient_descent(X, y, w)
    stochastic_descent(X, y, w, 0.01, 9), stochastic_ascent(X, w, 0.01, 9)
    for array, copy in zip(arrays, copies, strict=True):
        assert_array_equal(array, copy)


def test_momentum_and_a_changing_eta():
    path = first(2, descent_steps(lambda t: t, [8], lambda t: 0.5 / (1 + t), momentum=0.5))
    assert path.ravel().tolist() == [8, 4, 4 - 0.5 * 4 - 0.25 * 4]


@given(st.integers(1, 20), st.integers(1, 25))
def test_every_epoch_deals_every_row_once(m, batch_size):
    dealt = itertools.islice(itertools.chain.from_iterable(batches(m, batch_size)), 3 * m)
    assert_array_equal(np.sort(np.reshape(list(dealt), (3, m))), [range(m)] * 3)


def test_a_whole_batch_equals_the_plain_loop():
    X, w, y = problem(1, 3)
    plain = first(20, descent_steps(lambda t: mse_gradient(t, X, y), w, 0.01))[-1]
    assert_allclose(stochastic_descent(X, y, w, 0.01, 20, batch_size=30), plain)
    plain = first(20, ascent_steps(lambda v: variance_gradient(v, X), w, 0.01))[-1]
    assert_allclose(stochastic_ascent(X, w, 0.01, 20, batch_size=30), plain)


@pytest.mark.parametrize("batch_size", [1, 10])
def test_small_batches_approach_the_batch_answer(batch_size):
    (X, y), points = noisy_line(), demean(cloud())
    theta = stochastic_descent(add_ones(X), y, [0, 0], 0.1, 1e4, batch_size, decay=0.01)
    assert_allclose(theta, np.linalg.lstsq(add_ones(X), y)[0], atol=0.01)
    w = stochastic_ascent(points, [0, 1], 1e-4, 1e4, batch_size, decay=0.05)
    assert_allclose(w, np.abs(np.linalg.svd(points).Vh[0]), atol=0.002)


def test_diverging_batches_raise():
    X, y = noisy_line()
    with pytest.raises(DivergenceError, match="batches of 1"):
        stochastic_descent(add_ones(X**3), y, [0, 0], 0.08, 2000)
    with pytest.raises(DivergenceError, match="eta=40 diverged"):  # it overflows, then decays
        stochastic_descent(add_ones(X), y, [0, 0], 40, 20_000, decay=0.01)
    with pytest.raises(DivergenceError, match="eta=0.9 with decay=0.01 .* 0.4615"):
        stochastic_descent(add_ones(X), y, [0, 0], 0.9, 20, batch_size=100, decay=0.01)


def test_the_mathematics_imports_numpy_only():
    code = "import sys, course_utils.stochastic, course_utils.datasets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "pandas", "matplotlib", "scipy"} & set(loaded)
