"""Splits keep subjects, duplicate rows and time order from leaking into the test folds."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import LeaveOneOut, RepeatedKFold
from sklearn.neighbors import KNeighborsRegressor

from helpers import diagnose, read_curves
from tests.helpers.diagnosis.support import (
    NO_PATTERN_FITS,
    compute_cv_errors,
    diagnose_and_read,
    make_parabola_table,
    make_table,
)


def test_class_smaller_than_fold_count_is_kept_and_reported():
    table = make_parabola_table()
    table.loc[:1, "side"] = "rare"
    curves = diagnose(table, "side", ["x"])
    assert "fewer than 5 rows: 'rare'" in curves.notes
    assert len(curves.X) == 100
    assert "Warning" not in curves.notes


@pytest.mark.parametrize("target", ["y", "side"])
def test_sorting_by_target_does_not_change_curves(target):
    table = make_parabola_table(600)
    table["y"] = table.x + table.z
    model = LinearRegression() if target == "y" else LogisticRegression()
    expected = diagnose(table, target, ["x"], model=model)
    actual = diagnose(table.sort_values(target), target, ["x"], model=model)
    for attribute in "train", "validation":
        expected_errors = getattr(expected, attribute).mean(axis=2)
        actual_errors = getattr(actual, attribute).mean(axis=2)
        assert actual_errors == pytest.approx(expected_errors, rel=0.2, abs=0.03)
    assert actual.baseline.mean() == pytest.approx(expected.baseline.mean(), rel=0.02)


def test_groups_keeps_each_subject_in_one_fold():
    subjects = make_parabola_table(40).assign(who=range(40))
    table = pd.concat([subjects.assign(visit=str(visit)) for visit in range(5)])
    options = {"model": KNeighborsRegressor(1), "features": ["z"]}
    assert compute_cv_errors(diagnose(table, "y", independent=True, **options)) == 0
    grouped = diagnose(table, "y", groups="who", **options)
    assert compute_cv_errors(grouped) > grouped.baseline.mean()
    assert "shuffled" not in grouped.notes


def test_subject_column_is_detected(rng):
    patients = make_table(rng.normal(size=(60, 2)), rng.normal(size=60)).assign(PatientID=range(60))
    visits = pd.concat([patients] * 5)
    visits = visits.assign(y=visits.y + rng.normal(0, 0.1, 300))
    _, reading = diagnose_and_read(visits, features=["x0", "x1"])
    assert reading.fit in NO_PATTERN_FITS


@pytest.mark.parametrize("feature_count", [1, 3])
@pytest.mark.parametrize("is_classification", [False, True])
def test_duplicate_rows_of_noise_give_no_pattern(rng, feature_count, is_classification):
    y = rng.integers(2, size=200) if is_classification else rng.normal(size=200)
    table = make_table(rng.normal(size=(200, feature_count)), y)
    curves, reading = diagnose_and_read(pd.concat([table, table]).assign(id=range(400)))
    assert reading.fit in NO_PATTERN_FITS
    assert "original's fold: 200" in curves.notes


def test_leave_one_out_splitter_detects_underfitting():
    curves = diagnose(make_parabola_table(30), "y", "x", cv=LeaveOneOut())
    assert read_curves(curves, 1).fit == "underfitting"


def test_repeated_splits_do_not_shrink_standard_error():
    def compute_standard_error(curves):
        errors = curves.evaluation.paired_errors
        return errors.compute_gain(errors.baseline, errors.best).standard_error

    table = make_parabola_table()
    splitter = RepeatedKFold(n_repeats=4, random_state=0)
    repeated = diagnose(table, "y", "x", cv=splitter, model=LinearRegression())
    single = diagnose(table, "y", "x", model=LinearRegression())
    assert repeated.validation.shape == (1, 4, 20)
    assert compute_standard_error(repeated) == pytest.approx(compute_standard_error(single), 0.3)


def test_detected_and_explicit_time_order_give_the_same_splits(rng):
    walks = rng.normal(size=(500, 3)).cumsum(axis=0)
    table = make_table(walks[:, :2], walks[:, 2])
    detected, reading = diagnose_and_read(table)
    assert "order of the rows matters" in reading.text
    dated_table = table.assign(day=pd.date_range("2020-01-01", periods=500))
    shuffled_table = dated_table.sample(frac=1, random_state=0)
    explicit, _ = diagnose_and_read(shuffled_table, features=["x0", "x1"], order="day")
    assert explicit.validation == pytest.approx(detected.validation, nan_ok=True)


def test_random_walks_give_a_pattern_only_if_related():
    def reports_pattern(seed, slope):
        x, noise = np.random.default_rng(seed).normal(size=(2, 120)).cumsum(axis=1)
        _, reading = diagnose_and_read(make_table(x, noise + slope * x))
        return reading.fit not in NO_PATTERN_FITS

    assert sum(reports_pattern(seed, slope=0) for seed in range(20)) <= 2
    assert sum(reports_pattern(seed, slope=5) for seed in range(5)) >= 4


@pytest.mark.parametrize(
    "layout", ["by x", "by y", "by another", "in runs", "years", "two values", "1, 2, 3"]
)
def test_independent_rows_are_not_treated_as_time_series_or_duplicates(rng, layout):
    x = rng.uniform(-3, 3, 120)
    noise = rng.normal(0, 0.3, 120)
    table = make_table(x, np.sin(x) + noise)
    sorted_runs = [table[start : start + 10].sort_values("x0") for start in range(0, 120, 10)]
    tables = {
        "by x": table.sort_values("x0"),
        "by y": table.sort_values("y"),
        "by another": table.assign(z=x + noise).sort_values("z"),
        "in runs": pd.concat(sorted_runs),
        "years": make_table(np.arange(1900, 2020), np.sort(x) + noise),
        "two values": make_table(x > 0, x + noise > 0),
        "1, 2, 3": make_table(np.arange(120), np.arange(120) / 20 + noise),
    }
    curves, reading = diagnose_and_read(tables[layout], features=["x0"])
    assert "strong" in reading.text
    assert not curves.cautions
    assert "Copied" not in curves.notes
