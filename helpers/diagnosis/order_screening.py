"""Find the orders in which a table may be a time series, as opposed to merely sorted.

Sorting makes columns follow a smooth trend. A time series also wanders around its trend, so its
features, and the target's residuals on them, are still autocorrelated once the trend is removed.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.diagnosis.baselines import has_time_feature
from helpers.diagnosis.column_statistics import compute_correlation, convert_to_floats, is_monotonic
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.signals import (
    MIN_VARIANCE,
    Matrix,
    Signals,
    compute_group_means,
    compute_intraclass_correlations,
    compute_residuals,
    make_rank_polynomials,
)
from helpers.diagnosis.sort_keys import SortKeys, find_sort_keys, make_empty_sort_keys
from helpers.diagnosis.splits import Indices, assign_time_blocks, encode_groups
from helpers.diagnosis.time_order import TimeOrder, make_time_order, may_be_time
from justright.tables.column_classification import is_calendar_time, is_text

# All thresholds below are heuristics.
MIN_SERIES_LENGTH = 20
MAX_LAG = 4
ROWS_PER_LAG = 100
CLIPPED_FRACTION = 0.05
MIN_AUTOCORRELATION = 0.1
MIN_AUTOCORRELATION_Z_SCORE = 2.5
MIN_AUTOCORRELATION_IF_SORTED_BY_TARGET = 0.8
MAX_AUTOCORRELATION_OF_SUBJECTS = 0.25
MIN_TIME_ICC = 0.2  # With several rows for each time, the times must explain this share.
MIN_TREND_ICC = 0.15
MIN_PANEL_TREND_ICC = 0.5
TREND_DEGREE = 3
MAX_FEATURE_DEGREE = 10  # For one feature. It is divided by the squared number of features.
ROWS_PER_DEGREE = 6
ROWS_PER_FEATURE = 30


class OrderEvidence(Enum):
    """Why an order may be time."""

    AUTOCORRELATION = auto()
    COMMON_TREND = auto()


class OrderCandidate(NamedTuple):
    """An order that passed the screening."""

    order: TimeOrder
    evidence: OrderEvidence


def find_order_candidates(
    dataset: Dataset, signals: Signals, group_columns: list[str]
) -> list[OrderCandidate]:
    """Return the time columns, the counters and the row order that show dependence.

    An order without dates is omitted if it merely lists the subjects of one of `group_columns`.
    """
    rows = dataset.rows
    candidates = []
    is_row_order_covered = False
    for column in [*_list_time_columns(dataset), None]:
        if column is None and is_row_order_covered:
            continue
        order = make_time_order(rows, column)
        is_calendar = column is not None and is_calendar_time(rows[column])
        lists_subjects = any(_lists_subjects(order, rows[name], signals) for name in group_columns)
        if lists_subjects and not is_calendar:
            continue
        evidence = _find_evidence(dataset, signals, order, is_calendar)
        if evidence is not None:
            candidates.append(OrderCandidate(order, evidence))
            is_row_order_covered |= is_monotonic(order.times)
    return candidates


def _list_time_columns(dataset: Dataset) -> list[str]:
    """Return the columns of dates or years, and the counters that are not just row numbers."""
    names = []
    for name, column in dataset.candidate_columns.items():
        if is_calendar_time(column):
            names.append(name)
        elif may_be_time(column):
            is_row_number = column.is_unique and is_monotonic(convert_to_floats(column))
            if not is_row_number:
                names.append(name)
    return names


def _lists_subjects(order: TimeOrder, column: pd.Series, signals: Signals) -> bool:
    """Return whether each value's rows are adjacent, and adjacent values have unrelated targets."""
    positions = np.argsort(order.times[signals.row_indices], kind="stable")
    group_ids = encode_groups(column.iloc[signals.row_indices[positions]])
    if np.any(np.diff(group_ids) < 0):
        return False
    means = compute_group_means(signals.targets[positions], group_ids)
    correlations = [compute_correlation(values[1:], values[:-1]) for values in means.T]
    return bool(np.mean(correlations) < MAX_AUTOCORRELATION_OF_SUBJECTS)


def _find_evidence(
    dataset: Dataset, signals: Signals, order: TimeOrder, is_calendar: bool
) -> OrderEvidence | None:
    positions = TimeOrder(None, order.times[signals.row_indices]).sort_rows()
    if len(positions) < MIN_SERIES_LENGTH:
        return None
    row_indices = signals.row_indices[positions]
    times = order.times[row_indices]
    series = Signals(
        row_indices, signals.targets[positions], signals.features[positions], signals.feature_names
    )
    _, time_ids = np.unique(times, return_inverse=True)
    is_panel = time_ids.max() + 1 < len(times) / 2

    if is_panel:
        has_other_feature = set(series.feature_names) != {order.column}
        is_autocorrelated = has_other_feature and _is_panel_autocorrelated(series, time_ids)
        may_trend = is_calendar
    else:
        # Dates show that an order is time. Any other order may be the result of sorting.
        sort_keys = make_empty_sort_keys(series) if is_calendar else find_sort_keys(dataset, series)
        is_autocorrelated = _is_series_autocorrelated(dataset, series, sort_keys)
        may_trend = not sort_keys.explains_trend
    if is_autocorrelated:
        return OrderEvidence.AUTOCORRELATION
    if not may_trend or has_time_feature(dataset, order):
        return None
    _, block_ids = np.unique(assign_time_blocks(times), return_inverse=True)
    min_icc = MIN_PANEL_TREND_ICC if is_panel else MIN_TREND_ICC
    return OrderEvidence.COMMON_TREND if _compute_common_icc(series, block_ids) >= min_icc else None


