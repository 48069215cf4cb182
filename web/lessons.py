"""A notebook as a page: its live cells are marked, and what they need is written beside it."""

import ast
import hashlib
import io
import json
import pickle
import re
from base64 import b64decode
from html import escape
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output
from PIL import Image

from course_utils import draw
from course_utils.live import ModelLab, still
from course_utils.saving import OURS

from .in_page.cells import Step
from .in_page.lab import LabState
from .recording import Recorder, last_call

EXERCISE = re.compile(r"""exercise\(["'](\w+)["']\)\.check\(""")
# A teacher's own exercises are not live, so a list of checks that names one cannot be.
BY_NAME = re.compile(r"""progress\((\s*["']\w+["'],?)*\s*\)""")


def kind_of(cell: NotebookNode) -> str:
    if cell.cell_type != "code":
        return "text"
    if "draw.show(" in cell.source:
        return "illustration"
    if EXERCISE.search(cell.source):
        return "exercise"
    try:
        if not ast.parse(cell.source).body:  # only a comment, which invites the learner's own work
            return "spare"
    except SyntaxError:  # a %magic, which only IPython can run
        return "illustration"
    call = last_call(cell.source)
    if call.endswith("_lab"):
        return "lab"
    if any(map(_stands_for_controls, cell.outputs)):
        return "widget"
    return "progress" if call == "progress" and BY_NAME.search(cell.source) else "code"


