"""Subjects and time order are found from the values, and `groups` and `order` always apply."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.stats import binom
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, TimeSeriesSplit

from benchmarks.dependence_rate import score_cases
from helpers import diagnose, draw_dependence
from helpers.diagnosis.dataset import make_dataset
from helpers.diagnosis.dependence import detect_structure
from helpers.diagnosis.splits import INDEPENDENT_ROWS
from helpers.diagnosis.time_order import make_time_order
from tests.helpers.diagnosis.support import diagnose_and_read, make_table

FEATURES = ["x0", "x1", "x2"]
ROW_COUNT = 360
DATES = pd.date_range("2020-01-02", periods=ROW_COUNT, freq="7D")


def make_subject_table(rng, slope=0):
    """Return nine shuffled rows for each of 40 subjects, in the column `a`."""
    subject_ids = rng.permutation(ROW_COUNT) % 40
    values = rng.normal(size=(40, 4))[subject_ids] + rng.normal(0, 0.05, (ROW_COUNT, 4))
    return make_table(values[:, :3], values[:, 3] + slope * values[:, 0]).assign(a=subject_ids)


def make_random_walks(rng):
    walks = rng.normal(size=(ROW_COUNT, 4)).cumsum(axis=0)
    return make_table(walks[:, :3], walks[:, 3])


def detect(table, features=FEATURES):
    return detect_structure(make_dataset(table, "y", features, None, len(table), keep=()))


@pytest.mark.parametrize("variant", ["plain", "classes", "text", "gaps", "decoy", "feature"])
def test_subject_column_is_detected(rng, variant):
    table = make_subject_table(rng)
    tables = {
        "classes": table.assign(y=table.y > 0),
        "text": table.assign(**{name: table[name].round().astype(str) for name in FEATURES}),
        "gaps": table.mask((rng.random(table.shape) < 0.1) & table.columns.isin(FEATURES)),
        "decoy": table.assign(doctor_id=rng.integers(25, size=ROW_COUNT)),
    }
    features = [*FEATURES, "a"] if variant == "feature" else FEATURES
    assert detect(tables.get(variant, table), features).groups == "a"


def test_outer_level_of_nested_groups_is_detected(rng):
    table = make_subject_table(rng)
    subject_ids = 3 * table.a + table.groupby("a").cumcount() % 3
    table[[*FEATURES, "y"]] += rng.normal(0, 0.3, (120, 4))[subject_ids]
    assert detect(table.assign(b=subject_ids)).groups == "a"


def test_reading_and_figure_give_both_results_and_independent_overrides(rng):
    table = make_subject_table(rng, slope=3).rename(columns={"a": "$a$"})
    curves, reading = diagnose_and_read(table, features=FEATURES)
    dependence = curves.dependence
    assert dependence.shuffled_reduction > 0.99 > dependence.reduction > 0.7
    ax = Figure().subplots()
    assert draw_dependence(ax, curves) in reading.text
    assert [text.get_text() for text in ax.texts] == ["99%", f"{dependence.reduction:.0%}"]
    assert "independent=True" in curves.notes

    shuffled, _ = diagnose_and_read(table, features=FEATURES, independent=True)
    assert shuffled.dependence is None
    assert shuffled.evaluation.paired_errors.reduction == dependence.shuffled_reduction


def test_index_can_reveal_subjects_and_time():
    rng = np.random.default_rng(0)
    options = {"model": LinearRegression(), "cv": 2}
    subjects = make_subject_table(rng).set_index("a")
    assert diagnose(subjects, "y", FEATURES, **options).dependence.groups == "a"
    walks = make_random_walks(rng).set_axis(DATES).sample(frac=1, random_state=0)
    assert diagnose(walks, "y", FEATURES, **options).dependence.order == "index"


def test_subject_label_is_not_used_as_a_feature(rng):
    table = make_subject_table(rng).assign(x0=rng.normal(size=ROW_COUNT))
    table["patient_id"] = table.pop("a").map("p{}".format)
    curves, reading = diagnose_and_read(table, features=["x0", "patient_id"])
    assert list(curves.problem.features) == ["x0"]
    assert "For a new 'patient_id', it shows no pattern" in reading.text


def test_time_order_is_detected_among_decoys(rng):
    table = make_random_walks(rng)
    table["odometer"] = rng.integers(1, 90, ROW_COUNT).cumsum()
    table["born"] = DATES[rng.permutation(ROW_COUNT)]
    assert detect(table).order.column is None
    shuffled_table = table.assign(b=DATES).sample(frac=1, random_state=0)
    assert detect(shuffled_table).order.column == "b"


def test_common_trend_is_not_a_pattern(rng):
    values = np.arange(ROW_COUNT)[:, None] / 30 + rng.normal(size=(ROW_COUNT, 2))
    table = make_table(values[:, 0], values[:, 1]).assign(b=DATES)
    _, reading = diagnose_and_read(table, features=["x0"])
    assert "For later rows, it shows no pattern" in reading.text


@pytest.mark.parametrize(
    "sort_keys", [["x0"], ["y"], ["z"], ["band"], ["site", "y"], ["site", "x0"]]
)
def test_sorted_table_with_derived_columns_is_independent(rng, sort_keys):
    X = rng.normal(size=(ROW_COUNT, 3))
    table = make_table(X, np.sin(2 * X[:, 0]) + rng.normal(0, 0.1, ROW_COUNT))
    table["z"] = table.x0 + rng.normal(0, 0.3, ROW_COUNT)
    table["band"] = np.floor(2 * table.x0).map("band {}".format)
    table["site"] = rng.integers(4, size=ROW_COUNT)
    assert detect(table.sort_values(sort_keys)) == INDEPENDENT_ROWS


def test_factorial_design_is_independent(rng):
    X = np.stack(np.meshgrid(*[np.linspace(0, 3, 7)] * 3), axis=-1).reshape(-1, 3)
    y = np.sin(X.prod(axis=1) / 4) + rng.normal(0, 0.02, len(X))
    assert detect(make_table(X, y)) == INDEPENDENT_ROWS


@pytest.mark.parametrize(
    "format_date",
    [
        lambda date: f"{date.month}/{date.day}/{date.year}",
        lambda date: f"{date:%d %b %Y}",
        lambda date: f"{date.year}. {date.month}. {date.day}.",
        lambda date: f"week {DATES.get_loc(date)}",
        lambda date: f"day {date.day_of_year} of {date.year}",
        lambda date: str(DATES.get_loc(date)),
    ],
)
def test_text_in_order_sorts_by_time(format_date):
    permutation = np.random.default_rng(0).permutation(ROW_COUNT)
    rows = pd.DataFrame({"b": [format_date(date) for date in DATES[permutation]]})
    assert list(make_time_order(rows, "b").sort_rows()) == list(np.argsort(permutation))


@pytest.mark.parametrize(
    "labels",
    [["01/02/2024", "02/01/2024"], ["Q4 23", "Q1 24"], ["31.01.", "01.02."], ["1.5 h", "1.25 h"]],
)
def test_ambiguous_text_in_order_is_rejected(labels):
    with pytest.raises(ValueError, match="order='b' holds text whose order is not certain"):
        make_time_order(pd.DataFrame({"b": labels}), "b")


def test_rows_without_a_date_are_placed_or_left_out_and_counted(rng):
    table = make_random_walks(rng).assign(b=DATES.where(np.arange(ROW_COUNT) % 4 > 0))
    options = {"order": "b", "model": LinearRegression()}
    assert "keep their position in the table: 90" in diagnose(table, "y", "x0", **options).notes
    curves = diagnose(table.sample(frac=1, random_state=0), "y", "x0", **options)
    assert "are in no fold: 90" in curves.notes
    for split in curves.evaluation.plan.splits:
        assert curves.problem.rows.b.iloc[np.append(*split)].notna().all()


@pytest.mark.parametrize(
    "options",
    [
        {"groups": "a", "order": "b"},
        {"groups": "a", "cv": GroupKFold(3)},
        {"order": "b"},
        {"order": "b", "cv": TimeSeriesSplit(3)},
    ],
)
def test_every_split_respects_groups_and_order(options):
    rng = np.random.default_rng(0)
    table = make_subject_table(rng).assign(b=DATES[rng.integers(30, size=ROW_COUNT)])
    curves = diagnose(table, "y", "x0", model=LinearRegression(), **options)
    for train_indices, test_indices in curves.evaluation.plan.splits:
        train = table.iloc[train_indices]
        test = table.iloc[test_indices]
        assert set(train.a).isdisjoint(test.a) == ("groups" in options)
        assert (train.b.max() <= test.b.min()) == ("order" in options)


@pytest.mark.wide
def test_hit_rate_on_generated_tables_is_consistent_with_the_documented_one():
    results = score_cases(range(24_000, 24_048))
    is_independent = results.structure == "INDEPENDENT"
    outcomes_by_rate = [
        (0.95, ~results.called_dependent[is_independent]),
        (0.95, ~results.reads_as_pattern[~results.has_relation]),
        (0.9, results.reads_as_pattern[results.has_relation]),
    ]
    for rate, outcomes in outcomes_by_rate:
        assert binom.cdf(outcomes.sum(), len(outcomes), rate) > 0.005
