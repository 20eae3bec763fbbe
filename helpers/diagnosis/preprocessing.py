"""Impute, scale and encode the features, using only the training rows of a split."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    LabelBinarizer,
    OneHotEncoder,
    StandardScaler,
    TargetEncoder,
)

from helpers.diagnosis.dataset import Dataset, TargetArray
from justright.tables.column_classification import is_text

MAX_ONE_HOT_LABELS = 4  # A heuristic. The default models target-encode a feature with more.
CROSS_FITTING_SPLITS = 3
CLASS_INDICATOR_STD = 0.5  # The largest standard deviation of a variable that is 0 or 1.

FeatureMatrix: TypeAlias = NDArray[np.float64] | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """Holds the features, and an unfitted `transformer` that is fitted again for each split."""

    X: FeatureMatrix
    y: TargetArray
    transformer: BaseEstimator

    def select_rows(self, row_indices: NDArray[np.intp]) -> FeatureMatrix:
        """Return untransformed rows of `X`."""
        return self.X.take(row_indices, axis=0)

    def transform_split(
        self, train_indices: NDArray[np.intp], X_query: FeatureMatrix
    ) -> tuple[FeatureMatrix, FeatureMatrix]:
        """Fit a clone of `transformer` to the training rows; transform those and `X_query`."""
        transformer = clone(self.transformer)
        X_train = transformer.fit_transform(self.select_rows(train_indices), self.y[train_indices])
        return X_train, transformer.transform(X_query)


def make_default_preprocessor(dataset: Dataset) -> Preprocessor:
    """Return the preprocessing of the default KNN models and the reference models."""
    numeric_pipeline = make_pipeline(_make_median_imputer(), StandardScaler())
    has_many_labels = dataset.features.nunique().to_numpy() > MAX_ONE_HOT_LABELS
    return _make_array_preprocessor(dataset, numeric_pipeline, has_many_labels)


def make_model_preprocessor(dataset: Dataset, model: BaseEstimator) -> Preprocessor:
    """Return only the preprocessing that `model` needs and lacks. Nothing is scaled."""
    components = [model, *model.get_params().values()]
    has_imputer = any("Imputer" in type(component).__name__ for component in components)
    if any(isinstance(component, ColumnTransformer) for component in components):
        # A ColumnTransformer may select columns by name, so it gets a DataFrame.
        transformer = FunctionTransformer() if has_imputer else DataFrameImputer()
        return Preprocessor(dataset.features, dataset.y, transformer)
    imputers = [] if has_imputer else [_make_median_imputer()]
    numeric_pipeline = make_pipeline(*imputers, "passthrough")
    allows_target_encoding = np.zeros(dataset.X.shape[1], dtype=bool)
    return _make_array_preprocessor(dataset, numeric_pipeline, allows_target_encoding)


def make_target_encoder(target_std: float, is_classification: bool) -> Pipeline:
    """Return a target encoder whose output is in units of half the target's standard deviation.

    Uninformative labels get similar codes, so they add little to a distance. `target_std` is
    ignored for classification.
    """
    scale = CLASS_INDICATOR_STD if is_classification else target_std
    scaler = FunctionTransformer(lambda means: 2 * means / scale)
    return make_pipeline(UnstratifiedTargetEncoder(is_classification), scaler)


def _make_median_imputer() -> SimpleImputer:
    return SimpleImputer(strategy="median", keep_empty_features=True)


def _make_array_preprocessor(
    dataset: Dataset, numeric_pipeline: Pipeline, allows_target_encoding: NDArray[np.bool_]
) -> Preprocessor:
    """Return a preprocessor that target-encodes text where allowed, and else one-hot encodes it."""
    text_mask = np.array([is_text(column) for _, column in dataset.features.items()])
    one_hot_encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    target_encoder = make_target_encoder(float(dataset.y.std()), dataset.is_classification)
    transformers = [
        ("numeric", numeric_pipeline, ~text_mask),
        ("one_hot", one_hot_encoder, text_mask & ~allows_target_encoding),
        ("target_encoded", target_encoder, text_mask & allows_target_encoding),
    ]
    return Preprocessor(dataset.X, dataset.y, ColumnTransformer(transformers))


class UnstratifiedTargetEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Equivalent to ``TargetEncoder(cv=KFold(3))``.

    Before scikit-learn 1.9, `TargetEncoder` always stratifies, which fails for a rare class.
    """

    def __init__(self, is_classification: bool) -> None:
        self.is_classification = is_classification

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the mean target of each label."""
        self.encoders_ = _fit_encoders(X, self._make_target_matrix(y))
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """Replace each label by its mean target."""
        return _apply_encoders(self.encoders_, X)

    def fit_transform(self, X: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
        """Fit, and encode `X` by cross fitting, so that no row's code depends on its own target."""
        X = np.asarray(X)
        self.fit(X, y)
        targets = self._make_target_matrix(y)
        encoded_folds = []
        for train_indices, test_indices in KFold(CROSS_FITTING_SPLITS).split(X):
            encoders = _fit_encoders(X[train_indices], targets[train_indices])
            encoded_folds.append(_apply_encoders(encoders, X[test_indices]))
        return np.vstack(encoded_folds)

    def _make_target_matrix(self, y: ArrayLike) -> NDArray[np.float64]:
        """Return `y` as one column, or as class indicator columns."""
        if self.is_classification:
            return np.asarray(LabelBinarizer().fit_transform(y))
        return np.column_stack([y])


def _fit_encoders(X: ArrayLike, targets: NDArray[np.float64]) -> list[TargetEncoder]:
    return [TargetEncoder(target_type="continuous").fit(X, target) for target in targets.T]


def _apply_encoders(encoders: list[TargetEncoder], X: ArrayLike) -> NDArray[np.float64]:
    encoded = np.stack([encoder.transform(X) for encoder in encoders], axis=2)
    columns: NDArray[np.float64] = encoded.reshape(len(encoded), -1)
    return columns


class DataFrameImputer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Imputes the median, or for text the most frequent label, and preserves the dtypes."""

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        """Learn the fill value of each column."""
        self.fill_values_ = {}
        for name, column in X.items():
            self.fill_values_[name] = column.mode().max() if is_text(column) else column.median()
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """Return `X` with its missing values filled."""
        incomplete_columns = X.columns[X.isna().any()]
        return X.fillna({name: self.fill_values_[name] for name in incomplete_columns})
