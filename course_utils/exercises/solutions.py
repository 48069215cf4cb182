"""The solutions that a learner is shown. Each needs numpy alone, so it can be pasted anywhere."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np

from .._arrays import Array
from ..optimize import Gradient

Df = Callable[[Array, Array], Array]


def step_downhill(theta: float, derivative: float, eta: float) -> float:
    return theta - eta * derivative


def demean(X: Array) -> Array:
    return X - X.mean(axis=0)


def projected_variance(w: Array, X: Array) -> float:
    return np.sum((X @ w) ** 2) / len(X)


def covariance_matrix(X: Array) -> Array:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)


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


def sgd(
    X_b: Array, y: Array, initial_theta: Array, eta: float, batch_size: int, orders: list[Any]
) -> Array:
    theta = initial_theta
    for order in orders:
        for start in range(0, len(order), batch_size):
            rows = order[start : start + batch_size]
            errors = X_b[rows] @ theta - y[rows]
            gradient = 2 * X_b[rows].T @ errors / len(rows)
            theta = theta - eta * gradient
    return theta


def adam_step(
    theta: Array, g: Array, v: Array, s: Array, t: int, eta: float
) -> tuple[Array, Array, Array]:
    v = 0.9 * v + 0.1 * g
    s = 0.999 * s + 0.001 * g**2
    v_hat = v / (1 - 0.9**t)
    s_hat = s / (1 - 0.999**t)
    theta = theta - eta * v_hat / (np.sqrt(s_hat) + 1e-8)
    return theta, v, s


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


def pca_by_eigenvectors(X: Array, k: int) -> Array:
    centred = X - X.mean(axis=0)
    C = centred.T @ centred / len(X)
    eigenvalues, eigenvectors = np.linalg.eigh(C)
    largest_first = np.argsort(eigenvalues)[::-1]
    return eigenvectors[:, largest_first[:k]].T


class PCA:
    def __init__(self, n_components: int) -> None:
        self.n_components = n_components

    def fit(self, X: Array) -> Self:
        self.mean_ = X.mean(axis=0)
        left, found = X - self.mean_, []
        random = np.random.RandomState(0)
        for _ in range(self.n_components):
            w = random.normal(size=X.shape[1])
            eta = 1 / left.var(axis=0).sum()
            for _ in range(1000):  # or call first_component(left)
                w = w + eta * 2 * left.T @ (left @ w) / len(left)
                w = w / np.linalg.norm(w)
            found.append(w)
            left = left - np.outer(left @ w, w)
        self.components_ = np.array(found)
        return self

    def transform(self, X: Array) -> Array:
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, Z: Array) -> Array:
        return Z @ self.components_ + self.mean_


def r_squared(y: Array, predicted: Array) -> float:
    return 1 - np.sum((y - predicted) ** 2) / np.sum((y - y.mean()) ** 2)


def ridge_gradient(theta: Array, X_b: Array, y: Array, alpha: float) -> Array:
    of_penalty = 2 * alpha * theta
    of_penalty[0] = 0  # the intercept goes free
    return 2 * X_b.T @ (X_b @ theta - y) / len(y) + of_penalty


def logistic_gradient(theta: Array, X_b: Array, y: Array) -> Array:
    p = 1 / (1 + np.exp(-X_b @ theta))
    return X_b.T @ (p - y) / len(y)
