"""LinearRegression and PCA in scikit-learn's shape, fitted by gradient steps."""

import sys
import time
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ._arrays import Array, require_finite
from .covariance import blocks, centred, standardised
from .regression import add_ones, counted_descent
from .solvers import least_squares, principal_components

# float32 is widened a block at a time, and a NaN shows in the results, so neither costs a pass.
AS_GIVEN: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}
QUIET_SECONDS = 2.0  # a longer fit shows its progress


class LinearRegression(RegressorMixin, BaseEstimator):
    """Least squares: y is predicted as X @ coef_ + intercept_."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """The fast route, with nothing to tune."""
        self.intercept_, self.coef_ = least_squares(*self._training_data(X, y))
        return self

    def fit_gd(
        self,
        X: ArrayLike,
        y: ArrayLike,
        eta: float | None = None,
        n_iters: float | None = None,
        epsilon: float | None = None,
    ) -> Self:
        """Lesson 05's plain descent from zero, on standardised columns if eta is left out."""
        X, y = self._training_data(X, np.ravel(y) if np.shape(y)[1:] == (1,) else y)
        require_finite(X=X)
        mean, scale, y_mean = np.zeros(X.shape[1]), np.ones(X.shape[1]), 0.0
        if eta is None:
            mean, scale, X = standardised(X)
            (y_mean,), column, _ = centred(y[:, None])
            y = column[:, 0]
        start = np.zeros(X.shape[1] + 1)
        theta, self.n_iter_ = counted_descent(add_ones(X), y, start, eta, n_iters, epsilon)
        self.coef_ = scale * theta[1:]
        self.intercept_ = y_mean + theta[0] - mean @ self.coef_
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        X = validate_data(self, X, reset=False, **AS_GIVEN)
        return _project(X, self.coef_) + self.intercept_

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        data, y = validate_data(self, X, y, y_numeric=True, **AS_GIVEN)
        return data, check_array(y, dtype=float, ensure_2d=False, input_name="y")


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Principal components: n_components is a count, a share of the variance, or None for all."""

    def __init__(self, n_components: float | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        data = validate_data(self, X, ensure_min_samples=2, **AS_GIVEN)
        self.mean_, components, variances, self.explained_variance_ratio_ = principal_components(
            data, self._stopping_rule(min(data.shape))
        )
        # scikit-learn's conventions: each component's largest entry is positive, and m - 1.
        largest = components[np.arange(len(components)), np.abs(components).argmax(axis=1)]
        self.components_ = components * np.sign(largest)[:, None]
        self.explained_variance_ = variances * len(data) / (len(data) - 1)
        self.n_components_ = self._n_features_out = len(components)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Each row's position along each component."""
        check_is_fitted(self, "components_")
        X = validate_data(self, X, reset=False, **AS_GIVEN)
        return _project(X, self.components_.T, self.mean_)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """The rows that these positions stand for."""
        check_is_fitted(self, "components_")
        positions = check_array(X, input_name="X")
        if positions.shape[1] != self.n_components_:
            raise ValueError(
                f"X has {positions.shape[1]} columns, but needs one for each of the "
                f"{self.n_components_} components."
            )
        rows = positions @ self.components_
        rows += self.mean_
        return rows

    def _stopping_rule(self, most: int) -> Callable[[int, float], bool]:
        """Whether a count of components, with the share that they keep, is enough."""
        wanted: Any = most if self.n_components is None else self.n_components
        counting = isinstance(wanted, Integral)
        if not (isinstance(wanted, Real) and 0 < float(wanted) < (most + 1 if counting else 1)):
            raise ValueError(
                f"n_components={wanted!r} must be a count from 1 to {most} (the fewer of X's rows "
                "and columns), or a share of the variance strictly between 0 and 1."
            )
        started = time.monotonic()

        def enough(count: int, kept: float) -> bool:
            reached = count == wanted if counting else kept - 1e-14 > wanted or kept == 0
            done = reached or count == most
            if time.monotonic() - started > QUIET_SECONDS:
                progress = f"\rPCA: {count} components, {kept:.1%} of the variance"
                print(progress, end="\n" if done else "", file=sys.stderr)
            return bool(done)

        return enough


@np.errstate(invalid="ignore")
def _project(X: Any, weights: Array, mean: Array | None = None) -> Array:
    """(X - mean) @ weights in double precision, without a copy of X."""
    if mean is None and X.dtype == weights.dtype:
        result = X @ weights
    else:
        result = np.empty((len(X), *weights.shape[1:]))
        for rows, block in blocks(X, np.zeros(X.shape[1]) if mean is None else mean):
            np.matmul(block, weights, out=result[rows])
    if not np.isfinite(result).all():
        require_finite(X=X)
    return result
