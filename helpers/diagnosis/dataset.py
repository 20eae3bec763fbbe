"""Select the usable rows and columns of a table, and encode them as X and y."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.diagnosis import findings
from helpers.diagnosis.column_statistics import (
    convert_to_floats,
    has_long_tail,
    has_missing_values,
    is_temporal,
    label_duplicate_rows,
    normalize_dtypes,
)
from helpers.diagnosis.findings import FeatureDefect, FeatureTrait, Finding
from helpers.diagnosis.messages import DEFAULT_TABLE_NAME
from helpers.diagnosis.target_checks import find_outliers, find_target_copies
from justright.errors import InputError
from justright.tables.column_classification import (
    find_missing_value_sentinel,
    is_identifier,
    is_text,
    looks_like_class_codes,
)

# All three are heuristics.
MIN_ROWS = 10
MAX_CLASSES = 30
MIN_CLASS_SIZE = 5  # A smaller class is named in a note, and has no AUC of its own.

_TRAIT_PREDICATES: dict[FeatureTrait, Callable[[pd.Series], bool]] = {
    FeatureTrait.MISSING_VALUES: has_missing_values,
    FeatureTrait.TEXT: is_text,
    FeatureTrait.DATES: is_temporal,
    FeatureTrait.CLASS_CODES: looks_like_class_codes,
    FeatureTrait.LONG_TAIL: has_long_tail,
}
_FEATURE_ERROR_TEMPLATES = {
    FeatureDefect.EMPTY: "Feature {name!r} is empty: it has no finite value.",
    FeatureDefect.CONSTANT: "Feature {name!r} is constant: it has one value in every row.",
    FeatureDefect.IDENTIFIER: (
        "Feature {name!r} looks like an identifier. To use it anyway, list it in keep."
    ),
}

# Floats for regression; indices into `Dataset.classes` for classification.
TargetArray = NDArray[np.float64 | np.intp]


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows and columns of a table that a diagnosis uses.

    Attributes
    ----------
    name : str
        The name of the table, such as its file name.
    target : str
        The name of the target column.
    rows : DataFrame
        The selected rows, with every column of the table.
    features : DataFrame
        The usable feature columns of `rows`.
    X : ndarray of shape (n_rows, n_features)
        `features` as floats, with NaN for missing values.
    y : ndarray of shape (n_rows,)
        The target values, or for classification their indices in `classes`.
    classes : list of str
        The sorted class names. Empty for regression.
    class_labels : ndarray
        For each class, the label that is passed to an estimator.
    notes, cautions : tuple of Finding
        What was dropped or assumed.
    """

    name: str
    target: str
    rows: pd.DataFrame
    features: pd.DataFrame
    X: NDArray[np.float64]
    y: TargetArray
    classes: list[str]
    class_labels: NDArray[np.generic]
    notes: tuple[Finding, ...]
    cautions: tuple[Finding, ...]

    @property
    def is_classification(self) -> bool:
        """Whether the target holds classes."""
        return bool(self.classes)

    @cached_property
    def scored_classes(self) -> NDArray[np.intp]:
        """The indices of the classes that are large enough to have an AUC; at least two."""
        class_sizes = count_rows_per_class(self.y)
        min_size = min(MIN_CLASS_SIZE, np.sort(class_sizes)[-2])
        return np.flatnonzero(class_sizes >= min_size)

    @property
    def candidate_columns(self) -> pd.DataFrame:
        """The columns that could give subjects or times: all with a unique name but the target."""
        has_unique_name = ~self.rows.columns.duplicated(keep=False)
        return self.rows.loc[:, has_unique_name].drop(columns=self.target)

    @cached_property
    def duplicate_ids(self) -> NDArray[np.intp]:
        """For each row, a number that it shares only with its duplicates."""
        return label_duplicate_rows(self.rows, used_names=[self.target, *self.features])


def count_rows_per_class(y: TargetArray) -> NDArray[np.intp]:
    """Return the number of rows of each class, given class indices."""
    return np.bincount(y.astype(np.intp, copy=False))


def make_dataset(
    table: pd.DataFrame,
    target: str,
    feature_names: Sequence[str],
    categorical: bool | None,
    max_rows: int,
    keep: Collection[str],
) -> Dataset:
    """Return the dataset, or raise one `InputError` that lists every unusable column."""
    table = normalize_dtypes(table)
    rows, row_notes = _select_rows(table, target, max_rows)
    defects = _find_feature_defects(table, feature_names, keep)
    features = rows[[name for name in feature_names if name not in defects]]

    target_column = rows[target]
    class_indices, target_values = pd.factorize(target_column, sort=True)
    value_count = len(target_values)
    cautions: list[Finding] = []
    if categorical is None:
        categorical = is_text(target_column) or value_count == 2
        if looks_like_class_codes(target_column):
            cautions.append(findings.TargetMayBeClassCodes(target, value_count))
    target_error = _find_target_error(target_column, value_count, categorical)
    if target_error is not None or features.empty:
        raise InputError(_describe_unusable_columns(target_error, defects))

    notes: list[Finding] = [findings.ReaderNote(text) for text in table.attrs.get("notes", [])]
    notes.extend(row_notes)
    for name, defect in defects.items():
        if defect is FeatureDefect.IDENTIFIER:
            cautions.append(findings.DroppedFeature(name, defect))
        else:
            notes.append(findings.DroppedFeature(name, defect))
    notes.extend(_find_feature_traits(features))
    cautions.extend(_find_sentinels(rows[[target, *features]]))

    X = np.column_stack([convert_to_floats(column) for _, column in features.items()])
    if categorical:
        y = class_indices
        class_values = list(target_values)
        notes.extend(_find_small_classes(class_values, y))
    else:
        y = convert_to_floats(target_column)
        class_values = []
        cautions.extend(find_outliers(target, y))
    cautions.extend(find_target_copies(features, y, categorical))

    return Dataset(
        name=table.attrs.get("name", DEFAULT_TABLE_NAME),
        target=target,
        rows=rows,
        features=features,
        X=X,
        y=y,
        classes=[str(value) for value in class_values],
        class_labels=_make_class_labels(class_values),
        notes=tuple(notes),
        cautions=tuple(cautions),
    )


