"""A workbook's sheet as a grid of cells."""

import io
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..locale import _
from .grid import Grid, Row, require_small

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_CELLS = 10_000_000
FEWEST_ROWS = 3  # with a number in them; a cover sheet has fewer


def sheet_grid(data: bytes, sheet: str | None, decimal: str) -> Grid:
    try:
        workbook = _open(data)
        names = workbook.sheet_names
        if sheet is None:
            sheet, rows = _first_table(workbook, decimal)
        elif sheet in names:
            rows = _rows(workbook, sheet, decimal)
        else:
            raise ValueError(
                _("sheet must be one of {names}, not {sheet!r}.", names=names, sheet=sheet)
            )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            _(
                "The workbook cannot be read ({error}). It may be damaged, locked with a password "
                "or not a workbook at all. Open it in a spreadsheet program, and save it again.",
                error=error,
            )
        ) from None
    others = [name for name in names if name != sheet]
    note = _(
        "Read the sheet {sheet!r}. For another, set sheet to one of {others}.",
        sheet=sheet,
        others=others,
    )
    return Grid(rows, None, decimal, [note] if others else [], names)


def _open(data: bytes) -> CalamineWorkbook:
    if data.startswith(b"PK"):  # a zip archive, which may unpack to any size
        require_small(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _first_table(workbook: CalamineWorkbook, decimal: str) -> tuple[str, list[Row]]:
    """The first visible sheet that holds a table, or else the longest."""
    longest: tuple[str, list[Row]] = ("", [])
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
    height, width = sheet.total_height + 1, sheet.total_width + 1  # those two count from 0
    if height * width > MOST_CELLS:
        raise ValueError(
            _(
                "The sheet {name!r} reaches row {height:,} and column {width:,}, over the limit of "
                "{most:,} cells. If the table is smaller, copy it to a new workbook.",
                name=name,
                height=height,
                width=width,
                most=MOST_CELLS,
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
