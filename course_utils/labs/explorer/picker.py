"""The controls that choose a file, and say how to read it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ...datasets import sample_file
from ...locale import _
from ...tables.grid import BLANKS
from .contents import Keywords

SAMPLE = str(sample_file())
SAMPLE_NAME = _("diabetes.csv (sample)")
# Hidden files begin with a dot, and Excel's lock files with ~$.
TABLE_FILE = re.compile(
    r"(?!\.|~\$).*\.(csv|tsv|tab|txt|dat|data|xlsx|xlsm|xls|ods)", re.IGNORECASE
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


class FilePicker:
    def __init__(self, path: str, keywords: Keywords) -> None:
        self.files = widgets.Select(description=_("file"), rows=4)
        self.path = _text(_("or a path"), _("type it, then press Enter"))
        self.again = widgets.Button(description=_("Read again"), icon="refresh")
        self.sep = _with_choices(widgets.Dropdown(description="sep"), SEPARATORS, keywords.sep)
        self.decimal = _with_choices(
            widgets.Dropdown(description="decimal"), MARKS, keywords.decimal
        )
        self.sheet = _with_choices(widgets.Dropdown(description="sheet"), {}, keywords.sheet)
        self.header = _text("header", _("its line, or 0 for none"), keywords.header)
        self.last = _text("last", _("the last line of data"), keywords.last)
        self.encoding = _text("encoding", AUTOMATIC, keywords.encoding)
        self.keyword_controls = [getattr(self, keyword) for keyword in Keywords._fields]
        self.list_files(path)

    @property
    def name(self) -> str:
        return SAMPLE_NAME if self.files.value == SAMPLE else Path(self.files.value).name

    def keywords(self) -> Keywords:
        typed = Keywords(*(control.value or None for control in self.keyword_controls))
        return typed._replace(header=_line_number(self.header), last=_line_number(self.last))

    def list_files(self, chosen: str) -> None:
        """The sample, the tables beside the notebook, and the chosen one wherever it is."""
        here = sorted(filter(TABLE_FILE.fullmatch, os.listdir()), key=str.casefold)
        paths = {path: path for path in [*here, chosen] if path != SAMPLE}
        self.files.options = [(SAMPLE_NAME, SAMPLE), *paths.items()]
        self.files.value = chosen

    def list_sheets(self, names: Sequence[str]) -> None:
        _with_choices(self.sheet, {name: name for name in names}, self.sheet.value)


def _with_choices(
    dropdown: widgets.Dropdown, choices: dict[str, str], value: str | None
) -> widgets.Dropdown:
    if value and value not in choices.values():
        choices = choices | {value: value}
    dropdown.options = [(AUTOMATIC, ""), *choices.items()]
    dropdown.value = value or ""
    return dropdown


def _text(label: str, hint: str, value: str | int | None = None) -> widgets.Text:
    typed = "" if value is None else str(value)
    return widgets.Text(typed, description=label, placeholder=hint, continuous_update=False)


def _line_number(box: widgets.Text) -> Any:
    """A number, or None. Anything else goes to the reader as typed, to be refused there."""
    return int(box.value) if box.value.strip().isdecimal() else box.value or None
