"""The solutions that a learner is shown. Each needs numpy alone, so it can be pasted anywhere."""

from collections.abc import Callable, Iterator
from typing import Self

import numpy as np

from .._arrays import Array
from ..optimize import Gradient

Df = Callable[[Array, Array], Array]


def step_downhill(theta: float, slope: float, eta: float) -> float:
    return theta - eta * slope


def demean(X: Array) -> Array:
    return X - X.mean(axis=0)


def projected_variance(w: Array, X: Array) -> float:
    return np.sum((X @ w) ** 2) / len(X)


def variance_gradient(w: Array, X: Array) -> Array:
    return 2 * X.T @ (X @ w) / len(X)


def gradient_ascent(
    df: Df, X: Array, initial_w: Array, eta: float, n_iters: float, epsilon: float
) -> Array:
    w = initial_w / np.linalg.norm(initial_w)
    i_iter = 0
    while i_iter < n_iters:
        last_w = w
        w = w + eta * df(w, X)
        w = w / np.linalg.norm(w)
        change = np.mean((X @ w) ** 2) - np.mean((X @ last_w) ** 2)
        if abs(change) < epsilon:
            break
        i_iter += 1
    return w


def eta_for(X: Array) -> float:
    return 1 / X.var(axis=0).sum()


def mse(theta: Array, X_b: Array, y: Array) -> float:
    return np.sum((X_b @ theta - y) ** 2) / len(y)


def mse_gradient(theta: Array, X_b: Array, y: Array) -> Array:
    return 2 * X_b.T @ (X_b @ theta - y) / len(y)


def gradient_descent(
    X_b: Array, y: Array, initial_theta: Array, eta: float, n_iters: float, epsilon: float
) -> Array:
    theta = initial_theta
    i_iter = 0
    while i_iter < n_iters:
        last_theta = theta
        gradient = 2 * X_b.T @ (X_b @ theta - y) / len(y)
        theta = theta - eta * gradient
        change = np.mean((X_b @ theta - y) ** 2) - np.mean((X_b @ last_theta - y) ** 2)
        if abs(change) < epsilon:
            break
        i_iter += 1
    return theta


class LinearRegression:
    def fit_gd(self, X: Array, y: Array, eta: float, n_iters: float) -> Self:
        X_b = np.column_stack([np.ones(len(X)), X])
        theta = np.zeros(X_b.shape[1])
        for _ in range(int(n_iters)):  # or call your own gradient_descent
            gradient = 2 * X_b.T @ (X_b @ theta - y) / len(y)
            theta = theta - eta * gradient
        self.intercept_ = theta[0]
        self.coef_ = theta[1:]
        return self

    def predict(self, X: Array) -> Array:
        return X @ self.coef_ + self.intercept_


def hessian(X_b: Array) -> Array:
    return 2 * X_b.T @ X_b / len(X_b)


def descent_steps(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
    theta = start
    while True:
        yield theta
        theta = theta - eta * gradient(theta)


def momentum_step(last_step: Array, g: Array, eta: float, beta: float) -> Array:
    return beta * last_step - eta * g


def rows_gradient(theta: Array, X_b: Array, y: Array, rows: list[int]) -> Array:
    errors = X_b[rows] @ theta - y[rows]
    return 2 * X_b[rows].T @ errors / len(rows)


def oja_step(w: Array, x: Array, eta: float) -> Array:
    v = w + 2 * eta * (x @ w) * x
    return v / np.linalg.norm(v)


def ascent_steps(gradient: Gradient, start: Array, eta: float) -> Iterator[Array]:
    w = start / np.linalg.norm(start)
    while True:
        yield w
        w = w + eta * gradient(w)
        w = w / np.linalg.norm(w)


def deflate(X: Array, w: Array) -> Array:
    return X - np.outer(X @ w, w)


def rebuild(Z: Array, W: Array, mean: Array) -> Array:
    return Z @ W + mean


def r_squared(y: Array, predicted: Array) -> float:
    return 1 - np.sum((y - predicted) ** 2) / np.sum((y - y.mean()) ** 2)


def ridge_gradient(theta: Array, X_b: Array, y: Array, alpha: float) -> Array:
    of_penalty = 2 * alpha * theta
    of_penalty[0] = 0  # the intercept goes free
    return 2 * X_b.T @ (X_b @ theta - y) / len(y) + of_penalty


def logistic_gradient(theta: Array, X_b: Array, y: Array) -> Array:
    p = 1 / (1 + np.exp(-X_b @ theta))
    return X_b.T @ (p - y) / len(y)
