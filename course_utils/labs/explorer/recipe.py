"""The code that repeats the lab's analysis, for a learner to paste into a cell."""

import pandas as pd

from ...locale import _
from .analysis import Choice
from .contents import Keywords
from .picker import SAMPLE

FEW_NAMES = 12
CODE = """\
# {comment}
import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
{sample_import}from course_utils.estimators import PCA, LinearRegression
from course_utils.tables import read_table

table = read_table({arguments})
{features}
target = {target!r}
rows = table[features + [target]].replace([np.inf, -np.inf], np.nan).dropna()
X, y = rows[features], rows[target]

pca = PCA({components}).fit(StandardScaler(with_std={scale}).fit_transform(X))
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = LinearRegression().fit(X_train, y_train)
print(f"{kept}: {{pca.explained_variance_ratio_.sum():.0%}}")
print(f"{score}: {{model.score(X_test, y_test):.2f}}")"""


def recipe(path: str, keywords: Keywords, table: pd.DataFrame, choice: Choice) -> str:
    arguments = ["sample_file()" if path == SAMPLE else repr(path)]
    arguments += [
        f"{key}={value!r}" for key, value in keywords._asdict().items() if value is not None
    ]
    return CODE.format(
        comment=_("Paste this into a cell to get the same numbers."),
        kept=_("variance kept"),
        score=_("held-out R²"),
        sample_import="from course_utils.datasets import sample_file\n" if path == SAMPLE else "",
        arguments=", ".join(arguments),
        features=_features_line(table, choice.features),
        target=choice.target,
        components=choice.components,
        scale=choice.scale,
    )


def _features_line(table: pd.DataFrame, features: list[str]) -> str:
    """The features by name, or all but the others if that is much shorter."""
    others = list(table.columns.drop(features))
    if len(features) <= max(len(others), FEW_NAMES):
        return f"features = {features!r}"
    return f"features = list(table.columns.drop({others!r}))"
