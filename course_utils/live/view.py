"""The widget that shows a lab's picture and reading, and reports drags."""

from pathlib import Path

import anywidget
import traitlets

from ..locale import _

HERE = Path(__file__).parent


class View(anywidget.AnyWidget):
    """view.js knows nothing of Jupyter, and widget.js joins the two."""

    _esm = "\n".join((HERE / name).read_text("utf-8") for name in ("view.js", "widget.js"))
    _css = "\n".join((HERE / name).read_text("utf-8") for name in ("view.css", "widget.css"))

    label = traitlets.Unicode(_("Full screen")).tag(sync=True)
    scene = traitlets.Dict().tag(sync=True)
    sliders = traitlets.Dict().tag(sync=True)  # the id of each one's model
    pictures = traitlets.List(traitlets.Unicode()).tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)  # picture and reading together: a move is one message
