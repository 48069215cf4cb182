"""What a line of data looks like in one file, and so which lines are something else."""

from collections.abc import Callable, Collection
from itertools import zip_longest
from statistics import mode

from .cells import is_number
from .grid import Row

ENOUGH = 200  # rows


class Shape:
    """Taken from the later half of the rows with numbers, since a preamble may have some too."""

    def __init__(self, rows: list[Row], sep: str | None) -> None:
        self.sep = sep
        sample = rows[:: len(rows) // ENOUGH + 1]
        usual = [row for row in sample if row.has_number()] or sample
        later = [row.cells for row in usual[len(usual) // 2 - 1 :]]
        self.width = mode(map(len, later))
        columns = list(zip_longest(*later, fillvalue=""))
        self.used = [j for j, cells in enumerate(columns) if mostly(bool, cells)]
        self.numeric = [j for j, cells in enumerate(columns) if mostly(is_number, cells)]

    def is_data(self, row: Row) -> bool:
        """Beyond doubt: numbers in most of the numeric columns, and words in none."""
        has_numbers = mostly(is_number, row.at(self.numeric))
        return has_numbers and not row.words(self.numeric) and len(row.cells) == self.width

    def is_remark(self, row: Row) -> bool:
        """Whether the line is a comment, a sentence, or of no use to any fit, as units are."""
        if row.is_announced():
            return True
        if not row.has_number():
            return bool(self.numeric)
        words = " ".join(row.cells).split()  # a sentence may have a comma, and then a year
        return len(row.cells) != self.width and len(words) > 3 * sum(map(is_number, words))


def mostly(test: Callable[[str], object], cells: Collection[str]) -> bool:
    return 2 * len(list(filter(test, cells))) > len(cells)
