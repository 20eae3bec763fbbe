"""Find the columns that a table is sorted by, so that sorting is not mistaken for time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from helpers.diagnosis.baselines import MIN_CLOCK_CORRELATION
from helpers.diagnosis.column_statistics import compute_correlation, convert_to_floats, is_monotonic
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.signals import (
    Matrix,
    Signals,
    compute_group_means,
    compute_residuals,
    standardize,
)
from helpers.diagnosis.splits import Indices
from justright.tables.column_classification import is_text

# All thresholds below are heuristics.
MIN_RUN_LENGTH = 20  # Shorter runs of an unused column may be subjects.
MIN_FEATURE_RUN_LENGTH = 2
# A sequence counts as sorted if its steps in the rarer direction are below either limit.
REVERSAL_COUNT_LIMIT = 5
REVERSAL_FRACTION_LIMIT = 0.1


@dataclass(frozen=True, eq=False)
class SortKeys:
    """What sorting contributes to the order of some rows.

    Attributes
    ----------
    regressors : ndarray of shape (n_rows, n_regressors)
        A constant, and functions of each numeric sort key.
    run_ids : ndarray of shape (n_rows,)
        The run of each row, in the finest sort key whose values repeat.
    is_sorted_feature : ndarray of shape (n_feature_columns,)
        Whether sorting accounts for the order of each feature column.
    includes_target : bool
        Whether the rows are sorted by the target, perhaps within other keys.
    explains_trend : bool
        Whether a key is a measurement or a category, and so can give other columns a trend.
    """

    regressors: Matrix
    run_ids: Indices
    is_sorted_feature: NDArray[np.bool_]
    includes_target: bool = False
    explains_trend: bool = False

    def remove_from(self, matrix: Matrix, other_regressors: Matrix) -> Matrix:
        """Return the residuals of `matrix` on the sort keys and on `other_regressors`."""
        regressors = np.hstack([self.regressors, other_regressors])
        matrix = matrix - compute_group_means(matrix, self.run_ids)[self.run_ids]
        regressors = regressors - compute_group_means(regressors, self.run_ids)[self.run_ids]
        return compute_residuals(matrix, regressors)


def make_empty_sort_keys(series: Signals) -> SortKeys:
    """Return the keys of rows that are not sorted."""
    row_count, column_count = series.features.shape
    run_ids = np.zeros(row_count, dtype=np.intp)
    return SortKeys(np.ones((row_count, 1)), run_ids, np.zeros(column_count, dtype=bool))


def find_sort_keys(dataset: Dataset, series: Signals) -> SortKeys:
    """Return the keys by which the rows of `series` are sorted."""
    rows = dataset.rows.iloc[series.row_indices].drop(columns=dataset.target)
    positions = np.arange(len(rows), dtype=float)
    regressors = [np.ones((len(rows), 1))]
    run_ids = np.zeros(len(rows), dtype=np.intp)
    explains_trend = False
    is_factorial_design = False
    for name, column in rows.items():
        values = convert_to_floats(column)
        is_feature = name in series.feature_names
        column_run_ids = _find_runs(values)
        if column_run_ids is not None:
            explains_trend = True
            is_factorial_design |= is_feature
            min_run_length = MIN_FEATURE_RUN_LENGTH if is_feature else MIN_RUN_LENGTH
            if len(rows) >= min_run_length * (column_run_ids[-1] + 1):
                run_ids = max(run_ids, column_run_ids, key=np.max)
        if not is_text(column) and is_monotonic(values) and column.nunique() > 2:
            # Distinct integers that advance steadily, as on an odometer, only measure time.
            is_steady = abs(compute_correlation(values, positions)) > MIN_CLOCK_CORRELATION
            is_odometer = is_steady and column.dtype.kind in "iu" and column.is_unique
            explains_trend |= is_feature or not is_odometer
            scaled = standardize(values[:, None])
            regressors += [scaled, scaled**2, np.isnan(values[:, None]).astype(float)]

    is_sorted_feature = []
    for values in series.features.T:
        is_factor = is_factorial_design and len(np.unique(values)) < len(values) / 2
        is_sorted_feature.append(is_factor or _is_nearly_monotonic(values))
    includes_target = all(map(_is_nearly_monotonic, series.targets.T))
    explains_trend |= includes_target
    return SortKeys(
        np.hstack(regressors), run_ids, np.array(is_sorted_feature), includes_target, explains_trend
    )


def _find_runs(values: Matrix) -> Indices | None:
    """Return each row's run, if the values repeat and equal values are always adjacent."""
    distinct_values, value_ids = np.unique(values, return_inverse=True)
    run_ids = np.append(0, np.cumsum(np.diff(value_ids) != 0))
    run_count = run_ids[-1] + 1
    has_runs = 1 < run_count <= len(values) / MIN_FEATURE_RUN_LENGTH
    return run_ids if has_runs and run_count == len(distinct_values) else None


def _is_nearly_monotonic(values: Matrix) -> bool:
    """Return whether the values are nearly monotonic, or nearly constant."""
    steps = np.diff(values)
    rise_count = int(np.sum(steps > 0))
    fall_count = int(np.sum(steps < 0))
    limit = max(REVERSAL_COUNT_LIMIT, REVERSAL_FRACTION_LIMIT * (rise_count + fall_count))
    return min(rise_count, fall_count) < limit
