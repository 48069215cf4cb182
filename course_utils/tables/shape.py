"""What a line of data looks like in one file, and so which lines are something else."""

from collections.abc import Callable, Collection
from itertools import zip_longest
from statistics import mode

from .cells import is_number, is_word
from .grid import Row

SAMPLE = 200  # rows


class Shape:
    """Taken from the later half of the rows with numbers, since a preamble may have some too."""

    def __init__(self, rows: list[Row]) -> None:
        sample = rows[:: len(rows) // SAMPLE + 1]
        usual = [row for row in sample if row.has_number() and not row.is_announced()] or sample
        later = [row.cells for row in usual[len(usual) // 2 :]]
        self.width = mode(map(len, later))
        columns = list(zip_longest(*later, fillvalue=""))
        self.used = [j for j, cells in enumerate(columns) if mostly(bool, cells)]
        self.numeric = [j for j, cells in enumerate(columns) if mostly(is_number, cells)]

    def is_data(self, row: Row) -> bool:
        """Beyond doubt: numbers in most of the numeric columns, and words in none."""
        cells = row.at(self.numeric)
        fits = len(row.cells) == self.width and not row.is_announced()
        return fits and mostly(is_number, cells) and not any(map(is_word, cells))

    def is_remark(self, row: Row) -> bool:
        """Whether the line is plainly no data, but a title, a row of units or a footnote."""
        if row.is_announced():
            return True
        if row.has_number():  # a sentence may have a year in it, and a separator before that
            words = " ".join(row.cells).split()
            is_sentence = len(words) > 3 * sum(map(is_number, words))
            return is_sentence and len(row.cells) != self.width
        has_unit = any(is_word(cell) or cell == "-" for cell in row.at(self.numeric))
        return has_unit or len(row.filled()) == 1 < len(self.used)

    def is_odd(self, row: Row) -> bool:
        """Whether the line opens with a word, and is not laid out as the data are."""
        return is_word(row.cells[0]) and (0 in self.numeric or len(row.cells) != self.width)


def mostly(test: Callable[[str], object], cells: Collection[str]) -> bool:
    return 2 * len(list(filter(test, cells))) > len(cells)
