"""Turn what a learner passes into float arrays, or say what is wrong with it."""

import functools
import inspect
from collections.abc import Callable
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Result = TypeVar("Result")

# Each array's name says what it is: a table, or one number per row (axis 0) or column (axis 1).
TABLES = ("X", "X_b")
VECTORS = {"y": 0, "w": 1, "theta": 1, "initial_w": 1, "initial_theta": 1}


def floats(name: str, value: ArrayLike) -> Array:
    """`value` as a float array: in an integer array, a nudge of 0.0001 would be lost."""
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "cMm":  # complex numbers, dates, durations
            return array.astype(float, copy=False)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must hold real numbers only, in rows of equal length.")


def require_finite(**arrays: Array) -> None:
    for name, array in arrays.items():
        if not np.isfinite(array).all():
            where = np.argwhere(~np.isfinite(array))[0].tolist()
            raise ValueError(f"{name} contains NaN or inf, first at {name}{where}.")


def require_positive(**numbers: Any) -> None:
    """None, an argument left out, passes."""
    for name, value in numbers.items():
        if value is not None and not (isinstance(value, Real) and 0 < float(value) < np.inf):
            raise ValueError(f"{name} must be a finite number above 0, not {value!r}.")


def whole(name: str, value: Any, least: int = 0) -> int:
    """A count. 1e4 is one, although Python calls it a float."""
    if not (isinstance(value, Real) and float(value).is_integer() and float(value) >= least):
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(float(value))


def matching(**given: ArrayLike) -> dict[str, Array]:
    """One table and its vectors, as float arrays whose sizes agree."""
    arrays = {name: floats(name, value) for name, value in given.items()}
    table = "X" if "X" in arrays else "X_b"
    shape = arrays[table].shape
    if 0 in shape:
        raise ValueError(f"{table} is empty: it has no {'columns' if shape[0] else 'rows'}.")
    if len(shape) != 2:
        raise ValueError(
            f"{table} must be a table with a row per sample, but its shape is {shape}. "
            "For a single feature, use .reshape(-1, 1)."
        )
    for name in arrays.keys() - {table}:
        vector, axis = arrays[name], VECTORS[name]
        if vector.shape == (shape[axis], 1):  # a column would broadcast against a flat array
            arrays[name] = vector[:, 0]
        elif vector.shape != (shape[axis],):
            raise ValueError(
                f"{name} has shape {vector.shape}, but {table} has {shape[axis]} "
                f"{('rows', 'columns')[axis]}: {name} needs the same length, one number for each."
            )
    return arrays


def clean(**given: ArrayLike) -> list[Array]:
    """The arrays in the order given: float, matching and finite."""
    arrays = matching(**given)
    require_finite(**arrays)
    return list(arrays.values())


def checked(formula: Callable[..., Result]) -> Callable[..., Result]:
    """Check a formula's arrays outside it, so that its body reads like the mathematics."""
    names = list(inspect.signature(formula).parameters)
    array_names = [name for name in names if name in TABLES or name in VECTORS]

    @functools.wraps(formula)
    def guarded(*args: Any, **kwargs: Any) -> Result:
        given = dict(zip(names, args, strict=False), **kwargs)
        if len(given) != len(args) + len(kwargs) or not given.keys() >= set(array_names):
            return formula(*args, **kwargs)  # a wrong call: Python's own TypeError says it best
        arrays = matching(**{name: given[name] for name in array_names})
        with np.errstate(invalid="ignore"):
            result: Any = formula(**given | arrays)
        if not np.isfinite(result).all():  # NaN in gives NaN out, so good data need no search
            require_finite(**arrays)
        return result

    return guarded
