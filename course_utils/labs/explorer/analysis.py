"""The PCA picture and a held-out regression, for chosen columns of a table."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from ... import draw
from ..._arrays import Array
from ...estimators import PCA, LinearRegression
from ...locale import _

FEWEST_ROWS, MOST_DOTS = 8, 3000
LONGEST_LABEL = 24


class Choice(NamedTuple):
    features: list[str]
    target: str
    scale: bool  # whether to standardise for PCA

    @property
    def components(self) -> int:
        return min(2, len(self.features))


def analyse(table: pd.DataFrame, choice: Choice) -> tuple[bytes, str]:
    """The picture, and what it says."""
    X, y = complete_rows(table, choice)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    if np.ptp(y_test) == 0:
        raise ValueError(
            _(
                "{target!r} is the same in every held-out row, so R² has no meaning.",
                target=choice.target,
            )
        )
    model = LinearRegression().fit(X_train, y_train)
    scaled = StandardScaler(with_std=choice.scale).fit_transform(X)
    pca = PCA(choice.components).fit(scaled)

    plane, fit, residuals = draw.panels(3, height=3.7)
    shown = np.random.RandomState(0).permutation(len(X))[:MOST_DOTS]
    _draw_components(plane, pca, scaled[shown], y[shown], choice.target)
    _draw_predictions(fit, residuals, model.predict(X_test[:MOST_DOTS]), y_test[:MOST_DOTS])

    sentences = [
        _(
            "The picture keeps {share:.0%} of the variance.",
            share=pca.explained_variance_ratio_.sum(),
        ),
        _(
            "Fitted on {fitted:,} rows, the regression has R² = {score:.2f} on {held_out:,} "
            "held-out rows.",
            fitted=len(y_train),
            score=model.score(X_test, y_test),
            held_out=len(y_test),
        ),
    ]
    if len(X) < len(table):
        sentences.append(
            _(
                "Rows left out, for a missing or infinite value: {count:,}.",
                count=len(table) - len(X),
            )
        )
    if len(X) > MOST_DOTS:
        sentences.append(_("Each panel draws at most {most_dots:,} rows.", most_dots=MOST_DOTS))
    return draw.png(draw.render(plane)), " ".join(sentences)


def complete_rows(table: pd.DataFrame, choice: Choice) -> tuple[Array, Array]:
    if not choice.features:
        raise ValueError(_("Pick at least one feature besides the target."))
    values = table[[*choice.features, choice.target]].to_numpy(dtype=float)
    complete = np.isfinite(values).all(axis=1)
    if complete.sum() < FEWEST_ROWS:
        raise ValueError(
            _(
                "Rows with a number in every chosen column: {count}. At least {fewest_rows} are "
                "needed. If a column is mostly empty, leave it out.",
                count=complete.sum(),
                fewest_rows=FEWEST_ROWS,
            )
        )
    return values[complete, :-1], values[complete, -1]


def _draw_components(ax: Axes, pca: PCA, X: Array, y: Array, target: str) -> None:
    # A single feature has no second component, so zeros stand in for it.
    positions = np.column_stack([pca.transform(X), np.zeros(len(X))])
    shares = [*pca.explained_variance_ratio_, 0]
    dots = ax.scatter(positions[:, 0], positions[:, 1], s=9, c=y, linewidths=0)
    ax.set(title=_("The rows, seen by PCA"), aspect="equal", adjustable="datalim")
    ax.set(
        xlabel=_("component 1 ({share:.0%})", share=shares[0]),
        ylabel=_("component 2 ({share:.0%})", share=shares[1]),
    )
    colorbar = ax.figure.colorbar(dots, location="bottom")
    colorbar.set_label(target[:LONGEST_LABEL], parse_math=False)


def _draw_predictions(fit: Axes, residuals: Axes, predicted: Array, actual: Array) -> None:
    draw.dots(fit, np.column_stack([predicted, actual]))
    draw.path(fit, [[actual.min(), actual.min()], [actual.max(), actual.max()]], lw=1)
    fit.set(title=_("Held-out rows"), xlabel=_("predicted"), ylabel=_("actual"))
    draw.dots(residuals, np.column_stack([predicted, actual - predicted]))
    residuals.axhline(0, color=draw.ANSWER, lw=1)
    residuals.set(
        title=_("Is a pattern left over?"), xlabel=_("predicted"), ylabel=_("actual − predicted")
    )
