"""Turn what a learner passes into float arrays, or say what is wrong with it."""

import datetime
import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .locale import _

Array = NDArray[np.float64]

TIMES = (np.datetime64, np.timedelta64, datetime.date, datetime.timedelta)


def floats(name: str, value: ArrayLike) -> Array:
    """`value` as a float array: in an integer array, a nudge of 0.0001 would be lost."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    refuse_masks_and_dates(name, value)
    try:
        if not np.iscomplexobj(value):
            return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        pass
    raise ValueError(_("{name} must hold real numbers only, in rows of equal length.", name=name))


def refuse_masks_and_dates(name: str, value: ArrayLike) -> None:
    """numpy would turn both into numbers without a word: NaT becomes -9.2e18."""
    parts = value if isinstance(value, list | tuple) else [value]
    if any(np.ma.is_masked(part) for part in parts):
        raise ValueError(
            _("{name} has masked values. Leave out their rows, or fill them in.", name=name)
        )
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(
            _("{name} must hold real numbers only, in rows of equal length.", name=name)
        ) from None
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if any(issubclass(kind, TIMES) for kind in kinds):
        raise ValueError(
            _(
                "{name} holds dates, durations or NaT. Turn them into numbers, such as days since "
                "the first date, or leave them out.",
                name=name,
            )
        )


def can_square(array: Array) -> bool:
    """False for NaN, inf and values beyond 1e154. Much quicker than a search for them."""
    flat = array.ravel("K")
    return math.isfinite(np.vdot(flat, flat))


def require_finite(name: str, array: Array) -> None:
    if not can_square(array) and not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(
            _("{name} contains NaN or inf, first at {name}{where}.", name=name, where=where)
        )


def require_positive(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < np.inf):
        raise ValueError(
            _("{name} must be a finite number above 0, not {value!r}.", name=name, value=value)
        )


def whole(name: str, value: object, least: int = 0) -> int:
    """A count. 1e4 is one, although Python calls it a float."""
    if not (isinstance(value, Real) and float(value).is_integer() and float(value) >= least):
        raise ValueError(
            _(
                "{name} must be a whole number, {least} or more, not {value!r}.",
                name=name,
                least=least,
                value=value,
            )
        )
    return int(float(value))


def table(name: str, value: ArrayLike) -> Array:
    """Finite floats, with a row for each sample."""
    X = floats(name, value)
    if X.size == 0:
        raise ValueError(
            _("{name} has no rows or no columns: its shape is {shape}.", name=name, shape=X.shape)
        )
    if X.ndim != 2:
        raise ValueError(
            _(
                "{name} must be a table with a row per sample, but its shape is {shape}. For a "
                "single feature, use .reshape(-1, 1).",
                name=name,
                shape=X.shape,
            )
        )
    require_finite(name, X)
    return X


def vector(name: str, value: ArrayLike) -> Array:
    """Finite floats. A column is laid flat, or it would broadcast against other vectors."""
    v = floats(name, value)
    if v.ndim == 2 and v.shape[1] == 1:
        v = v[:, 0]
    require_finite(name, v)
    return v


def one_per_column(name: str, value: ArrayLike, X: Array) -> Array:
    v = vector(name, value)
    if v.shape != (X.shape[1],):
        raise ValueError(
            _(
                "{name} has shape {shape}, but needs one number for each of the table's {columns} "
                "columns.",
                name=name,
                shape=v.shape,
                columns=X.shape[1],
            )
        )
    return v


def one_per_row(name: str, value: ArrayLike, X: Array) -> Array:
    v = vector(name, value)
    if v.shape != (len(X),):
        raise ValueError(
            _(
                "{name} has shape {shape}, but needs one number for each of the table's {rows} "
                "rows.",
                name=name,
                shape=v.shape,
                rows=len(X),
            )
        )
    return v


def pca_arrays(w: ArrayLike, X: ArrayLike) -> tuple[Array, Array]:
    """w and X as finite floats whose sizes agree."""
    X = table("X", X)
    return one_per_column("w", w, X), X


def regression_arrays(theta: ArrayLike, X_b: ArrayLike, y: ArrayLike) -> tuple[Array, Array, Array]:
    """theta, X_b and y as finite floats whose sizes agree."""
    X_b = table("X_b", X_b)
    theta = floats("theta", theta)
    if not can_square(theta):
        raise ValueError(
            _(
                "theta contains NaN, inf or a vast number. The likely cause is too large an eta, "
                "which makes every step of a descent longer than the last: use a smaller eta."
            )
        )
    return one_per_column("theta", theta, X_b), X_b, one_per_row("y", y, X_b)


def largest_positive(W: Array) -> Array:
    """w and -w are the same component, so make each row's largest entry positive."""
    largest = W[np.arange(len(W)), np.abs(W).argmax(axis=1)]
    return W * np.sign(largest)[:, None]
