"""Seeded tables whose rows depend on each other, with column names that say nothing."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.signal import lfilter

ROW_COUNTS = (120, 300, 800)
MISSING_FRACTION = 0.1
RELATION_NOISE = 0.4  # Relative to the signal, so a strong relation explains about 86%.

Matrix = NDArray[np.float64]


class Structure(Enum):
    """How the rows of a table depend on each other."""

    INDEPENDENT = auto()
    GROUPED = auto()
    NESTED = auto()
    SERIAL = auto()
    TRENDING = auto()
    PANEL = auto()


class Case(NamedTuple):
    """A table, the arguments with which to diagnose it, and the truth about it."""

    table: pd.DataFrame
    target: str
    features: list[str]
    structure: Structure
    has_relation: bool
    is_classification: bool


class _Rows(NamedTuple):
    values: Matrix  # Mutually independent columns, each with the same dependence between rows.
    keys: list[pd.Series]  # The columns that identify subjects or times.
    can_shuffle: bool  # Whether `keys` reveal the structure without the order of the rows.


def make_case(seed: int) -> Case:
    """Return the table of a seed. Consecutive seeds cover every structure and both relations."""
    rng = np.random.default_rng(seed)
    structure = list(Structure)[seed % len(Structure)]
    has_relation = seed // len(Structure) % 2 == 1
    feature_count = int(rng.integers(1, 5))
    rows = _GENERATORS[structure](rng, int(rng.choice(ROW_COUNTS)), feature_count + 1)
    values = (rows.values - rows.values.mean(axis=0)) / rows.values.std(axis=0)
    X = values[:, :-1]
    y = values[:, -1]
    if has_relation:
        y = X[:, 0] + rng.choice([0, 0.5]) * np.sin(2 * X[:, 0]) + RELATION_NOISE * y

    is_classification = bool(rng.random() < 1 / 3)
    target = pd.Series(y)
    if is_classification:
        quantiles = [[0, 0.5, 1], [0, 0.75, 1], [0, 0.33, 0.67, 1]][rng.integers(3)]
        target = pd.qcut(y, quantiles, labels=False)
        target = pd.Series(target).map("class {}".format)
    features = _make_features(rng, X)
    columns = [target, *features, *rows.keys, *_make_decoys(rng, X)]
    names = [f"v{index}" for index in rng.permutation(len(columns))]
    table = pd.DataFrame(dict(zip(names, columns, strict=True))).sort_index(axis=1)

    if structure is Structure.INDEPENDENT:
        sort_keys = rng.choice(names, rng.integers(3), replace=False)
        table = table.sort_values(list(sort_keys), ignore_index=True)
    elif rows.can_shuffle and rng.random() < 0.5:
        table = table.sample(frac=1, random_state=seed, ignore_index=True)
    if rng.random() < 0.3:
        table["w"] = np.arange(len(table))
    feature_names = names[1 : 1 + feature_count]
    return Case(table, names[0], feature_names, structure, has_relation, is_classification)


def _make_features(rng: np.random.Generator, X: Matrix) -> list[pd.Series]:
    """Return the features. Some tables have missing values, and in some the last is text."""
    features = [pd.Series(values) for values in X.T]
    if len(features) > 1 and rng.random() < 0.3:
        features[-1] = pd.qcut(features[-1], 6, labels=False).map("label {}".format)
    if rng.random() < 0.3:
        features = [column.mask(rng.random(len(X)) < MISSING_FRACTION) for column in features]
    return features


def _make_decoys(rng: np.random.Generator, X: Matrix) -> list[pd.Series]:
    """Return some unused columns that resemble subjects or times, but cause no dependence."""
    row_count = len(X)
    decoys = [
        rng.integers(row_count // 8, size=row_count),
        pd.Timestamp("1960") + pd.to_timedelta(rng.integers(15_000, size=row_count), "D"),
        rng.integers(1, 90, row_count).cumsum(),
        pd.Series(np.floor(2 * X[:, 0])).map("band {}".format),
        (X[:, 0] + rng.normal(0, 0.5, row_count)).round(1),
    ]
    return [pd.Series(decoy) for decoy in decoys if rng.random() < 0.5]


def _label_subjects(rng: np.random.Generator, subject_ids: NDArray[np.int64]) -> pd.Series:
    labels = pd.Series(100 + rng.permutation(subject_ids.max() + 1)[subject_ids])
    return labels.map("s{}".format) if rng.random() < 0.5 else labels


def _label_times(rng: np.random.Generator, time_ids: NDArray[np.int64]) -> pd.Series:
    if rng.random() < 0.3:
        return pd.Series(time_ids)
    return pd.Series(pd.Timestamp("2015") + pd.to_timedelta(7 * time_ids, "D"))


def _sample_series(rng: np.random.Generator, shape: tuple[int, ...]) -> Matrix:
    """Return random walks, or AR(1) series, along the first axis, with a variance of about 1."""
    series: Matrix = lfilter([1], [1, -rng.choice([0.9, 0.97, 1])], rng.normal(size=shape), axis=0)
    series /= series.std()
    return series


def _add_noise(rng: np.random.Generator, values: Matrix) -> Matrix:
    noise_scale: float = rng.choice([0.05, 0.3, 0.7])
    return values + rng.normal(0, noise_scale, values.shape)


def _make_independent(rng: np.random.Generator, row_count: int, column_count: int) -> _Rows:
    return _Rows(rng.normal(size=(row_count, column_count)), [], can_shuffle=True)


def _make_grouped(rng: np.random.Generator, row_count: int, column_count: int) -> _Rows:
    subject_count = max(12, row_count // int(rng.choice([3, 8, 20])))
    subject_ids = np.sort(rng.integers(subject_count, size=row_count))
    values = rng.normal(size=(subject_count, column_count))[subject_ids]
    return _Rows(_add_noise(rng, values), [_label_subjects(rng, subject_ids)], can_shuffle=True)


def _make_nested(rng: np.random.Generator, row_count: int, column_count: int) -> _Rows:
    subject_count = row_count // 3
    subject_ids = np.arange(row_count) * subject_count // row_count
    site_count = int(rng.integers(10, 21))
    site_ids = np.sort(rng.integers(site_count, size=subject_count))[subject_ids]
    values = rng.normal(size=(site_count, column_count))[site_ids]
    values += rng.normal(0, rng.choice([0.3, 1]), (subject_count, column_count))[subject_ids]
    keys = [_label_subjects(rng, subject_ids), _label_subjects(rng, site_ids)]
    return _Rows(_add_noise(rng, values), keys, can_shuffle=True)


def _make_serial(rng: np.random.Generator, row_count: int, column_count: int) -> _Rows:
    values = _add_noise(rng, _sample_series(rng, (row_count, column_count)))
    keys = [_label_times(rng, np.arange(row_count))] if rng.random() < 0.5 else []
    return _Rows(values, keys, can_shuffle=bool(keys))


def _make_trending(rng: np.random.Generator, row_count: int, column_count: int) -> _Rows:
    rows = _make_serial(rng, row_count, column_count)
    slopes = rng.choice([-1, 1], column_count) * rng.uniform(3, 10, column_count)
    return rows._replace(values=rows.values + np.outer(np.linspace(0, 1, row_count), slopes))


def _make_panel(rng: np.random.Generator, row_count: int, column_count: int) -> _Rows:
    """Each subject has a level and a series of its own. Half of the panels add a common series."""
    time_count = int(rng.choice([8, 15, 30]))
    subject_count = max(12, row_count // time_count)
    values = 0.5 * _sample_series(rng, (time_count, subject_count, column_count))
    values += rng.normal(size=(subject_count, column_count))
    if rng.random() < 0.5:
        values += _sample_series(rng, (time_count, 1, column_count))
    subject_ids, time_ids = np.divmod(np.arange(subject_count * time_count), time_count)
    keys = [_label_subjects(rng, subject_ids), _label_times(rng, time_ids)]
    return _Rows(_add_noise(rng, values[time_ids, subject_ids]), keys, can_shuffle=True)


_GENERATORS = {
    Structure.INDEPENDENT: _make_independent,
    Structure.GROUPED: _make_grouped,
    Structure.NESTED: _make_nested,
    Structure.SERIAL: _make_serial,
    Structure.TRENDING: _make_trending,
    Structure.PANEL: _make_panel,
}
