"""Make train/test splits that keep dependent rows on one side of each split.

A *cluster* is a set of rows that counts as one independent observation: a subject's rows, a row
and its duplicates, or a block of a time series.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold, TimeSeriesSplit

from helpers.diagnosis import findings
from helpers.diagnosis.dataset import Dataset, count_rows_per_class
from helpers.diagnosis.findings import Finding, FoldOrder
from helpers.diagnosis.time_order import TimeOrder, make_time_order
from justright.errors import InputError

MIN_SPLITS = 2  # A standard error needs two values.
MIN_TRAIN_SIZE = 3  # The target encoder's cross fitting needs one row for each of its splits.
TIME_BLOCK_COUNT = 20  # A heuristic.

Indices = NDArray[np.intp]


@runtime_checkable
class Splitter(Protocol):
    """A scikit-learn cross-validation splitter."""

    def split(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None, /
    ) -> Iterable[tuple[Indices, Indices]]:
        """Yield the train and test indices of each split."""


class Split(NamedTuple):
    """The row indices of one split. `train_indices` is shuffled, so a prefix is a random sample."""

    train_indices: Indices
    test_indices: Indices


class RowStructure(NamedTuple):
    """How rows depend on each other: by a subject column, by time, by both, or not at all."""

    groups: str | None = None
    order: TimeOrder | None = None


INDEPENDENT_ROWS = RowStructure()


@dataclass(frozen=True, eq=False)
class SplitPlan:
    """The splits of a dataset, the cluster of each row, and the structure that they respect."""

    splits: list[Split]
    cluster_ids: Indices
    structure: RowStructure


def make_splits(dataset: Dataset, cv: int | Splitter, structure: RowStructure) -> SplitPlan:
    """Return splits that respect `structure`, or raise an `InputError` that names the conflict."""
    if isinstance(cv, TimeSeriesSplit) and structure.order is None:
        structure = structure._replace(order=make_time_order(dataset.rows, column=None))
    subject_ids = dataset.duplicate_ids
    if structure.groups is not None:
        subject_ids = encode_groups(dataset.rows[structure.groups])

    if isinstance(cv, Splitter):
        splits = _apply_custom_splitter(dataset, cv, structure, subject_ids)
    elif structure.order is None:
        folds = _assign_folds(dataset, cv, structure, subject_ids)
        splits = [Split(*indices) for indices in PredefinedSplit(folds).split()]
    elif structure.groups is None:
        splits = _split_by_time(structure.order, cv)
    else:
        folds = _assign_folds(dataset, cv, structure, subject_ids)
        splits = _split_by_time_and_subject(structure.order, folds, cv)
    _check_split_sizes(splits, structure)

    rng = np.random.RandomState(0)  # The same permutations as scikit-learn's `learning_curve`.
    splits = [Split(rng.permutation(train), test) for train, test in splits]
    return SplitPlan(splits, _assign_clusters(structure, subject_ids), structure)


def encode_groups(column: pd.Series) -> Indices:
    """Return a number for each row's subject. Rows with no subject share one."""
    codes, _ = pd.factorize(column.astype(str), use_na_sentinel=False)
    return np.asarray(codes, dtype=np.intp)


def assign_time_blocks(times: NDArray[np.float64]) -> Indices:
    """Return each row's block of time. Rows with the same time share a block."""
    sorted_times = np.sort(times[np.isfinite(times)])
    return np.searchsorted(sorted_times, times) * TIME_BLOCK_COUNT // len(sorted_times)


def describe_splits(
    dataset: Dataset, plan: SplitPlan, cv: int | Splitter
) -> tuple[list[Finding], list[Finding]]:
    """Return the notes and the cautions that say how the rows were split."""
    groups, order = plan.structure
    notes: list[Finding] = []
    cautions: list[Finding] = []
    if groups is not None:
        notes.append(findings.GroupedFolds(groups))
        unknown_count = int(dataset.rows[groups].isna().sum())
        if unknown_count:
            notes.append(findings.UnknownSubjects(groups, unknown_count))
    if order is not None:
        cautions += _describe_order(order)
    if plan.structure == INDEPENDENT_ROWS and not isinstance(cv, Splitter):
        notes.append(FoldOrder.SHUFFLED)
        duplicate_count = len(dataset.y) - len(np.unique(dataset.duplicate_ids))
        if duplicate_count:
            notes.append(findings.DuplicateRows(duplicate_count))
    return notes, cautions


def _describe_order(order: TimeOrder) -> list[Finding]:
    if order.column is None:
        return [FoldOrder.CHRONOLOGICAL]
    cautions: list[Finding] = [findings.ChronologicalFolds(order.column)]
    undated_count = int(np.isnan(order.times).sum())
    if undated_count:
        cautions.append(findings.UndatedRowsDropped(order.column, undated_count))
    if order.interpolated_count:
        cautions.append(findings.UndatedRowsKept(order.column, order.interpolated_count))
    return cautions


