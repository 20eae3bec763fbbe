"""Measure the run time and peak memory of a diagnosis. See docs/speed.md."""

import sys
import time
import timeit
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.model_selection import validation_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import diagnose, read_curves, read_table
from helpers.diagnosis.models import DEFAULT_NEIGHBOR_COUNTS


def make_table(row_count: int, feature_count: int) -> pd.DataFrame:
    """Return a regression table with the features x0, x1, ... and the target y."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(row_count, feature_count))).add_prefix("x")
    return table.assign(y=np.sin(table.x0) + table.x1 * table.x2 + rng.normal(size=row_count))


def write_table(path: Path, row_count: int) -> None:
    """Write a CSV file with nine features and a target."""
    make_table(row_count, feature_count=9).round(4).to_csv(path, index=False)


def compare_with_validation_curve() -> None:
    """Print the run times of `diagnose` and of `validation_curve` over the same values of K."""
    table = make_table(row_count=5000, feature_count=7)
    X = table.drop(columns="y")
    run_diagnose = partial(diagnose, table, "y", list(X))
    run_validation_curve = partial(
        validation_curve,
        make_pipeline(StandardScaler(), KNeighborsRegressor()),
        X,
        table.y,
        param_name="kneighborsregressor__n_neighbors",
        param_range=DEFAULT_NEIGHBOR_COUNTS,
    )
    diagnose_seconds = min(timeit.repeat(run_diagnose, number=1, repeat=3))
    reference_seconds = min(timeit.repeat(run_validation_curve, number=1, repeat=3))
    print(
        f"5,000 rows, 7 features: {diagnose_seconds:.2f} s, "
        f"against {reference_seconds:.2f} s for validation_curve"
    )


def time_without_subsampling() -> None:
    """Print the run time of `diagnose` on all rows of a large table."""
    table = make_table(row_count=50_000, feature_count=9)
    features = list(table.drop(columns="y"))
    seconds = timeit.timeit(partial(diagnose, table, "y", features, max_rows=len(table)), number=1)
    print(f"50,000 rows, 9 features, none left out: {seconds:.1f} s")


def measure_end_to_end(path: Path, feature_count: int) -> str:
    """Return the time from a file to its reading and, except on Windows, the peak memory."""
    start_time = time.perf_counter()
    start_cpu_time = time.process_time()
    features = [f"x{index}" for index in range(feature_count)]
    curves = diagnose(read_table(path), "y", features)
    read_curves(curves, curves.chosen)
    seconds = time.perf_counter() - start_time
    cpu_seconds = time.process_time() - start_cpu_time
    timing = f"{seconds:5.1f} s ({cpu_seconds:.1f} s of CPU)"
    if sys.platform == "win32":
        return timing
    import resource

    # `ru_maxrss` is in bytes on macOS, and in kilobytes on Linux.
    units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    peak_megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units_per_megabyte
    return f"{timing}, {peak_megabytes:.0f} MB"


def measure_scaling(row_counts: Iterable[int] = (1_000, 100_000, 1_000_000)) -> None:
    """Print the end-to-end cost by file size. Each job has its own process and peak memory."""
    print("From a CSV file of ten columns to the reading")
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as directory, pool:
        path = Path(directory, "table.csv")
        for row_count in row_counts:
            pool.submit(write_table, path, row_count).result()
            for model_name, feature_count in ("polynomial", 1), ("KNN, 9 features", 9):
                result = pool.submit(measure_end_to_end, path, feature_count).result()
                print(f"{row_count:9,} rows, {model_name:16}{result}", flush=True)


def main() -> None:
    """Run every measurement."""
    compare_with_validation_curve()
    time_without_subsampling()
    measure_scaling()


if __name__ == "__main__":
    main()
