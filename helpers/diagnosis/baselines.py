"""Predictions that ignore the features. A model has found a pattern only if it beats them all."""

import numpy as np
from numpy.typing import NDArray

from helpers.diagnosis.column_statistics import compute_correlation
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.splits import TIME_BLOCK_COUNT, Split
from helpers.diagnosis.time_order import TimeOrder

MIN_CLOCK_CORRELATION = 0.995  # A heuristic. A feature so close to linear in time is time itself.

Targets = NDArray[np.float64]  # One column for regression, and one indicator for each class.


def make_target_matrix(dataset: Dataset) -> Targets:
    """Return the target as one column, or as one indicator column for each class."""
    if dataset.is_classification:
        return np.eye(len(dataset.classes))[dataset.y.astype(np.intp)]
    return np.column_stack([dataset.y]).astype(float)


def has_time_feature(dataset: Dataset, order: TimeOrder) -> bool:
    """Return whether a feature measures time. A trend is then a pattern in that feature."""
    correlations = [compute_correlation(values, order.times) for values in dataset.X.T]
    return bool(np.abs(correlations).max() > MIN_CLOCK_CORRELATION)


def predict_baselines(
    dataset: Dataset, targets: Targets, splits: list[Split], order: TimeOrder | None
) -> list[Targets]:
    """Return each baseline's predictions for the concatenated test rows of `splits`.

    The first baseline is the training mean. Unrelated series can drift or trend together, so
    with an `order` there are also the latest mean, and two forecasts that continue the trend.
    """
    predictions_by_split = []
    for split in splits:
        train_mean = targets[split.train_indices].mean(axis=0)
        predictions = [np.tile(train_mean, (len(split.test_indices), 1))]
        if order is not None:
            predictions += _forecast(targets, order.times, split)
        predictions_by_split.append(predictions)
    baselines = list(np.concatenate(predictions_by_split, axis=1))
    if order is not None and has_time_feature(dataset, order):
        return baselines[:2]
    return baselines


def _forecast(targets: Targets, times: NDArray[np.float64], split: Split) -> list[Targets]:
    """Return the persistence forecast, the same with drift, and the fitted linear trend."""
    train_targets = targets[split.train_indices]
    mean_time = times[split.train_indices].mean()
    train_times = times[split.train_indices] - mean_time
    test_times = times[split.test_indices, None] - mean_time
    slopes = np.linalg.lstsq(train_times[:, None], train_targets - train_targets.mean(axis=0))[0]

    block_size = min(len(train_times), max(1, len(times) // TIME_BLOCK_COUNT))
    is_latest = train_times >= np.sort(train_times)[-block_size]
    latest_mean = train_targets[is_latest].mean(axis=0)
    return [
        np.tile(latest_mean, (len(test_times), 1)),
        latest_mean + slopes * (test_times - train_times[is_latest].mean()),
        train_targets.mean(axis=0) + slopes * test_times,
    ]
