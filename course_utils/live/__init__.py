"""Sliders, handles and a matplotlib figure, joined into one fast widget.

What stands still is drawn once. A move of one of the course's labs sends only what moves, as SVG.

lab.py       the widget that every lab is
artists.py   Lab: a teacher's lab, whose moving parts are matplotlib artists
models.py    ModelLab: one of the course's labs, whose moving parts come from a numpy model
sliders.py   the controls
still.py     the picture of what stands still, and the snapshot that a notebook saves
view.py      the widget that shows them, and reports drags
panel.py     saving as a picture, and closing when the cell is run again
"""

from .artists import Lab
from .models import Look, ModelLab, handle, label, layer
from .panel import Panel
from .sliders import choices, iterations, log_slider, reset_button, slider

__all__ = [
    "Lab",
    "Look",
    "ModelLab",
    "Panel",
    "choices",
    "handle",
    "iterations",
    "label",
    "layer",
    "log_slider",
    "reset_button",
    "slider",
]
