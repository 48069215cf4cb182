"""The pen-and-paper problems of the regression lessons. Each number is worked out afresh here."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.linear_model import Lasso, Ridge, SGDRegressor
from sklearn.metrics import log_loss

from course_utils.optimize import numerical_gradient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def assert_says(lesson, number, *phrases):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    answer = re.search(rf"(?s)\*\*Problem {number}\.\*\*.*?</summary>(.*?)</details>", text)[1]
    assert [phrase for phrase in phrases if phrase not in answer] == []


def written(value, digits=3):
    """A number, or a list in brackets, as the lessons write it."""
    if np.ndim(value):
        return "(" + ", ".join(written(entry, digits) for entry in value) + ")"
    return f"{round(float(value), digits):zg}"


def squared_error(x, y):
    return lambda theta: np.mean((theta[0] + theta[1] * np.array(x) - y) ** 2)


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def pace(curvatures, eta, beta=0):
    """The spectral radius of a step, as a matrix that acts on the last two distances."""
    steps = [[[1 + beta - eta * curvature, -beta], [1, 0]] for curvature in curvatures]
    return np.abs(np.linalg.eigvals(steps)).max()


def stability_limit(curvatures, beta=0):
    return brentq(lambda eta: pace(curvatures, eta, beta) - 1, 1e-3, 10)


def test_00_a_measured_derivative():
    def loss(theta):
        return (theta - 2) ** 2

    derivative = (loss(6) - loss(4)) / 2
    theta = 5 - 0.25 * derivative
    assert_says(
        "00",
        1,
        f"$({loss(6)} - {loss(4)}) / 2 = {written(derivative)}$",
        f"= {written(theta)}$",
        f"from {loss(5)} to ${written(loss(theta))}$",
    )


def test_00_two_steps():
    theta, phrases = np.array([2.0, 1.0]), []
    for _ in range(2):
        gradient = numerical_gradient(lambda t: t[0] ** 2 + 4 * t[1] ** 2, theta)
        theta = theta - 0.1 * gradient
        phrases += [f"gradient is ${written(gradient)}$", f"reaches ${written(theta)}$"]
    assert_says("00", 2, *phrases, f"above ${written(stability_limit([2, 8]))}$")


def test_05_the_normal_equation():
    x, y = [0, 1, 2], [1, 2, 6]
    X_b, theta = with_ones(x), np.polyfit(x, y, 1)[::-1]
    top, bottom = X_b.T @ X_b
    assert_says(
        "05",
        1,
        f"rows ${written(top)}$ and ${written(bottom)}$",
        f"y$ is ${written(X_b.T @ y)}$",
        f"theta$ is ${written(theta)}$",
        f"errors are ${written(X_b @ theta - y)}$",
        f"error is ${written(squared_error(x, y)(theta))}$",
    )


def test_05_one_step():
    x, y = [0, 1, 2], [1, 2, 6]
    loss = squared_error(x, y)
    gradient = numerical_gradient(loss, [1, 1])
    theta = 1 - 0.1 * gradient
    assert_says(
        "05",
        2,
        f"errors are ${written(with_ones(x) @ [1, 1] - y)}$",
        f"loss is ${written(loss([1, 1]))}$",
        f"= {written(gradient)}$",
        f"is ${written(theta)}$",
        f"errors are ${written(with_ones(x) @ theta - y)}$",
        f"fallen to ${written(loss(theta), 2)}$",
    )


def test_05a_shapes():
    X_b = with_ones(np.ones((200, 3)))
    theta = np.linalg.lstsq(X_b, np.ones(200))[0]
    errors = X_b @ theta - np.ones(200)
    shapes = [f"`{array.shape}`" for array in (X_b, theta, errors, X_b.T @ errors, X_b.T @ X_b)]
    assert_says("05a", 1, f"{', '.join(shapes[:-1])} and {shapes[-1]}", f"= {2 * X_b.size}$")


def test_05a_no_intercept():
    X, y = np.array([[1], [2], [3]]), np.array([2, 3, 2])
    theta = np.linalg.lstsq(X, y)[0]
    errors = X @ theta - y
    assert_says(
        "05a",
        2,
        f"= {written(theta[0])}$",
        f"errors are ${written(errors)}$",
        f"sum is ${written(errors.sum())}$",
    )


def test_06_a_hessian():
    def hessian(x):
        return 2 * with_ones(x).T @ with_ones(x) / len(x)

    x = np.array([2, -2])
    H = hessian(x)
    curvatures = np.linalg.eigvalsh(H)
    best = min(np.arange(1, 300) / 1000, key=lambda eta: pace(curvatures, eta))
    assert_says(
        "06",
        1,
        f"rows ${written(H[0])}$ and ${written(H[1])}$",
        f"= {written(stability_limit(curvatures))}$, and $\\kappa = {written(np.linalg.cond(H))}$",
        f"= {written(best)}$, with the factor",
        f"= {written(pace(curvatures, best))}$.",
        f"so $\\kappa = {written(np.linalg.cond(hessian(x / x.std())))}$",
    )


def test_06_three_steps_with_momentum():
    def path(beta):
        thetas = [10, 10]
        for _ in range(3):
            before, now = thetas[-2:]
            thetas.append(now + beta * (now - before) - 0.1 * 2 * now)
        return thetas[1:]

    assert_says(
        "06",
        2,
        f"steps are ${written(np.diff(path(0.5)))}$",
        f"through ${written(path(0.5)[1:])}$",
        f"only ${written(path(0)[-1])}$",
    )


def test_07_one_epoch():
    model = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.2)  # it halves the loss
    theta, phrases = [0, 0], []
    for x, y in [(1, 3), (2, 5)]:
        gradient = numerical_gradient(squared_error([x], [y]), theta)
        model.partial_fit([[x]], [y])
        theta = [model.intercept_[0], model.coef_[0]]
        phrases += [f"gradient is ${written(gradient)}$", f"becomes ${written(theta)}$"]
    full = numerical_gradient(squared_error([1, 2], [3, 5]), [0, 0])
    assert_says("07", 1, *phrases, f"to ${written(full)}$", f"only ${written(-0.1 * full)}$")


def test_07_counting_batches():
    sizes = np.bincount(np.arange(50_000) // 64)
    rows = np.random.RandomState(0).normal(0, 8, size=(4000, 512))
    miss = {size: rows[:, :size].mean(axis=1).std() for size in (64, 128, 256, 512)}
    halving = min(miss, key=lambda size: abs(miss[size] - miss[64] / 2))
    assert_says(
        "07",
        2,
        f"${np.sum(sizes == 64)}$ batches of 64",
        f"${sizes[-1]}$ rows, so ${len(sizes)}$ steps",
        f"= {written(miss[64], 1)}$",
        f"rows: ${halving}$",
    )


def test_10_ridge_and_lasso():
    X, y = [[1], [-1]], [2, -2]

    def lasso(alpha):
        return Lasso(alpha / 2, fit_intercept=False).fit(X, y).coef_[0]

    ridge = Ridge(alpha=len(y) * 1, fit_intercept=False).fit(X, y).coef_[0]
    vanishes = next(alpha for alpha in np.arange(1, 100) / 10 if lasso(alpha) == 0)
    assert_says(
        "10",
        1,
        f"no penalty $\\theta = {written(np.linalg.lstsq(X, y)[0][0])}$",
        f"\\alpha) = {written(ridge)}$",
        f"/ 2 = {written(lasso(1))}$",
        f"zero at $\\alpha = {written(vanishes)}$",
    )


def test_10_a_logistic_step():
    def probabilities(theta):
        return 1 / (1 + np.exp(-with_ones([1, 3]) @ theta))

    def loss(theta):
        return log_loss([0, 1], probabilities(theta))

    gradient = numerical_gradient(loss, [0, 0])
    assert_says(
        "10",
        2,
        f"= {written(loss([0, 0]))}$",
        f"gradient is ${written(gradient)}$",
        f"theta$ is ${written(-gradient)}$",
        f"$p = {written(probabilities(-gradient)[1])}$",
    )


def test_11_the_best_momentum():
    etas, betas = np.arange(1, 40) / 100, np.arange(0, 20) / 20
    plain = min(pace([1, 9], eta) for eta in etas)
    factor, eta, beta = min((pace([1, 9], eta, beta), eta, beta) for eta in etas for beta in betas)
    assert_says(
        "11",
        1,
        f"= {written(plain)}$. Momentum's",
        f"= {written(factor)}$, so $\\beta = {written(beta)}$",
        f"/ 1 = {written(eta)}$",
        f"/9 = {written(stability_limit([1, 9], beta))}$",
    )


def test_11_adams_first_step():
    g = np.array([100, -0.1])
    v, s = (1 - 0.9) * g, (1 - 0.999) * g**2
    v_hat, s_hat = v / (1 - 0.9), s / (1 - 0.999)
    uncorrected = np.abs(0.1 * v / np.sqrt(s))
    assert uncorrected[0] == pytest.approx(uncorrected[1])
    assert_says(
        "11",
        2,
        f"v$ is ${written(v_hat)}$",
        f"s$ is ${written(s_hat)}$",
        f"to ${written(1 - 0.1 * v_hat / np.sqrt(s_hat))}$",
        f"= {written(uncorrected[0])}$",
    )
