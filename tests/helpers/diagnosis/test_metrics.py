"""Imbalanced classes are scored by 1 − AUC, which agrees with scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from helpers import read_curves
from helpers.diagnosis.metrics import Metric, compute_row_errors
from tests.helpers.diagnosis.support import NO_PATTERN_FITS, diagnose_and_read, make_table


def test_rare_class_is_scored_by_auc(rng):
    y = rng.random(2000) < 0.05
    X = rng.normal(size=(2000, 3))
    X[:, 0] += 1.5 * y
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(50))
    splitter = StratifiedKFold(5, shuffle=True, random_state=0)
    auc = cross_val_score(model, X, y, cv=splitter, scoring="roc_auc")

    curves, reading = diagnose_and_read(make_table(X, y))

    assert curves.validation[curves.settings.index(50), -1] == pytest.approx(1 - auc)
    assert curves.measure == "1 − AUC"
    assert "AUC is 0.8" in reading.text


def test_multiclass_auc_with_ties_matches_scikit_learn(rng):
    y = rng.integers(3, size=200)
    votes = rng.integers(1, 4, size=(200, 3))
    probabilities = votes / votes.sum(axis=1, keepdims=True)
    expected = 1 - roc_auc_score(y, probabilities, multi_class="ovr")
    actual = compute_row_errors(probabilities, y, Metric.ONE_MINUS_AUC, range(3)).mean()
    assert actual == pytest.approx(expected)


def test_auc_pools_folds_that_lack_a_class(rng):
    y = np.arange(200) % 70 == 5
    curves, _ = diagnose_and_read(make_table(rng.normal(size=200) + 20 * y, y))
    assert curves.references["logistic regression"] == pytest.approx([0, 0, 0])


def test_many_folds_find_the_same_rare_class_as_five(rng):
    y = np.arange(300) < 9
    table = make_table(rng.normal(size=300) + 4 * y, y)
    for split_count in 5, 20:
        curves, reading = diagnose_and_read(table, cv=split_count)
        assert curves.measure == "1 − AUC"
        assert curves.baseline == pytest.approx([0.5] * 5)
        assert "pattern is strong" in reading.text


def test_leave_one_out_baseline_is_at_chance_on_balanced_classes():
    table = make_table(np.random.default_rng(0).normal(size=30), np.arange(30) % 2)
    curves, reading = diagnose_and_read(table, cv=LeaveOneOut())
    assert curves.baseline.mean() == 0.5
    assert reading.fit in NO_PATTERN_FITS


def test_class_of_two_rows_does_not_enter_the_auc(rng):
    y = np.where(rng.random(400) < 0.15, "ill", "well")
    table = make_table(rng.normal(size=400) + 3 * (y == "ill"), y)
    table.loc[:1, "y"] = "typo"
    curves, _ = diagnose_and_read(table)
    assert curves.references["logistic regression"].mean() < 0.06


def test_one_vs_one_scores_give_the_same_auc_as_one_vs_rest(rng):
    y = rng.choice(4, 200, p=[0.7, 0.1, 0.1, 0.1])
    table = make_table(rng.normal(size=200) + 3 * y, y)
    expected, _ = diagnose_and_read(table, model=SVC(), cv=2)
    actual, _ = diagnose_and_read(
        table, model=make_pipeline(SVC(decision_function_shape="ovo")), cv=2
    )
    assert actual.validation == pytest.approx(expected.validation)


def test_setting_that_ranks_well_but_predicts_badly_is_not_chosen(rng):
    y = np.arange(160) < 25
    curves, _ = diagnose_and_read(make_table(rng.normal(size=(160, 3)) + 8 * y[:, None], y))
    assert curves.validation[curves.place_of(50), -1].mean() < 0.01
    assert curves.chosen <= 20
    assert "error rate of 15.6%, against 0.0%" in read_curves(curves, 50).text
