"""Lesson 09: the PCA picture and a held-out regression, for chosen columns of a table."""

import functools
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from sklearn.model_selection import train_test_split

from .. import draw
from ..covariance import standardised
from ..estimators import PCA, LinearRegression

FEWEST_ROWS, MOST_DOTS = 8, 3000


def analyse(table: pd.DataFrame, features: list[str], target: str, scale: bool) -> tuple[Axes, str]:
    """The figure, and its reading."""
    features = [name for name in features if name != target]
    if not features:
        raise ValueError("Pick at least one feature besides the target.")
    values = table[[*features, target]].to_numpy(dtype=float)
    whole = np.isfinite(values).all(axis=1)
    X, y = values[whole, :-1], values[whole, -1]
    if len(y) < FEWEST_ROWS:
        raise ValueError(
            f"Only {len(y)} rows have a number in every chosen column, and {FEWEST_ROWS} are "
            "needed. If a column is mostly empty, leave it out."
        )
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    if np.ptp(y_test) == 0:
        raise ValueError(f"{target!r} is the same in every held-out row, so R² has no meaning.")
    model = LinearRegression().fit(X_train, y_train)
    predicted, score = model.predict(X_test), model.score(X_test, y_test)
    scaled = standardised(X)[2] if scale else X
    pca = PCA(min(2, len(features))).fit(scaled)
    shown = np.random.RandomState(0).permutation(len(X))[:MOST_DOTS]
    positions = np.c_[pca.transform(scaled[shown]), np.zeros(len(shown))]
    shares = [*pca.explained_variance_ratio_, 0]

    plane, fit, residuals = draw.panels(3, height=3.7)
    colors = plane.scatter(positions[:, 0], positions[:, 1], 9, y[shown], linewidths=0)
    plane.set(title="The rows, seen by PCA", xlabel=f"component 1 ({shares[0]:.0%})")
    plane.set(ylabel=f"component 2 ({shares[1]:.0%})", aspect="equal", adjustable="datalim")
    label = target if len(target) <= 22 else target[:21] + "…"
    plain: dict[str, Any] = {"parse_math": False, "fontfamily": _fonts_for(label)}
    plane.figure.colorbar(colors, location="bottom").set_label(label, **plain)
    draw.dots(fit, np.c_[predicted, y_test][:MOST_DOTS])
    draw.path(fit, np.repeat([y_test.min(), y_test.max()], 2), lw=1)
    fit.set(title="Held-out rows", xlabel="predicted", ylabel="actual")
    draw.dots(residuals, np.c_[predicted, y_test - predicted][:MOST_DOTS])
    residuals.axhline(0, color=draw.ANSWER, lw=1)
    residuals.set(title="Is a pattern left over?", xlabel="predicted", ylabel="actual − predicted")

    reading = (
        f"The picture keeps {sum(shares):.0%} of the variance. Fitted on {len(y_train):,} rows, "
        f"the regression has R² = {score:.2f} on {len(y_test):,} held-out rows."
    )
    if not whole.all():
        reading += f" Rows left out, for a missing or infinite value: {np.sum(~whole):,}."
    if len(X) > MOST_DOTS:
        reading += f" Each panel draws at most {MOST_DOTS:,} rows."
    return plane, reading


@functools.cache
def _fonts_for(text: str) -> list[str]:
    """matplotlib's own font, and then an installed one for the letters that it lacks."""
    usual = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    lacking = [ord(c) for c in text if c.isprintable() and not usual.get_char_index(ord(c))]
    for path in sorted(font_manager.findSystemFonts()) if lacking else []:
        try:
            font = font_manager.get_font(path)
            if all(map(font.get_char_index, lacking)) and "last" not in font.family_name.lower():
                font_manager.fontManager.addfont(path)  # it may be newer than matplotlib's cache
                return ["DejaVu Sans", font.family_name]
        except (OSError, RuntimeError):  # a bitmap or broken font
            continue
    return ["DejaVu Sans"]
