"""Decide whether any model beats the baseline, and by how much. The thresholds are heuristics."""

from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from helpers.diagnosis import findings
from helpers.diagnosis.column_statistics import compute_correlation
from helpers.diagnosis.curves import Curves
from helpers.diagnosis.dataset import MIN_CLASS_SIZE, count_rows_per_class
from helpers.diagnosis.findings import (
    DependenceKind,
    Finding,
    NoPatternReason,
    Strength,
)
from helpers.diagnosis.metrics import Metric
from helpers.diagnosis.paired_errors import (
    PATTERN_Z_SCORE,
    SIGNIFICANT_Z_SCORE,
    SUGGESTIVE_Z_SCORE,
)
from helpers.diagnosis.splits import INDEPENDENT_ROWS
from justright.tables.column_classification import is_text

MIN_ROWS_TO_EXCLUDE_PATTERN = 300
MIN_RANK_CORRELATION = 0.3
MIN_RANK_CORRELATION_Z_SCORE = 3.5

# Fractions of the baseline's error.
NEGLIGIBLE_REDUCTION = 0.1
MODERATE_REDUCTION = 0.2
STRONG_REDUCTION = 0.6
MAX_REPORTED_REDUCTION = 0.99  # Never rounds to 100%.


class FoldComparison(NamedTuple):
    """The best model's result in shuffled folds, and in folds that respect the dependence."""

    shuffled: findings.ShuffledReduction
    held_out: findings.HeldOutReduction | findings.NoHeldOutPattern


def compare_folds(curves: Curves) -> FoldComparison | tuple[()]:
    """Return the two results, or nothing if no dependence between rows changes the result."""
    dependence = curves.dependence
    if dependence is None:
        return ()
    if not dependence.is_chronological:
        kind = DependenceKind.SUBJECTS
    elif dependence.groups is None:
        kind = DependenceKind.TIME
    else:
        kind = DependenceKind.SUBJECTS_AND_TIME
    reductions = [dependence.shuffled_reduction, dependence.reduction]
    shuffled_fraction, fraction = np.clip(reductions, 0, MAX_REPORTED_REDUCTION).tolist()
    shuffled = findings.ShuffledReduction(kind, dependence.groups, shuffled_fraction)
    if find_no_pattern_reason(curves) is not None:
        return FoldComparison(shuffled, findings.NoHeldOutPattern(kind, dependence.groups))
    return FoldComparison(shuffled, findings.HeldOutReduction(kind, dependence.groups, fraction))


def find_monotonic_relation(curves: Curves) -> Finding | None:
    """Return the strongest significant rank correlation. Skew can hide it from the MSE."""
    dataset = curves.problem
    # The ranks of unrelated time series correlate too.
    if dataset.is_classification or curves.evaluation.plan.structure.order is not None:
        return None
    target_ranks = rankdata(dataset.y)
    correlations = {}
    for (name, column), values in zip(dataset.features.items(), dataset.X.T, strict=True):
        if not is_text(column):
            ranks = rankdata(values, nan_policy="omit")
            correlations[name] = compute_correlation(ranks, target_ranks)
    if not correlations:
        return None
    name = max(correlations, key=lambda name: abs(correlations[name]))
    standard_error = curves.evaluation.paired_errors.cluster_count**-0.5
    threshold = max(MIN_RANK_CORRELATION, MIN_RANK_CORRELATION_Z_SCORE * standard_error)
    if abs(correlations[name]) < threshold:
        return None
    return findings.MonotonicRelation(name, correlations[name])


def find_no_pattern_reason(curves: Curves) -> NoPatternReason | None:
    """Return None if the best model beats the baseline significantly, and otherwise why not."""
    errors = curves.evaluation.paired_errors
    gain, standard_error, z_score = errors.compute_gain(errors.baseline, errors.best)
    uses_auc = curves.evaluation.evaluator.metric is Metric.ONE_MINUS_AUC
    if uses_auc:
        # A few minority rows can agree by chance, so their sample variance can be too low.
        standard_error = max(standard_error, _estimate_null_auc_standard_error(curves))
        z_score = gain / standard_error
    has_pattern = z_score >= PATTERN_Z_SCORE and gain > 0
    is_clustered = curves.evaluation.plan.structure != INDEPENDENT_ROWS
    if is_clustered and not uses_auc:
        has_pattern |= errors.has_large_consistent_gain()
    has_outliers = any(isinstance(caution, findings.TargetOutliers) for caution in curves.cautions)
    if has_outliers and (not has_pattern or errors.reduction < MODERATE_REDUCTION):
        return NoPatternReason.OUTLIERS_DOMINATE
    if has_pattern:
        return None

    dataset = curves.problem
    if dataset.is_classification and np.sort(count_rows_per_class(dataset.y))[-2] < MIN_CLASS_SIZE:
        return NoPatternReason.TOO_FEW_MINORITY_ROWS
    is_negligible = gain + standard_error < NEGLIGIBLE_REDUCTION * errors.baseline.mean()
    observation_count = errors.cluster_count if is_clustered else len(curves.X)
    has_enough_rows = observation_count >= MIN_ROWS_TO_EXCLUDE_PATTERN and not uses_auc
    if z_score < SIGNIFICANT_Z_SCORE and (is_negligible or has_enough_rows):
        return NoPatternReason.NO_GAIN
    if is_negligible:
        return NoPatternReason.NEGLIGIBLE_GAIN
    if is_clustered:
        return NoPatternReason.TOO_FEW_CLUSTERS
    if z_score > SUGGESTIVE_Z_SCORE:
        if uses_auc:
            return NoPatternReason.TOO_FEW_MINORITY_ROWS_TO_CONFIRM_GAIN
        return NoPatternReason.TOO_FEW_ROWS_TO_CONFIRM_GAIN
    return NoPatternReason.TOO_FEW_MINORITY_ROWS if uses_auc else NoPatternReason.TOO_FEW_ROWS


def _estimate_null_auc_standard_error(curves: Curves) -> float:
    """Return an approximate standard error of the AUC of uninformative scores.

    For two classes, the Mann-Whitney variance is about (1/n0 + 1/n1) / 12. The divisor 8 is a
    more conservative heuristic. With dependent rows, n is Kish's effective number of clusters.
    """
    dataset = curves.problem
    plan = curves.evaluation.plan
    effective_sizes = []
    for class_index in dataset.scored_classes:
        cluster_sizes = np.bincount(plan.cluster_ids[dataset.y == class_index])
        effective_sizes.append(cluster_sizes.sum() ** 2 / np.sum(cluster_sizes**2))
    divisor = 8 if plan.structure == INDEPENDENT_ROWS else 12
    variance = np.sum(1 / np.array(effective_sizes)) / divisor
    return float(np.sqrt(variance) / (len(effective_sizes) - 1))


def measure_pattern_strength(curves: Curves) -> Finding:
    """Return how much of the baseline's error the best model removes, or its AUC."""
    errors = curves.evaluation.paired_errors
    best_error = errors.best.mean()
    reduction = errors.reduction
    if reduction < MODERATE_REDUCTION:
        strength = Strength.WEAK
    elif reduction < STRONG_REDUCTION:
        strength = Strength.MODERATE
    else:
        strength = Strength.STRONG
    if curves.evaluation.evaluator.metric is Metric.ONE_MINUS_AUC:
        return findings.BestAuc(strength, auc=1 - best_error)
    return findings.ErrorReduction(strength, fraction=min(reduction, MAX_REPORTED_REDUCTION))
