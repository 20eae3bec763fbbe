"""Measure the time and memory of `read_table`, against `pandas.read_csv`. See docs/speed.md."""

import gzip
import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pandas as pd

from justright.tables.cell_formats import classify_cell
from justright.tables.reader import read_table

ROW_COUNTS = (100, 1_000, 10_000, 100_000, 1_000_000)
# Large files are timed fewer times, to keep the benchmark short.
LARGE_FILE_BYTES = 10**6
LARGE_FILE_REPEAT_COUNT = 3
SMALL_FILE_REPEAT_COUNT = 30

# Runs in a new process, so that the peak resident memory (VmHWM) is that of one read.
PEAK_MEMORY_SCRIPT = """
import sys, time
from justright.tables.reader import read_table
start = time.perf_counter()
try:
    result = "read {:,} by {:,}".format(*read_table(sys.argv[1]).shape)
except ValueError:
    result = "refused"
peak_kilobytes = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(f"{result} in {time.perf_counter() - start:.1f} s, {int(peak_kilobytes) / 1000:.0f} MB")
"""


def make_table(row_count: int, column_count: int, *, mixed: bool = False) -> pd.DataFrame:
    """Return a table of random floats. If `mixed`, its last two columns are a label and a date."""
    rng = np.random.default_rng(0)
    float_column_count = column_count - 2 if mixed else column_count
    values = rng.normal(size=(row_count, float_column_count)).round(4)
    table = pd.DataFrame(values).add_prefix("x")
    if mixed:
        table["label"] = rng.choice(["north", "south", "east", "west"], row_count)
        table["day"] = np.datetime64("2020-01-01") + rng.integers(1500, size=row_count)
    return table


def time_reader(read: Callable[[Path], pd.DataFrame], path: Path) -> float:
    """Return the shortest time in seconds of several reads, each with an empty cell cache."""
    is_large = path.stat().st_size > LARGE_FILE_BYTES
    repeat_count = LARGE_FILE_REPEAT_COUNT if is_large else SMALL_FILE_REPEAT_COUNT
    durations = timeit.repeat(
        lambda: read(path), setup=classify_cell.cache_clear, number=1, repeat=repeat_count
    )
    return min(durations)


def benchmark_row_counts(path: Path, row_counts: tuple[int, ...] = ROW_COUNTS) -> None:
    """Print the time for ten columns at each row count, and its ratio to pandas."""
    for row_count in row_counts:
        for label, mixed in [("numbers", False), ("mixed", True)]:
            make_table(row_count, 10, mixed=mixed).to_csv(path, index=False)
            seconds = time_reader(read_table, path)
            ratio = seconds / time_reader(pd.read_csv, path)
            print(f"{row_count:>9,} rows, {label:7} {1000 * seconds:7.1f} ms, {ratio:.1f}× pandas")


def benchmark_column_counts(path: Path) -> None:
    """Print how the time grows from 500 to 5,000 columns."""
    seconds = {}
    for column_count in 500, 5_000:
        make_table(100, column_count).to_csv(path, index=False)
        seconds[column_count] = time_reader(read_table, path)
    ratio = seconds[5_000] / seconds[500]
    print(f"5,000 columns {seconds[5_000]:.2f} s, {ratio:.1f}× the time of 500")


def benchmark_peak_memory(directory: Path) -> None:
    """Print the time and peak memory for two large files, and for two that must be rejected."""
    make_table(1_000_000, 10, mixed=True).to_csv(directory / "million.csv", index=False)
    make_table(20_000, 10, mixed=True).to_excel(directory / "large.xlsx", index=False)
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "x"
    workbook.active["XFD20000"] = 1
    workbook.save(directory / "stray.xlsx")
    compressed_megabyte = gzip.compress(b"1,2\n" * 250_000)
    (directory / "bomb.gz").write_bytes(compressed_megabyte * 2_000)
    for name in "million.csv", "large.xlsx", "stray.xlsx", "bomb.gz":
        print(name, end=": ", flush=True)
        subprocess.run([sys.executable, "-c", PEAK_MEMORY_SCRIPT, directory / name], check=True)


def main() -> None:
    """Run the benchmarks in a temporary directory."""
    with TemporaryDirectory() as directory:
        benchmark_row_counts(Path(directory, "table.csv"))
        benchmark_column_counts(Path(directory, "table.csv"))
        if sys.platform == "linux":  # The peak memory is read from /proc.
            benchmark_peak_memory(Path(directory))


if __name__ == "__main__":
    main()
