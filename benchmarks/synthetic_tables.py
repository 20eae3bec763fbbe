"""Seeded data-generating processes that resemble students' tables, for the hit-rate benchmark."""

from enum import Enum, auto
from typing import NamedTuple, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeRegressor

ROW_COUNTS = (40, 100, 300, 1000)
PURE_NOISE_PERIOD = 7  # Coprime to the numbers of tasks, variants and row counts.
SINUSOID_COUNT = 3
MAX_LABELS = 25
MISSING_FRACTION = 0.15


class Task(Enum):
    """The kind of target, and the model that is diagnosed."""

    POLYNOMIAL = auto()
    KNN_REGRESSION = auto()
    KNN_CLASSIFICATION = auto()
    RARE_CLASS = auto()
    DECISION_TREE = auto()


class Variant(Enum):
    """The complication that a table has."""

    PLAIN = auto()
    WEAK_SIGNAL = auto()
    MANY_LINEAR_FEATURES = auto()
    LONG_TAIL = auto()
    DUPLICATE_ROWS = auto()
    IDENTIFIER = auto()
    MISSING_VALUES = auto()
    TEXT_FEATURE = auto()
    SORTED_ROWS = auto()


class DiagnoseOptions(TypedDict, total=False):
    """The keyword arguments of `diagnose` that depend on the task."""

    model: BaseEstimator
    dial: dict[str, list[int | None]]
    categorical: bool


class _RawSample(NamedTuple):
    X: NDArray[np.float64]
    label_indices: NDArray[np.int64]
    y: NDArray[np.float64]


class TableGenerator:
    """A data-generating process whose true function is a sum of sinusoids.

    The seed determines every property. The order of the calls to the random generator is part of
    the benchmark: changing it changes every table.
    """

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.task = list(Task)[seed % len(Task)]
        self.variant = list(Variant)[seed % len(Variant)]
        self.row_count = ROW_COUNTS[seed % len(ROW_COUNTS)]
        self.is_pure_noise = seed % PURE_NOISE_PERIOD == 0
        self.is_classification = self.task in (Task.KNN_CLASSIFICATION, Task.RARE_CLASS)

        rng = np.random.default_rng(seed)
        self._rng = rng
        is_linear = self.variant is Variant.MANY_LINEAR_FEATURES
        self.feature_count = 1
        if self.task is not Task.POLYNOMIAL:
            self.feature_count = int(rng.integers(2, 7))
            if is_linear:
                self.feature_count *= 5

        frequency_scale = 0.05 if is_linear else rng.choice([0.3, 1, 2])
        directions = rng.normal(size=(self.feature_count, SINUSOID_COUNT))
        self._frequencies = directions * frequency_scale / self.feature_count**0.5
        self._phases = rng.uniform(0, 2 * np.pi, SINUSOID_COUNT)
        self._label_effects = rng.normal(size=MAX_LABELS)
        self._noise_scale = 3 if self.variant is Variant.WEAK_SIGNAL else rng.choice([0.2, 0.5, 1])
        self._has_normal_features = rng.random() < 0.3
        self._has_heavy_tailed_noise = rng.random() < 0.3

        signal = self._compute_signal(self._sample_features(2000))
        self._signal_mean = signal.mean()
        self._signal_std = signal.std()

        class_quantiles = [[0.5], [0.58], [0.3, 0.7]][rng.integers(3)]
        if self.task is Task.RARE_CLASS:
            class_quantiles = [rng.choice([0.85, 0.95])]
        self._class_thresholds = np.quantile(self._sample_raw(4000).y, class_quantiles)

    def sample_table(self, row_count: int) -> pd.DataFrame:
        """Return new independent rows, with the features x0, x1, ... and the target y."""
        X, label_indices, y = self._sample_raw(row_count)
        if self.variant is Variant.LONG_TAIL:
            X[:, 0] = np.exp(2 * X[:, 0])
        if self.variant is Variant.MISSING_VALUES:
            X[self._rng.random(X.shape) < MISSING_FRACTION] = np.nan
        table = pd.DataFrame(X).add_prefix("x")
        if self.variant is Variant.TEXT_FEATURE and self.feature_count > 1:
            table["town"] = [f"town {index}" for index in label_indices]
        table["y"] = np.digitize(y, self._class_thresholds) if self.is_classification else y
        return table

    def add_artifacts(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return `table` with the variant's duplicate rows, identifier column or sort order."""
        if self.variant is Variant.DUPLICATE_ROWS:
            duplicates = table.sample(frac=0.5, random_state=0)
            return pd.concat([table, duplicates], ignore_index=True)
        if self.variant is Variant.IDENTIFIER:
            return table.sort_values("y").assign(case=range(len(table)))
        if self.variant is Variant.SORTED_ROWS:
            return table.sort_values("x0")
        return table

    def get_diagnose_options(self) -> DiagnoseOptions:
        """Return the keyword arguments with which to diagnose this generator's tables."""
        if self.task is Task.DECISION_TREE:
            tree = DecisionTreeRegressor(random_state=0)
            return {"model": tree, "dial": {"max_depth": [None, 1, 2, 3, 5, 8]}}
        return {"categorical": self.is_classification}

    def _sample_features(self, row_count: int) -> NDArray[np.float64]:
        shape = (row_count, self.feature_count)
        if self._has_normal_features:
            return self._rng.normal(size=shape)
        return self._rng.uniform(-2, 2, shape)

    def _compute_signal(self, X: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(np.sin(X @ self._frequencies + self._phases).sum(axis=1))

    def _sample_raw(self, row_count: int) -> _RawSample:
        """Sample the features, the text labels and a continuous target."""
        X = self._sample_features(row_count)
        label_count = min(MAX_LABELS, self.row_count // 4)
        label_indices = self._rng.integers(label_count, size=row_count)
        if self._has_heavy_tailed_noise:
            noise = self._rng.standard_t(5, row_count)
        else:
            noise = self._rng.normal(size=row_count)
        if self.is_pure_noise:
            return _RawSample(X, label_indices, noise)

        signal = (self._compute_signal(X) - self._signal_mean) / self._signal_std
        if self.variant is Variant.TEXT_FEATURE and self.seed % 2 == 1:
            signal += self._label_effects[label_indices]
        return _RawSample(X, label_indices, signal + self._noise_scale * noise)
