"""Make a notebook show pictures and words, not dead widgets, when it is opened again."""

from typing import Any

from .locale import _

WIDGET = "application/vnd.jupyter.widget-view+json"
OURS = (
    "course_utils"  # in an output's metadata: its picture or its words can stand in for its widget
)


def before_save(model: dict[str, Any], **context: Any) -> None:
    """Jupyter's pre-save hook. It drops the pointers to our widgets, and to `interact`'s unless
    the widgets' state is saved too. Other libraries' widgets are left as they are."""
    if model.get("type") != "notebook" or not model.get("content"):
        return
    has_state = "widgets" in model["content"].get("metadata", {})
    for cell in model["content"].get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET not in data:
                continue
            if OURS in output.get("metadata", {}):
                del data[WIDGET]
            elif "".join(data.get("text/plain", "")).startswith("interactive(") and not has_state:
                output["data"] = {"text/plain": _("Run this cell to get its sliders.")}
