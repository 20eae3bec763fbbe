"""Classify a column by its dtype and values: text, time, identifier or class codes."""

import re

import pandas as pd

# The values 1, 2, 3, ... can number rows or days. Only the column's name can break that tie.
TIME_NAME_PATTERN = re.compile(
    r"(?i)(\b|_|(?-i:(?<=[a-z])(?=[A-Z])))(year|yr|quarter|month|week|day|date|hour|time|t|연도|년도)$"
)

# All thresholds below are heuristics.
YEAR_RANGE = (1800, 2100)
# An identifier has this many distinct values. In a shorter column, every value is distinct.
MIN_IDENTIFIER_VALUES = 20
MIN_IDENTIFIER_VALUES_IN_SHORT_COLUMN = 5
MAX_COUNTER_RANGE_PER_VALUE = 1.1  # A row counter may skip about one number in ten.
MAX_CLASS_CODES = 10
CLASS_CODE_RANGE = range(-1, 20)

SENTINEL_PATTERN = re.compile(r"-9+|99+")
SENTINEL_TEMPLATE = "{column!r} often holds {value:.0f}. If that is a gap, set missing=."


def is_text(column: pd.Series) -> bool:
    """Return whether the dtype is neither numeric, boolean, datetime nor timedelta."""
    return column.dtype.kind not in "biufmM"


def is_numeric(column: pd.Series) -> bool:
    """Return whether the dtype is an integer or floating-point type."""
    return column.dtype.kind in "iuf"


def convert_objects(column: pd.Series) -> pd.Series:
    """Convert an `object` column to a numeric dtype, or to strings if it has mixed types."""
    if column.dtype != object:
        return column
    inferred_type = pd.api.types.infer_dtype(column.dropna())
    if inferred_type in ("mixed", "mixed-integer"):  # This includes lists, which are unhashable.
        return column.map(str, na_action="ignore")
    if inferred_type not in ("integer", "floating", "mixed-integer-float", "decimal"):
        return column
    numbers = pd.to_numeric(column)
    return numbers if is_numeric(numbers) else column  # An integer can exceed 64 bits.


def is_calendar_time(column: pd.Series) -> bool:
    """Return whether the column holds dates or years."""
    if column.dtype.kind == "M":
        return True
    if not is_numeric(column):
        return False
    values = column.dropna()
    return not values.empty and values.between(*YEAR_RANGE).all() and (values % 1 == 0).all()


def is_identifier(column: pd.Series) -> bool:
    """Return whether the column holds mostly distinct labels, or counts the rows."""
    if not is_text(column) and column.dtype.kind not in "iu":
        return False
    distinct_count = column.nunique()
    value_count = column.count()
    short_column_minimum = max(value_count, MIN_IDENTIFIER_VALUES_IN_SHORT_COLUMN)
    if distinct_count < min(MIN_IDENTIFIER_VALUES, short_column_minimum):
        return False
    if is_text(column):
        return bool(distinct_count > value_count / 2)
    if distinct_count != value_count or is_calendar_time(column):
        return False
    is_counter = column.max() - column.min() < MAX_COUNTER_RANGE_PER_VALUE * distinct_count
    return bool(is_counter) and not TIME_NAME_PATTERN.search(str(column.name))


def looks_like_class_codes(column: pd.Series) -> bool:
    """Return whether the column holds 3 to `MAX_CLASS_CODES` distinct small integers."""
    if not is_numeric(column) or len(column) <= 2 * MAX_CLASS_CODES:
        return False
    if not 2 < column.nunique() <= MAX_CLASS_CODES:
        return False
    return bool(column.dropna().isin(CLASS_CODE_RANGE).all())


def find_missing_value_sentinel(column: pd.Series) -> float | None:
    """Return a repeated extreme value such as -999 that is far from all others, or None."""
    if not is_numeric(column) or column.nunique() <= 2:
        return None
    for extreme in column.min(), column.max():
        if not SENTINEL_PATTERN.fullmatch(f"{extreme:.12g}") or (column == extreme).sum() < 2:
            continue
        other_values = column[column != extreme]
        distance = (other_values - extreme).abs().min()
        if distance > (other_values.max() - other_values.min()) / 2:
            return float(extreme)
    return None


def describe_missing_value_sentinel(column: pd.Series) -> str:
    """Return a warning about the column's missing-value sentinel, or "" if it has none."""
    sentinel = find_missing_value_sentinel(column)
    if sentinel is None:
        return ""
    return SENTINEL_TEMPLATE.format(column=column.name, value=sentinel)
