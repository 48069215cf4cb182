"""Each lab's reading at every position of its sliders, against a judge that shares no code with it.

The judges of the iterating labs take the steps one by one, and then run on to see how they end.
The tests stand in classes so that they can be shared among processes.
"""

import functools
import itertools
import os
import re

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from course_utils.datasets import cloud, noisy_line
from course_utils.labs.digits import digits_lab
from course_utils.labs.models.ascent import Ascent, Climb, Noise
from course_utils.labs.models.batches import BatchAscent, BatchDescent
from course_utils.labs.models.bowl import Bowl
from course_utils.labs.models.covariance import Covariance
from course_utils.labs.models.descent import Descent
from course_utils.labs.models.difference import Difference
from course_utils.labs.models.eigenvector import Eigenvector
from course_utils.labs.models.loss import Loss
from course_utils.labs.models.momentum import Momentum, whole_run
from course_utils.labs.models.outlier import Outlier
from course_utils.labs.models.parabola import Knobs, Parabola
from course_utils.labs.models.plane import Plane
from course_utils.labs.models.projection import Projection
from course_utils.labs.models.shift import Shift
from course_utils.stochastic import batches

X, y = noisy_line()
X_b = np.c_[np.ones(100), X]
LEAST = np.linalg.lstsq(X_b, y)[1][0] / 100
CLOUD = cloud() - cloud().mean(axis=0)
NUMBER = re.compile(r"-?\d[\d,]*(?:\.(\d+))?(?:e([-+]\d+))?(?<!,)")


def thinned(positions, stride):
    """The large grids take minutes, so they are whole only with WHOLE_GRIDS, as in .ci/run."""
    return list(positions)[:: 1 if os.environ.get("WHOLE_GRIDS") else stride]


def read(model, **settings):
    return model.at(**model.opening() | settings).reading


def notches(model, *names):
    return [model.controls[name].notches() for name in names]


def grid(model, *names):
    return itertools.product(*notches(model, *names))


def check(reading, *numbers, status=""):
    """After its status, the reading has just these numbers, each right to its last digit."""
    assert reading.startswith(status), (reading, status)
    said = NUMBER.finditer(reading, len(status))
    for found, number in zip(said, numbers, strict=True):
        last_digit = 10.0 ** (int(found[2] or 0) - len(found[1] or ""))
        miss = abs(float(found[0].replace(",", "")) - number)
        assert miss <= 0.501 * last_digit + 1e-7 * abs(number), (reading, numbers)


def tip(degrees):
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def slant(w):
    return np.degrees(np.arctan2(w[..., 1], w[..., 0])).round(6) % 180


def best_slant(table):
    return slant(np.linalg.svd(table, full_matrices=False).Vh[0])


@np.errstate(all="ignore")
def heavy_ball(gradient, start, etas, momenta, n):
    """The point at each step (rows) of many runs (columns)."""
    path, velocity = [np.tile(np.array(start, dtype=float), (len(etas), 1))], 0
    etas, momenta = np.c_[etas], np.c_[momenta]
    for _ in range(n):
        velocity = momenta * velocity - etas * gradient(path[-1])
        path.append(path[-1] + velocity)
    return np.array(path)


def climb(tables, angles, sizes):
    """The unit vector at each step (rows) of many runs (columns), on each step's table."""
    path = [w := tip(angles)]
    for table, size in zip(tables, sizes, strict=False):
        w = w + np.c_[size] * 2 * w @ (table.T @ table) / len(table)
        path.append(w := w / np.hypot(w[:, :1], w[:, 1:]))
    return np.array(path)


def shortfall(path, table):
    C = np.cov(table.T, bias=True)
    return np.linalg.eigvalsh(C)[-1] - np.einsum("...j,...j", path @ C, path)


def moving(n):
    if n == 0:
        return "No step yet."
    return "Still moving after 1 step." if n == 1 else f"Still moving after {n:,} steps."


