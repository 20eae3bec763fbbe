"""Find the columns that may identify repeated subjects.

Shuffled folds leak if rows of one subject have similar targets, and the features let a model
recognize the subject. So both must have a high intraclass correlation (ICC).
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.diagnosis.column_statistics import convert_to_floats
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.signals import (
    Matrix,
    Signals,
    compute_intraclass_correlations,
    compute_residuals,
    make_rank_polynomials,
)
from helpers.diagnosis.splits import Indices
from justright.tables.column_classification import is_text

# The values cannot tell a subject's label from a category such as a town, if it is a feature and
# the other features do not recognize it. Only the column's name can break that tie.
ID_NAME_PATTERN = re.compile(r"(?i:(\b|_)id)$|(Id|ID)$")

# All thresholds below are heuristics.
MIN_GROUP_COUNT = 5
MIN_GROUP_COUNT_OF_FEATURE = 20  # A feature with fewer values is a category that the user chose.
MAX_GROUPS_PER_ROW = 0.9
MAX_GROUP_FRACTION = 1 / 3
MIN_PRESENT_FRACTION = 0.5
MIN_ICC_PRODUCT = 0.04
STRONG_ICC_PRODUCT = 0.11
GROUPS_PER_TREND_DEGREE = 6
MAX_TREND_DEGREE = 3


class GroupCandidate(NamedTuple):
    """A column that passed the screening, and whether its rows are very alike."""

    column: str
    is_strong: bool


def find_group_candidates(dataset: Dataset, signals: Signals) -> list[GroupCandidate]:
    """Return the columns along which target and features are dependent, the strongest first."""
    scores = {}
    measurements = np.column_stack([dataset.y, dataset.X])[signals.row_indices]
    for name, column in dataset.candidate_columns.iloc[signals.row_indices].items():
        scores[name] = _score_column(column, signals, measurements)
    names = [name for name, score in scores.items() if score >= MIN_ICC_PRODUCT]
    names.sort(key=lambda name: -scores[name])
    return [GroupCandidate(name, is_strong=scores[name] >= STRONG_ICC_PRODUCT) for name in names]


def _score_column(column: pd.Series, signals: Signals, measurements: Matrix) -> float:
    """Return the product of the highest ICC of the target and of another feature."""
    is_feature = column.name in signals.feature_names
    values = convert_to_floats(column)
    is_present = np.isfinite(values)
    _, group_ids, sizes = np.unique(values[is_present], return_inverse=True, return_counts=True)
    min_group_count = MIN_GROUP_COUNT_OF_FEATURE if is_feature else MIN_GROUP_COUNT
    has_repeats = min_group_count <= len(sizes) <= MAX_GROUPS_PER_ROW * len(group_ids)
    if not has_repeats or is_present.mean() < MIN_PRESENT_FRACTION:
        return 0.0
    is_other_feature = [name != column.name for name in signals.feature_names]
    if sizes.max() > MAX_GROUP_FRACTION * len(group_ids) or not any(is_other_feature):
        return 0.0

    matrix = np.column_stack([signals.targets, signals.features[:, is_other_feature]])[is_present]
    residuals = matrix
    if not is_text(column):
        # A rounded measurement repeats too, but its neighbouring values are as alike as its ties.
        degree = min(MAX_TREND_DEGREE, len(sizes) // GROUPS_PER_TREND_DEGREE)
        residuals = compute_residuals(matrix, make_rank_polynomials(values[is_present], degree))
    # A row that is alone in its group cannot leak.
    repeated_fraction = np.mean(sizes[group_ids] > 1)
    correlations = repeated_fraction * compute_intraclass_correlations(residuals, group_ids)
    target_correlations, feature_correlations = np.split(correlations, [signals.targets.shape[1]])

    is_labelled_id = is_feature and is_text(column) and ID_NAME_PATTERN.search(str(column.name))
    score = target_correlations.max() * (1 if is_labelled_id else feature_correlations.max())
    if score >= MIN_ICC_PRODUCT and _is_binning(measurements[is_present], group_ids):
        return 0.0
    return float(score)


def _is_binning(matrix: Matrix, group_ids: Indices) -> bool:
    """Return whether the groups are adjacent intervals of some column, as age bands are of age."""
    grouped = pd.DataFrame(matrix).groupby(group_ids)
    # Groups in which a column has no value get NaN, which is sorted last.
    minima = np.sort(grouped.min().to_numpy(), axis=0)
    maxima = np.sort(grouped.max().to_numpy(), axis=0)
    gaps = minima[1:] - maxima[:-1]
    is_disjoint = ~(gaps < 0).any(axis=0)
    is_dense = np.nanmedian(gaps, axis=0) < np.nanmedian(maxima - minima, axis=0)
    return bool(np.any(is_disjoint & is_dense))
