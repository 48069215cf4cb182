"""The pen-and-paper problems of the PCA lessons, worked afresh from the numbers in each question.

Every number in the folded answer is compared, in order, with one that is computed here.
"""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import r2_score

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
NOT_A_VALUE = re.compile(r"[_^](\d|\{\d+\})|(Problem|[Ll]esson) \d+")
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
norm = np.linalg.norm


def numbers_in(text):
    return NUMBER.findall(NOT_A_VALUE.sub("", text))


def problem(lesson, number):
    """The numbers that the question gives, and the answer's text."""
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    pattern = rf"(?s)\*\*Problem {number}\.\*\*(.*?)<details.*?</summary>(.*?)</details>"
    ((question, answer),) = re.findall(pattern, text)
    return np.array(numbers_in(question), dtype=float), answer


def says(answer, *values):
    """A whole number must be exact, and any other must be rightly rounded."""
    written, computed = numbers_in(answer), np.concatenate([np.ravel(v) for v in values])
    assert len(written) == len(computed), (written, computed)
    for text, value in zip(written, computed, strict=True):
        decimals = len(text.partition(".")[2]) or 6
        assert float(text) == pytest.approx(round(value, decimals)), (written, computed)


def covariance(X):
    return np.cov(X.T, bias=True)


def table_with(C11, C12, C22):
    """Four demeaned rows that have this covariance matrix."""
    root = np.linalg.cholesky([[C11, C12], [C12, C22]]).T
    return np.sqrt(2) * np.vstack([root, -root])


def gradient(X, w):
    """Of the variance, by central differences."""
    return np.array([np.var(X @ (w + h)) - np.var(X @ (w - h)) for h in np.eye(len(w))]) / 2


def test_01_demeaning_a_table():
    given, answer = problem("01", 1)
    X = given.reshape(4, 2)
    working = [(len(X) * variance, len(X), variance) for variance in X.var(axis=0)]
    says(answer, X.mean(axis=0), X - X.mean(axis=0), working)


def test_01_the_mean_of_the_squares():
    (mean, squares, factor, shift), answer = problem("01", 2)
    z = mean + np.sqrt(squares - mean**2) * np.array([-1, 1])
    new = factor * z + shift
    before = [np.mean(z**2), z.mean() ** 2, z.var(), z.std()]
    after = [new.mean(), factor**2, z.var(), new.var(), new.var(), new.mean(), np.mean(new**2)]
    says(answer, before, after)


def test_02_a_covariance_matrix():
    given, answer = problem("02", 1)
    X, w = given[:8].reshape(4, 2), given[8:]
    centred, C = X - X.mean(axis=0), covariance(X)
    error = np.sum((centred - np.outer(centred @ w, w)) ** 2) / len(X)
    (mean,) = set(X.mean(axis=0))
    says(answer, mean, centred, C[0], C[1, 1], C @ w, np.var(X @ w), np.trace(C), error)


def test_02_a_gradient():
    given, answer = problem("02", 2)
    X, w = table_with(*given[:3]), given[3:]
    first, second = X.var(axis=0)
    mixed = np.var(X @ [1, 1]) - first - second
    along_w1, along_w2 = np.transpose([gradient(X, axis) for axis in np.eye(2)])
    says(answer, first, mixed, second, along_w1, along_w1, along_w2, gradient(X, w))


def test_03_one_step():
    given, answer = problem("03", 1)
    X, w, eta = table_with(*given[:3]), given[3:5], given[5]
    v = w + eta * gradient(X, w)
    says(answer, gradient(X, w), v, norm(v), v / norm(v), np.var(X @ w), np.var(X @ v / norm(v)))


def test_03_two_eigenvectors():
    first, (given, answer) = problem("03", 1)[0], problem("03", 2)
    X, eta = table_with(*first[:3]), first[5]
    C, pca = covariance(X), PCA().fit(X)
    large, small = pca.transform(X).var(axis=0)
    u, v = given.reshape(2, 2)
    start = pca.components_.sum(axis=0)  # a = b = 1
    a, b = pca.components_ @ (start + eta * gradient(X, start))
    share = [large, large + small, 100 * pca.explained_variance_ratio_[0]]
    says(answer, u, C @ u, large, v, C @ v, small, pca.components_[0], share, b, a, b / a)