def drop_subject_feature(dataset: Dataset, name: str) -> Dataset:
    """Return the dataset without the feature `name`, if it is text and there are others.

    A subject's label tells nothing about a new subject, but a model would rely on it.
    """
    features = dataset.features
    if name not in features or not is_text(features[name]) or features.shape[1] == 1:
        return dataset
    return replace(
        dataset,
        features=features.drop(columns=name),
        X=dataset.X[:, features.columns != name],
        cautions=(*dataset.cautions, findings.SubjectFeatureDropped(name)),
    )


def _find_small_classes(class_values: list[object], y: TargetArray) -> list[Finding]:
    class_sizes = count_rows_per_class(y)
    names = [str(class_values[index]) for index in np.flatnonzero(class_sizes < MIN_CLASS_SIZE)]
    return [findings.SmallClasses(tuple(names), MIN_CLASS_SIZE)] if names else []


def _select_rows(
    table: pd.DataFrame, target: str, max_rows: int
) -> tuple[pd.DataFrame, list[Finding]]:
    """Return at most `max_rows` rows that have a target value, in table order, and notes."""
    row_indices = np.flatnonzero(~np.isnan(convert_to_floats(table[target])))
    labeled_count = len(row_indices)
    if labeled_count < MIN_ROWS:
        raise InputError(
            f"table must have at least {MIN_ROWS} rows with a value of target={target!r}; "
            f"got {labeled_count}."
        )
    notes: list[Finding] = []
    if labeled_count < len(table):
        notes.append(findings.MissingTargets(target, len(table) - labeled_count, len(table)))
    if labeled_count > max_rows:
        notes.append(findings.Subsampled(max_rows, labeled_count))
        rng = np.random.default_rng(0)
        row_indices = np.sort(rng.choice(row_indices, max_rows, replace=False))
    return table.iloc[row_indices], notes


def _find_feature_defects(
    table: pd.DataFrame, feature_names: Sequence[str], keep: Collection[str]
) -> dict[str, FeatureDefect]:
    defects = {}
    for name in feature_names:
        defect = _find_feature_defect(table[name], is_only_feature=len(feature_names) == 1)
        is_kept = defect is FeatureDefect.IDENTIFIER and name in keep
        if defect is not None and not is_kept:
            defects[name] = defect
    return defects


def _find_feature_defect(column: pd.Series, is_only_feature: bool) -> FeatureDefect | None:
    values = convert_to_floats(column)
    if np.isnan(values).all():
        return FeatureDefect.EMPTY
    has_missing_label = is_text(column) and column.hasnans  # It counts as a second label.
    if np.nanmin(values) == np.nanmax(values) and not has_missing_label:
        return FeatureDefect.CONSTANT
    # A sequence 1, 2, 3, ... that is the only feature may be a dose or a time.
    may_be_measurement = is_only_feature and not is_text(column)
    if is_identifier(column) and not may_be_measurement:
        return FeatureDefect.IDENTIFIER
    return None


def _find_target_error(column: pd.Series, value_count: int, categorical: bool) -> str | None:
    """Return an error message if the column cannot be the target."""
    if value_count == 1:
        return f"Target {column.name!r} is constant: it has one value in every row."
    max_class_count = min(MAX_CLASSES, len(column) // 2)
    if categorical and value_count > max_class_count:
        return (
            f"Target {column.name!r} has {value_count:,} classes in {len(column):,} rows; "
            f"the maximum is {max_class_count}."
        )
    if is_text(column) and not categorical:
        return f"Target {column.name!r} holds text, so it needs categorical=True or a classifier."
    return None


def _describe_unusable_columns(target_error: str | None, defects: dict[str, FeatureDefect]) -> str:
    lines = [] if target_error is None else [target_error]
    for name, defect in defects.items():
        lines.append(_FEATURE_ERROR_TEMPLATES[defect].format(name=name))
    lines.append("Choose other columns for target or features.")
    return "\n".join(lines)


def _make_class_labels(class_values: list[object]) -> NDArray[np.generic]:
    """Return labels that scikit-learn accepts: integral numbers, booleans, or else strings."""
    if all(isinstance(value, Real | np.bool_) and value % 1 == 0 for value in class_values):
        return np.array(class_values)
    return np.array([str(value) for value in class_values])


def _find_feature_traits(features: pd.DataFrame) -> list[Finding]:
    notes: list[Finding] = []
    for trait, has_trait in _TRAIT_PREDICATES.items():
        names = tuple(name for name, column in features.items() if has_trait(column))
        if names:
            notes.append(findings.FeaturesWithTrait(trait, names))
    return notes


def _find_sentinels(table: pd.DataFrame) -> list[Finding]:
    cautions: list[Finding] = []
    for name, column in table.items():
        sentinel = find_missing_value_sentinel(column)
        if sentinel is not None:
            cautions.append(findings.MissingValueSentinel(name, sentinel))
    return cautions
