"""The controls that choose a file, and say how to read it."""

from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import anywidget
import ipywidgets as widgets

from ...datasets import sample_file
from ...locale import _
from ...tables.grid import BLANKS

SAMPLE = ""  # in place of a path
SAMPLE_NAME = _("diabetes.csv (sample)")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xlsm")
HOW_TO_UPLOAD = _(
    "To add a file here, drag it into JupyterLab's file list on the left, beside this lesson."
)
AUTOMATIC = _("work it out")
SEPARATORS = {
    _("comma ,"): ",",
    _("semicolon ;"): ";",
    _("tab"): "\t",
    _("bar |"): "|",
    _("blanks {pattern}", pattern=BLANKS): BLANKS,
}
MARKS = {_("point: 1.5"): ".", _("comma: 1,5"): ","}


class Settings(TypedDict, total=False):
    """read_table's keywords."""

    sep: str | None
    decimal: str | None
    header: int | None
    encoding: str | None


class PageEvents(anywidget.AnyWidget):
    """Tells Python when the learner comes back to the lab, and keeps keys inside its lists."""

    _esm = Path(__file__).with_name("page.js")
    _css = Path(__file__).with_name("page.css")


class FilePicker(widgets.Box):
    """Calls `on_request` whenever a file is to be read."""

    def __init__(self, path: str, settings: Settings, on_request: Callable[[], None]) -> None:
        self.chosen, self._on_request = path, on_request
        self._elsewhere = [path] if path != SAMPLE else []
        self._version: tuple[int, int] | None = None
        self._busy = False

        self.files = widgets.Select(description=_("file"), rows=4)
        self.path = widgets.Text(
            description=_("or a path"),
            placeholder=_("type it, then press Enter"),
            continuous_update=False,
        )
        self.again = widgets.Button(description=_("Read again"), icon="refresh")
        self.sep = _dropdown("sep", SEPARATORS, settings.get("sep"))
        self.decimal = _dropdown("decimal", MARKS, settings.get("decimal"))
        self.header = _text("header", _("its line, or 0 for none"), settings.get("header"))
        self.encoding = _text("encoding", AUTOMATIC, settings.get("encoding"))
        self._setting_controls = [self.sep, self.decimal, self.header, self.encoding]
        events = PageEvents()
        hint = widgets.HTML(f'<div class="explorer-hint">{HOW_TO_UPLOAD}</div>')
        which = widgets.VBox([self.files, self.path, hint]).add_class("explorer-wide")
        how = widgets.VBox([*self._setting_controls, self.again, events]).add_class(
            "explorer-narrow"
        )
        super().__init__([which, how], layout={"flex_flow": "row wrap"})

        self._list_files()
        self.files.observe(self._file_clicked, "value")
        self.path.observe(self._path_typed, "value")
        self.again.on_click(self._read_again)
        for control in self._setting_controls:
            control.observe(self.request, "value")
        events.on_msg(self.look_again)

    @property
    def name(self) -> str:
        return SAMPLE_NAME if self.chosen == SAMPLE else Path(self.chosen).name

    def file(self) -> Path:
        return sample_file() if self.chosen == SAMPLE else Path(self.chosen)

    def settings(self) -> Settings:
        line = self.header.value.strip()
        if line and not line.isdecimal():
            raise ValueError(
                _("header must be the number of a line, or 0 for none, not {line!r}.", line=line)
            )
        return {
            "sep": self.sep.value or None,
            "decimal": self.decimal.value or None,
            "header": int(line) if line else None,
            "encoding": self.encoding.value.strip().strip('"') or None,
        }

    def request(self, _: object = None) -> None:
        if not self._busy:
            self._version = self._current_version()
            self._on_request()

    def look_again(self, *_: object) -> None:
        """Catch up with files that were uploaded or edited meanwhile."""
        self._list_files()
        if self._current_version() != self._version:
            self.request()

    def _read_again(self, _: object) -> None:
        self._list_files()
        self.request()

    def _current_version(self) -> tuple[int, int] | None:
        if self.chosen == SAMPLE:
            return None
        try:
            status = Path(self.chosen).expanduser().stat()
        except (OSError, RuntimeError):  # reading the file will say why
            return None
        return status.st_mtime_ns, status.st_size

    def _list_files(self) -> None:
        here = [file.name for file in Path().iterdir() if file.suffix.lower() in SUFFIXES]
        here = [name for name in here if not name.startswith((".", "~$"))]  # hidden and lock files
        paths = dict.fromkeys([*sorted(here, key=str.casefold), *self._elsewhere])
        options = ((SAMPLE_NAME, SAMPLE), *((path, path) for path in paths))
        self._busy = True
        self.files.options = options
        self.files.value = self.chosen
        self._busy = False

    def _file_clicked(self, _: object) -> None:
        if not self._busy:
            self._choose(self.files.value)

    def _path_typed(self, _: object) -> None:
        path = self.path.value.strip().strip("\"'")
        if path:
            self._choose(path)
            if self._version:  # an empty box lets the same path be entered again
                self.path.value = ""

    def _choose(self, path: str) -> None:
        if path != self.chosen:  # the settings belong to one file
            self._busy = True
            for control in self._setting_controls:
                control.value = ""
            self._busy = False
        if self._version is None and self.chosen in self._elsewhere:
            self._elsewhere.remove(self.chosen)  # a mistyped path need not stay in the list
        self.chosen = path
        if path != SAMPLE and path not in self._elsewhere:
            self._elsewhere.append(path)
        self._list_files()
        self.request()


def _dropdown(keyword: str, choices: dict[str, str], value: str | None) -> widgets.Dropdown:
    options = {AUTOMATIC: "", **choices}
    if value and value not in options.values():
        options[repr(value)] = value
    return widgets.Dropdown(description=keyword, options=list(options.items()), value=value or "")


def _text(keyword: str, hint: str, value: str | int | None) -> widgets.Text:
    typed = "" if value is None else str(value)
    return widgets.Text(typed, description=keyword, placeholder=hint, continuous_update=False)
