"""A widget that saves as words or a picture, and frees its memory when its cell is run again."""

from pathlib import Path
from typing import Any, ClassVar

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.core.getipython import get_ipython

from ..locale import _
from ..saving import OURS, WIDGET


class Notice(anywidget.AnyWidget):
    """Unseen until the kernel has gone. Its script also looks after the panel's keys."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    _css = Path(__file__).with_suffix(".css").read_text("utf-8")

    sentence = traitlets.Unicode(
        _("The kernel has stopped, so this is only a picture. Run the cell to make it live.")
    ).tag(sync=True)


class Panel(widgets.VBox):
    """A notebook keeps its `summary`."""

    # For each cell of each browser tab: its latest run, and the panels that the run made.
    _made: ClassVar[dict[tuple[str, str], tuple[str, list["Panel"]]]] = {}
    summary = ""
    _ipython_display_ = None  # ipywidgets 7 would display itself by this, without the picture

    def __init__(self, children: list[widgets.Widget]) -> None:
        super().__init__([Notice(), *children])
        if kernel := getattr(get_ipython(), "kernel", None):
            request = kernel.get_parent()
            tab, this_run = request["header"]["session"], request["header"]["msg_id"]
            cell = request["metadata"].get("cellId") or request["content"].get("code")
            run, panels = self._made.get((tab, cell), ("", []))
            if run != this_run:
                while panels:
                    panels.pop().close()
            self._made[tab, cell] = (this_run, [*panels, self])

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {WIDGET: view, "text/plain": self.summary}, {OURS: {}}

    def __repr__(self) -> str:
        return self.summary

    def close(self) -> None:
        if self.comm is not None:
            _close_parts(self)
            super().close()
            self.children = ()  # IPython's Out keeps the closed widget alive


def _close_parts(widget: widgets.Widget) -> None:
    widget.unobserve_all()
    for name in ("layout", "style", "children"):
        parts = getattr(widget, name, ())
        for part in parts if isinstance(parts, tuple) else [parts]:
            _close_parts(part)
            part.close()
