"""A workbook's sheet as a grid of cells."""

import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..locale import _
from .grid import Grid, Row, require_small

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_CELLS = 10_000_000
FEWEST_ROWS = 3  # with a number in them; a cover sheet has fewer


def sheet_grid(file: Path, sheet: str | None, decimal: str) -> Grid:
    try:
        if zipfile.is_zipfile(file):  # it may unpack to any size
            require_small(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        workbook = CalamineWorkbook.from_path(file)
        sheets = workbook.sheet_names
        if sheet is None:
            sheet, rows = _first_table(workbook, decimal)
        elif sheet in sheets:
            rows = _rows(workbook, sheet, decimal)
        else:
            raise ValueError(
                _("sheet must be one of {sheets}, not {sheet!r}.", sheets=sheets, sheet=sheet)
            )
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise ValueError(
            _(
                "The workbook cannot be read ({error}). It may be damaged, locked with a password "
                "or not a workbook at all. Open it in a spreadsheet program, and save it again.",
                error=error,
            )
        ) from None
    others = [name for name in sheets if name != sheet]
    note = _(
        "Read the sheet {sheet!r}. For another, set sheet to one of {others}.",
        sheet=sheet,
        others=others,
    )
    return Grid(rows, None, decimal, [note] if others else [], sheets)


def _first_table(workbook: CalamineWorkbook, decimal: str) -> tuple[str, list[Row]]:
    """The first visible sheet that holds a table, or else the longest."""
    longest: tuple[str, list[Row]] = "", []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            rows = _rows(workbook, sheet.name, decimal)
            if sum(row.has_number() for row in rows) >= FEWEST_ROWS:
                return sheet.name, rows
            if len(rows) > len(longest[1]):
                longest = sheet.name, rows
    return longest


def _rows(workbook: CalamineWorkbook, name: str, decimal: str) -> list[Row]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.total_height * sheet.total_width > MOST_CELLS:
        raise ValueError(
            _(
                "The sheet {name!r} spans over the limit of 10,000,000 cells. If the table "
                "is smaller, a stray cell lies far from it: copy the table to a new workbook.",
                name=name,
            )
        )
    rows = []
    for line, values in enumerate(sheet.to_python(skip_empty_area=False), start=1):
        cells = tuple(_written(value, decimal) for value in values)
        if any(cells):
            rows.append(Row(line, cells))
    return rows


def _written(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0").replace(".", decimal)
    return str(value).strip()
