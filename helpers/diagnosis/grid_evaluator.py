"""Fit every model to one training set, and predict or score other rows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import NearestNeighbors

from helpers.diagnosis.dataset import Dataset, TargetArray
from helpers.diagnosis.metrics import Metric, compute_row_errors
from helpers.diagnosis.models import ModelGrid, make_reference_models
from helpers.diagnosis.preprocessing import (
    FeatureMatrix,
    make_default_preprocessor,
    make_model_preprocessor,
)
from helpers.diagnosis.splits import Indices, Split

MAX_KNN_TRAIN_ERROR_ROWS = 500  # For speed: each scored row costs a neighbour query.
MAX_KD_TREE_FEATURES = 3  # A heuristic. With more features, brute force is faster.

# Shape (n_rows,) for regression; scores of shape (n_rows, n_classes) for classification.
Predictions = NDArray[np.float64]


class SplitResult(NamedTuple):
    """The result of one model on one split."""

    train_error: float
    test_predictions: Predictions


class GridEvaluator:
    """Fits and scores the models of a grid, and the reference models."""

    def __init__(self, dataset: Dataset, grid: ModelGrid, metric: Metric) -> None:
        self.dataset = dataset
        self.grid = grid
        self.metric = metric
        self.reference_models = make_reference_models(dataset)
        self._default_preprocessor = make_default_preprocessor(dataset)
        if grid.is_default_knn:
            self._grid_preprocessor = self._default_preprocessor
        else:
            first_model = next(iter(grid.models.values()))
            self._grid_preprocessor = make_model_preprocessor(dataset, first_model)

    def predict_grid(self, split: Split, skip_failures: bool) -> dict[int, SplitResult]:
        """Return the result of each setting, by its index.

        With `skip_failures`, a model that raises `ValueError` is omitted, because a subsample can
        be too small for it. A default KNN model is omitted whenever K exceeds the training size.
        """
        scored_train_indices = split.train_indices
        if self.grid.is_default_knn:
            scored_train_indices = scored_train_indices[:MAX_KNN_TRAIN_ERROR_ROWS]
        query_indices = np.append(scored_train_indices, split.test_indices)
        X_query = self._grid_preprocessor.select_rows(query_indices)
        predictions = self._predict_grid(split.train_indices, X_query, self.metric, skip_failures)

        results = {}
        for setting_index, values in predictions.items():
            train_values, test_values = np.split(values, [len(scored_train_indices)])
            train_error = self.score_rows(train_values, scored_train_indices).mean()
            results[setting_index] = SplitResult(train_error, test_values)
        return results

    def predict_references(self, split: Split) -> list[Predictions]:
        """Return each reference model's predictions for the test rows."""
        preprocessor = self._default_preprocessor
        X_test = preprocessor.select_rows(split.test_indices)
        X_train, X_test = preprocessor.transform_split(split.train_indices, X_test)
        predictions = []
        for model in self.reference_models.values():
            fitted_model = self._fit_model(model, X_train, split.train_indices)
            predictions.append(
                _predict(fitted_model, X_test, self.dataset.class_labels, self.metric)
            )
        return predictions

    def score_rows(self, predictions: Predictions, row_indices: Indices) -> NDArray[np.float64]:
        """Return the error of each row."""
        dataset = self.dataset
        scored_classes = dataset.scored_classes if dataset.is_classification else ()
        return compute_row_errors(predictions, dataset.y[row_indices], self.metric, scored_classes)

    def predict_from_all_rows(self, points: NDArray[np.float64]) -> Mapping[int, TargetArray]:
        """Fit each setting to the whole dataset; return its values or class indices at `points`."""
        X_query: FeatureMatrix = points
        if isinstance(self._grid_preprocessor.X, pd.DataFrame):
            X_query = pd.DataFrame(points, columns=self.dataset.features.columns)
        all_indices = np.arange(len(self.dataset.y))
        if not self.dataset.is_classification:
            return self._predict_grid(all_indices, X_query, Metric.MSE, skip_failures=False)
        scores = self._predict_grid(all_indices, X_query, Metric.ERROR_RATE, skip_failures=False)
        return {index: class_scores.argmax(axis=1) for index, class_scores in scores.items()}

    def _predict_grid(
        self, train_indices: Indices, X_query: FeatureMatrix, metric: Metric, skip_failures: bool
    ) -> dict[int, Predictions]:
        X_train, X_query = self._grid_preprocessor.transform_split(train_indices, X_query)
        if self.grid.is_default_knn:
            neighbor_counts = [model.n_neighbors for model in self.grid.models.values()]
            y_train = self.dataset.y[train_indices]
            class_count = len(self.dataset.classes)
            return _predict_knn_grid(X_train, y_train, X_query, neighbor_counts, class_count)

        predictions = {}
        class_labels = self.dataset.class_labels
        for setting_index, model in enumerate(self.grid.models.values()):
            try:
                fitted_model = self._fit_model(model, X_train, train_indices)
                predictions[setting_index] = _predict(fitted_model, X_query, class_labels, metric)
            except ValueError:
                if not skip_failures:
                    raise
        return predictions

    def _fit_model(
        self, model: BaseEstimator, X_train: FeatureMatrix, train_indices: Indices
    ) -> BaseEstimator:
        y_train = self.dataset.y[train_indices]
        if not self.dataset.is_classification:
            return clone(model).fit(X_train, y_train)
        if len(np.unique(y_train)) == 1:  # Some classifiers reject a single class.
            model = DummyClassifier()
        # A one-vs-one decision function has a column for each pair of classes, not for each class.
        shape_names = [
            name for name in model.get_params() if name.endswith("decision_function_shape")
        ]
        model = clone(model).set_params(**dict.fromkeys(shape_names, "ovr"))
        return model.fit(X_train, self.dataset.class_labels[y_train.astype(np.intp)])