def test_04_a_perfect_line():
    (slope, intercept, variance), answer = problem("04", 1)
    x1 = np.sqrt(variance) * np.array([-1, 1])
    X = np.column_stack([x1, slope * x1 + intercept])
    small, large = np.linalg.eigvalsh(covariance(X))
    w = -PCA().fit(X).components_[0]
    says(answer, 1, slope, np.hypot(1, slope), w, small, abs(slope), variance, X[:, 1].var(), large)


def test_04_a_change_of_unit():
    (first, second, between), answer = problem("04", 2)
    X = table_with(first, between, second)
    cm, mm, scaled = (PCA().fit(table) for table in (X, X * [1, 10], X / X.std(axis=0)))
    says(
        answer,
        [*cm.components_[0], first, first + second, 100 * cm.explained_variance_ratio_[0]],
        [np.var(10 * X[:, 1]), *mm.components_[0], 100 * mm.explained_variance_ratio_[0]],
        [1, 100 * scaled.explained_variance_ratio_[0]],
    )


def test_04a_tracing_the_program():
    given, answer = problem("04a", 1)
    X, w, epsilon = given[:4].reshape(2, 2), given[4:6], given[6]
    up, down = np.var(X @ (w + [epsilon, 0])), np.var(X @ (w - [epsilon, 0]))
    difference = [up, down, 2 * epsilon, (up - down) / (2 * epsilon)]
    says(answer, X @ w, np.var(X @ w), gradient(X, w), up, down, difference)


def test_04a_forgetting_to_demean():
    given, answer = problem("04a", 2)
    X = given.reshape(2, 2)
    wrong, right = np.abs(np.linalg.svd(X).Vh[0]), PCA().fit(X).components_[0]
    found = [*np.mean(X**2, axis=0), *wrong, np.mean((X @ wrong) ** 2)]
    says(answer, found, X - X.mean(axis=0), right, np.var(X @ right))


def test_08_there_and_back():
    given, answer = problem("08", 1)
    mean, W, x = given[:3], given[3:9].reshape(2, 3), given[9:]
    scores = np.linalg.lstsq(W.T, x - mean)[0]
    copy = mean + scores @ W
    says(answer, x - mean, scores, copy, x - copy, norm(x - copy) ** 2)


def test_08_compression():
    given, answer = problem("08", 2)
    m, variances, percent = given[0], given[1:-1], given[-1]
    shares, n = 100 * np.cumsum(variances) / variances.sum(), len(variances)
    k = 1 + np.sum(shares < percent)
    stored = [m * k, k * n, n]
    says(answer, variances.sum(), shares[:k], k, variances[k:].sum(), stored, sum(stored), m * n)


def test_08a_the_recipe():
    given, answer = problem("08a", 1)
    X = given.reshape(4, 2)
    pca, C = PCA().fit(X), covariance(X)
    (variance,), Z = set(np.diag(C)), pca.transform(X)
    found = [*Z.var(axis=0), *pca.components_[0], 100 * pca.explained_variance_ratio_[0]]
    says(answer, pca.mean_, X - pca.mean_, C[0], variance, C[0, 1] ** 2, found, Z[:, 0])


def test_08a_singular_values():
    (m, *singular), answer = problem("08a", 2)
    noise = np.random.default_rng(0).normal(size=(int(m), 3))
    U, _, Vt = np.linalg.svd(noise - noise.mean(axis=0), full_matrices=False)
    pca = PCA().fit(X := U * singular @ Vt)
    Z = pca.transform(X)
    variances = Z.var(axis=0)
    says(
        answer,
        [*variances, variances[0], variances.sum(), 100 * pca.explained_variance_ratio_[0]],
        [singular[0] ** 2, m - 1, pca.explained_variance_[0]],
        [*variances[:2], np.var(Z[:, 0] + Z[:, 1])],
    )


def test_09_choosing_on_a_validation_set():
    given, answer = problem("09", 1)
    y, *predictions = given.reshape(3, 4)
    scores = [(norm(y - predicted) ** 2, r2_score(y, predicted)) for predicted in predictions]
    says(answer, y.mean(), len(y) * y.var(), scores)
    assert f"Choose {'AB'[np.argmax([score for _, score in scores])]}." in answer


def test_09_two_slopes():
    given, answer = problem("09", 2)
    X = table_with(*given)
    pca = PCA().fit(X)
    along = pca.components_[0] / pca.components_[0, 0]
    equation = [*X.var(axis=0), given[1] ** 2]
    says(answer, np.polyfit(*X.T, 1)[0], equation, pca.transform(X).var(axis=0), along, along[1])
