"""Time LinearRegression and PCA beside scikit-learn's, and check their answers in the same run.

python benchmarks/fits.py [--more] [--nist FOLDER]
"""

import argparse
import re
import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets, decomposition, linear_model

from course_utils._arrays import Array
from course_utils.estimators import PCA, LinearRegression

ROUNDS = 9


def race(runners: dict[str, Callable[[], Any]]) -> str:
    """Median times over interleaved rounds, each with its ratio to the first runner's."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(ROUNDS):
        for name, run in runners.items():
            time.sleep(0.15)  # numpy and scipy each have BLAS threads, which spin after a call
            start = time.perf_counter()
            run()
            times[name].append(1000 * (time.perf_counter() - start))
    ms = {name: statistics.median(values) for name, values in times.items()}
    return ", ".join(f"{name} {t:.1f} ms ({t / ms['ours']:.2f}x)" for name, t in ms.items())


def table(m: int, d: int, factors: int = 10) -> tuple[Array, Array]:
    """Noise plus a few shared factors, away from the origin; y is linear in it, plus noise."""
    random = np.random.default_rng(m + d)
    X = random.normal(5, 1, (m, d))
    X += random.normal(size=(m, factors)) @ random.normal(0, 0.5, (factors, d))
    return X, X @ random.normal(size=d) + random.normal(size=m)


def products(X: Any) -> Callable[[], Array]:
    X = np.asarray(X)
    return lambda: X.T @ X if len(X) >= X.shape[1] else X @ X.T


def regression(name: str, X: Any, y: Array) -> None:
    tracemalloc.start()
    model = LinearRegression().fit(X, y)
    memory = tracemalloc.get_traced_memory()[1] / np.asarray(X).nbytes
    tracemalloc.stop()
    Z = np.array(X, dtype=float)
    for _ in range(2):  # the second time removes the first time's rounding error
        Z -= Z.mean(axis=0)
    exact = Z @ np.linalg.lstsq(Z, y - y.mean(), rcond=1e-12)[0] + y.mean()
    error = np.abs(model.predict(X) - exact).max() / y.std()
    assert error < 1e-8, f"{name}: predictions are off by {error:.0e}"
    runners = {
        "ours": partial(LinearRegression().fit, X, y),
        "X'X": products(X),
        "LinearRegression": partial(linear_model.LinearRegression().fit, X, y),
        "Ridge": partial(linear_model.Ridge(solver="cholesky").fit, X, y),
    }
    print(f"regression {name}: {race(runners)}; error {error:.0e}, memory {memory:.2f} X")


def pca(name: str, X: Any, k: int | None) -> None:
    ours = PCA(k).fit(X)
    exact = decomposition.PCA(k, svd_solver="full").fit(np.asarray(X, dtype=float))
    varies = exact.explained_variance_ratio_ > 1e-12  # elsewhere any direction is right
    error = np.abs(ours.components_ - exact.components_)[varies].max()
    assert error < 1e-5, f"{name}: components are off by {error:.0e}"
    assert np.allclose(ours.explained_variance_, exact.explained_variance_, rtol=1e-8)
    runners = {
        "ours": partial(PCA(k).fit, X),
        "X'X": products(X),
        "default": partial(decomposition.PCA(k).fit, X),
        "full": partial(decomposition.PCA(k, svd_solver="full").fit, X),
    }
    print(f"PCA({k}) {name}: {race(runners)}; error {error:.0e}")


def both(name: str, X: Any, y: Array, k: int | None = 5) -> None:
    regression(name, X, y)
    pca(name, X, k)


def targets() -> None:
    for m, d in [(1_000_000, 20), (300_000, 50), (100_000, 200), (200, 20_000)]:
        both(f"{m:,} x {d:,}", *table(m, d))
    X, y = table(1_000_000, 20)
    twins = np.c_[X[:, 1:], X[:, 1] + 1e-6 * X[:, 0]]
    regression("1,000,000 x 20, two columns equal to six digits", twins, y)
    for k in [30, 150]:
        pca("10,000 x 784", table(10_000, 784)[0], k)
    pca("5,000 x 1,000", table(5_000, 1_000)[0], None)
    both("100 x 1", *table(100, 1), None)
    both("10,000 x 10", *table(10_000, 10), None)
    both("diabetes", *datasets.load_diabetes(return_X_y=True, scaled=False), None)
    both("digits", *datasets.load_digits(return_X_y=True), None)


def more() -> None:
    X, y = table(1_000_000, 20)
    both("Fortran order", np.asfortranarray(X), y)
    both("float32", X.astype(np.float32), y)
    both("DataFrame", pd.DataFrame(X), y)
    regression("one-hot columns", np.c_[X[:, :15], np.eye(5)[np.arange(len(X)) % 5]], y)
    for method, ours, theirs in [
        ("predict", LinearRegression(), linear_model.LinearRegression()),
        ("transform", PCA(5), decomposition.PCA(5)),
    ]:
        models = {"ours": ours.fit(X, y), "scikit-learn": theirs.fit(X, y)}
        runners = {name: partial(getattr(model, method), X) for name, model in models.items()}
        print(f"{method} 1,000,000 x 20: {race(runners)}")
    both("5,000 x 1,000", *table(5_000, 1_000))
    pca("100,000 x 200, pure noise", table(100_000, 200, factors=0)[0], 5)
    both("10,000,000 x 20", *table(10_000_000, 20))


def nist(folder: Path) -> None:
    """NIST's Statistical Reference Datasets: the certified coefficients are in each header."""
    for path in sorted(folder.glob("*.dat")):
        lines = path.read_text(encoding="utf-8").splitlines()
        certified = [float(row.split()[1]) for row in lines[:60] if re.match(r"\s*B\d+\s", row)]
        data = np.loadtxt(lines[60:])
        X = data[:, 1:] ** np.arange(1, len(certified)) if data.shape[1] == 2 else data[:, 1:]
        start = time.perf_counter()
        model = LinearRegression().fit(X, data[:, 0])
        ms = 1000 * (time.perf_counter() - start)
        error = np.abs(np.r_[model.intercept_, model.coef_] / certified - 1).max()
        print(f"NIST {path.stem}: {-np.log10(max(error, 1e-15)):.1f} digits, {ms:.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--more", action="store_true", help="other shapes, layouts and methods")
    parser.add_argument("--nist", type=Path, help="a folder of NIST's .dat files")
    arguments = parser.parse_args()
    if arguments.nist:
        nist(arguments.nist)
    more() if arguments.more else targets()
