"""PCA.fit: climb to each component on the covariance matrix, or hand a big job to `eigh`."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from .._arrays import Array
from .._guards import BUDGET
from .._scaling import EPS, centred
from ..locale import _
from ..optimize import ConvergenceError
from ..pca import direction
from .covariance import covariances

SMALL = 64  # on a matrix with no more columns than the digits, even climbing to them all is quick
COLUMNS_PER_CLIMB = 200  # eigh costs about as much as one climb for every so many columns


def principal_components(
    X: Array, count: int, share: float | None
) -> tuple[Array, Array, Array, Array]:
    """X's mean, components, variances (over m) and shares: `count`, or as few as keep `share`."""
    wide = len(X) < X.shape[1]
    if wide:  # every component is a blend of rows, and the rows make the smaller matrix
        mean, Z, _variances = centred(X)
        C = Z @ Z.T / len(Z)
    else:
        mean, C, _with_y = covariances(X)
    total = max(C.trace(), 0)
    if total > 0:
        C /= total

    few = count * COLUMNS_PER_CLIMB <= len(C)
    eigenvectors = by_climbing(C) if len(C) <= SMALL or few else by_eigh(C)
    vectors, shares, kept = [], [], 0.0
    for vector, its_share in itertools.islice(eigenvectors, count):
        vectors.append(vector)
        shares.append(its_share)
        kept += its_share
        if share is not None and (kept - 1e-14 > share or total == 0):
            break

    order = np.argsort(np.negative(shares), kind="stable")  # rounding can swap tied variances
    components, ratios = np.array(vectors)[order], np.array(shares)[order]
    if wide:  # qr makes them unit length, and perpendicular even where no variance is left
        components = np.linalg.qr((components @ Z).T).Q.T
    return mean, components, ratios * total, ratios


def by_eigh(C: Array) -> Iterator[tuple[Array, float]]:
    """C's directions and their variances, largest first."""
    variances, vectors = np.linalg.eigh(C)
    for k in reversed(range(len(C))):
        yield vectors[:, k], max(variances[k], 0.0)


def by_climbing(C: Array) -> Iterator[tuple[Array, float]]:
    """The same, with a climb for each one that is asked for."""
    d = len(C)
    random = np.random.default_rng(0)
    found = np.empty_like(C)
    share_left = np.ones(d)  # of each column, outside the directions found
    heading = np.zeros(d)
    for k in range(d):
        # The last climb's slowest direction is the next summit. The random part avoids saddles.
        start = direction(random.standard_normal(d))
        if heading.any():
            start += 100 * direction(heading)
        noise = 4 * EPS * (np.maximum(share_left, EPS) @ np.abs(C.diagonal()))
        found[k], heading = best_turns(C, start, found[:k], noise)
        share_left -= found[k] ** 2
        yield found[k], max(found[k] @ C @ found[k], 0.0)


def best_turns(C: Array, start: Array, found: Array, noise: float) -> tuple[Array, Array]:
    """Climb to the direction of most variance that is perpendicular to the rows of `found`.

    Returns it and the last heading. A sideways gradient below `noise` is rounding error.
    """

    def unexplored(v: Array) -> Array:
        return v - found.dot(v).dot(found)

    def unexplored_direction(v: Array) -> Array:
        return direction(unexplored(unexplored(v)))  # twice, to remove the first rounding error

    w = unexplored_direction(start)
    Cw = C.dot(w)
    heading, last_sideways = np.zeros_like(w), np.zeros_like(w)
    last_square = math.inf
    for _step in range(BUDGET):
        variance = w.dot(Cw)
        sideways = unexplored(Cw - variance * w)  # half the gradient, less its outward part
        square = sideways.dot(sideways)
        if math.sqrt(square) <= 1e-10 * abs(variance) + noise:
            if variance > 1e4 * noise:  # a free last step, which clears w's smallest entries
                w = Cw
            return unexplored_direction(w), heading

        # The best momentum, by Polak and Ribiere's rule.
        momentum = max(0, (square - sideways.dot(last_sideways)) / last_square)
        heading = unexplored(sideways + momentum * heading)
        heading -= heading.dot(w) * w
        last_sideways, last_square = sideways, square

        # The best step. Turning w towards p, the variance is a sine wave, whose peak has a formula.
        p = heading / math.sqrt(heading.dot(heading))
        Cp = C.dot(p)
        angle = math.atan2(2 * p.dot(sideways), variance - p.dot(Cp)) / 2
        w = math.cos(angle) * w + math.sin(angle) * p
        Cw = math.cos(angle) * Cw + math.sin(angle) * Cp
    raise ConvergenceError(
        _(
            "Component {number} did not settle in {budget:,} steps.",
            number=len(found) + 1,
            budget=BUDGET,
        )
    )
