"""Make a notebook show pictures, not dead widgets, when it is opened again."""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
OURS = "course_utils"  # in an output's metadata: its picture can stand in for its widget


def keep_pictures(notebook: dict[str, Any]) -> None:
    """Drop the pointers to our live widgets. Other libraries' widgets are left as they are."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            if OURS in output.get("metadata", {}):
                output.get("data", {}).pop(WIDGET, None)


def before_save(model: dict[str, Any], **_: Any) -> None:
    """Jupyter's pre-save hook."""
    if model.get("type") == "notebook" and model.get("content"):
        keep_pictures(model["content"])
