"""The PCA picture and a held-out regression, for chosen columns of a table."""

import functools
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ... import draw
from ..._arrays import Array
from ...estimators import PCA, LinearRegression

FEWEST_ROWS, MOST_DOTS = 8, 3000
LONGEST_LABEL = 24


class Choice(NamedTuple):
    features: list[str]
    target: str
    scale: bool  # whether to standardise for PCA

    @property
    def components(self) -> int:
        return min(2, len(self.features))


class Result(NamedTuple):
    X: Array
    y: Array
    picture: bytes
    reading: str


def analyse(table: pd.DataFrame, choice: Choice) -> Result:
    X, y = _complete_rows(table, choice)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    if np.ptp(y_test) == 0:
        raise ValueError(
            f"{choice.target!r} is the same in every held-out row, so R² has no meaning."
        )
    model = LinearRegression().fit(X_train, y_train)
    scaled = StandardScaler().fit_transform(X) if choice.scale else X
    pca = PCA(choice.components).fit(scaled)

    plane, fit, residuals = draw.panels(3, height=3.7)
    shown = np.random.RandomState(0).permutation(len(X))[:MOST_DOTS]
    _draw_components(plane, pca, scaled[shown], y[shown], choice.target)
    _draw_predictions(fit, residuals, model.predict(X_test[:MOST_DOTS]), y_test[:MOST_DOTS])

    sentences = [
        f"The picture keeps {pca.explained_variance_ratio_.sum():.0%} of the variance.",
        f"Fitted on {len(y_train):,} rows, the regression has "
        f"R² = {model.score(X_test, y_test):.2f} on {len(y_test):,} held-out rows.",
    ]
    if len(X) < len(table):
        sentences.append(
            f"Rows left out, for a missing or infinite value: {len(table) - len(X):,}."
        )
    if len(X) > MOST_DOTS:
        sentences.append(f"Each panel draws at most {MOST_DOTS:,} rows.")
    return Result(X, y, draw.png(draw.render(plane)), " ".join(sentences))


def _complete_rows(table: pd.DataFrame, choice: Choice) -> tuple[Array, Array]:
    if not choice.features:
        raise ValueError("Pick at least one feature besides the target.")
    values = table[[*choice.features, choice.target]].to_numpy(dtype=float, na_value=np.nan)
    complete = np.isfinite(values).all(axis=1)
    if complete.sum() < FEWEST_ROWS:
        raise ValueError(
            f"Rows with a number in every chosen column: {complete.sum()}. At least {FEWEST_ROWS} "
            "are needed. If a column is mostly empty, leave it out."
        )
    return values[complete, :-1], values[complete, -1]


def _draw_components(ax: Axes, pca: PCA, X: Array, y: Array, target: str) -> None:
    # A single feature has no second component, so zeros stand in for it.
    positions = np.column_stack([pca.transform(X), np.zeros(len(X))])
    shares = [*pca.explained_variance_ratio_, 0]
    dots = ax.scatter(positions[:, 0], positions[:, 1], s=9, c=y, linewidths=0)
    ax.set(title="The rows, seen by PCA", aspect="equal", adjustable="datalim")
    ax.set(xlabel=f"component 1 ({shares[0]:.0%})", ylabel=f"component 2 ({shares[1]:.0%})")
    label = target
    if len(label) > LONGEST_LABEL:
        label = f"{target[: LONGEST_LABEL // 2]}…{target[-LONGEST_LABEL // 2 :]}"
    colorbar = ax.figure.colorbar(dots, location="bottom")
    colorbar.set_label(label, parse_math=False, fontfamily=_fonts_for(label))


def _draw_predictions(fit: Axes, residuals: Axes, predicted: Array, actual: Array) -> None:
    draw.dots(fit, np.column_stack([predicted, actual]))
    draw.path(fit, [[actual.min(), actual.min()], [actual.max(), actual.max()]], lw=1)
    fit.set(title="Held-out rows", xlabel="predicted", ylabel="actual")
    draw.dots(residuals, np.column_stack([predicted, actual - predicted]))
    residuals.axhline(0, color=draw.ANSWER, lw=1)
    residuals.set(title="Is a pattern left over?", xlabel="predicted", ylabel="actual − predicted")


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
