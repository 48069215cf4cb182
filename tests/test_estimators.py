"""The references are lstsq on standardised columns, and an SVD of the centred data."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
import threadpoolctl
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, decomposition, linear_model
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from course_utils.datasets import noisy_line
from course_utils.estimators import PCA, LinearRegression
from course_utils.optimize import ConvergenceError, ConvergenceWarning, DivergenceError

x = np.array([1.0, 2, 3, 4])
y, other = 2 * x + 1, np.array([1.0, 0, 0, 2])
seeds, sizes = st.integers(0, 10**6), st.integers(2, 14)


def least_squares_predictions(X, y):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return Z @ np.linalg.lstsq(Z, y - y.mean(), rcond=1e-10)[0] + y.mean()


@pytest.fixture(params=["fit", "fit_gd"])
def fit(request):
    return getattr(LinearRegression(), request.param)


@pytest.mark.parametrize("estimator", [LinearRegression(), PCA()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    # scikit-learn itself skips its array API check unless SCIPY_ARRAY_API is set.
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {
        "check_array_api_input"
    }
    assert len(results) > 40


@pytest.mark.parametrize(
    ("X", "y", "answer"),
    [
        (np.c_[x + 2000], y, [-3999, 2]),
        (np.c_[x * 1e6, other * 1e-6], y + 3 * other, [1, 2e-6, 3e6]),
        (np.c_[x], y * 1e-9, [1e-9, 2e-9]),
        (np.c_[x], y * 1e9, [1e9, 2e9]),
        (np.c_[x, [5] * 4], y, [1, 2, 0]),
        (np.c_[[1] * 4, x], y, [1, 0, 2]),
        (np.c_[np.tile(x, 25), [0.1] * 100], np.tile(y, 25), [1, 2, 0]),
        (np.c_[x], [7, 7, 7, 7], [7, 0]),
        ([[1], [2], [3], [4]], [3, 5, 7, 9], [1, 2]),
    ],
    ids=["years", "scales", "tiny-y", "huge-y", "constant", "ones", "tenths", "flat-y", "lists"],
)
def test_awkward_columns(fit, X, y, answer):
    model = fit(X, y)
    assert_allclose([model.intercept_, *model.coef_], answer, rtol=1e-9)


@pytest.mark.parametrize(
    "X",
    [np.c_[x, x + 2], np.c_[np.eye(2)[[0, 1, 1, 0]], x], np.random.RandomState(0).rand(4, 9)],
    ids=["x and x + 2", "one-hot", "wide"],
)
def test_redundant_columns(fit, X):
    model = fit(X, y + other)
    assert np.abs(model.coef_).max() < 100
    assert_allclose(model.predict(X), least_squares_predictions(X, y + other), rtol=1e-9)


@pytest.mark.parametrize("answer", [[1] * 6, 0.1 ** np.arange(6)], ids=["Wampler1", "Wampler2"])
def test_nist_polynomials_to_nine_digits(answer):
    powers = np.arange(21.0)[:, None] ** np.arange(6)
    model = LinearRegression().fit(powers[:, 1:], (powers @ answer).round(5))
    assert_allclose([model.intercept_, *model.coef_], answer, rtol=1e-9)


def test_fit_gd_refuses_a_valley_that_fit_can_solve():
    X, y = np.c_[x, x + 1e-6 * other], x + other
    assert_allclose(LinearRegression().fit(X, y).coef_, [1 - 1e6, 1e6], rtol=1e-7)
    with pytest.raises(ConvergenceError, match=r"LinearRegression\(\)\.fit"):
        LinearRegression().fit_gd(X, y)


@given(seeds, sizes, sizes, sizes)
def test_fit_is_least_squares_at_any_shape_rank_and_scale(seed, m, n, rank):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(m, rank)) @ random.normal(size=(rank, n)), random.normal(size=m)
    moved = (X + random.normal(0, 30, n)) * 10.0 ** random.integers(-6, 7, n)
    predicted = LinearRegression().fit(moved, y).predict(moved)
    assert_allclose(predicted, least_squares_predictions(X, y), atol=1e-7)


def test_a_constant_column_beside_nearly_collinear_ones():
    for seed in range(300):
        a, b, noise = np.random.RandomState(seed).normal(size=(3, 20))
        X = np.c_[a, a + 1e-5 * b, np.ones(20)]
        predicted = LinearRegression().fit(X, a + noise).predict(X)
        assert_allclose(predicted, least_squares_predictions(X[:, :2], a + noise), atol=1e-6)


def test_fit_gd_is_lesson_05s_descent():
    X, y = noisy_line()
    model = LinearRegression().fit_gd(X, y[:, None], eta=0.01, n_iters=1e4, epsilon=1e-8)
    assert model.n_iter_ == 1751
    assert_allclose([model.intercept_, *model.coef_], [4.021457858204859, 3.00706277], 0, 5e-9)
    with pytest.warns(ConvergenceWarning):
        assert LinearRegression().fit_gd(X, y, eta=0.01, n_iters=5).n_iter_ == 5
    with pytest.raises(DivergenceError, match="0.4615"):
        LinearRegression().fit_gd(X, y, eta=0.47)


@given(seeds, sizes, sizes, sizes)
def test_pca_matches_an_svd_at_any_shape_and_rank(seed, m, n, rank):
    random = np.random.default_rng(seed)
    X = random.normal(size=(m, rank)) @ random.normal(size=(rank, n)) + 100
    ours, exact = PCA().fit(X), decomposition.PCA(svd_solver="full").fit(X)
    varies = exact.explained_variance_ratio_ > 1e-8
    assert_allclose(ours.components_[varies], exact.components_[varies], atol=1e-6)
    assert_allclose(ours.components_ @ ours.components_.T, np.eye(min(m, n)), atol=1e-10)
    assert_allclose(ours.explained_variance_, exact.explained_variance_, atol=1e-10)
    assert_allclose(ours.explained_variance_ratio_, exact.explained_variance_ratio_, atol=1e-10)
    assert_allclose(ours.transform(X), exact.transform(X), atol=1e-5)
    assert_allclose(ours.inverse_transform(ours.transform(X)), X)


@pytest.mark.parametrize(("offset", "dtype"), [(1e9, np.float64), (1e5, np.float32)])
def test_pca_far_from_the_origin(offset, dtype):
    X = (np.repeat([[3, 4], [-3, -4]], 10, axis=0) + offset).astype(dtype)
    pca = PCA(1).fit(X)
    assert_allclose(pca.components_, [[0.6, 0.8]])
    assert_allclose(pca.explained_variance_, [500 / 19])
    assert_allclose(pca.transform(X)[[0, -1], 0], [5, -5])


@given(seeds, st.lists(st.integers(-2, 12), min_size=2, max_size=6))
def test_pca_on_columns_of_very_different_scales(seed, powers):
    X = np.random.default_rng(seed).normal(size=(50, len(powers))) * 10.0 ** np.array(powers)
    pca, squares = PCA().fit(X), np.linalg.svd(X - X.mean(axis=0)).S ** 2
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(len(powers)), atol=1e-10)
    assert_allclose(pca.explained_variance_ratio_, squares / squares.sum(), atol=1e-12)


@pytest.mark.parametrize("n", [60, 100])
def test_pca_on_many_redundant_columns_of_different_scales(n):
    for seed in range(25):
        random = np.random.default_rng(seed)
        X = random.normal(size=(120, 33)) @ random.normal(size=(33, n))
        X *= 10.0 ** random.uniform(0, 7, n)
        squares = np.linalg.svd(X - X.mean(axis=0)).S ** 2
        assert_allclose(PCA().fit(X).explained_variance_ratio_, squares / squares.sum(), atol=1e-12)


def test_pca_separates_a_near_tie():
    X = [[1.01, 0], [-1.01, 0], [0, 1], [0, -1]]
    assert_allclose(PCA(1).fit(X).components_, [[1, 0]], atol=1e-8)


@pytest.mark.parametrize(
    ("X", "variances"),
    [
        (np.r_[np.eye(3), -np.eye(3)], [0.4] * 3),
        ([[1, 2, 3], [3, 4, 4]], [4.5, 0]),
        ([[0.1, 2, 3]] * 5, [0] * 3),
        ([[0.1, 2, 3]] * 2, [0] * 2),
    ],
    ids=["ties", "two points", "equal rows", "equal rows, wide"],
)
def test_pca_is_orthonormal_where_the_data_do_not_decide(X, variances):
    pca = PCA().fit(X)
    assert_allclose(pca.components_ @ pca.components_.T, np.eye(len(variances)), atol=1e-12)
    assert_allclose(pca.explained_variance_, variances, atol=1e-12)
    assert np.isfinite(pca.explained_variance_ratio_).all()


@pytest.mark.parametrize("wanted", [3, 0.5, 0.95])
def test_pca_takes_a_count_or_a_share(wanted):
    X = datasets.load_digits().data
    exact = decomposition.PCA(wanted, svd_solver="full").fit(X)
    assert_allclose(PCA(wanted).fit(X).components_, exact.components_, atol=1e-7)


def test_pca_on_many_close_variances():
    X = np.random.default_rng(0).normal(size=(600, 60))
    exact = decomposition.PCA(svd_solver="full").fit(X)
    assert_allclose(PCA().fit(X).components_, exact.components_, atol=1e-6)


@pytest.mark.parametrize("wanted", [0, 3, 1.5, 1.0, "all"])
def test_pca_refuses_impossible_n_components(wanted):
    with pytest.raises(ValueError, match="n_components"):
        PCA(wanted).fit(np.c_[x, other])


@pytest.mark.parametrize(
    ("shape", "wanted", "climbs"),
    [
        ((300, 64), None, True),
        ((64, 300), 0.9, True),
        ((500, 400), 2, True),
        ((500, 400), 3, False),
        ((300, 65), 0.9, False),
        ((65, 300), 40, False),
    ],
)
def test_pca_climbs_unless_the_job_is_big(monkeypatch, shape, wanted, climbs):
    X = np.random.default_rng(0).normal(size=shape)
    exact = decomposition.PCA(wanted, svd_solver="full").fit(X)
    eigh = Mock(wraps=np.linalg.eigh)
    monkeypatch.setattr(np.linalg, "eigh", eigh)
    ours = PCA(wanted).fit(X)
    assert eigh.call_count == (0 if climbs else 1)
    assert_allclose(ours.components_, exact.components_, atol=1e-6)
    assert_allclose(ours.explained_variance_, exact.explained_variance_)


@pytest.mark.parametrize("rows", [12, 5000])
@pytest.mark.parametrize("offset", [0, 170, 1e4])
@pytest.mark.parametrize("container", ["array", "mixed frame"])
def test_float32_rounding_is_not_a_feature(rows, offset, container):
    inches, age, noise = np.random.default_rng(0).normal(size=(3, rows))
    inches, age = (inches + offset).astype(np.float32), age.astype(np.float32)
    y = 3 * inches.astype(float) + age + noise
    X = pd.DataFrame({"inches": inches, "cm": 2.54 * inches, "age": age})
    X = X.to_numpy() if container == "array" else X.astype({"age": float})
    slope, by_age = np.linalg.lstsq(np.c_[np.ones(rows), inches, age], y)[0][1:]
    coef = LinearRegression().fit(X, y).coef_
    assert_allclose(coef, [slope / 2, slope / 2 / 2.54, by_age], rtol=2e-3)


def test_float32_keeps_the_differences_that_it_can_hold():
    X = np.c_[x, x + other / 1024].astype(np.float32)
    assert_allclose(LinearRegression().fit(X, x + other).coef_, [-1023, 1024])
    X = np.c_[x + 1e7, other, other].astype(np.float32)
    assert_allclose(LinearRegression().fit(X, y + other).coef_, [2, 0.5, 0.5])


@given(seeds, st.integers(3, 11), st.booleans())
def test_fit_in_a_valley_of_any_narrowness(seed, digits, redundant):
    a, b, c, noise = np.random.default_rng(seed).normal(size=(4, 200))
    twin, y = a + 10.0**-digits * b, a + b + c + noise
    X = np.c_[a, twin, c, c - a] if redundant else np.c_[a, twin, c]
    exact = least_squares_predictions(np.c_[a, twin - a, c], y)
    assert_allclose(LinearRegression().fit(X, y).predict(X), exact, atol=10.0 ** (digits - 13))


DAYS = pd.to_datetime(["2024-01-01", "2024-01-02", None, "2024-01-04"])
FALSE_NUMBERS = {
    "masked": (np.ma.masked_equal(np.c_[x, [1, -999, 0, 2]], -999), "X has masked"),
    "dates": (pd.DataFrame({"x": x, "day": DAYS.fillna(DAYS[0])}), r"X\['day'\] holds dates"),
    "zoned": (pd.DataFrame({"x": x, "day": DAYS.tz_localize("UTC")}), r"X\['day'\] holds dates"),
    "durations": (pd.DataFrame({"x": x, "wait": DAYS - DAYS[0]}), r"X\['wait'\] holds dates"),
    "NaT": (np.c_[DAYS, DAYS], "X holds dates"),
    "NaT in a list": ([[1.5, day] for day in DAYS.to_numpy()], "X holds dates"),
}


@pytest.mark.parametrize(("X", "cause"), FALSE_NUMBERS.values(), ids=FALSE_NUMBERS)
def test_masked_values_and_dates_are_not_numbers(X, cause):
    model, pca = LinearRegression().fit(np.c_[x, other], y), PCA().fit(np.c_[x, other])
    for method in (model.fit, model.fit_gd, pca.fit):
        with pytest.raises(ValueError, match=cause):
            method(X, y)
    for method in (model.predict, pca.transform, pca.inverse_transform):
        with pytest.raises(ValueError, match=cause):
            method(X)


@pytest.mark.parametrize("bad", [np.ma.masked_equal(y, 5), DAYS, pd.Series(DAYS - DAYS[0])])
def test_masked_values_and_dates_are_no_target(bad):
    model = LinearRegression().fit(np.c_[x], y)
    for method in (model.fit, model.fit_gd, model.score):
        with pytest.raises(ValueError, match="y has masked|y holds dates"):
            method(np.c_[x], bad)


def test_a_refit_that_fails_leaves_the_old_model_whole():
    old, new = pd.DataFrame({"a": x, "b": other}), pd.DataFrame({"c": [1, np.nan, 3, 4]})
    model, pca = LinearRegression().fit(old, y), PCA().fit(old)
    positions = pca.transform(old)
    for refit in (model.fit, model.fit_gd, pca.fit):
        with pytest.raises(ValueError, match="NaN"):
            refit(new, y)
    with pytest.raises(DivergenceError):
        model.fit_gd(new.fillna(2), y, eta=10)
    assert_allclose(model.predict(old), y)
    assert_array_equal(pca.transform(old), positions)
    assert list(model.feature_names_in_) == list(pca.feature_names_in_) == ["a", "b"]


def test_pipelines_and_dataframes():
    X, y = datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    theirs = make_pipeline(decomposition.PCA(6), linear_model.LinearRegression())
    ours = make_pipeline(PCA(6), LinearRegression())
    assert_allclose(cross_val_score(ours, X, y), cross_val_score(theirs, X, y))
    assert list(PCA(2).set_output(transform="pandas").fit_transform(X)) == ["pca0", "pca1"]
    with pytest.raises(ValueError, match="feature names"):
        LinearRegression().fit(X, y).predict(X.iloc[:, ::-1])


def test_fits_neither_copy_nor_change_their_data():
    # Long, since each of up to four threads has 1.6 MB of blocks, whatever the length.
    X = np.random.default_rng(0).normal(size=(1_000_000, 20))
    y, before = X[:, 0] + X[::-1, 1], X.copy()
    twins = np.c_[X[:, 1:], X[:, 1] + 1e-6 * X[:, 0]]
    tracemalloc.start()
    LinearRegression().fit(X, y)
    LinearRegression().fit(twins, y)
    PCA(2).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10
    LinearRegression().fit_gd(X[:99], y[:99])
    LinearRegression().fit(X[:9], y[:9])
    PCA().fit(X[:9])
    assert_array_equal(X, before)
    assert_array_equal(y, X[:, 0] + X[::-1, 1])


def test_the_lessons_fits_use_no_direct_solver(monkeypatch):
    X, y = datasets.load_diabetes(return_X_y=True, scaled=False)
    exact = least_squares_predictions(X, y)
    for name in ("lstsq", "solve", "eigh", "eig", "eigvalsh", "svd", "inv", "pinv", "cholesky"):
        monkeypatch.delattr(np.linalg, name)
    assert_allclose(LinearRegression().fit(X, y).predict(X), exact)
    assert_allclose(PCA().fit(X).explained_variance_.sum(), X.var(axis=0, ddof=1).sum())


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_threads_share_the_rows_and_put_blas_back(threads):
    random = np.random.RandomState(0)
    X = 1e6 + random.normal(size=(100_001, 12)) @ random.normal(size=(12, 12))
    y = X @ random.normal(size=12) + random.normal(size=len(X))
    Z = X - X.mean(axis=0)
    with threadpoolctl.threadpool_limits(threads):
        before = threadpoolctl.threadpool_info()
        with ThreadPoolExecutor(3) as pool:
            models = list(pool.map(lambda _: LinearRegression().fit(X, y), range(3)))
        variances = PCA(3).fit(X).explained_variance_
        with pytest.raises(ValueError, match=r"X\[100000, 0\]"):
            PCA(3).fit(np.r_[X[:-1], np.full((1, 12), np.inf)])
        assert threadpoolctl.threadpool_info() == before
    np.testing.assert_allclose(variances, np.linalg.svdvals(Z)[:3] ** 2 / (len(X) - 1), rtol=1e-10)
    for model in models:
        np.testing.assert_allclose(model.coef_, np.linalg.lstsq(Z, y - y.mean())[0], rtol=1e-7)