def _predict(
    model: BaseEstimator, X: FeatureMatrix, class_labels: NDArray[np.generic], metric: Metric
) -> Predictions:
    """Return what `metric` scores: values, continuous class scores, or one-hot classes."""
    if metric is Metric.MSE:
        return np.ravel(model.predict(X))
    if metric is Metric.ONE_MINUS_AUC:
        for method_name in "predict_proba", "decision_function":
            if hasattr(model, method_name):
                scores = getattr(model, method_name)(X)
                return _align_scores(scores, model.classes_, class_labels)
    is_predicted_class = np.equal.outer(model.predict(X), class_labels)
    return np.asarray(is_predicted_class, dtype=float)


def _align_scores(
    scores: Predictions, fitted_labels: NDArray[np.generic], class_labels: NDArray[np.generic]
) -> Predictions:
    """Return one column per class label, with zeros for a class absent from the training set."""
    if scores.ndim == 1:  # A binary `decision_function` scores only the second class.
        scores = np.column_stack([-scores, scores])
    aligned_scores = np.zeros((len(scores), len(class_labels)))
    aligned_scores[:, pd.Index(class_labels).get_indexer(fitted_labels)] = scores
    return aligned_scores


def _predict_knn_grid(
    X_train: FeatureMatrix,
    y_train: TargetArray,
    X_query: FeatureMatrix,
    neighbor_counts: list[int],
    class_count: int,
) -> dict[int, Predictions]:
    """Return the predictions for each K up to the training size, from one neighbour search."""
    k_by_index = {index: k for index, k in enumerate(neighbor_counts) if k <= len(y_train)}
    algorithm = "kd_tree" if X_train.shape[1] <= MAX_KD_TREE_FEATURES else "brute"
    search = NearestNeighbors(n_neighbors=max(k_by_index.values()), algorithm=algorithm)
    neighbor_targets = y_train[search.fit(X_train).kneighbors(X_query, return_distance=False)]
    if class_count == 0:
        return {index: neighbor_targets[:, :k].mean(axis=1) for index, k in k_by_index.items()}

    votes_by_class = [neighbor_targets == class_index for class_index in range(class_count)]
    predictions = {}
    for index, k in k_by_index.items():
        vote_fractions = [votes[:, :k].mean(axis=1) for votes in votes_by_class]
        predictions[index] = np.column_stack(vote_fractions)
    return predictions