def _compute_common_icc(series: Signals, group_ids: Indices) -> float:
    """Return the lower of the target's and the features' highest intraclass correlation."""
    target_icc = compute_intraclass_correlations(series.targets, group_ids).max()
    feature_icc = compute_intraclass_correlations(series.features, group_ids).max()
    return float(min(target_icc, feature_icc))


def _is_panel_autocorrelated(series: Signals, time_ids: Indices) -> bool:
    """Return whether the means at each time are autocorrelated, and explain enough."""
    time_count = time_ids.max() + 1
    if time_count < MIN_SERIES_LENGTH or _compute_common_icc(series, time_ids) < MIN_TIME_ICC:
        return False
    trend = make_rank_polynomials(np.arange(time_count, dtype=float), degree=1)
    return all(
        _find_autocorrelated(compute_residuals(compute_group_means(matrix, time_ids), trend)).size
        for matrix in (series.targets, series.features)
    )


def _is_series_autocorrelated(dataset: Dataset, series: Signals, sort_keys: SortKeys) -> bool:
    """Return whether some feature, and the target's residuals, wander around their trends."""
    targets = series.targets
    features = series.features
    if sort_keys.includes_target:
        # Sorting by the target leaves the features independent, given the target.
        residuals = sort_keys.remove_from(features, np.hstack([targets, targets**2, targets**3]))
        indices = _find_autocorrelated(residuals, MIN_AUTOCORRELATION_IF_SORTED_BY_TARGET)
        return bool(np.any(~sort_keys.is_sorted_feature[indices]))

    row_count = len(targets)
    trend = make_rank_polynomials(np.arange(row_count, dtype=float), TREND_DEGREE)
    indices = _find_autocorrelated(sort_keys.remove_from(features, trend))
    wandering_indices = indices[~sort_keys.is_sorted_feature[indices]]
    evidence_indices = [*_find_clock_features(dataset, series), *wandering_indices]
    if not evidence_indices:
        return False

    # A smooth function of the features, such as a trend over the years, is a real pattern.
    fitted_indices = list(dict.fromkeys([*evidence_indices, *_find_autocorrelated(features)]))
    fitted_features = features[:, fitted_indices[: max(1, row_count // ROWS_PER_FEATURE)]]
    # Many flexible terms could fit any random walk, so more features get a lower degree.
    degree = MAX_FEATURE_DEGREE // fitted_features.shape[1] ** 2
    degree = max(1, min(degree, row_count // ROWS_PER_DEGREE))
    polynomials = [make_rank_polynomials(values, degree) for values in fitted_features.T]
    residuals = sort_keys.remove_from(targets, np.hstack([trend, fitted_features, *polynomials]))
    return _find_autocorrelated(residuals).size > 0


def _find_clock_features(dataset: Dataset, series: Signals) -> list[int]:
    """Return the features that are dates or counters, and advance in the order of `series`."""
    indices = []
    for index, name in enumerate(series.feature_names):
        column = dataset.features[name].iloc[series.row_indices]
        is_sorted = not is_text(column) and is_monotonic(convert_to_floats(column))
        if is_sorted and may_be_time(column) and column.nunique() >= len(column) / 2:
            indices.append(index)
    return indices


def _find_autocorrelated(matrix: Matrix, threshold: float = MIN_AUTOCORRELATION) -> Indices:
    """Return the columns whose mean autocorrelation at short lags is significant, highest first."""
    # Clipping keeps a few adjacent outliers, such as the end of a sorted column, from deciding.
    low, high = np.quantile(matrix, [CLIPPED_FRACTION, 1 - CLIPPED_FRACTION], axis=0)
    clipped = np.where(low < high, matrix.clip(low, high), matrix)
    centered = clipped - clipped.mean(axis=0)
    variances = centered.var(axis=0)
    row_count = len(matrix)
    lags = range(1, 1 + min(MAX_LAG, max(1, row_count // ROWS_PER_LAG)))
    products = [(centered[lag:] * centered[:-lag]).sum(axis=0) for lag in lags]
    covariances = np.mean(products, axis=0) / row_count
    correlations = np.where(variances > MIN_VARIANCE, covariances / variances.clip(MIN_VARIANCE), 0)
    threshold = max(threshold, MIN_AUTOCORRELATION_Z_SCORE / (row_count * len(lags)) ** 0.5)
    return np.argsort(-correlations, kind="stable")[: np.sum(correlations > threshold)]
