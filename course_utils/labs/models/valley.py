"""A sum of squares. A table's is kept in a few rows, so that its length costs nothing."""

import numpy as np

from ..._arrays import Array
from ...scene.geometry import ring
from .data import triangle
from .runs import Rules, Run, fate, judge


def on_line(theta: Array, xs: Array) -> Array:
    """The points at these xs of the line with this intercept and slope."""
    return np.column_stack([xs, theta[0] + theta[1] * xs])


class Valley:
    """J(theta) = |A theta - b|^2, where T is A with the column b beside it."""

    def __init__(self, T: Array, unit: float = 1) -> None:
        self.T, self.A, self.b = T, T[:, :-1], T[:, -1]
        self.U, self.sizes, self.axes = np.linalg.svd(self.A, full_matrices=False)
        self.curvatures = 2 * self.sizes**2
        self.limit = 2 / self.curvatures[0]
        self.best = self._lowest_point()
        self.least = float(self.loss(self.best))
        self.at_zero = float(self.loss(0 * self.best))
        self.rules = Rules(self.least, unit)

    def _lowest_point(self) -> Array:
        """If the floor is a line or more, the point of it that descent reaches from zero."""
        scales = np.linalg.norm(self.A, axis=0)
        scales[scales == 0] = 1
        U, sizes, Vh = np.linalg.svd(self.A / scales, full_matrices=False)
        real = sizes > 1e-13 * sizes[0]
        best = (self.b @ U[:, real] / sizes[real]) @ Vh[real] / scales
        if real.sum() == len(best):
            return best
        reachable = np.linalg.qr((Vh[real] * scales).T).Q
        return reachable @ (best @ reachable)

    def contour(self) -> Array:
        """For one feature: where the loss is 1 above the least, seen from the lowest point."""
        return ring(self.A.T @ self.A)

    def ceiling(self, start: Array) -> float:
        """A loss that is far worse than having no fit at all."""
        return 10 * max(float(self.loss(start)), self.at_zero)

    def loss(self, thetas: Array) -> Array:
        errors = thetas @ self.A.T - self.b
        return np.einsum("...j,...j", errors, errors)

    @np.errstate(all="ignore")
    def descend(self, start: Array, eta: float, n: int) -> Run:
        """The run of `descent_steps`, all at once: along each of the valley's axes, each step is
        the one before it times 1 - eta * curvature."""
        slopes = 2 * self.sizes * ((self.A @ start - self.b) @ self.U)
        steps = np.zeros((n + 1, len(slopes)))
        steps[1:2], steps[2:] = -eta * slopes, 1 - eta * self.curvatures
        np.cumprod(steps[1:], axis=0, out=steps[1:])
        points = start + np.cumsum(steps, axis=0) @ self.axes
        rules = self.rules._replace(fate=fate(self.curvatures, slopes, eta))
        return judge(points, self.loss(points), rules)


def valley_of(rows: Array) -> Valley:
    """The mean squared error of predicting the last column from the others, and an intercept."""
    y = rows[:, -1]
    # The textbook rule suits a y whose variance is between 1 and 10. Scale it with others.
    size = float(np.var(y) if np.ptp(y) else y[0] ** 2) or 1
    return Valley(triangle(rows), unit=10.0 ** np.floor(np.log10(size)))
