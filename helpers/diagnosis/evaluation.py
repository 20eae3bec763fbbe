"""Cross-validate every setting at every training size."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np
from numpy.typing import NDArray

from helpers.diagnosis.baselines import make_target_matrix, predict_baselines
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.grid_evaluator import GridEvaluator
from helpers.diagnosis.metrics import (
    Metric,
    compute_row_errors,
    pool_splits,
    select_metric,
)
from helpers.diagnosis.models import ModelGrid
from helpers.diagnosis.paired_errors import PairedErrors, RowErrors
from helpers.diagnosis.splits import MIN_TRAIN_SIZE, Indices, Split, SplitPlan
from helpers.diagnosis.time_order import TimeOrder
from justright.errors import InputError

TRAIN_FRACTIONS = (0.125, 0.25, 0.5, 1.0)  # Each doubles the last, which the forecast relies on.

Step = tuple[int, int]  # A pool index and a size index.
ProgressWrapper = Callable[[list[Step]], Iterable[Step]]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Cross-validation errors. NaN marks a training size that is too small for a setting.

    Where splits are pooled, `n_splits` is the number of pools.

    Attributes
    ----------
    evaluator : GridEvaluator
        The models and the metric.
    plan : SplitPlan
        The splits, and the dependence that they respect.
    train_sizes : ndarray of shape (n_sizes,)
        The number of training rows, averaged over the splits.
    train_errors, validation_errors : ndarray of shape (n_settings, n_sizes, n_splits)
        The errors of the models in the grid.
    baseline_errors : ndarray of shape (n_splits,)
        The validation errors of the baseline.
    reference_errors : dict of str to ndarray of shape (n_splits,)
        The validation errors of each reference model.
    misclassifications : ndarray of shape (n_settings, n_test_rows)
        If the metric is 1 − AUC, 1 for each row whose class is predicted wrongly. Otherwise 0.
    paired_errors : PairedErrors
        The validation errors of the individual rows.
    """

    evaluator: GridEvaluator
    plan: SplitPlan
    train_sizes: NDArray[np.int_]
    train_errors: NDArray[np.float64]
    validation_errors: NDArray[np.float64]
    baseline_errors: NDArray[np.float64]
    reference_errors: dict[str, NDArray[np.float64]]
    misclassifications: RowErrors
    paired_errors: PairedErrors


def evaluate_grid(
    dataset: Dataset,
    plan: SplitPlan,
    grid: ModelGrid,
    progress: ProgressWrapper,
    train_fractions: Sequence[float],
    forecast_order: TimeOrder | None,
) -> Evaluation:
    """Cross-validate `grid`, the baseline and the reference models on the same splits.

    With `forecast_order`, the baseline may be a forecast from the target's own past.
    """
    metric = select_metric(dataset, plan.splits)
    pools = pool_splits(dataset, plan.splits, metric)
    evaluator = GridEvaluator(dataset, grid, metric)
    scores = _Scores(evaluator, pools, train_fractions)
    steps = list(product(range(len(pools)), range(len(train_fractions))))
    for pool_index, size_index in progress(steps):
        scores.evaluate_step(pool_index, size_index)
    if not np.isfinite(scores.grid_errors[:, -1]).all():
        raise InputError(
            f"The validation errors for target={dataset.target!r} are NaN or overflow float64. "
            "Rescale very large columns, and check that the model predicts finite values."
        )

    baseline_errors = _score_baseline(evaluator, pools, forecast_order)
    mean_train_size = np.mean([len(split.train_indices) for split in plan.splits])
    train_sizes = (mean_train_size * np.array(train_fractions)).astype(int)
    reference_split_errors = _average_by_split(scores.reference_errors, scores.offsets)
    return Evaluation(
        evaluator=evaluator,
        plan=plan,
        train_sizes=train_sizes.clip(min=MIN_TRAIN_SIZE),
        train_errors=scores.train_errors,
        validation_errors=_average_by_split(scores.grid_errors, scores.offsets),
        baseline_errors=_average_by_split(baseline_errors, scores.offsets),
        reference_errors=dict(zip(evaluator.reference_models, reference_split_errors, strict=True)),
        misclassifications=scores.misclassifications,
        paired_errors=PairedErrors(
            scores.grid_errors,
            baseline_errors,
            scores.reference_errors,
            cluster_ids=plan.cluster_ids[scores.test_indices],
            winsorize=not dataset.is_classification,
        ),
    )


