"""Rows and columns are selected and encoded, and every assumption is reported."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from helpers import diagnose
from helpers.diagnosis.findings import DroppedFeature, FeatureDefect, PossibleTargetLeak
from tests.helpers.diagnosis.support import (
    NO_PATTERN_FITS,
    compute_cv_errors,
    diagnose_and_read,
    make_parabola_table,
    make_table,
)


def test_dropped_rows_and_columns_are_reported_and_table_is_unchanged():
    table = make_parabola_table().assign(flat=1, unused=np.nan).set_axis([0] * 100)
    table.iloc[:3, 0] = np.nan
    table.iloc[:4, 3] = [np.nan, np.nan, -np.inf, np.inf]
    table.attrs["notes"] = ["Left out row 1."]
    original = table.copy()

    curves = diagnose(table, "y", ["x", "flat"])

    assert "Left out row 1." in curves.notes
    assert "4 of 100 rows that have no 'y'" in curves.notes
    assert "Left out 'flat'" in curves.notes
    assert "shuffled" in curves.notes
    assert "cannot tell bias from noise" in curves.notes
    expected = diagnose(make_parabola_table()[4:], "y", "x")
    assert compute_cv_errors(curves) == pytest.approx(compute_cv_errors(expected))
    assert table.equals(original)
    assert table.attrs == original.attrs


def test_text_date_and_boolean_features_are_encoded():
    days = np.arange(60)
    table = make_parabola_table(60)
    table["when"] = pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(days, "D")
    table["flag"] = pd.array([True, None, *(days[2:] % 3 == 0)], dtype="boolean")
    table["y"] = 2 * days + 5 * (days % 3 == 0) + 9 * (table.side == "left")

    curves = diagnose(table, "y", ["when", "flag", "side"], model=LinearRegression())

    assert compute_cv_errors(curves) < 1e-18
    assert len(curves.X) == 60
    assert "in days: 'when'" in curves.notes
    assert "as labels: 'side'" in curves.notes


def test_all_date_types_give_the_same_errors(rng):
    months = pd.date_range("2010", periods=60, freq="MS")
    y = np.arange(60) + rng.normal(size=60)
    expected, _ = diagnose_and_read(pd.DataFrame({"when": months, "y": y}))
    for dates in months.to_period(), months.date, months.strftime("%Y-%m-%d"):
        actual, _ = diagnose_and_read(pd.DataFrame({"when": dates, "y": y}))
        assert actual.validation == pytest.approx(expected.validation)


def test_target_type_is_inferred_unless_categorical_is_given():
    table = make_parabola_table()
    table["two"] = (table.x > 0) * 5
    table["three"] = np.sign(table.x.round())
    assert diagnose(table, "two", "x").problem.classes == ["0", "5"]
    assert "pass categorical=True" in diagnose(table, "three", "x").notes
    curves = diagnose(table, "three", "x", categorical=True)
    assert curves.dial == "K"
    assert compute_cv_errors(curves).min() < 0.05 < curves.baseline.mean()


def test_model_receives_original_class_labels(rng):
    x = rng.normal(size=200)
    table = make_table(x, np.where(x + rng.normal(size=200) > 0, "yes", "no"))
    always_yes = LogisticRegression(class_weight={"no": 1, "yes": 1e6})
    curves, _ = diagnose_and_read(table, model=always_yes)
    assert curves.validation[0, -1].mean() == pytest.approx(np.mean(table.y == "no"), abs=0.01)


def test_row_number_is_dropped_with_a_caution(rng):
    table = make_table(rng.normal(size=(300, 2)), ["ill"] * 150 + ["well"] * 150)
    curves, reading = diagnose_and_read(table.assign(k=range(300)))
    assert reading.fit in NO_PATTERN_FITS
    assert curves.cautions == (DroppedFeature("k", FeatureDefect.IDENTIFIER),)
    assert "Left out 'k'" in reading.text


def test_reading_cautions_about_class_codes_sentinel_and_target_leak(rng):
    x = rng.normal(size=300)
    _, reading = diagnose_and_read(make_table(x, rng.integers(1, 4, 300)))
    assert "categorical=True" in reading.text
    _, reading = diagnose_and_read(make_table(x, np.where(np.arange(300) % 34, x, -999)))
    assert "-999" in reading.text
    _, reading = diagnose_and_read(make_table(np.column_stack([x[::-1], np.exp(x)]), x))
    assert "'x1' moves exactly" in reading.text


@pytest.mark.parametrize("name", ["air_quality_index", "cost_per_patient", "id"])
def test_measurement_is_kept_whatever_its_name(rng, name):
    table = make_parabola_table().assign(**{name: rng.integers(150, size=100)})
    assert list(diagnose(table, "y", ["x", name], cv=2).problem.features) == ["x", name]


def test_keep_restores_a_counter_and_distinct_labels():
    table = make_parabola_table().assign(dose=range(100), code=lambda table: table.z.astype(str))
    curves = diagnose(table, "y", ["x", "dose", "code"], keep=["dose", "code"], cv=2)
    assert curves.X.shape == (100, 3)


def test_numbers_in_object_columns_give_the_same_errors():
    table = make_parabola_table()
    table.loc[0, "x"] = np.nan
    expected = diagnose(table, "y", "x", cv=2)
    object_table = table.astype(object).assign(tags=[["a"]] * 100)
    object_table.loc[0, "x"] = "n/a"
    actual = diagnose(object_table, "y", "x", cv=2)
    assert actual.validation == pytest.approx(expected.validation)


def test_counter_as_only_feature_gives_no_duplicates(rng):
    table = pd.DataFrame({"dose": range(300), "y": rng.integers(500, size=300)})
    assert "Copied" not in diagnose(table, "y", "dose", cv=2).notes


@pytest.mark.parametrize("kind", ["flag", "label", "amount", "gaps"])
def test_feature_that_copies_the_class_is_named(kind):
    table = make_parabola_table()
    is_left = table.side == "left"
    copies = {
        "flag": is_left,
        "label": np.where(is_left, "yes", "no"),
        "amount": is_left * table.z.abs(),
        "gaps": table.z.where(is_left),
    }
    table["copy"] = copies[kind]
    table["noisy"] = table.x + table.z > 0
    curves = diagnose(table, "side", ["copy", "noisy", "z"], cv=2)
    assert curves.cautions == (PossibleTargetLeak("copy"),)
