"""Choose the error metric, and compute each row's contribution to it."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import rankdata

from helpers.diagnosis.dataset import Dataset, TargetArray, count_rows_per_class
from helpers.diagnosis.splits import MIN_SPLITS, Split

# Heuristics. Classes are imbalanced if the largest one exceeds either limit.
MAX_BALANCED_CLASS_RATIO = 3
MAX_BALANCED_CLASS_FRACTION = 0.6

# Heuristics for pooling small folds.
MIN_TEST_ROWS_PER_CLASS = 3
MAX_POOL_COUNT = 5

CHANCE_LEVEL_AUC = 0.5


class Metric(StrEnum):
    """The values of `Curves.measure`. Lower is better for each."""

    MSE = "MSE"
    ERROR_RATE = "error rate"
    ONE_MINUS_AUC = "1 − AUC"


def select_metric(dataset: Dataset, splits: list[Split]) -> Metric:
    """Return the metric. Imbalanced classes get 1 − AUC, since the error rate hides a rare one."""
    if not dataset.is_classification:
        return Metric.MSE
    class_sizes = count_rows_per_class(dataset.y)[dataset.scored_classes]
    largest_size = class_sizes.max()
    is_imbalanced = (
        largest_size > MAX_BALANCED_CLASS_RATIO * class_sizes.min()
        or largest_size > MAX_BALANCED_CLASS_FRACTION * class_sizes.sum()
    )
    minority_counts = _count_test_rows(dataset, splits)[:, :-1]
    if is_imbalanced and minority_counts.any(axis=1).sum() >= MIN_SPLITS:
        return Metric.ONE_MINUS_AUC
    return Metric.ERROR_RATE


def pool_splits(dataset: Dataset, splits: list[Split], metric: Metric) -> list[list[Split]]:
    """Return the sets of splits whose out-of-fold predictions are scored together.

    Each split is scored alone, unless some have too few rows of a class for an AUC.
    """
    pools = [[split] for split in splits]
    if metric is not Metric.ONE_MINUS_AUC:
        return pools
    counts = _count_test_rows(dataset, splits)
    pool_count = min(MAX_POOL_COUNT, int(counts[:, :-1].any(axis=1).sum()))
    if counts.min() >= MIN_TEST_ROWS_PER_CLASS or pool_count == len(splits):
        return pools
    # Assigning them in turn, sorted by the rarest class first, gives each pool a share of each.
    sorted_splits = [splits[index] for index in np.lexsort(-counts.T[::-1])]
    return [sorted_splits[start::pool_count] for start in range(pool_count)]


def _count_test_rows(dataset: Dataset, splits: list[Split]) -> NDArray[np.intp]:
    """Return each split's number of test rows in each scored class, from the rarest class on."""
    classes = dataset.scored_classes
    classes = classes[np.argsort(count_rows_per_class(dataset.y)[classes])]
    counts = [
        np.equal.outer(dataset.y[split.test_indices], classes).sum(axis=0) for split in splits
    ]
    return np.array(counts)


def compute_row_errors(
    predictions: NDArray[np.float64], y: TargetArray, metric: Metric, scored_classes: ArrayLike = ()
) -> NDArray[np.float64]:
    """Return one error per row. Their mean is the metric, and their variance its uncertainty.

    For classification, `predictions` has one column of scores per class. The AUC is the mean over
    `scored_classes`.
    """
    errors: NDArray[np.float64]
    if metric is Metric.MSE:
        errors = (predictions - y) ** 2
    elif metric is Metric.ERROR_RATE:
        errors = (predictions.argmax(axis=1) != y).astype(float)
    else:
        errors = _compute_one_vs_rest_auc_errors(predictions, y, scored_classes)
    return errors


def _compute_one_vs_rest_auc_errors(
    scores: NDArray[np.float64], y: TargetArray, scored_classes: ArrayLike
) -> NDArray[np.float64]:
    class_indices = np.intersect1d(y, scored_classes).astype(np.intp)
    if len(class_indices) < 2:
        return np.full(len(y), 1 - CHANCE_LEVEL_AUC)
    errors_by_class = [_compute_auc_errors(scores[:, index], y == index) for index in class_indices]
    mean_errors: NDArray[np.float64] = np.mean(errors_by_class, axis=0)
    return mean_errors


def _compute_auc_errors(
    scores: NDArray[np.float64], is_positive: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Return per-row values with mean 1 − AUC, weighted as in DeLong's variance estimate."""
    errors = np.empty(len(scores))
    for in_class, sign in (is_positive, -1), (~is_positive, 1):
        # For each row, count the rows of the other class that are misordered relative to it.
        signed_scores = sign * scores
        misordered_counts = rankdata(signed_scores)[in_class] - rankdata(signed_scores[in_class])
        misordered_fractions = misordered_counts / np.sum(~in_class)
        mean_fraction = misordered_fractions.mean()
        errors[in_class] = mean_fraction + (misordered_fractions - mean_fraction) / in_class.mean()
    return errors
