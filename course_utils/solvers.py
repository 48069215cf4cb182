"""The fast route: gradient steps of the best length, with momentum, on the covariance matrix.

Lessons 06 and 08 explain the ideas. Nothing here needs an eta.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ._arrays import Array
from .covariance import EPS, blocks, centred, covariances, standardised, unit_scales
from .optimize import BUDGET, ConvergenceError
from .pca import direction

# How narrow a valley is: its least curvature, where a standardised column's own is 1.
ROOMY = 1e-4  # above this, one descent on the covariances is right to about ten digits
NARROW = 1e-8  # below this, the covariances have rounded the valley's floor away


def best_steps(
    A: Array, target: Array, flat: float, downhill: Callable[[Array], Array] = np.copy
) -> tuple[Array, float]:
    """Descend until A @ theta is as near `target` as it gets (conjugate descent).

    Returns theta and the least that A stretched any heading, which is how narrow the valley
    was. A heading stretched by less than `flat` is taken for rounding error, and ends the descent.
    """
    most = min(A.shape)
    headings, effects = np.empty((most, A.shape[1])), np.empty((most, len(A)))
    theta, miss, narrowest = np.zeros(A.shape[1]), target.copy(), np.inf
    enough = 1e-14 * np.linalg.norm(target)
    for k in range(most):
        heading = downhill(miss)
        if np.linalg.norm(miss) <= enough or not heading.any():
            break
        for _ in range(2):  # the second time removes the first time's rounding error
            effect = A @ heading
            momentum = effects[:k] @ effect  # the blend that undoes none of the earlier steps
            heading -= momentum @ headings[:k]
        effect = A @ heading  # measured, so a heading that is all rounding error shows as flat
        length = float(np.linalg.norm(effect))
        narrowest = min(narrowest, length / float(np.linalg.norm(heading) or np.inf))
        if narrowest <= flat:
            break
        headings[k], effects[k] = heading / length, effect / length
        step = effects[k] @ miss  # the best length
        theta += step * headings[k]
        miss -= step * effects[k]
    return theta, narrowest


def least_squares(X: Array, y: Array) -> tuple[float, Array]:
    """The intercept and the coefficients with the least mean squared error."""
    (y_mean,), column, _ = centred(y[:, None])
    route = descend_on_covariances if len(X) > X.shape[1] else descend_on_row_products
    offset, coef = route(X, column[:, 0]) or descend_on_data(X, column[:, 0])
    return y_mean + offset, coef


def descend_on_covariances(X: Array, y: Array) -> tuple[float, Array] | None:
    """The usual route, for a demeaned y. None if the valley is too narrow for it."""
    mean, C, with_y = covariances(X, y)
    scale = unit_scales(mean, C.diagonal())
    C *= np.outer(scale, scale)
    theta, narrowest = best_steps(C, scale * with_y, NARROW)
    coef = scale * theta
    # A near-perfect fit can hide a narrow valley below the rounding error, so it is checked too.
    if narrowest > ROOMY and coef @ with_y <= (1 - 1e-8) * (y @ y) / len(y):
        return float(-mean @ coef), coef
    if narrowest <= NARROW:
        return None
    # Descend once more, on what the first answer really misses.
    with_miss, offset = np.zeros_like(coef), 0.0
    for rows, block in blocks(X, mean):
        miss = y[rows] - block @ coef
        with_miss += miss @ block / len(X)
        offset += miss.sum() / len(X)
    theta, narrowest = best_steps(C, scale * with_miss, NARROW)
    coef += scale * theta
    return (float(offset - mean @ coef), coef) if narrowest > NARROW else None


def descend_on_row_products(X: Array, y: Array) -> tuple[float, Array] | None:
    """For more columns than rows. Every gradient is a blend of rows, so find the blend."""
    mean, scale, Z = standardised(X)
    products = Z @ Z.T / Z.shape[1] + 1 / len(Z)  # the last term is the intercept's ones
    blend, narrowest = best_steps(products, y, ROOMY)
    coef = scale * (blend @ Z) / Z.shape[1]
    return (float(-mean @ coef), coef) if narrowest > ROOMY else None


def descend_on_data(X: Array, y: Array) -> tuple[float, Array]:
    """For nearly collinear columns: slower, but nothing is squared, so twice the digits survive."""
    mean, scale, Z = standardised(X)
    blur = 8 * EPS * (1 + np.abs(mean * scale).max())  # how much of Z may be rounding error

    def downhill(miss: Array) -> Array:
        slopes = miss @ Z
        return slopes * (np.abs(slopes).max() > blur * np.linalg.norm(miss))

    theta = np.zeros(X.shape[1])
    for _ in range(2):
        theta += best_steps(Z, y - Z @ theta, blur * math.sqrt(Z.size), downhill)[0]
    return float(-mean @ (scale * theta)), scale * theta


def best_turns(C: Array, start: Array, found: Array, noise: float) -> tuple[Array, Array]:
    """Climb to the direction of most variance that is perpendicular to the rows of `found`.

    Returns it and the last heading. A sideways gradient below `noise` is rounding error.
    """

    def unexplored(v: Array) -> Array:
        return v - found.dot(v).dot(found)

    w = direction(unexplored(unexplored(start)))
    Cw = C.dot(w)
    heading = last = np.zeros_like(w)
    last_square = math.inf
    for _ in range(BUDGET):
        variance = w.dot(Cw)
        sideways = unexplored(Cw - variance * w)  # half the gradient, less its outward part
        square = sideways.dot(sideways)
        if math.sqrt(square) <= 1e-10 * abs(variance) + noise:
            if variance > 1e4 * noise:  # a free last step, which clears w's smallest entries
                w = Cw
            return direction(unexplored(unexplored(w))), heading
        momentum = max(0, (square - sideways.dot(last)) / last_square)  # Polak and Ribiere's
        heading = unexplored(sideways + momentum * heading)
        heading -= heading.dot(w) * w
        p = heading / math.sqrt(heading.dot(heading))
        Cp = C.dot(p)
        # Turning w towards p, the variance is a sine wave, so its peak has a formula.
        angle = math.atan2(2 * p.dot(sideways), variance - p.dot(Cp)) / 2
        cos, sin = math.cos(angle), math.sin(angle)
        w, Cw = cos * w + sin * p, cos * Cw + sin * Cp
        last, last_square = sideways, square
    raise ConvergenceError(f"Component {len(found) + 1} did not settle in {BUDGET:,} steps.")


def eigenvectors(C: Array, blur: float = 0) -> Iterator[tuple[Array, float]]:
    """The directions of C, whose trace is at most 1, and their variances, largest first.

    `blur` is the rounding error that C already holds: below it, there is nothing to climb for.
    """
    d, random = len(C), np.random.default_rng(0)
    found, share_left, heading = np.empty_like(C), np.ones(d), np.zeros(d)
    sharper, sharp_above, previous = C, np.inf, np.inf
    for k in range(d):
        # The last climb's slowest direction is the next summit. The random part avoids saddles.
        start = direction(random.standard_normal(d))
        if heading.any():
            start += 100 * direction(heading)
        noise = 4 * EPS * (np.maximum(share_left, EPS) @ np.abs(C.diagonal()))
        if previous < blur:
            noise = blur
        if sharp_above < previous:
            start, heading = best_turns(sharper, start, found[:k], 1e-15)
            found[k], _ = best_turns(C, start, found[:k], noise)
        else:
            found[k], heading = best_turns(C, start, found[:k], noise)
        share_left -= found[k] ** 2
        variance = max(found[k] @ C @ found[k], 0.0)
        yield found[k], variance
        if k >= max(32, d // 8) and variance > 1e-8:  # go on in the smaller space that is left
            axes = np.linalg.qr(found[: k + 1].T, "complete").Q[:, k + 1 :]
            smaller = axes.T @ C @ axes
            for w, variance in eigenvectors((smaller + smaller.T) / 2, max(blur, noise)):
                yield axes @ w, variance
            return
        # Near ties make long climbs. The 64th power of what is left of C has the same summits and
        # gaps 64 times as wide, and is precise enough until the variance has fallen by 15%.
        if k > d // 100 and max(0.97 * previous, 1e-8) < variance < sharp_above:
            left = np.eye(d) - found[: k + 1].T @ found[: k + 1]
            sharper = np.linalg.matrix_power(left @ C @ left / variance, 64)
            sharp_above = 0.85 * variance
        previous = variance


def principal_components(
    X: Array, enough: Callable[[int, float], bool]
) -> tuple[Array, Array, Array, Array]:
    """X's mean, components, variances (over m) and shares, until enough(count, share kept)."""
    wide = len(X) < X.shape[1]
    if wide:  # every component is a blend of rows, and the rows make the smaller matrix
        mean, Z, _ = centred(X)
        C = Z @ Z.T / len(Z)
    else:
        mean, C, _ = covariances(X)
    total = max(C.trace(), 0)
    vectors, shares = [], []
    for vector, share in eigenvectors(C / (total or 1)):
        vectors.append(vector)
        shares.append(share)
        if enough(len(shares), sum(shares)):
            break
    order = np.argsort(np.negative(shares), kind="stable")  # rounding can swap tied variances
    components, kept = np.array(vectors)[order], np.array(shares)[order]
    if wide:  # qr makes them unit length, and perpendicular even where no variance is left
        components = np.linalg.qr((components @ Z).T).Q.T
    return mean, components, kept * total, kept
