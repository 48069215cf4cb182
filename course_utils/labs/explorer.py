"""Lesson 09: choose a file and its columns."""

from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from .. import draw, live
from ..datasets import sample_file
from ..tables import file_bytes, parse
from .analysis import analyse

MOST_COLUMNS = 2000  # a list box takes time that grows with the square of its length


class Explorer(live.Panel):
    """Opens on `path`, or on a sample. `options` are read_table's. The file read is `.table`."""

    def __init__(self, path: str | PathLike[str] | None = None, **options: Any) -> None:
        self.upload = widgets.FileUpload(description="Upload")
        self.path = widgets.Text(description="or a path", continuous_update=False)
        marks = [("work it out", ""), ("point: 1.5", "."), ("comma: 1,5", ",")]
        self.decimal = widgets.Dropdown(
            description="decimal", options=marks, value=options.pop("decimal", "")
        )
        self.features = widgets.SelectMultiple(description="features", rows=6)
        self.target = widgets.Dropdown(description="target")
        self.scale = widgets.Checkbox(True, description="standardise for PCA")
        self.report, self.reading = widgets.HTML(), widgets.HTML()
        self.image = widgets.Image(layout={"width": "100%", "max_width": "960px"})
        self.reset = live.reset_button(lambda _: self._choose(self.target.options, scale=True))
        wrap = {"flex_flow": "row wrap"}
        files = widgets.Box([self.upload, self.path, self.decimal], layout=wrap)
        choices = widgets.VBox([self.target, self.scale, self.reset])
        columns = widgets.Box([self.features, choices], layout=wrap)
        super().__init__([files, self.report, columns, self.image, self.reading])
        self.table, self._options, self._loading = pd.DataFrame(), options, False
        self.upload.observe(self._uploaded, "value")
        self.path.observe(lambda _: self._open(self.path.value.strip().strip('"')), "value")
        self.decimal.observe(self._read, "value")
        for control in (self.features, self.target, self.scale):
            control.observe(self._analyse, "value")
        self._open(path)

    def _uploaded(self, _: Any) -> None:
        for file in self.upload.value:
            self._file: tuple[str, Any] = (file["name"], file["content"].tobytes())
            self._read()

    def _open(self, path: str | PathLike[str] | None) -> None:
        self._file = (str(path), Path(path)) if path else ("diabetes.csv", sample_file())
        self._read()

    def _read(self, _: Any = None) -> None:
        name, source = self._file
        try:
            data = source if isinstance(source, bytes) else file_bytes(source)
            self.table = parse(data, name, decimal=self.decimal.value or None, **self._options)
            problem = ""
        except (ValueError, OSError) as error:
            self.table, problem = pd.DataFrame(), str(error)
        usable = [c for c in self.table.select_dtypes("number") if self.table[c].notna().any()]
        self.report.value = (
            _paragraphs([problem]) if problem else _preview(name, self.table, usable)
        )
        self._choose(usable[:MOST_COLUMNS], self.scale.value)

    def _choose(self, usable: list[str], scale: bool) -> None:
        """Offer these columns, and predict the last from all the others."""
        self._loading = True  # several changes, one analysis
        self.scale.value = scale
        self.features.options = self.target.options = usable
        self.features.value, self.target.value = usable, usable[-1] if usable else None
        self._loading = False
        self._analyse()

    def _analyse(self, _: Any = None) -> None:
        if self._loading:
            return
        try:
            if len(self.target.options) < 2:
                raise ValueError("Choose a file with at least two columns of numbers.")
            chosen = list(self.features.value), self.target.value, self.scale.value
            ax, self.summary = analyse(self.table, *chosen)
        except ValueError as error:
            (ax,), self.summary = draw.panels(width=9.6), str(error)
            ax.set_axis_off()
        self.image.value = self.picture = draw.png(draw.render(ax))
        self.reading.value = _paragraphs([self.summary])

    def close(self) -> None:
        super().close()
        for name in ("table", "_file", "upload", "image"):
            self.__dict__.pop(name, None)


def _preview(name: str, table: pd.DataFrame, usable: list[str]) -> str:
    lines = [f"{name}: {len(table):,} rows and {table.shape[1]:,} columns.", *table.attrs["notes"]]
    if unused := list(table.columns.drop(usable)):
        lines.append(f"Not numbers, so not offered below: {', '.join(unused)}.")
    if len(usable) > MOST_COLUMNS:
        lines.append(f"Only the first {MOST_COLUMNS:,} columns of numbers are offered below.")
    if (gaps := table[usable].isna().sum()).any():
        lines.append(
            "Missing values: " + ", ".join(f"{n} in {c}" for c, n in gaps[gaps > 0].items())
        )
    rows = table.head(4).to_html(index=False, border=0, max_cols=30, na_rep="")
    return (
        f'{_paragraphs(lines)}<div class="jp-RenderedHTMLCommon" style="overflow:auto">{rows}</div>'
        f"In plain pandas: <code>{escape(table.attrs['pandas'])}</code>"
    )


def _paragraphs(lines: list[str]) -> str:
    return "".join(f'<div style="line-height:1.6">{escape(line)}</div>' for line in lines)
