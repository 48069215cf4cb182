"""Which of a table's columns the lab offers, and what it says about the table."""

import re
from html import escape

import numpy as np
import pandas as pd

from ...locale import _

MOST_COLUMNS = 2000  # a list box takes time that grows with the square of its length
MOST_NAMED = 20
ID_NAME = re.compile(r"(?i:(^|[\W_])id($|[\W_]))|[a-z]I[dD]$|编号|序号|学号|編號")
COUNTER_NAME = re.compile(r"#|no\.?|nr\.?|index|row|rownames|column 1|unnamed: 0", re.IGNORECASE)
YEARS = (1500, 2100)


def offered_columns(table: pd.DataFrame) -> list[str]:
    numbers = table.select_dtypes("number").iloc[:, :MOST_COLUMNS]
    return list(numbers.columns[numbers.notna().any()])


def row_labels(table: pd.DataFrame, offered: list[str]) -> list[str]:
    """The columns that only number or identify the rows, unless too little else would be left."""
    labels = [name for name in offered if _labels_rows(name, table[name].dropna())]
    return labels if len(offered) - len(labels) >= 2 else []


def _labels_rows(name: str, column: pd.Series) -> bool:
    values = column.to_numpy(dtype=float)
    if not (values == values.round()).all():
        return False
    if ID_NAME.search(name):
        return True
    if not column.is_unique:
        return False
    are_years = YEARS[0] <= values.min() and values.max() <= YEARS[1]
    counts_up = len(values) > 2 and bool((np.diff(values) == 1).all())
    return COUNTER_NAME.fullmatch(name) is not None or (counts_up and not are_years)


def report(name: str, table: pd.DataFrame, offered: list[str], labels: list[str]) -> str:
    """The notes on a table and its first rows, as HTML."""
    lines = [
        _(
            "{name}. Rows: {rows:,}. Columns: {columns:,}.",
            name=name,
            rows=len(table),
            columns=table.shape[1],
        ),
        *table.attrs["notes"],
    ]
    numeric = table.select_dtypes("number").columns
    unused = [*table.columns.drop(numeric), *numeric[:MOST_COLUMNS].drop(offered)]
    if unused:
        lines.append(_("Not numbers, so not offered below: {names}.", names=_listed(unused)))
    if len(numeric) > MOST_COLUMNS:
        lines.append(
            _(
                "Only the first {most_columns:,} columns of numbers are offered below.",
                most_columns=MOST_COLUMNS,
            )
        )
    if labels:
        lines.append(
            _(
                "Like a row number or an ID, so not a feature at first: {names}.",
                names=_listed(labels),
            )
        )
    gaps = [f"{name} ({count:,})" for name, count in table[offered].isna().sum().items() if count]
    if gaps:
        lines.append(_("Missing values: {names}.", names=_listed(gaps)))
    notes = "".join(f"<div>{escape(line)}</div>" for line in lines)
    rows = table.head(3).to_html(index=False, border=0, max_cols=30, na_rep="")
    return (
        f'<div class="explorer-notes">{notes}</div>'
        f'<div class="explorer-rows jp-RenderedHTMLCommon">{rows}</div>'
    )


def _listed(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[:MOST_NAMED], "…"]
    return ", ".join(names)
