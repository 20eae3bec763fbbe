"""A fast stand-in for the full evaluation, with which several ways of splitting are compared."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.neighbors import NearestNeighbors

from helpers.diagnosis.baselines import predict_baselines
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.paired_errors import PATTERN_Z_SCORE, PairedErrors
from helpers.diagnosis.signals import Matrix, encode_features, make_clipped_targets
from helpers.diagnosis.splits import RowStructure, Split, make_splits
from justright.errors import InputError

# For speed.
MAX_TEST_ROWS = 300  # In each split.
MAX_LABEL_COUNT = 30
NEIGHBOR_COUNTS = (1, 3, 10, 30)
SPLIT_COUNT = 5

LOCAL_RELATION_Z_SCORE = 3.5  # A heuristic. It is high because adjacent differences share a row.


@dataclass(frozen=True)
class Score:
    """The result of the quick model in folds that respect one structure.

    Attributes
    ----------
    structure : RowStructure
        What the folds respect.
    error, reduction : float
        The mean squared error, and the fraction of the baseline's that is removed.
    has_pattern : bool
        Whether the reduction is significant.
    has_local_relation : bool
        Whether the predictions follow the target's changes from one test row to the next. For rows
        in time order, a common trend or drift cannot cause that.
    """

    structure: RowStructure
    error: float
    reduction: float
    has_pattern: bool
    has_local_relation: bool


class QuickModel:
    """The best of ridge regression and KNN, on the target or on class indicators."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._X, _ = encode_features(dataset, MAX_LABEL_COUNT)
        self._targets = make_clipped_targets(dataset)

    def score_feasible(self, structures: Iterable[RowStructure]) -> list[Score]:
        """Score the structures, except those with too few subjects or times to be split."""
        scores = []
        for structure in structures:
            try:
                scores.append(self.score(structure))
            except InputError:
                continue
        return scores

    def score(self, structure: RowStructure) -> Score:
        """Cross-validate in folds that respect `structure`."""
        plan = make_splits(self._dataset, SPLIT_COUNT, structure)
        splits = list(map(_limit_test_rows, plan.splits))
        test_indices = np.concatenate([split.test_indices for split in splits])
        expected = self._targets[test_indices]
        predictions = np.concatenate([self._predict(split) for split in splits], axis=1)
        baselines = np.array(
            predict_baselines(self._dataset, self._targets, splits, structure.order)
        )

        model_errors = ((predictions - expected) ** 2).sum(axis=2)
        errors = PairedErrors(
            grid=model_errors[:, None],
            baseline=min(((baselines - expected) ** 2).sum(axis=2), key=np.mean),
            references=model_errors[:0],
            cluster_ids=plan.cluster_ids[test_indices],
            winsorize=True,
        )
        gain = errors.compute_gain(errors.baseline, errors.best)
        return Score(
            structure,
            error=float(errors.best.mean()),
            reduction=errors.reduction,
            has_pattern=bool(gain.size > 0 and gain.z_score >= PATTERN_Z_SCORE),
            has_local_relation=_has_local_relation(predictions, expected),
        )

    def _predict(self, split: Split) -> Matrix:
        """Return predictions of shape (n_models, n_test_rows, n_target_columns)."""
        X_train = self._X[split.train_indices]
        X_test = self._X[split.test_indices]
        train_targets = self._targets[split.train_indices]
        max_k = min(max(NEIGHBOR_COUNTS), len(train_targets))
        search = NearestNeighbors(n_neighbors=max_k).fit(X_train)
        neighbor_targets = train_targets[search.kneighbors(X_test, return_distance=False)]
        predictions = [neighbor_targets[:, :k].mean(axis=1) for k in NEIGHBOR_COUNTS]
        ridge_predictions = Ridge().fit(X_train, train_targets).predict(X_test)
        return np.array([*predictions, ridge_predictions.reshape(predictions[0].shape)])


def _limit_test_rows(split: Split) -> Split:
    """Keep a random sample of the test rows, in their order."""
    positions = np.random.default_rng(0).permutation(len(split.test_indices))[:MAX_TEST_ROWS]
    return Split(split.train_indices, split.test_indices[np.sort(positions)])


def _has_local_relation(predictions: Matrix, expected: Matrix) -> bool:
    """Return whether some model's first differences correlate with those of the target."""
    target_steps = np.diff(expected, axis=0)
    predicted_steps = np.diff(predictions, axis=1)
    products = (predicted_steps * (target_steps - target_steps.mean(axis=0))).sum(axis=2)
    standard_errors = np.sqrt((products**2).sum(axis=1))
    return bool(np.any(products.sum(axis=1) > LOCAL_RELATION_Z_SCORE * standard_errors))
