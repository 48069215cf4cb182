"""The explorer: its controls, and under them its result."""

from collections.abc import Callable
from html import escape
from os import PathLike, fspath

import ipywidgets as widgets
import pandas as pd
from IPython.display import DisplayHandle, display

from ... import draw, live
from ..._arrays import Array
from ...locale import _
from ...tables.reader import read_quietly
from .analysis import Choice, Result, analyse
from .picker import SAMPLE, FilePicker, Settings
from .recipe import recipe
from .report import offered_columns, report, row_labels

Output = tuple[dict[str, str], dict[str, object]]  # a notebook output's data and metadata
NO_TABLE = pd.DataFrame()  # made now, since Python may be shutting down when an explorer closes
NOTHING: Output = ({"text/plain": ""}, {})


class Controls(live.Panel):
    """A saved notebook shows a line of advice in their place."""

    def __init__(self, children: list[widgets.Widget], on_close: Callable[[], None]) -> None:
        self._on_close = on_close
        super().__init__(children)
        self.add_class("explorer")
        self.summary = _("Run this cell to choose a file and its columns.")
        (ax,) = draw.panels(width=4.2, height=0.4)
        ax.set_axis_off()
        ax.text(0, 0.5, self.summary, va="center", style="italic")
        self.picture = draw.png(draw.render(ax))

    def close(self) -> None:
        if self.comm is not None:  # it is closed again when it is deleted
            super().close()
            self._on_close()


class Explorer:
    """Opens on `path`, or on a sample. The keywords are read_table's, and belong to that file.

    `table` is the file as read. `X` and `y` are the complete rows of the chosen columns.
    """

    def __init__(
        self,
        path: str | PathLike[str] | None = None,
        *,
        sep: str | None = None,
        decimal: str | None = None,
        header: int | None = None,
        encoding: str | None = None,
    ) -> None:
        self.table, self.summary, self.code = pd.DataFrame(), "", ""
        self._result: Result | None = None
        self._labels: list[str] = []
        self._handles: list[DisplayHandle] = []
        self._busy = False
        self._read_from: str | None = None

        settings = Settings(sep=sep, decimal=decimal, header=header, encoding=encoding)
        self.picker = FilePicker(fspath(path) if path else SAMPLE, settings, self._read)
        self.refusal, self.report = widgets.HTML(), widgets.HTML()
        self.features = widgets.SelectMultiple(description=_("features"), rows=6)
        self.target = widgets.Select(description=_("target"), rows=6)
        self.scale = widgets.Checkbox(True, description=_("standardise for PCA"), indent=False)
        self.reset = live.reset_button(self._reset)
        self._choices = widgets.Box(
            [
                widgets.VBox([self.features]).add_class("explorer-wide"),
                widgets.VBox([self.target]).add_class("explorer-wide"),
                widgets.VBox([self.scale, self.reset], layout={"width": "170px"}),
            ],
            layout={"flex_flow": "row wrap"},
        )
        self.scale.layout.width = "auto"
        parts = [self.picker, self.refusal, self.report, self._choices]
        self.controls = Controls(parts, on_close=self._forget)
        for control in (self.features, self.target, self.scale):
            control.observe(self._analyse, "value")
        self.picker.request()

    @property
    def X(self) -> Array:
        return self._require_result().X

    @property
    def y(self) -> Array:
        return self._require_result().y

    def _require_result(self) -> Result:
        if self._result is None:
            raise ValueError(_("The explorer has no result yet. {summary}", summary=self.summary))
        return self._result

    def _read(self) -> None:
        try:
            self.table = read_quietly(self.picker.file(), **self.picker.settings())
        except (ValueError, OSError) as error:
            self.table, self.report.value = pd.DataFrame(), ""
            self._choices.layout.display = "none"
            self._refuse(str(error))
            return
        offered = offered_columns(self.table)
        self._labels = row_labels(self.table, offered)
        self.report.value = report(self.picker.name, self.table, offered, self._labels)
        self._choices.layout.display = None
        same_file = self._read_from == self.picker.chosen
        self._read_from = self.picker.chosen
        if same_file and tuple(offered) == self.target.options:
            self._analyse()
        else:
            self._offer(offered, self.scale.value)

    def _reset(self, _: object) -> None:
        self._offer(list(self.target.options), scale=True)

    def _offer(self, offered: list[str], scale: bool) -> None:
        """Offer these columns, and predict the last from the others."""
        measured = [name for name in offered if name not in self._labels]
        self._busy = True  # several changes, one analysis
        self.scale.value = scale
        self.features.options = self.target.options = offered
        self.features.value = measured
        self.target.value = measured[-1] if measured else None
        self._busy = False
        self._analyse()

    def _analyse(self, change: object = None) -> None:
        if self._busy:
            return
        if len(self.target.options) < 2:
            self._refuse(_("The lab needs at least two columns of numbers."))
            return
        picked = set(self.features.value) - {self.target.value}
        features = [name for name in self.features.options if name in picked]
        choice = Choice(features, self.target.value, self.scale.value)
        try:
            self._result = analyse(self.table, choice)
        except ValueError as error:
            self._refuse(str(error))
            return
        self.refusal.value = ""
        heading = _(
            "{name}, with the target {target}.", name=self.picker.name, target=choice.target
        )
        self.summary = f"{heading} {self._result.reading}"
        self.code = recipe(self.picker.chosen, self.picker.settings(), self.table, choice)
        self._update()

    def _refuse(self, cause: str) -> None:
        self._result, self.code = None, ""
        self.summary = f"{self.picker.name}: {cause}"
        self.refusal.value = f'<div role="alert">{escape(self.summary)}</div>'
        self._update()

    def _outputs(self) -> list[Output]:
        """The picture, its reading and the code."""
        if self._result is None:
            return [NOTHING, _paragraph(_("No result for {name}.", name=self.picker.name)), NOTHING]
        alt = _("The rows seen by PCA, the held-out predictions, and their residuals.")
        picture = draw.picture_bundle(self._result.picture, alt)
        return [picture, _paragraph(self.summary), ({"text/plain": self.code}, {})]

    def _ipython_display_(self) -> None:
        """The result is ordinary output, not a widget, so the notebook saves its latest state."""
        display(self.controls)
        self._handles = self._handles or [DisplayHandle() for _ in self._outputs()]
        for handle, (data, metadata) in zip(self._handles, self._outputs(), strict=True):
            handle.display(data, metadata=metadata, raw=True)

    def _update(self) -> None:
        for handle, (data, metadata) in zip(self._handles, self._outputs(), strict=False):
            handle.update(data, metadata=metadata, raw=True)

    def _forget(self) -> None:
        """IPython keeps an old explorer alive, but need not keep its data."""
        self.table, self._result = NO_TABLE, None
        self.summary = _("Its cell was run again, which made a new explorer.")

    def __repr__(self) -> str:
        return self.summary


def _paragraph(text: str) -> Output:
    """The class stops a name such as $x$ from being set as mathematics."""
    return {"text/html": f'<p class="mathjax_ignore">{escape(text)}</p>', "text/plain": text}, {}
