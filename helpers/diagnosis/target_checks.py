"""Find what can make a result misleading: copies of the target, and its outliers."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.diagnosis import findings
from helpers.diagnosis.column_statistics import convert_to_floats
from helpers.diagnosis.findings import Finding
from justright.tables.column_classification import is_text

# All thresholds below are heuristics.
MAX_VALUES_MONOTONIC_BY_CHANCE = 30  # With more distinct values, monotonicity suggests a leak.
MIN_ROWS_FOR_CLASS_COPY = 30
MIN_ROWS_PER_COPY_VALUE = 5
MAX_COPY_ERROR_FRACTION = 0.02  # Of the baseline's error.
OUTLIER_FACTOR = 5  # An outlier's distance from the median, in 10th to 90th percentile ranges.
MAX_OUTLIER_FRACTION = 0.01
MIN_OUTLIER_SHARE = 0.5  # Of the target's sum of squares.


def find_target_copies(
    features: pd.DataFrame, y: NDArray[np.float64 | np.intp], is_classification: bool
) -> list[Finding]:
    """Return a caution for each feature that determines `y`, unless it is the only feature."""
    if features.shape[1] == 1:
        return []
    is_copy = _determines_class if is_classification else _is_monotonic_in_target
    return [
        findings.PossibleTargetLeak(name) for name, column in features.items() if is_copy(column, y)
    ]


def _is_monotonic_in_target(column: pd.Series, y: NDArray[np.float64 | np.intp]) -> bool:
    values = convert_to_floats(column)[np.argsort(y)]
    steps = np.diff(values)
    is_monotonic = np.all(steps >= 0) or np.all(steps <= 0)
    return bool(is_monotonic and len(np.unique(values)) > MAX_VALUES_MONOTONIC_BY_CHANCE)


def _determines_class(column: pd.Series, y: NDArray[np.float64 | np.intp]) -> bool:
    """Return whether each value, or each interval of values, nearly always has one class."""
    if len(y) < MIN_ROWS_FOR_CLASS_COPY:
        return False
    # A missing value counts as a value: a refund date may exist only for refunded orders.
    distinct_values, value_ids = np.unique(convert_to_floats(column), return_inverse=True)
    counts = np.zeros((len(distinct_values), int(y.max()) + 1))
    np.add.at(counts, (value_ids, y.astype(np.intp)), 1)
    error_count = len(y) - counts.max(axis=1).sum()
    baseline_error_count = len(y) - counts.sum(axis=0).max()
    if error_count > MAX_COPY_ERROR_FRACTION * baseline_error_count:
        return False
    if is_text(column):
        return len(distinct_values) <= len(y) / MIN_ROWS_PER_COPY_VALUE
    interval_count = 1 + np.count_nonzero(np.diff(counts.argmax(axis=1)))
    return bool(interval_count <= counts.shape[1])


def find_outliers(target: str, y: NDArray[np.float64]) -> list[Finding]:
    """Return a caution if a few extreme values make up most of the target's variance."""
    low, median, high = np.quantile(y, [0.1, 0.5, 0.9])
    if low == high:
        return []
    distances = np.abs(y - median) / (high - low)
    is_outlier = distances > OUTLIER_FACTOR
    outlier_count = int(is_outlier.sum())
    share = np.sum(distances[is_outlier] ** 2) / np.sum(distances**2)
    if outlier_count > max(1, MAX_OUTLIER_FRACTION * len(y)) or share < MIN_OUTLIER_SHARE:
        return []
    return [findings.TargetOutliers(target, outlier_count, float(y[distances.argmax()]))]
