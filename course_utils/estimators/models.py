"""The two estimators: scikit-learn's interface and conventions, round our own fits."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_array, check_is_fitted

from .._arrays import Array, largest_positive, require_finite
from ..locale import _
from ..regression import add_ones, counted_descent
from . import inputs
from .components import principal_components
from .covariance import blocks
from .least_squares import least_squares


class LinearRegression(RegressorMixin, BaseEstimator):
    """Least squares: y is predicted as X @ coef_ + intercept_."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Lesson 11's conjugate descent, with nothing to tune."""
        data, y = inputs.training_pair(self, X, y)
        intercept, coef = least_squares(data, y, inputs.column_precisions(X, data))
        inputs.remember_columns(self, X)
        self.intercept_, self.coef_ = intercept, coef
        if hasattr(self, "n_iter_"):  # an earlier fit_gd's
            del self.n_iter_
        return self

    def fit_gd(
        self,
        X: ArrayLike,
        y: ArrayLike,
        eta: float | None = None,
        n_iters: float | None = None,
        epsilon: float | None = None,
    ) -> Self:
        """Lesson 05's `gradient_descent`, from zero."""
        if np.shape(y)[1:] == (1,):  # the lessons take a column without scikit-learn's warning
            y = np.ravel(y)
        data, y = inputs.training_pair(self, X, y)
        X_b = add_ones(data)
        theta, count = counted_descent(X_b, y, np.zeros(X_b.shape[1]), eta, n_iters, epsilon)
        inputs.remember_columns(self, X)
        self.intercept_, self.coef_, self.n_iter_ = theta[0], theta[1:], count
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self, "coef_")
        return _project(inputs.new_rows(self, X), self.coef_) + self.intercept_

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R²: the share of y's variance that the predictions account for."""
        inputs.refuse_false_numbers("y", y)
        return super().score(X, y, sample_weight)


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Principal components: n_components is a count, a share of the variance, or None for all."""

    def __init__(self, n_components: float | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        data = inputs.training_table(self, X)
        count, share = self._count_and_share(min(data.shape))
        mean, components, variances, shares = principal_components(data, count, share)
        inputs.remember_columns(self, X)
        # scikit-learn's conventions: each component's largest entry is positive, and m - 1.
        self.components_ = largest_positive(components)
        self.explained_variance_ = variances * len(data) / (len(data) - 1)
        self.explained_variance_ratio_ = shares
        self.mean_ = mean
        self.n_components_ = self._n_features_out = len(components)
        return self

    def transform(self, X: ArrayLike) -> Array:
        """Each row's position along each component."""
        check_is_fitted(self, "components_")
        return _project(inputs.new_rows(self, X), self.components_.T, self.mean_)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """The rows that these positions stand for."""
        check_is_fitted(self, "components_")
        inputs.refuse_false_numbers("X", X)
        positions = check_array(X, input_name="X")
        if positions.shape[1] != self.n_components_:
            raise ValueError(
                _(
                    "X has {columns} columns, but needs one for each of the {components} "
                    "components.",
                    columns=positions.shape[1],
                    components=self.n_components_,
                )
            )
        rows = positions @ self.components_
        rows += self.mean_
        return rows

    def _count_and_share(self, most: int) -> tuple[int, float | None]:
        wanted: object = self.n_components
        if wanted is None:
            return most, None
        if isinstance(wanted, Integral) and 1 <= int(wanted) <= most:
            return int(wanted), None
        if isinstance(wanted, Real) and 0 < float(wanted) < 1:
            return most, float(wanted)
        raise ValueError(
            _(
                "n_components={wanted!r} must be a count from 1 to {most} (the fewer of X's rows "
                "and columns), or a share of the variance strictly between 0 and 1.",
                wanted=wanted,
                most=most,
            )
        )


@np.errstate(invalid="ignore")
def _project(X: Array, weights: Array, mean: Array | None = None) -> Array:
    """(X - mean) @ weights in double precision, without a copy of X."""
    if mean is None and X.dtype == weights.dtype:
        result = X @ weights
    else:
        shift = np.zeros(X.shape[1]) if mean is None else mean
        result = np.empty((len(X), *weights.shape[1:]))
        for rows, block in blocks(X, shift):
            np.matmul(block, weights, out=result[rows])
    if not np.isfinite(result).all():
        require_finite("X", X)
    return result
