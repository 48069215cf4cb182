"""The code that repeats the lab's analysis, for a learner to paste into a cell."""

import numpy as np
import pandas as pd

from ...locale import _
from .analysis import Choice
from .picker import SAMPLE, Settings
from .report import MOST_COLUMNS

FEW_NAMES = 12
CODE = """\
# {comment}
{imports}

table = read_table({arguments})
{features}
target = {target!r}
rows = table[features + [target]]{without_infinities}.dropna()
X, y = rows[features], rows[target]

pca = PCA({components}).fit({pca_input})
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = LinearRegression().fit(X_train, y_train)
print(f"{kept}: {{pca.explained_variance_ratio_.sum():.0%}}")
print(f"{score}: {{model.score(X_test, y_test):.2f}}")"""


def recipe(path: str, settings: Settings, table: pd.DataFrame, choice: Choice) -> str:
    arguments = ["sample_file()" if path == SAMPLE else repr(path)]
    arguments += [f"{key}={value!r}" for key, value in settings.items() if value is not None]
    infinite = np.isinf(table[[*choice.features, choice.target]]).any(axis=None)

    imports = ["from sklearn.model_selection import train_test_split"]
    if infinite:
        imports.insert(0, "import numpy as np")
    if choice.scale:
        imports.append("from sklearn.preprocessing import StandardScaler")
    if path == SAMPLE:
        imports.append("from course_utils.datasets import sample_file")
    imports.append("from course_utils.estimators import PCA, LinearRegression")
    imports.append("from course_utils.tables import read_table")

    return CODE.format(
        comment=_("Paste this into a cell to get the same numbers."),
        kept=_("variance kept"),
        score=_("held-out R²"),
        imports="\n".join(imports),
        arguments=", ".join(arguments),
        features=_features_line(table, choice.features),
        target=choice.target,
        without_infinities=".replace([np.inf, -np.inf], np.nan)" if infinite else "",
        components=choice.components,
        pca_input="StandardScaler().fit_transform(X)" if choice.scale else "X",
    )


def _features_line(table: pd.DataFrame, features: list[str]) -> str:
    """The features by name, or all but the others if that is much shorter."""
    numeric = table.select_dtypes("number").columns
    others = list(numeric[:MOST_COLUMNS].drop(features))
    if len(features) <= max(len(others), FEW_NAMES):
        return f"features = {features!r}"
    limit = f"[:{MOST_COLUMNS}]" if len(numeric) > MOST_COLUMNS else ""
    return f'features = list(table.select_dtypes("number").columns{limit}.drop({others!r}))'
