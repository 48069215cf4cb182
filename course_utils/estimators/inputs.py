"""What the estimators are given: scikit-learn's checks, and those that it leaves out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_X_y, validate_data

from .._arrays import Array, refuse_masks_and_dates
from .._scaling import EPS

# float32 is widened a block at a time, and a NaN shows in the results, so neither costs a pass.
AS_GIVEN: dict[str, Any] = {"dtype": [np.float64, np.float32], "ensure_all_finite": False}


def refuse_false_numbers(name: str, value: Any) -> None:
    """Refuse masked values and dates. In a DataFrame, name the column."""
    if not _is_frame(value):
        refuse_masks_and_dates(name, value)
        return
    for j, dtype in enumerate(value.dtypes):
        if dtype.kind not in "biuf":
            refuse_masks_and_dates(f"{name}[{value.columns[j]!r}]", value.iloc[:, j])


def training_table(model: BaseEstimator, X: ArrayLike) -> Array:
    refuse_false_numbers("X", X)
    return check_array(X, input_name="X", estimator=model, ensure_min_samples=2, **AS_GIVEN)


def training_pair(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    refuse_false_numbers("X", X)
    refuse_false_numbers("y", y)
    data, target = check_X_y(X, y, estimator=model, y_numeric=True, **AS_GIVEN)
    return data, check_array(target, dtype=float, ensure_2d=False, input_name="y")


def remember_columns(model: BaseEstimator, X: ArrayLike) -> None:
    """Call this once a fit has succeeded, so that one that fails leaves the old model whole."""
    validate_data(model, X, skip_check_array=True)


def new_rows(model: BaseEstimator, X: ArrayLike) -> Array:
    """Rows with the columns that the model was fitted on."""
    refuse_false_numbers("X", X)
    return validate_data(model, X, reset=False, **AS_GIVEN)


def column_precisions(X: Any, data: Array) -> Array:
    """The relative rounding error of each column, from the type that it had before it was data."""
    if _is_frame(X):
        return np.array([_precision(dtype) for dtype in X.dtypes])
    dtype = X.dtype if isinstance(X, np.ndarray) else data.dtype
    return np.full(data.shape[1], _precision(dtype))


def _precision(dtype: Any) -> float:
    if dtype.kind == "f":
        return float(np.finfo(dtype.type).eps)
    return EPS


def _is_frame(value: object) -> bool:
    """Whether it is a pandas DataFrame, found without the cost of importing pandas."""
    return hasattr(value, "iloc") and hasattr(value, "columns")
