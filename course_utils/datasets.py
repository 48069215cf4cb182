"""The seeded data of the lessons. RandomState gives the same numbers in every numpy version."""

import functools
import tempfile
from pathlib import Path

import numpy as np

from ._arrays import Array


def cloud(noise: float = 10, seed: int = 5) -> Array:
    """100 points scattered about x2 = 0.75 x1 + 3: the data of lessons 01 to 04."""
    random = np.random.RandomState(seed)
    x1 = random.uniform(0, 100, 100)
    x2 = 0.75 * x1 + 3 + random.normal(0, noise, 100)
    return np.column_stack([x1, x2])


def noisy_line(seed: int = 666) -> tuple[Array, Array]:
    """X (100 rows, one column) and y, scattered about y = 3x + 4: the data of lesson 05."""
    random = np.random.RandomState(seed)
    x = 2 * random.random_sample(100)
    y = 3 * x + 4 + random.normal(size=100)
    return x.reshape(-1, 1), y


def sample_file() -> Path:
    """The diabetes data (Efron, Hastie, Johnstone and Tibshirani, 2004) as a CSV file."""
    from sklearn.datasets import load_diabetes  # only lesson 09 pays for this import

    path = Path(_scratch().name, "diabetes.csv")
    table = load_diabetes(as_frame=True, scaled=False).frame
    table.rename(columns={"target": "progression"}).to_csv(path, index=False, encoding="utf-8")
    return path


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as the kernel."""
    return tempfile.TemporaryDirectory()
