"""Decide whether repeated subjects or time order change the result of cross-validation.

The screening modules propose structures from the values. A quick model then confirms each one, by
comparing shuffled folds with folds that respect it. docs/diagnosis.md gives the hit rate.
"""

from collections.abc import Iterable
from itertools import islice, product

import numpy as np

from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.group_screening import GroupCandidate, find_group_candidates
from helpers.diagnosis.order_screening import OrderCandidate, OrderEvidence, find_order_candidates
from helpers.diagnosis.quick_model import QuickModel, Score
from helpers.diagnosis.signals import make_signals
from helpers.diagnosis.splits import INDEPENDENT_ROWS, RowStructure
from helpers.diagnosis.time_order import TimeOrder, make_time_order, may_be_time
from justright.tables.column_classification import is_calendar_time

MAX_CANDIDATES = 3  # For speed. It applies to subjects, to orders, and to pairs of both.

# These are heuristics.
MIN_ROWS = 30
MAX_REMAINING_FRACTION = 0.5
MIN_ERROR_RATIO = 1.5
MIN_ERROR_RATIO_FOR_ORDER = 2  # Forward chaining trains on fewer rows, and has to extrapolate.
TIE_MARGIN = 0.1


def detect_structure(dataset: Dataset) -> RowStructure:
    """Return the subject column and the time order that shuffled folds would leak through."""
    signals = make_signals(dataset)
    if len(signals.row_indices) < MIN_ROWS:
        return INDEPENDENT_ROWS
    group_candidates = find_group_candidates(dataset, signals)[:MAX_CANDIDATES]
    group_columns = [candidate.column for candidate in group_candidates]
    order_candidates = find_order_candidates(dataset, signals, group_columns)[:MAX_CANDIDATES]
    if not group_candidates and not order_candidates:
        return INDEPENDENT_ROWS

    model = QuickModel(dataset)
    shuffled = model.score(INDEPENDENT_ROWS)
    confirmed = [
        *_confirm_groups(model, group_candidates, shuffled),
        *_confirm_orders(model, order_candidates, shuffled, dataset.is_classification),
    ]
    best = _select_score(dataset, confirmed) if confirmed else shuffled
    if best.has_pattern:  # A panel can leak through its subjects and through its times.
        orders = [candidate.order for candidate in order_candidates]
        pairs = islice(_list_panel_structures(dataset, group_columns, orders), MAX_CANDIDATES)
        for score in model.score_feasible(pairs):
            # If the features explain how adjacent rows differ, the pattern is real.
            if _is_halved(score, best) and not score.has_local_relation:
                return score.structure
    return best.structure


def changes_result(dataset: Dataset, structure: RowStructure) -> bool:
    """Return whether folds that respect `structure` give another result than shuffled folds."""
    scores = QuickModel(dataset).score_feasible([INDEPENDENT_ROWS, structure])
    if len(scores) < 2:
        return False
    shuffled, score = scores
    return _is_changed(score, shuffled)


def may_be_spurious(dataset: Dataset, structure: RowStructure) -> bool:
    """Return whether a model could beat the mean only because the series drift together."""
    if structure.order is None:
        return False
    times = structure.order.times
    # In a panel, adjacent rows differ by subject, so their differences are not independent.
    if structure.groups is not None or len(np.unique(times)) < len(times) / 2:
        return True
    scores = QuickModel(dataset).score_feasible([structure])
    return not any(score.has_local_relation for score in scores)


def _confirm_groups(
    model: QuickModel, candidates: list[GroupCandidate], shuffled: Score
) -> Iterable[Score]:
    for column, is_strong in candidates:
        for score in model.score_feasible([RowStructure(groups=column)]):
            # A few distinct subjects can line up by chance, so even an equal gain may be luck.
            may_be_luck = is_strong and not score.has_pattern
            if may_be_luck or _is_changed(score, shuffled):
                yield score


def _confirm_orders(
    model: QuickModel, candidates: list[OrderCandidate], shuffled: Score, is_classification: bool
) -> Iterable[Score]:
    for order, evidence in candidates:
        # Forward chaining also fails on a table that was collected in batches, or has runs of one
        # class. There, the features still explain how adjacent rows differ.
        is_series = evidence is OrderEvidence.AUTOCORRELATION and not is_classification
        for score in model.score_feasible([RowStructure(order=order)]):
            loses_pattern = not score.has_pattern or _is_halved(score, shuffled)
            is_spurious = loses_pattern and not score.has_local_relation
            if is_spurious or (is_series and _is_worse(score, shuffled, MIN_ERROR_RATIO_FOR_ORDER)):
                yield score


def _is_changed(score: Score, before: Score) -> bool:
    return _is_halved(score, before) or _is_worse(score, before, MIN_ERROR_RATIO)


def _is_halved(score: Score, before: Score) -> bool:
    return before.has_pattern and score.reduction < MAX_REMAINING_FRACTION * before.reduction


def _is_worse(score: Score, before: Score, error_ratio: float) -> bool:
    return before.has_pattern and score.error > error_ratio * before.error


def _select_score(dataset: Dataset, scores: list[Score]) -> Score:
    """Return the structure that leaks least. In a tie, prefer dates, and then subjects."""
    scores = [score for score in scores if not score.has_pattern] or scores
    lowest_reduction = max(0, min(score.reduction for score in scores))
    tied_scores = [score for score in scores if score.reduction <= lowest_reduction + TIE_MARGIN]

    def rank_score(score: Score) -> tuple[bool, bool, float]:
        order = score.structure.order
        column = None if order is None else order.column
        has_dates = column is not None and is_calendar_time(dataset.rows[column])
        return not has_dates, order is not None, score.reduction

    return min(tied_scores, key=rank_score)


def _list_panel_structures(
    dataset: Dataset, group_columns: list[str], orders: list[TimeOrder]
) -> Iterable[RowStructure]:
    """Yield each pair of a subject column and a time column that are crossed, not nested."""
    rows = dataset.rows
    order_columns = [order.column for order in orders if order.column is not None]
    # A short panel has too few times for a test of autocorrelation, but they pass as groups.
    repeated_times = [name for name in group_columns if may_be_time(rows[name])]
    repeated_times.sort(key=lambda name: (rows[name].dtype.kind != "M", rows[name].nunique()))
    time_columns = dict.fromkeys([*order_columns, *repeated_times])
    for time_column, group_column in product(time_columns, group_columns):
        if time_column == group_column:
            continue
        pairs = rows[[time_column, group_column]].drop_duplicates()
        if len(pairs) >= 2 * pairs.nunique().max():
            yield RowStructure(group_column, make_time_order(rows, time_column))
