"""The numeric columns in which the searches for subjects and for time order look for dependence."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.polynomial.legendre import legvander
from numpy.typing import NDArray
from scipy.stats import f as f_distribution
from scipy.stats import rankdata

from helpers.diagnosis.baselines import make_target_matrix
from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.splits import Indices
from justright.tables.column_classification import is_text

# These are heuristics.
SCREENED_LABEL_COUNT = 3  # A text feature is represented by its most frequent labels.
CLIPPED_FRACTION = 0.01  # In each tail, so that an outlier can neither hide nor fake dependence.
MAX_P_VALUE = 0.001
MIN_VARIANCE = 1e-6  # Of a standardized column. Anything less is an exact fit.

Matrix = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Signals:
    """The target and the features as standardized columns, for the rows that are not duplicates.

    Attributes
    ----------
    row_indices : ndarray of shape (n_rows,)
        The index of each row in the dataset.
    targets, features : ndarray of shape (n_rows, n_columns)
        The columns. A missing value is replaced by the mean, which is 0.
    feature_names : list of str
        For each column of `features`, the feature that it represents.
    """

    row_indices: Indices
    targets: Matrix
    features: Matrix
    feature_names: list[str]


def make_signals(dataset: Dataset) -> Signals:
    """Return the signals of a dataset. Duplicate rows already share a fold, so they count once."""
    _, row_indices = np.unique(dataset.duplicate_ids, return_index=True)
    features, names = encode_features(dataset, SCREENED_LABEL_COUNT)
    targets = make_clipped_targets(dataset)
    if dataset.is_classification:
        targets = targets[:, dataset.scored_classes]
    return Signals(
        row_indices, standardize(targets[row_indices]), standardize(features[row_indices]), names
    )


def encode_features(dataset: Dataset, max_label_count: int) -> tuple[Matrix, list[str]]:
    """Return standardized numbers and indicators of frequent labels, and each column's feature.

    The target is not used, so one encoding can serve every fold.
    """
    blocks = []
    names = []
    for (name, column), values in zip(dataset.features.items(), dataset.X.T, strict=True):
        if is_text(column):
            frequent_codes = pd.Series(values).value_counts().index[:max_label_count]
            block = np.equal.outer(values, frequent_codes.to_numpy()).astype(float)
        else:
            block = standardize(clip_tails(values[:, None]))
        blocks.append(block)
        names += [name] * block.shape[1]
    return np.hstack(blocks), names


def make_clipped_targets(dataset: Dataset) -> Matrix:
    """Return the target as one clipped column, or as class indicators."""
    targets = make_target_matrix(dataset)
    return targets if dataset.is_classification else clip_tails(targets)


def clip_tails(values: Matrix) -> Matrix:
    """Winsorize the values, unless that would make them constant."""
    low, high = np.nanquantile(values, [CLIPPED_FRACTION, 1 - CLIPPED_FRACTION])
    return values.clip(low, high) if low < high else values


def standardize(matrix: Matrix) -> Matrix:
    """Return columns with mean 0 and variance 1. Missing values and constant columns become 0."""
    centered = np.nan_to_num(matrix - np.nanmean(matrix, axis=0))
    scales = centered.std(axis=0)
    standardized: Matrix = centered / np.where(scales > 0, scales, 1)
    return standardized


def make_rank_polynomials(values: Matrix, degree: int) -> Matrix:
    """Return Legendre polynomials of the values' ranks, from the constant up to `degree`."""
    polynomials: Matrix = legvander(2 * rankdata(values) / len(values) - 1, degree)
    return polynomials


def compute_residuals(matrix: Matrix, regressors: Matrix) -> Matrix:
    """Return the residuals of a least-squares fit of each column of `matrix`."""
    residuals: Matrix = matrix - regressors @ np.linalg.lstsq(regressors, matrix)[0]
    return residuals


def compute_group_means(matrix: Matrix, group_ids: Indices) -> Matrix:
    """Return the mean of each column in each group. The ids run from 0, with none unused."""
    sums = [np.bincount(group_ids, weights=values) for values in matrix.T]
    means: Matrix = np.column_stack(sums) / np.bincount(group_ids)[:, None]
    return means


def compute_intraclass_correlations(matrix: Matrix, group_ids: Indices) -> Matrix:
    """Return the share of each column's variance that lies between groups, adjusted for chance.

    It is 0 for a column whose groups do not differ significantly in a one-way ANOVA.
    """
    row_count = len(matrix)
    group_count = group_ids.max() + 1
    if not 1 < group_count < row_count:
        return np.zeros(matrix.shape[1])
    deviations = matrix - compute_group_means(matrix, group_ids)[group_ids]
    within_sums = (deviations**2).sum(axis=0)
    variances = matrix.var(axis=0, ddof=1)
    within_variances = within_sums / (row_count - group_count)
    between_variances = (variances * (row_count - 1) - within_sums) / (group_count - 1)
    critical_ratio = f_distribution.isf(MAX_P_VALUE, group_count - 1, row_count - group_count)
    is_significant = between_variances > critical_ratio * within_variances
    correlations = 1 - within_variances / variances.clip(min=MIN_VARIANCE)
    return np.where(is_significant & (variances > MIN_VARIANCE), correlations, 0.0)