def arrival(gaps, near=1e-5):
    """The first step that changes next to nothing, after the last that was not near the best."""
    last_away = np.flatnonzero(gaps >= near).max(initial=0)
    pauses = 1 + np.flatnonzero(np.abs(np.diff(gaps)) < 1e-8)
    return int(pauses[pauses > last_away].min(initial=10**6))


def settling(step):
    return lambda n: (f"Converged at step {step:,}.", step) if step <= n else (moving(n), n)


@np.errstate(all="ignore")
def truth(gaps, near=1e-5):
    """From a very long run's distances to the best: what to say after n steps, and of which."""
    late, earlier = gaps[-100:].max(), gaps[len(gaps) // 2 :][:100].max()
    if not late <= 1.5 * earlier + 1e-9 or not np.isfinite(late):
        return lambda n: ("Diverging." if n else moving(0), n)
    if late > 1e-3 and late > 0.999 * earlier and np.isclose(gaps[-1], gaps[-3], rtol=1e-4):
        return lambda n: (
            "At the stability limit: it hops to and fro for ever." if n else moving(0),
            n,
        )
    return settling(arrival(gaps, near))


class TestStillLabs:
    def test_shift(self):
        model, spread = Shift(cloud()), best_slant(CLOUD)
        for shift in thinned(grid(model, "shift_x1", "shift_x2"), 17):
            moved = cloud() + shift
            check(model.at(*shift).reading, best_slant(moved), spread, *moved.mean(axis=0))

    def test_projection(self):
        model, total = Projection(cloud()), CLOUD.var(axis=0).sum()
        for (angle,) in grid(model, "angle"):
            kept, lost = np.var(CLOUD @ tip(angle)), np.var(CLOUD @ tip(angle + 90))
            check(model.at(angle).reading, *tip(angle), kept, lost, total, 100 * kept / total)

    def test_covariance(self):
        model = Covariance()
        for r, first, second in thinned(grid(model, "correlation", "spread_x1", "spread_x2"), 7):
            marks, reading = model.at(r, first, second)
            drawn = np.vstack([marks["together"], marks["opposed"]])
            (a, b), (_, d) = np.cov(drawn.T, bias=True)
            assert (a, d, b) == pytest.approx((first**2, second**2, r * first * second))
            check(reading, a, d, b, 100 * np.mean(drawn.prod(axis=1) > 0))

    def test_difference(self):
        def digits(f, at, epsilon, exact):
            nudges = epsilon * np.eye(len(at))
            slopes = np.array([f(at + nudge) - f(at - nudge) for nudge in nudges]) / (2 * epsilon)
            return -np.log10(np.linalg.norm(slopes - exact) / np.linalg.norm(exact) + 1e-10)

        model, w = Difference(), np.array([0.6, 0.8])
        for (epsilon,) in grid(model, "epsilon"):
            of_f, of_cubic = map(int, re.findall(r"\d+", model.at(epsilon).reading))
            cubic = digits(lambda t: t[0] ** 3, np.ones(1), epsilon, 3)
            assert -0.01 < cubic - of_cubic < 1 or (of_cubic == 10 and cubic > 9.6), epsilon
            # f has no error but rounding, which is luck: a correct sum may keep other digits.
            f = digits(lambda v: np.var(CLOUD @ v), w, epsilon, CLOUD.T @ CLOUD @ w / 50)
            assert abs(f - of_f) < 2, epsilon

    def test_eigenvector(self):
        model = Eigenvector(cloud())
        for (angle,) in grid(model, "angle"):
            C, reading = np.cov(CLOUD.T, bias=True), model.at(angle).reading
            exact = angle + (best_slant(CLOUD) - angle + 45) % 90 - 45  # the nearest eigenvector
            if abs(exact - angle) <= 0.5:
                check(reading, exact, np.linalg.norm(C @ tip(exact)), status="They line up")
            else:
                length = np.linalg.norm(Cw := C @ tip(angle))
                check(reading, np.degrees(np.arccos(Cw @ tip(angle) / length)), length)

    def test_outlier(self):
        model, without = Outlier(cloud()), best_slant(CLOUD)
        for distance, bearing in thinned(grid(model, "distance", "bearing"), 17):
            table = np.vstack([CLOUD, distance * tip(bearing)])
            table -= table.mean(axis=0)
            share = 100 * np.sum(table[-1] ** 2) / np.sum(table**2)
            check(model.at(distance, bearing).reading, best_slant(table), without, 101, share)

    def test_plane(self):
        model = Plane()
        pca, total = PCA().fit(model.X), model.X.var(axis=0).sum()
        views = [(195, 22), (0, 90), (77, -40)]
        for (flatten,), view in itertools.product(grid(model, "flatten"), views):
            marks, reading = model.at(flatten, *view)
            on_screen = np.vstack([marks["far points"], marks["near points"]])
            right, up = marks["axes"][1::3].T / np.linalg.norm(marks["axes"][1::3, 0])
            away = np.degrees(np.arccos(abs(np.cross(right, up) @ pca.components_[2])))
            seen, best = on_screen.var(axis=0).sum() / total, pca.explained_variance_ratio_[:2]
            check(reading, 100 * seen, 100 * best.sum(), away)

    def test_digits(self):
        model, images = digits_lab().model, load_digits().data
        centred = images - images.mean(axis=0)
        axes = np.linalg.svd(centred, full_matrices=False).Vh
        for k, noise in thinned(grid(model, "k", "noise"), 5):
            keep = axes[:k].T @ axes[:k]
            lost = np.mean((centred - centred @ keep) ** 2)
            let_in = np.sum((noise * keep) ** 2) / 64  # the mean square of the noise that is kept
            kept = 100 * (1 - lost / np.mean(centred**2))
            check(model.at(k, noise).reading, k, kept, noise, np.sqrt(lost + let_in))


def plain_descent(model, start, gradient, loss, least):
    """For each position: the reading, what its status should be, the point, and the loss there."""
    etas, counts = notches(model, "eta", "iterations")
    paths = heavy_ball(gradient, start, etas, np.zeros(len(etas)), 4000)
    for eta, path in zip(etas, paths.swapaxes(0, 1), strict=True):
        with np.errstate(all="ignore"):
            losses = loss(path)
        verdict = truth(losses - least)
        for n in counts:
            status, step = verdict(n)
            yield read(model, eta=eta, iterations=n), status, path[step], losses[step]


class TestDescent:
    def test_parabola(self):
        maths = lambda t: 2 * (t - 3), lambda t: (t[:, 0] - 3) ** 2 + 1
        for reading, status, theta, loss in plain_descent(Parabola(), [0], *maths, least=1):
            if "hops" in status:
                status = "It hops between 0 and 6 for ever."
            check(reading, *theta, loss, status=status)

    def test_knobs(self):
        maths = lambda t: (t - [3, 2]) * [2, 6], lambda t: (t - [3, 2]) ** 2 @ [1, 3]
        for reading, status, knobs, loss in plain_descent(Knobs(), [0, 0], *maths, least=0):
            check(reading, *([2] if status == "Diverging." else [*knobs, loss]), status=status)

    @pytest.mark.parametrize("kind", [Descent, Bowl])
    def test_a_line(self, kind):
        maths = lambda t: (t @ X_b.T - y) @ X_b / 50, lambda t: np.mean((t @ X_b.T - y) ** 2, 1)
        limit = 100 / np.linalg.norm(X_b, 2) ** 2
        for reading, status, theta, loss in plain_descent(kind(X, y), [0, 0], *maths, LEAST):
            check(reading, *([limit] if status == "Diverging." else [*theta, loss]), status=status)


class TestMomentum:
    @pytest.mark.parametrize("narrowness", *notches(Momentum(), "narrowness"))
    def test_both_runners(self, narrowness):
        """Each run is made once and cut at every length. The lab is read at one of those."""
        model, curvatures = Momentum(), np.array([1 / narrowness, 1])
        etas, momenta, counts = notches(model, "eta", "momentum", "iterations")
        turns = itertools.cycle(counts)
        for some_etas in np.reshape(etas, (-1, 10)).tolist():
            pairs = list(itertools.product(some_etas, thinned(momenta, 33)))
            paths = heavy_ball(lambda t: curvatures * t, [-9, 2], *np.transpose(pairs), 5000)
            with np.errstate(all="ignore"):
                losses = np.ascontiguousarray((paths**2 @ curvatures / 2).T)
            verdicts = {pair: truth(run, 1e-6) for pair, run in zip(pairs, losses, strict=True)}
            for (eta, momentum), verdict in verdicts.items():
                run = whole_run(narrowness, (-9, 2), eta, momentum)
                for n in counts:
                    assert str(run.until(n)) == verdict(n)[0], (eta, momentum, n)
                n = next(turns)
                plain, heavy = verdicts[eta, 0](n)[0], verdict(n)[0]
                reading = model.at(eta, n, momentum, narrowness, -9, 2).reading
                assert reading == f"Plain descent: {plain}\nWith momentum: {heavy}"


class TestAscent:
    def judge(self, model, table, pairs, **settings):
        """Each run is made once and cut at every length. The lab is read at one of those."""
        (counts,), C = notches(model, "iterations"), np.cov(table.T, bias=True)
        sizes, angles = np.transpose(pairs)
        paths = climb([table] * 500, angles, itertools.repeat(sizes)).swapaxes(0, 1)
        ours, turns = Climb(C), itertools.cycle(counts)
        ours.whole_run = functools.lru_cache(maxsize=1)(ours.whole_run)
        for (eta, angle), path in zip(pairs, paths, strict=True):
            verdict = settling(arrival(shortfall(path, table)))  # each step climbs, so it stays
            kept = 100 * np.sum(path @ C * path, axis=1) / C.trace()
            numbers = np.c_[path, slant(path), kept]
            readings = [(n, ours.show(eta, n, angle, reach=1)[2]) for n in counts]
            n = next(turns)
            readings.append((n, read(model, eta=eta, iterations=n, start_angle=angle, **settings)))
            for n, reading in readings:
                status, step = verdict(n)
                check(reading, *numbers[step].tolist(), status=status)

    def test_from_every_start(self):
        model = Ascent(cloud())
        self.judge(model, CLOUD, thinned(grid(model, "eta", "start_angle"), 47))

    def test_with_every_noise(self):
        model = Noise()
        pairs = [(eta, 120) for (eta,) in grid(model, "eta")]
        for (noise,) in thinned(grid(model, "noise"), 20):
            self.judge(model, cloud(noise) - cloud(noise).mean(axis=0), pairs, noise=noise)


SIZES = notches(BatchDescent(), "batch_size")[0]


class TestBatchDescent:
    @np.errstate(all="ignore")
    def gaps(self, size, eta, decay):
        theta, losses = np.zeros((len(eta), 2)), []
        for t, rows in zip(range(3001), batches(100, size), strict=False):
            losses.append(np.mean((theta @ X_b.T - y) ** 2, axis=1))
            slopes = 2 * (theta @ X_b[rows].T - y[rows]) @ X_b[rows] / size
            theta = theta - np.c_[eta / (1 + decay * t)] * slopes
        return np.transpose(losses) - LEAST

    @np.errstate(all="ignore")
    def truth(self, gaps, size, decay):
        if size == 100 and not decay:
            return truth(gaps)
        calm = settling(arrival(gaps) if size == 100 else 10**6)
        high = ~(gaps + LEAST <= 10 * (gaps[0] + LEAST))

        def lost(n):
            return high[n] and high[n + 251 : n + 501].mean() > 0.5

        return lambda n: ("Diverging.", n) if lost(n) else calm(n)

    @pytest.mark.parametrize("size", SIZES)
    def test_beside_the_whole_batch(self, size):
        model = BatchDescent()
        pairs, (counts,) = thinned(grid(model, "eta", "decay"), 13), notches(model, "iterations")
        runs = (self.gaps(rows, *np.transpose(pairs)) for rows in (size, 100))
        for (eta, decay), gaps, rival in zip(pairs, *runs, strict=True):
            ours, theirs = self.truth(gaps, size, decay), self.truth(rival, 100, decay)
            for n in counts:
                (status, step), (_, rivals_step) = ours(n), theirs(n * size // 100)
                reading = model.at(eta, n, size, decay, 0, 0).reading
                check(reading, gaps[step], n * size, rival[rivals_step], status=status)


class TestBatchAscent:
    def gaps(self, size, eta, decay):
        tables = (CLOUD[rows] for rows in batches(100, size))
        sizes = [eta / (1 + decay * t) for t in range(500)]
        return shortfall(climb(tables, np.full(len(eta), 120), sizes), CLOUD).T

    @pytest.mark.parametrize("size", SIZES)
    def test_beside_the_whole_batch(self, size):
        model = BatchAscent(cloud())
        pairs, (counts,) = thinned(grid(model, "eta", "decay"), 13), notches(model, "iterations")
        runs = (self.gaps(rows, *np.transpose(pairs)) for rows in (size, 100))
        for (eta, decay), gaps, rival in zip(pairs, *runs, strict=True):
            ours = settling(arrival(gaps) if size == 100 else 10**6)
            theirs = settling(arrival(rival))
            for n in counts:
                (status, step), (_, rivals_step) = ours(n), theirs(n * size // 100)
                reading = model.at(eta, n, size, decay, 120).reading
                check(reading, gaps[step], n * size, rival[rivals_step], status=status)


class TestAnyLoss:
    """A tilted bowl, of which the lab knows only the values, and the judge knows all."""

    best, H = np.array([1, -0.5]), np.array([[2, 1], [1, 3]])

    def J(self, theta):
        a, b = theta.tolist()
        return 1 + (a - 1) ** 2 + (a - 1) * (b + 0.5) + 1.5 * (b + 0.5) ** 2

    def test_every_verdict_is_borne_out(self):
        """For each eta and momentum, at three numbers of iterations."""
        model, start = Loss(self.J, None, (-3, 3), (-4, 4), (-4, 4)), np.array([-3.0, 3])
        pairs, (counts,) = thinned(grid(model, "eta", "momentum"), 11), notches(model, "iterations")
        paths = heavy_ball(lambda t: (t - self.best) @ self.H, start, *np.transpose(pairs), 500)
        turns = itertools.cycle(np.random.RandomState(0).permutation(counts).tolist())
        steepest, seen = np.linalg.eigvalsh(self.H)[-1], set()
        for (eta, momentum), path in zip(pairs, paths.swapaxes(0, 1), strict=True):
            unstable = eta * steepest > 2 * (1 + momentum)
            away = np.abs(path - self.best).max(axis=1)
            for n in itertools.islice(turns, 3):
                reading, where = model.at(eta, n, momentum, *start).reading, (eta, momentum, n)
                status, _, rest = reading.partition(" Now")
                seen.add(word := re.match(r"\w+", status)[0])
                step = int(re.search(r"\d+", status)[0]) if word == "Converged" else n
                if word == "Diverging":
                    assert unstable, where
                    continue
                check(rest, *path[step], self.J(path[step]))
                assert away[n] < 100, where
                if word == "Converged":
                    assert "to a minimum" in status and away[step:].max() < 0.02, where
                elif word == "At":
                    assert np.abs(np.diff(path[max(n - 2, 0) : n + 1], axis=0)).max() < 1e-5, where
                else:
                    assert away[max(n - 2, 0) : n + 1].max() > 1e-6, where
                if word == "Jittering":
                    assert np.any(np.diff(np.sign(np.diff(path[n // 3 : n + 1, 0])))), where
        assert seen >= {"Converged", "Diverging", "Jittering", "Still"}