class LessonPage:
    """`download` is the notebook to take away, in the folder that the page will be in."""

    def __init__(self, notebook: NotebookNode, download: Path, words: dict[str, str]) -> None:
        self.notebook, self.download, self.words = notebook, download, words
        self.steps: list[Step] = []
        self.live: list[dict[str, Any]] = []

    def convert(self, language: str, runtime: str) -> None:
        cells = self.notebook.cells
        if cells[-1].cell_type == "markdown" and cells[-1].source.startswith("---"):
            del cells[-1]  # the theme has its own links to the previous and the next page
        kinds = [kind_of(cell) for cell in cells]
        recorder = Recorder() if {"exercise", "lab", "spare"} & set(kinds) else None
        for cell, kind in zip(cells, kinds, strict=True):
            if kind not in ("text", "illustration") and recorder:
                kind = self._record(recorder, cell, kind)
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                cell.metadata.tags = ["hide-input"]
            if kind == "widget":
                kept = [output for output in cell.outputs if not _says_run_me(output)]
                note = f'<p class="note">{escape(self.words["widget"])}</p>'
                cell.outputs = [*kept, _html_output(note)]
            if kind != "text":
                cell.outputs = [self._described(output) for output in cell.outputs]
        self._add_under_title(self._scripts(language, runtime))

    def add_banner(self, installing: str, wheel: str) -> None:
        """What can be done on this page, where the answers live, and how to take them away."""
        words, name = self.words, escape(self.download.name)
        about = words["live_page" if self.live else "still_page"].format(link=installing)
        link = f'<a id="download" href="{name}" download="{name}" data-wheel="{wheel}">'
        keeping = f" {escape(words['keeping'])}" if self.live else ""
        download = f"<p>{link}{escape(words['download'])}</a>{keeping}</p>"
        self._add_under_title(
            f"```{{container}} about-page no-search\n\n{about}\n\n{download}\n```"
        )

    def _add_under_title(self, markdown: str) -> None:
        first = self.notebook.cells[0]
        title, _, rest = first.source.partition("\n")
        first.source = f"{title}\n\n{markdown}\n{rest}"

    def _record(self, recorder: Recorder, cell: NotebookNode, kind: str) -> str:
        """Returns the kind that the cell turned out to be."""
        step, result = recorder.run(cell.id, cell.source)
        self.steps.append(step)
        if kind == "lab" and not isinstance(result, ModelLab):
            return "widget"
        if kind in ("code", "widget"):
            return kind
        step.live = True
        live = {"id": cell.id, "kind": kind, "source": cell.source}
        if isinstance(result, ModelLab):
            step.lab = recorder.record(cell.source, result)
            live["lab"], shown = self._lab(result, step.lab.labels), self._snapshot(result)
            if step.lab.editable:
                live["key"] = self._key(step.lab.function, cell.source)
        elif kind == "spare":
            live["key"], shown = f"{self.download.stem}/spare", ""
        else:
            shown = "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)
            if exercise := EXERCISE.search(cell.source):
                live["key"] = exercise[1]
        self.live.append(live)
        cell.metadata.tags = ["remove-input"] if kind == "progress" else []
        cell.outputs = [_html_output(f'<div data-cell="{escape(cell.id)}">{shown}</div>')]
        if kind == "spare":
            note = escape(self.words["spare"])
            cell.outputs.append(_html_output(f'<p class="note no-search">{note}</p>'))
        return kind

    def _described(self, output: NotebookNode) -> NotebookNode:
        """MyST-NB would drop a picture's text alternative."""
        if "image/png" not in output.get("data", {}):
            return output
        about = output.metadata.get("image/png", {})
        png = b64decode(output.data["image/png"])
        return _html_output(self._image(png, about.get("alt", ""), about.get("width")))

    def _image(self, png: bytes, alt: str, width: int | None) -> str:
        """With its size, so that the text does not move when it arrives."""
        picture = Image.open(io.BytesIO(png))
        width = width or picture.width
        size = f'width="{width}" height="{round(width * picture.height / picture.width)}"'
        return f'<img src="{self._write(png, "png")}" {size} alt="{escape(alt)}">'

    def _key(self, function: str, source: str) -> str:
        """What an edited lab is saved under. Unlike the cell's id, it outlasts a new edition."""
        names = re.findall(r"(?m)^(?:def )?(\w+)(?:\(.*:$| =)", source)
        key = "/".join([self.download.stem, function, *names])
        while any(cell.get("key") == key for cell in self.live):
            key += "+"
        return key

    def _lab(self, lab: ModelLab, labels: dict[str, str]) -> dict[str, Any]:
        pieces = [b64decode(address.partition(",")[2]) for address in lab.view.pictures]
        pictures = [self._write(piece, "png") for piece in pieces]
        return LabState(lab.model, lab.scene, labels).opening() | {"pictures": pictures}

    def _snapshot(self, lab: ModelLab) -> str:
        """What shows until the script has run, or if it never does."""
        png = still.snapshot(lab._still, lab._shapes(), caption="")
        picture = self._image(png, lab.scene.alt, lab.scene.strips[-1][1] // draw.DENSITY)
        return f'{picture}<div class="lab-reading">{escape(lab.reading)}</div>'

    def _scripts(self, language: str, runtime: str) -> str:
        words, blocks = self.words, ["```{container} no-search"]
        lesson = {"language": language, "words": words, "cells": self.live}
        if self.live:
            lesson["steps"] = self._write(pickle.dumps((self.steps, words)), "bin")
            blocks.append(f"<div><noscript>{escape(words['no_script'])}</noscript></div>")
        data = json.dumps(lesson, ensure_ascii=False).replace("<", r"\u003c")
        blocks += [
            f'<script type="application/json" id="lesson">{data}</script>',
            f'<script defer src="{runtime}/page.js"></script>',
        ]
        return "\n\n".join([*blocks, "```\n"])

    def _write(self, content: bytes, extension: str) -> str:
        """Save a file under a name that changes with it, and return its address."""
        address = f"files/{hashlib.sha256(content).hexdigest()[:16]}.{extension}"
        path = self.download.parent / address
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return address


def _stands_for_controls(output: NotebookNode) -> bool:
    """In a saved notebook, a picture or a line that says to run the cell takes a widget's place."""
    line = output.get("data", {}).get("text/latex", "")
    return OURS in output.get("metadata", {}) or line.startswith(r"$\textsf")


def _says_run_me(output: NotebookNode) -> bool:
    return _stands_for_controls(output) and "image/png" not in output.data


def _html_output(html: str) -> NotebookNode:
    return new_output("display_data", {"text/html": html})
