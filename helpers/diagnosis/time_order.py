"""Give each row a time: from a column of dates, numbers or labels, or from the row order."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.diagnosis.column_statistics import convert_to_floats, is_monotonic
from justright.errors import InputError
from justright.tables.cell_formats import CellType, classify_cell
from justright.tables.column_classification import is_calendar_time, is_numeric, is_text
from justright.tables.column_conversion import parse_text

INTEGER_PATTERN = re.compile(r"\d+")
YEAR_DIGIT_COUNT = 4
YEAR_PATTERN = re.compile(r"(?<!\d)\d{4}(?!\d)")
DECIMAL_PATTERN = re.compile(r"(?<!\d)\d{1,3}[.,]\d")
MIN_COUNTER_BALANCE = 0.5  # A heuristic: the ratio of the lowest count of a value to the highest.


@dataclass(frozen=True, eq=False)
class TimeOrder:
    """The time of each row.

    Attributes
    ----------
    column : str or None
        The column that gives the times, or None for the order of the rows.
    times : ndarray of shape (n_rows,)
        The times, in any unit. NaN marks a row that cannot be placed.
    interpolated_count : int
        The number of rows whose time was missing, and was interpolated from their position.
    """

    column: str | None
    times: NDArray[np.float64]
    interpolated_count: int = 0

    def sort_rows(self) -> NDArray[np.intp]:
        """Return the indices of the rows that have a time, from the earliest to the latest."""
        return np.argsort(self.times, kind="stable")[: np.isfinite(self.times).sum()]


def make_time_order(rows: pd.DataFrame, column: str | None) -> TimeOrder:
    """Return the order that `column` gives. Raise `InputError` if its text has no certain order."""
    positions = np.arange(len(rows), dtype=float)
    if column is None:
        return TimeOrder(None, positions)
    times = _convert_to_times(rows[column])
    has_time = np.isfinite(times)
    if not has_time.any():
        raise InputError(f"order={column!r} has no value in any row.")
    if not is_monotonic(times):
        return TimeOrder(column, times)
    # The table is in time order, so a row with no time lies between its neighbours.
    times = np.interp(positions, positions[has_time], times[has_time])
    return TimeOrder(column, times, interpolated_count=int(np.sum(~has_time)))


def may_be_time(column: pd.Series) -> bool:
    """Return whether a column holds dates, years, or a counter with equally frequent values."""
    if is_calendar_time(column):
        return True
    if not is_numeric(column) or column.dtype.kind == "f":
        return False
    values, counts = np.unique(column.dropna().to_numpy(float), return_counts=True)
    is_evenly_spaced = len(np.unique(np.diff(values))) == 1
    return is_evenly_spaced and counts.min() >= MIN_COUNTER_BALANCE * counts.max()


def _convert_to_times(column: pd.Series) -> NDArray[np.float64]:
    is_ordinal = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    if is_ordinal or not is_text(column):
        return convert_to_floats(column)
    parsed_column = parse_text(column)
    if not is_text(parsed_column):
        return convert_to_floats(parsed_column)

    labels = column.dropna().astype(str).unique().tolist()
    sort_keys = _make_label_sort_keys(labels)
    if sort_keys is None:
        raise InputError(
            f"order={column.name!r} holds text whose order is not certain, such as {labels[:3]}. "
            "Convert it to dates or numbers, for example with dayfirst= in read_table."
        )
    ranks = {label: rank for rank, label in enumerate(sorted(labels, key=sort_keys.__getitem__))}
    times = column.astype(str).map(ranks).where(column.notna())
    return np.asarray(times, dtype=float)


def _make_label_sort_keys(labels: list[str]) -> dict[str, list[int]] | None:
    """Return keys for labels like "week 3", "Q1 2017" or "2017.1/4", or None for any others."""
    templates = {INTEGER_PATTERN.sub("0", label) for label in labels}
    if len(templates) != 1 or classify_cell(labels[0]) is not CellType.TEXT:
        return None
    if any(DECIMAL_PATTERN.search(label) for label in labels):
        return None
    sort_keys = {}
    for label in labels:
        numbers = INTEGER_PATTERN.findall(label)
        numbers.sort(key=lambda number: len(number) != YEAR_DIGIT_COUNT)  # The year comes first.
        sort_keys[label] = [int(number) for number in numbers]
    # Of two varying numbers, as in "Q4 23" or "30.01.", either could be the larger unit.
    has_year = all(YEAR_PATTERN.search(label) for label in labels)
    varying_count = np.count_nonzero(np.ptp(list(sort_keys.values()), axis=0)[int(has_year) :])
    return sort_keys if sort_keys[labels[0]] and varying_count <= 1 else None
