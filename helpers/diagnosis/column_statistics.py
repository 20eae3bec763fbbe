"""Convert columns to numbers, and detect long tails and duplicate rows."""

from collections.abc import Container
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from justright.tables.cell_formats import CellType, classify_cell
from justright.tables.column_classification import convert_objects, is_numeric, is_text
from justright.tables.column_conversion import TYPE_SAMPLE_SIZE, parse_text

# All thresholds below are heuristics.
MAX_DISCRETE_VALUES = 10  # A column with so few distinct values has no tail.
LONG_TAIL_FACTOR = 10  # The tail's length, in units of the 10th to 90th percentile range.
MAX_EXPECTED_DUPLICATES = 0.01  # If more equal rows are expected by chance, they are unrelated.
# A set of equal rows that exceeds both limits is a common combination of values.
MAX_DUPLICATE_SET_SIZE = 10
MAX_DUPLICATE_SET_PERCENT = 1


def is_temporal(column: pd.Series) -> bool:
    """Return whether the dtype is datetime or timedelta."""
    return column.dtype.kind in "mM"


def convert_to_floats(column: pd.Series) -> NDArray[np.float64]:
    """Return the values as floats, with NaN for missing and infinite values.

    Dates become days since the earliest date, and text labels their rank in sorted order.
    """
    if is_text(column):
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        codes, _ = pd.factorize(column if is_categorical else column.astype("string"), sort=True)
        return np.asarray(np.where(codes < 0, np.nan, codes), dtype=float)
    if is_temporal(column):
        column = (column - column.min()) / pd.Timedelta(days=1)
    values = column.to_numpy(float, na_value=np.nan)
    return np.asarray(np.where(np.isfinite(values), values, np.nan), dtype=float)


def normalize_dtypes(table: pd.DataFrame) -> pd.DataFrame:
    """Return a shallow copy in which numbers and dates have their own dtypes, not `object`."""
    table = table.copy(deep=False)
    for column_index, (_, column) in enumerate(list(table.items())):
        if is_text(column):
            table.isetitem(column_index, _normalize_dtype(column))
    return table


def _normalize_dtype(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    values = column.dropna()
    converted_column = convert_objects(column)
    if values.empty or not is_text(converted_column):
        return converted_column
    is_dates = classify_cell(str(values.iloc[0])) is CellType.DATE
    # Numbers beside a marker such as "n/a". A column of strings is text by the user's choice.
    has_numbers = column.dtype == object and any(map(_is_number, values.iloc[:TYPE_SAMPLE_SIZE]))
    if not is_dates and not has_numbers:
        return converted_column
    parsed_column = parse_text(converted_column)
    return converted_column if is_text(parsed_column) else parsed_column


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def is_monotonic(values: NDArray[np.float64]) -> bool:
    """Return whether the values that are not NaN never fall, or never rise."""
    steps = np.diff(values[~np.isnan(values)])
    return bool(np.all(steps >= 0) or np.all(steps <= 0))


def compute_correlation(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    """Return Pearson's correlation over the rows that have both values, or 0 if it is undefined."""
    is_complete = np.isfinite(a) & np.isfinite(b)
    a = a[is_complete]
    b = b[is_complete]
    if len(a) < 2 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return 0.0
    return float(np.corrcoef(a, b)[0, 1])


def has_missing_values(column: pd.Series) -> bool:
    """Return whether any value is missing or infinite."""
    return bool(np.isnan(convert_to_floats(column)).any())


def has_long_tail(column: pd.Series) -> bool:
    """Return whether a non-negative column has a maximum far above its 90th percentile."""
    if not is_numeric(column) or column.nunique() <= MAX_DISCRETE_VALUES:
        return False
    low, high = column.quantile([0.1, 0.9])
    central_range = high - low
    tail_length = column.max() - high
    is_long = central_range > 0 and tail_length > LONG_TAIL_FACTOR * central_range
    return bool(is_long and column.min() >= 0)


def label_duplicate_rows(table: pd.DataFrame, used_names: Container[str]) -> NDArray[np.intp]:
    """Return a group id for each row. Equal rows share one, unless the match is likely by chance.

    The ids are numbered in order of first occurrence. A copy may have got a new row number or key,
    so a column outside `used_names` is ignored if it is not a float and has no repeated value.
    """
    row_count = len(table)
    columns = []
    for name, column in table.items():
        values = convert_to_floats(column)
        is_key = column.dtype.kind in "iuO" and len(np.unique(values)) == row_count
        if name in used_names or not is_key:
            columns.append(values)
    # `factorize` gives a missing value the code -1, which `bincount` rejects.
    codes = np.array([pd.factorize(column)[0] + 1 for column in columns])
    _, set_ids, set_sizes = np.unique(codes.T, axis=0, return_inverse=True, return_counts=True)
    set_size_by_row = set_sizes[set_ids]

    # The expected number of equal rows if the columns were independent. The frequency of each
    # value is estimated from the rows outside the set.
    frequencies = []
    for column_codes in codes:
        value_counts = np.bincount(column_codes)[column_codes]
        frequencies.append((value_counts - set_size_by_row) / row_count)
    expected_counts = row_count * np.prod(frequencies, axis=0)

    max_set_size = max(MAX_DUPLICATE_SET_SIZE, row_count * MAX_DUPLICATE_SET_PERCENT / 100)
    is_duplicate = (expected_counts < MAX_EXPECTED_DUPLICATES) & (set_size_by_row <= max_set_size)
    ids, _ = pd.factorize(np.where(is_duplicate, row_count + set_ids, np.arange(row_count)))
    return np.asarray(ids, dtype=np.intp)
