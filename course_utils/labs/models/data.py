"""Any table, checked and boiled down to what a lab needs."""

import numpy as np
from numpy.typing import ArrayLike

from ..._arrays import Array, floats, one_per_row, table
from ...locale import _
from ...pca import demean
from ...regression import add_ones

MOST_DOTS = 200  # rows that are drawn
MOST_ROWS = 500  # rows that a learner's gradient is given


def drawable(X: ArrayLike, columns: int | None = None) -> Array:
    """X as floats, with a row per sample. A flat list is one column."""
    X = floats("X", X)
    X = _moderate("X", table("X", X.reshape(-1, 1) if X.ndim == 1 else X))
    if len(X) < 2:
        raise ValueError(
            _("X must be a table of at least two rows, but its shape is {shape}.", shape=X.shape)
        )
    if columns not in (None, X.shape[1]):
        raise ValueError(
            _(
                "This lab can draw only an X of shape (rows, {columns}), not {shape}. Choose which "
                "columns to pass.",
                columns=columns,
                shape=X.shape,
            )
        )
    return X


def with_target(X: ArrayLike, y: ArrayLike, columns: int | None = None) -> Array:
    """X's rows, each with its y at the end."""
    X = drawable(X, columns)
    return np.column_stack([X, _moderate("y", one_per_row("y", y, X))])


def _moderate(name: str, array: Array) -> Array:
    if array.any() and not 1e-30 < np.abs(array).max() < 1e30:
        raise ValueError(
            _("The values of {name} are too large or too small: change their units.", name=name)
        )
    return array


def about_its_mean(X: Array) -> Array:
    """X, demeaned. It must have some spread."""
    offsets = X - X[0]  # which leaves a constant column exactly zero
    if not offsets.any():
        raise ValueError(_("Every row of X is the same, so no direction has any variance."))
    return demean(offsets)


def covariances(X: Array) -> Array:
    """Of a demeaned X."""
    return X.T @ X / len(X)


def sampled(rows: Array) -> Array:
    """At most MOST_DOTS of the rows, always the same ones."""
    if len(rows) <= MOST_DOTS:
        return rows
    return rows[np.sort(np.random.RandomState(0).choice(len(rows), MOST_DOTS, replace=False))]


def triangle(columns: Array) -> Array:
    """The few rows T for which T'T is A'A / m, where A is a column of ones and these columns."""
    T = np.asarray(np.linalg.qr(add_ones(columns), mode="r"))
    return T * np.sign(T[0, 0]) / np.sqrt(len(columns))


def stand_in(columns: Array, T: Array) -> Array:
    """A short table with the same means and covariances, and so the same gradients."""
    m = max(100, len(T))
    if len(columns) <= max(m, MOST_ROWS):
        return columns
    noise = np.random.RandomState(0).normal(size=(m, len(T) - 1))
    Q, R = np.linalg.qr(add_ones(noise))
    return np.sqrt(m) * np.sign(R[0, 0]) * Q @ T[:, 1:]


def reach(points: Array) -> float:
    """Half the side of a square about the origin that holds the points, with room to spare."""
    return 1.3 * float(np.abs(points).max())


def span(values: Array, margin: float) -> tuple[float, float]:
    """Limits for an axis that shows these values."""
    low, high = float(values.min()), float(values.max())
    room = margin * (high - low or abs(high) or 1)
    return low - room, high + room


def written(value: float, like: float, digits: int = 5) -> str:
    """`value`, to as many decimals as would give `like` so many digits."""
    if not 1e-4 <= abs(like) < 1e7:
        return f"{value:z.{digits}g}"
    return f"{value:z.{max(0, digits - 1 - int(np.floor(np.log10(abs(like)))))}f}"
