"""The explorer: its controls, and under them its result."""

from collections.abc import Callable
from html import escape
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import pandas as pd
from IPython.display import DisplayHandle, display

from ... import draw, live
from ..._arrays import Array
from ...locale import _
from .analysis import Choice, analyse, complete_rows
from .contents import Contents, Keywords, abridged, contents_of
from .picker import SAMPLE, FilePicker
from .recipe import recipe

Output = tuple[dict[str, str], dict[str, object]]  # a notebook output's data and metadata
NOTHING: Output = ({"text/plain": ""}, {})
HINT = _(
    "To add a file, drag it into JupyterLab's file list, beside this lesson, and press Read again."
)
ALT = _("The rows seen by PCA, the held-out predictions, and their residuals.")


class Page(anywidget.AnyWidget):
    """Brings the lab's style, and keeps keys inside its lists."""

    _esm = Path(__file__).with_name("keys.js")
    _css = Path(__file__).with_name("page.css")


class Explorer:
    """Opens on `path`, or on a sample. The keywords are read_table's, and belong to that file.

    `table` is the file as it now is. `X` and `y` are the complete rows of the chosen columns, and
    `source` names them.
    """

    def __init__(self, path: str | PathLike[str] | None = None, **keywords: Any) -> None:
        self.picker = picker = FilePicker(fspath(path or SAMPLE), Keywords(**keywords))
        self.refusal = widgets.HTML()
        self.preview = widgets.HTML().add_class("explorer-preview")
        self.notes = widgets.HTML().add_class("explorer-notes")
        self.features = widgets.SelectMultiple(description=_("features"), rows=6)
        self.target = widgets.Select(description=_("target"), rows=6)
        self.scale = widgets.Checkbox(True, description=_("standardise for PCA"), indent=False)
        self.reset = live.reset_button(lambda button: self._update(self._reset))
        self._columns = _row([self.features], [self.target], [self.scale, self.reset])
        self.controls = _panel(
            _row(
                [picker.files, picker.path, widgets.HTML(HINT)],
                [picker.sep, picker.decimal, picker.encoding, picker.again],
            ),
            self.refusal,
            _row([self.preview], [picker.sheet, picker.header, picker.last]),
            self.notes,
            self._columns,
        )

        picker.again.on_click(lambda button: self._update())
        picker.files.observe(lambda change: self._update(self._start_afresh), "value")
        picker.path.observe(lambda change: self._update(self._take_path), "value")
        for control in [*picker.keyword_controls, self.features, self.target, self.scale]:
            control.observe(lambda change: self._update(), "value")
        self._handles: list[DisplayHandle] = []
        self._busy = False
        self._update()

    @property
    def table(self) -> pd.DataFrame:
        return self._catch_up().table.copy()

    @property
    def X(self) -> Array:
        return self._data()[0]

    @property
    def y(self) -> Array:
        return self._data()[1]

    @property
    def source(self) -> str:
        return _(
            "{name}: {rows:,} rows, with the target {target} and the features {features}.",
            name=self.picker.name,
            rows=len(self.y),
            target=self.target.value,
            features=", ".join(abridged(self._choice().features)),
        )

    def _data(self) -> tuple[Array, Array]:
        table = self._catch_up().table
        if not self.code:
            raise ValueError(_("The explorer has no result yet. {summary}", summary=self.summary))
        return complete_rows(table, self._choice())

    def _catch_up(self) -> Contents:
        """A later cell gets the file as it now is, so the lab must show that too."""
        if self._contents() is not self._shown:
            self._update()
        return self._shown

    def _contents(self) -> Contents:
        try:
            return contents_of(self.picker.files.value, self.picker.keywords())
        except (ValueError, OSError) as error:
            return Contents(refusal=str(error))

    def _choice(self) -> Choice:
        picked = set(self.features.value) - {self.target.value}
        features = [name for name in self.features.options if name in picked]
        return Choice(features, self.target.value, self.scale.value)

    def _take_path(self) -> None:
        path = self.picker.path.value.strip().strip("\"'")
        self.picker.path.value = ""
        if path:
            self.picker.list_files(path)
            self._start_afresh()

    def _start_afresh(self) -> None:
        """The keywords and the chosen columns belong to one file."""
        for control in self.picker.keyword_controls:
            control.value = ""
        self.features.options = self.target.options = ()

    def _reset(self) -> None:
        self.features.options = self.target.options = ()
        self.scale.value = True

    def _update(self, move: Callable[[], None] | None = None) -> None:
        """Make the move, and show everything once, however many controls change meanwhile."""
        if self._busy:
            return
        self._busy = True
        try:
            if move:
                move()
            self._show(self._contents())
        finally:
            self._busy = False

    def _show(self, contents: Contents) -> None:
        self._shown, name = contents, self.picker.name
        self.picker.list_files(self.picker.files.value)
        self.picker.list_sheets(contents.sheets)
        self.preview.value = contents.preview
        self.notes.value = "<br>".join(map(escape, contents.notes))
        self._columns.layout.display = "none" if contents.refusal else None
        try:
            if contents.refusal:
                raise ValueError(contents.refusal)
            self._offer(contents)
            choice = self._choice()
            picture, result = analyse(contents.table, choice)
        except ValueError as error:
            self.summary, self.code = f"{name}: {error}", ""
            self.refusal.value = f'<div role="alert">{escape(self.summary)}</div>'
            self._outputs = [NOTHING, _paragraph(_("No result for {name}.", name=name)), NOTHING]
        else:
            heading = _("{name}, with the target {target}.", name=name, target=choice.target)
            self.summary, self.refusal.value = f"{heading} {result}", ""
            self.code = recipe(
                self.picker.files.value, self.picker.keywords(), contents.table, choice
            )
            self._outputs = [
                draw.picture_bundle(picture, ALT),
                _paragraph(self.summary),
                ({"text/plain": self.code}, {}),
            ]
        for handle, (data, metadata) in zip(self._handles, self._outputs, strict=False):
            handle.update(data, metadata=metadata, raw=True)

    def _offer(self, contents: Contents) -> None:
        """The chosen columns stay while the file has them. At first the last is the target."""
        if self.target.options == contents.offered:
            return
        target = self.target.value
        features = [name for name in self.features.value if name in contents.offered]
        if target not in contents.offered or not features:
            features = [name for name in contents.offered if name not in contents.labels]
            target = features[-1]
        self.features.options = self.target.options = contents.offered
        self.features.value, self.target.value = features, target

    def _ipython_display_(self) -> None:
        """The result is ordinary output, not a widget, so the notebook saves its latest state."""
        self._catch_up()
        display(self.controls)
        self._handles = self._handles or [DisplayHandle() for output in self._outputs]
        for handle, (data, metadata) in zip(self._handles, self._outputs, strict=True):
            handle.display(data, metadata=metadata, raw=True)

    def __repr__(self) -> str:
        return self.summary


def _row(*columns: list[widgets.Widget]) -> widgets.Box:
    """Side by side. The last column is narrow, and the others share the rest."""
    return widgets.Box([widgets.VBox(column) for column in columns]).add_class("explorer-row")


def _panel(*parts: widgets.Widget) -> live.Panel:
    """A saved notebook shows a line of advice in the controls' place."""
    panel = live.Panel([*parts, Page()]).add_class("explorer")
    panel.summary = _("Run this cell to choose a file and its columns.")
    return panel


def _paragraph(text: str) -> Output:
    """The class stops a name such as $x$ from being set as mathematics."""
    return {"text/html": f'<p class="mathjax_ignore">{escape(text)}</p>', "text/plain": text}, {}