def _apply_custom_splitter(
    dataset: Dataset, splitter: Splitter, structure: RowStructure, subject_ids: Indices
) -> list[Split]:
    """Apply `splitter` to the rows in time order, and check that it respects `structure`."""
    groups, order = structure
    row_order = np.arange(len(dataset.y)) if order is None else order.sort_rows()
    y = dataset.y[row_order]  # It stands in for X too, of which a splitter needs only the length.
    with warnings.catch_warnings(action="ignore"):  # Small classes get a note, conflicts an error.
        positions = list(splitter.split(y, y, None if groups is None else subject_ids[row_order]))
    splits = [Split(row_order[train], row_order[test]) for train, test in positions]

    splitter_name = type(splitter).__name__
    for train, test in splits:
        if groups is not None and np.isin(subject_ids[test], subject_ids[train]).any():
            raise InputError(
                f"cv={splitter_name} conflicts with groups={groups!r}: it puts rows of one subject "
                "on both sides of a split. Pass a number of folds as cv, or a GroupKFold."
            )
        if order is not None and order.times[train].max() > order.times[test].min():
            raise InputError(
                f"cv={splitter_name} conflicts with order={order.column!r}: it trains on later "
                "rows than it tests. Pass a number of folds as cv, or a TimeSeriesSplit."
            )
    return splits


def _assign_folds(
    dataset: Dataset, split_count: int, structure: RowStructure, subject_ids: Indices
) -> Indices:
    """Give each subject a random fold, stratified by the class of its first row if possible."""
    _, first_rows = np.unique(subject_ids, return_index=True)
    if len(first_rows) < split_count:
        raise InputError(
            f"cv={split_count} needs at least {split_count} subjects or distinct rows; "
            f"got {len(first_rows)} with groups={structure.groups!r}. Use fewer folds."
        )
    targets = dataset.y[first_rows]
    can_stratify = dataset.is_classification and count_rows_per_class(targets).max() >= split_count
    splitter_class = StratifiedKFold if can_stratify else KFold
    splitter = splitter_class(split_count, shuffle=True, random_state=0)

    fold_by_subject = np.empty(len(first_rows), dtype=np.intp)
    with warnings.catch_warnings(action="ignore"):  # Small classes get a note of their own.
        for fold_index, (_, test_subjects) in enumerate(splitter.split(first_rows, targets)):
            fold_by_subject[test_subjects] = fold_index
    return fold_by_subject[subject_ids]


def _split_by_time(order: TimeOrder, split_count: int) -> list[Split]:
    """Return forward-chaining splits. Rows with the same time stay on one side."""
    row_order = order.sort_rows()
    distinct_times, starts = np.unique(order.times[row_order], return_index=True)
    if len(distinct_times) <= split_count:
        raise InputError(
            f"cv={split_count} needs at least {split_count + 1} distinct times; "
            f"got {len(distinct_times)} with order={order.column!r}. Use fewer folds."
        )
    offsets = np.append(starts, len(row_order))
    splits = []
    for _, test_times in TimeSeriesSplit(split_count).split(distinct_times):
        start = offsets[test_times[0]]
        stop = offsets[test_times[-1] + 1]
        splits.append(Split(row_order[:start], row_order[start:stop]))
    return splits


def _split_by_time_and_subject(order: TimeOrder, folds: Indices, split_count: int) -> list[Split]:
    """Train on the earlier rows of some subjects, and test on all later rows of the others."""
    row_order = order.sort_rows()
    splits = []
    for fold_index, (earlier_rows, _) in enumerate(_split_by_time(order, split_count)):
        later_rows = row_order[len(earlier_rows) :]
        train_indices = earlier_rows[folds[earlier_rows] != fold_index]
        test_indices = later_rows[folds[later_rows] == fold_index]
        if len(test_indices) > 0:
            splits.append(Split(train_indices, test_indices))
    return splits


def _check_split_sizes(splits: list[Split], structure: RowStructure) -> None:
    if len(splits) < MIN_SPLITS:
        raise InputError(f"cv must yield at least {MIN_SPLITS} splits; got n_splits={len(splits)}.")
    train_size = min(len(split.train_indices) for split in splits)
    if train_size < MIN_TRAIN_SIZE:
        order_column = None if structure.order is None else structure.order.column
        raise InputError(
            f"Each split must have at least {MIN_TRAIN_SIZE} training rows; got {train_size} with "
            f"groups={structure.groups!r} and order={order_column!r}. Use fewer folds as cv."
        )


def _assign_clusters(structure: RowStructure, subject_ids: Indices) -> Indices:
    """Return the subjects or the blocks of time, whichever are fewer."""
    if structure.order is None:
        return subject_ids
    block_ids = assign_time_blocks(structure.order.times)
    if structure.groups is not None and subject_ids.max() < len(np.unique(block_ids)):
        return subject_ids
    return block_ids