class _Scores:
    """The errors of all models, which are filled in step by step.

    The test rows of all pools are concatenated. Pool i spans ``offsets[i]:offsets[i + 1]``.
    """

    def __init__(
        self, evaluator: GridEvaluator, pools: list[list[Split]], train_fractions: Sequence[float]
    ) -> None:
        self._evaluator = evaluator
        self._pools = pools
        self._train_fractions = train_fractions
        self.test_indices = np.concatenate([split.test_indices for split in chain(*pools)])
        pool_sizes = [sum(len(split.test_indices) for split in pool) for pool in pools]
        self.offsets = np.cumsum([0, *pool_sizes])

        setting_count = len(evaluator.grid.models)
        row_count = len(self.test_indices)
        self.train_errors = np.full((setting_count, len(train_fractions), len(pools)), np.nan)
        self.grid_errors = np.full((setting_count, len(train_fractions), row_count), np.nan)
        self.reference_errors = np.empty((len(evaluator.reference_models), row_count))
        self.misclassifications = np.zeros((setting_count, row_count))

    def evaluate_step(self, pool_index: int, size_index: int) -> None:
        """Fit and score every model at one training size, on the splits of one pool."""
        evaluator = self._evaluator
        pool = self._pools[pool_index]
        rows = slice(self.offsets[pool_index], self.offsets[pool_index + 1])
        test_indices = self.test_indices[rows]
        fraction = self._train_fractions[size_index]
        is_full_size = fraction == 1

        results_by_split = [
            evaluator.predict_grid(_subsample(split, fraction), skip_failures=not is_full_size)
            for split in pool
        ]
        for index in set.intersection(*map(set, results_by_split)):
            results = [results[index] for results in results_by_split]
            predictions = np.concatenate([result.test_predictions for result in results])
            train_error = np.mean([result.train_error for result in results])
            self.train_errors[index, size_index, pool_index] = train_error
            self.grid_errors[index, size_index, rows] = evaluator.score_rows(
                predictions, test_indices
            )
            if is_full_size and evaluator.metric is Metric.ONE_MINUS_AUC:
                y = evaluator.dataset.y[test_indices]
                errors = compute_row_errors(predictions, y, Metric.ERROR_RATE)
                self.misclassifications[index, rows] = errors
        if is_full_size:
            by_model = np.concatenate(
                [evaluator.predict_references(split) for split in pool], axis=1
            )
            for index, predictions in enumerate(by_model):
                self.reference_errors[index, rows] = evaluator.score_rows(predictions, test_indices)


def _subsample(split: Split, fraction: float) -> Split:
    train_size = max(MIN_TRAIN_SIZE, int(fraction * len(split.train_indices)))
    return Split(split.train_indices[:train_size], split.test_indices)


def _score_baseline(
    evaluator: GridEvaluator, pools: list[list[Split]], forecast_order: TimeOrder | None
) -> RowErrors:
    """Return the row errors of the best prediction that ignores the features."""
    dataset = evaluator.dataset
    targets = make_target_matrix(dataset)
    errors_by_pool = []
    for pool in pools:
        test_indices = np.concatenate([split.test_indices for split in pool])
        baselines = predict_baselines(dataset, targets, pool, forecast_order)
        if not dataset.is_classification:
            baselines = [predictions[:, 0] for predictions in baselines]
        else:
            # Holding out a row can cost its class the majority. In leave-one-out on balanced
            # classes, the training majority is always wrong. A constant has no such bias.
            baselines.append(np.tile(targets.mean(axis=0), (len(test_indices), 1)))
        errors_by_pool.append([evaluator.score_rows(each, test_indices) for each in baselines])
    lowest_errors: RowErrors = min(np.concatenate(errors_by_pool, axis=1), key=np.mean)
    return lowest_errors


def _average_by_split(row_errors: RowErrors, offsets: Indices) -> NDArray[np.float64]:
    error_sums = np.add.reduceat(row_errors, offsets[:-1], axis=-1)
    mean_errors: NDArray[np.float64] = error_sums / np.diff(offsets)
    return mean_errors
