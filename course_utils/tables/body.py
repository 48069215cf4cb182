"""The rows of data, handed to pandas' parser, which is fast enough for all of them."""

import io
import re
from collections.abc import Iterator

import pandas as pd

from ..locale import _
from .grid import BLANKS, Grid, Row
from .layout import Layout, uneven


class Body:
    """The data that `layout` found in `grid`, without empty rows."""

    def __init__(self, grid: Grid, layout: Layout, notes: list[str]) -> None:
        self.grid, self.layout, self.width = grid, layout, len(layout.labels)
        places = grid.delimiter.join(f'"{place}"' for place in range(self.width))
        self.data = "".join([places, "\n", *self._without_empty_rows(notes)]).encode()

    def _rows(self) -> Iterator[Row]:
        for row in self.grid.rows(self.layout.start):
            if row.start >= self.layout.end:
                return
            yield row

    def _without_empty_rows(self, notes: list[str]) -> list[str]:
        """The text, in pieces. Blank lines can stay, since pandas passes over them."""
        text, start, end = self.grid.text, self.layout.start, self.layout.end
        sep = "" if self.grid.sep == BLANKS else re.escape(self.grid.sep)
        only_separators = re.compile(rf'\n(?=[{sep}\t "\xa0\u3000]++\n)')
        pieces, quotes, counted = [], 0, start
        for line_break in only_separators.finditer(text, max(start - 1, 0), end):
            place = line_break.end()
            following = text.index("\n", place) + 1
            quotes += text.count('"', counted, place)
            counted = place
            in_a_quoted_cell = quotes % 2 or text.count('"', place, following) % 2
            if not in_a_quoted_cell:
                pieces.append(text[start:place])
                start = following
        if pieces:
            notes.append(_("Empty rows left out: {count:,}.", count=len(pieces)))
        return [*pieces, text[start:end]]

    def read(self, **options: object) -> pd.DataFrame:
        """`pd.read_csv`, with the columns named by their places."""
        try:
            return pd.read_csv(
                io.BytesIO(self.data),
                sep=self.grid.sep,
                header=0,
                names=range(self.width),
                skipinitialspace=b" " in self.data,  # it slows the parser down
                keep_default_na=False,
                low_memory=False,
                **options,
            )
        except pd.errors.ParserError:
            for row in self._rows():
                if len(row.cells) > self.width:
                    raise ValueError(uneven(row, self.width)) from None
            raise ValueError(_("A quote in line {line} is never closed.", line=row.line)) from None

    def text(self, places: list[int]) -> dict[int, list[str]]:
        """The cells of these columns."""
        if not places:
            return {}
        table = self.read(dtype=object, na_filter=False, usecols=places)
        return {place: [cell.strip() for cell in cells.tolist()] for place, cells in table.items()}

    def has_leading_zero(self) -> bool:
        """Whether any cell may be like 01234. Dates and times do not count."""
        sep = b"" if self.grid.sep == BLANKS else re.escape(self.grid.sep.encode())
        return re.search(rb'0(?<![^%s\s"]0)[0-9]++(?![.:/-])' % sep, self.data) is not None

    def check_short_rows(self, table: pd.DataFrame, notes: list[str]) -> None:
        """pandas fills a short row from the left, which may put cells in the wrong columns."""
        width = self.grid.width
        if not table.iloc[:, width - 1].isna().any():
            return
        separators = self.data.count(self.grid.sep.encode())
        has_quotes = self.grid.text.find('"', self.layout.start, self.layout.end) >= 0
        if separators == (len(table) + 1) * (self.width - 1) and not has_quotes:
            return
        short = next((row for row in self._rows() if 0 < len(row.cells) < width), None)
        if short and self.grid.sep == BLANKS:  # nothing shows which cell is missing
            raise ValueError(uneven(short, width))
        if short:
            notes.append(
                _(
                    "Line {line} is the first with too few cells. The last columns of such a row "
                    "are taken as missing: {cells}",
                    line=short.line,
                    cells=short.quoted(),
                )
            )
