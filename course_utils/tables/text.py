"""A file's contents as text."""

import io
import zipfile
from pathlib import Path

import chardet
import pandas as pd

from ..locale import _

LIMIT_MB = 200
WORKBOOKS = (".xlsx", ".xlsm")
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
GUESSES = ["cp1252", "gb18030", "big5hkscs", "cp932"]  # Western, Chinese (two kinds), Japanese


def require_small(size: int) -> None:
    megabytes = size / 2**20
    if megabytes > LIMIT_MB:
        raise ValueError(
            _(
                "The file holds {megabytes:,.1f} MB, over the limit of {limit_mb} MB.",
                megabytes=megabytes,
                limit_mb=LIMIT_MB,
            )
        )


def decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    notes = []
    if encoding is None:
        found = chardet.detect(
            _lines_beyond_ascii(data), include_encodings=UNICODE + GUESSES, compat_names=False
        )
        encoding = found["encoding"] or "utf-8"
        if encoding not in UNICODE:
            notes.append(
                _(
                    'Guessed encoding="{encoding}". If words are garbled, set encoding to one of '
                    "these: {others}.",
                    encoding=encoding,
                    others=", ".join(GUESSES),
                )
            )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except LookupError:
        raise ValueError(
            _(
                'encoding={encoding!r} is not a known encoding. A usual one is "utf-8".',
                encoding=encoding,
            )
        ) from None
    except UnicodeError:
        raise ValueError(_not_text(encoding)) from None
    if "\0" in text or text.startswith("%PDF"):
        raise ValueError(_not_text(encoding))
    return text.removeprefix("\ufeff"), notes


def _lines_beyond_ascii(data: bytes) -> bytes:
    """Lines of digits say nothing about the encoding, and would drown the few that do."""
    if data.isascii():
        return b""
    return b"\n".join(line for line in data.splitlines() if not line.isascii())


def _not_text(encoding: str) -> str:
    return _(
        "The file is not text in {encoding}. If it is a picture, a document or an old workbook, "
        "save the table as .xlsx or as CSV UTF-8. If it is text, set encoding to the right one.",
        encoding=encoding,
    )


def first_sheet(file: Path, decimal: str) -> tuple[str, list[str]]:
    """A workbook's first sheet with anything on it, as CSV, and a note if there are others."""
    try:
        with zipfile.ZipFile(file) as archive:
            require_small(sum(part.file_size for part in archive.infolist()))
        with pd.ExcelFile(file, engine="openpyxl") as workbook:
            names = workbook.sheet_names
            for name in names:
                sheet = pd.read_excel(workbook, name, header=None, dtype=object, na_filter=False)
                if not sheet.empty:
                    break
    except (zipfile.BadZipFile, KeyError, SyntaxError):  # no archive, a lost part, or broken XML
        raise ValueError(
            _("The file is not a workbook, or is damaged or locked with a password. Save it again.")
        ) from None
    notes = []
    if len(names) > 1:
        notes.append(
            _("Read only the sheet {name!r}. For another, save it as a file of its own.", name=name)
        )

    def written(cell: object) -> str:
        return str(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)

    return sheet.map(written).to_csv(header=False, index=False, lineterminator="\n"), notes
