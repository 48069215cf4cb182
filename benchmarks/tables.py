"""Time read_table beside pandas.read_csv, and check both tables in the same run.

python benchmarks/tables.py [--rows N]

pandas is told everything that read_table has to work out.
"""

import argparse
import contextlib
import io
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from course_utils.tables import read_table


class Case(NamedTuple):
    name: str
    table: pd.DataFrame
    content: bytes
    pandas_options: dict[str, object]


def cases(rows: int) -> Iterator[Case]:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(0, 9000, (rows, 10)).round(3)).add_prefix("x")
    clean = table.to_csv(index=False, lineterminator="\n")
    yield Case("clean", table, clean.encode(), {})

    whole = (table * 1000).round().astype(int)
    yield Case("clean, whole numbers", whole, whole.to_csv(index=False).encode(), {})

    text = "调查结果\n" + table.to_csv(index=False, sep=";", decimal=",") + "数据来源：调查\n"
    told = {"sep": ";", "decimal": ",", "encoding": "gbk", "skiprows": 1, "nrows": rows}
    yield Case("GBK, title, footnote, decimal commas", table, text.encode("gbk"), told)

    gappy = table.mask(random.random(table.shape) < 0.01)
    text = gappy.to_csv(index=False, na_rep="?").replace(",", " , ")
    told = {"skipinitialspace": True, "na_values": ["?", "? "]}
    yield Case("padded, with ? for gaps", gappy, text.encode(), told)

    text = clean + "," * 9 + "\n" + table.sum().to_frame().T.to_csv(index=False, header=False)
    yield Case("an empty row, then sums", table, text.encode(), {"nrows": rows})

    text = table.to_csv(index=False, float_format="{:,.3f}".format)
    yield Case("grouped thousands", table, text.encode(), {"thousands": ","})

    for columns in (10_000, 40_000):
        wide = pd.DataFrame(random.integers(0, 10, (20, columns))).add_prefix("x")
        yield Case(f"{columns:,} columns", wide, wide.to_csv(index=False).encode(), {})


def seconds(read: Callable[[], pd.DataFrame], expected: pd.DataFrame) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        start = time.perf_counter()
        table = read()
        elapsed = time.perf_counter() - start
    np.testing.assert_allclose(table.to_numpy(dtype=float), expected, rtol=1e-12)
    return elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    print("| File | MB | read_table, s | read_csv, s |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for case in cases(parser.parse_args().rows):
            path.write_bytes(case.content)
            ours, theirs = [], []
            for _ in range(3):
                ours.append(seconds(partial(read_table, path), case.table))
                theirs.append(
                    seconds(partial(pd.read_csv, path, **case.pandas_options), case.table)
                )
            print(
                f"| {case.name} | {len(case.content) / 1e6:.1f} "
                f"| {statistics.median(ours):.2f} | {statistics.median(theirs):.2f} |"
            )


if __name__ == "__main__":
    main()
