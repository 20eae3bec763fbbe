"""Measure how often the verdicts of `read_curves` are correct. See docs/diagnosis.md.

The ground truth uses none of the verdict rules or their thresholds. It fits plain scikit-learn
pipelines, and other models than the diagnosis's references, and scores them on new rows.
"""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import BayesianRidge
from sklearn.metrics import mean_squared_error, roc_auc_score, zero_one_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks import dependence_rate
from benchmarks.synthetic_tables import TableGenerator
from helpers import diagnose, read_curves
from helpers.diagnosis.curves import Curves
from helpers.diagnosis.findings import Fit, MoreData
from helpers.diagnosis.metrics import Metric
from helpers.diagnosis.preprocessing import make_target_encoder

HELD_OUT_SEEDS = range(10_000, 10_315)  # The rules were tuned on seeds below 1,000, never on these.
TEST_ROW_COUNT = 3000
MORE_DATA_FACTOR = 4
NO_PATTERN_ERROR_RATIO = 0.93  # There is no pattern if no model removes 7% of the baseline's error.
MIN_ERROR_SCALE = 1e-9  # Prevents division by zero.


class Criteria(NamedTuple):
    """The true relative gains at which a verdict counts as correct."""

    min_gain_for_better_model: float
    max_gain_for_about_right: float
    min_gain_for_helps: float
    max_gain_for_helps_little: float


LENIENT_CRITERIA = Criteria(0.03, 0.25, 0.03, 0.1)  # Either verdict is correct in the overlap.
STRICT_CRITERIA = Criteria(0.15, 0.15, 0.07, 0.07)


@dataclass(frozen=True)
class TrueErrors:
    """Test errors on new rows from the generator."""

    by_setting: NDArray[np.float64]
    by_setting_with_more_data: NDArray[np.float64]
    baseline: float
    best_alternative: float  # The lower error of a linear model and a random forest.
    is_pure_noise: bool


def measure_true_errors(
    generator: TableGenerator, curves: Curves, large_table: pd.DataFrame
) -> TrueErrors:
    """Train on the diagnosed rows and on all of `large_table`, and score on new rows."""
    test_table = generator.sample_table(TEST_ROW_COUNT)
    table = large_table[: generator.row_count]
    grid = curves.evaluation.evaluator.grid
    one_hot_encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    grid_encoder = one_hot_encoder
    if grid.is_default_knn:
        grid_encoder = make_target_encoder(large_table.y.std(), generator.is_classification)

    models = list(grid.models.values())
    metric = Metric(curves.measure)
    by_setting = score_models(models, grid_encoder, table, test_table, metric)
    with_more_data = score_models(models, grid_encoder, large_table, test_table, metric)
    comparison_models = make_comparison_models(generator.is_classification)
    baseline, *alternatives = score_models(
        comparison_models, one_hot_encoder, table, test_table, metric
    )
    return TrueErrors(
        by_setting, with_more_data, baseline, min(alternatives), generator.is_pure_noise
    )


def make_comparison_models(is_classification: bool) -> list[BaseEstimator]:
    """Return a baseline, a linear model and a random forest."""
    forest_params = {"n_estimators": 40, "min_samples_leaf": 3, "random_state": 0}
    if is_classification:
        forest = RandomForestClassifier(**forest_params)
        return [DummyClassifier(), LinearDiscriminantAnalysis(), forest]
    return [DummyRegressor(), BayesianRidge(), RandomForestRegressor(**forest_params)]


def score_models(
    models: list[BaseEstimator],
    text_encoder: BaseEstimator,
    train_table: pd.DataFrame,
    test_table: pd.DataFrame,
    metric: Metric,
) -> NDArray[np.float64]:
    """Return the test error of each model."""
    preprocessor = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector("^x")),
        (text_encoder, make_column_selector("town")),
    )
    X_train = preprocessor.fit_transform(train_table, train_table.y)
    X_test = preprocessor.transform(test_table)
    errors = []
    for model in models:
        fitted_model = clone(model).fit(X_train, train_table.y)
        errors.append(compute_error(fitted_model, X_test, test_table.y, metric))
    return np.array(errors)


def compute_error(
    model: BaseEstimator, X: NDArray[np.float64], y: pd.Series, metric: Metric
) -> float:
    """Return `metric` for a fitted model, computed by scikit-learn."""
    if metric is Metric.MSE:
        return float(mean_squared_error(y, model.predict(X)))
    if metric is Metric.ERROR_RATE:
        return float(zero_one_loss(y, model.predict(X)))
    probabilities = model.predict_proba(X)
    aucs = [roc_auc_score(y == index, column) for index, column in enumerate(probabilities.T)]
    return float(1 - np.mean(aucs))


def judge_verdicts(truth: TrueErrors, setting_index: int, criteria: Criteria) -> dict[str, bool]:
    """Return, for each possible verdict except "cannot tell", whether it would be correct."""
    errors = truth.by_setting
    error = errors[setting_index]
    lowest_error = min(errors.min(), truth.best_alternative)
    error_scale = max(min(lowest_error, truth.baseline - lowest_error), MIN_ERROR_SCALE)
    gains = {
        Fit.UNDERFITTING: (error - errors[setting_index:].min()) / error_scale,
        Fit.OVERFITTING: (error - errors[: setting_index + 1].min()) / error_scale,
        Fit.ANOTHER_MODEL: (error - truth.best_alternative) / error_scale,
    }

    has_signal = not truth.is_pure_noise
    is_correct: dict[str, bool] = {}
    for fit, gain in gains.items():
        is_correct[fit] = has_signal and gain > criteria.min_gain_for_better_model
    max_gain = max(gains.values())
    is_correct[Fit.ABOUT_RIGHT] = has_signal and max_gain < criteria.max_gain_for_about_right
    is_correct[Fit.NO_PATTERN] = (
        truth.is_pure_noise or lowest_error > NO_PATTERN_ERROR_RATIO * truth.baseline
    )

    data_gain = 1 - truth.by_setting_with_more_data[setting_index] / max(error, MIN_ERROR_SCALE)
    is_correct[MoreData.HELPS] = data_gain > criteria.min_gain_for_helps
    is_correct[MoreData.HELPS_LITTLE] = data_gain < criteria.max_gain_for_helps_little
    return is_correct


def score_table(seed: int) -> list[dict[str, object]]:
    """Diagnose one synthetic table, and return a record for each setting and question."""
    generator = TableGenerator(seed)
    large_table = generator.sample_table(MORE_DATA_FACTOR * generator.row_count)
    table = large_table[: generator.row_count]
    if generator.is_classification and table.y.nunique() < max(2, large_table.y.nunique()):
        return []  # The table lacks a class.
    table = generator.add_artifacts(table)
    features = [name for name in table if name != "y"]
    with warnings.catch_warnings(action="ignore"):
        curves = diagnose(table, "y", features, **generator.get_diagnose_options())
        truth = measure_true_errors(generator, curves, large_table)

    records: list[dict[str, object]] = []
    for setting_index, setting in enumerate(curves.settings):
        reading = read_curves(curves, setting)
        is_correct = judge_verdicts(truth, setting_index, LENIENT_CRITERIA)
        is_strictly_correct = judge_verdicts(truth, setting_index, STRICT_CRITERIA)
        for question, verdict in ("fit", reading.fit), ("more_data", reading.more_data):
            record = {
                "world": seed,
                "rows": generator.row_count,
                "pure_noise": generator.is_pure_noise,
                "called_dependent": curves.dependence is not None,
                "question": question,
                "verdict": str(verdict),
                "correct": is_correct.get(verdict),
                "strictly_correct": is_strictly_correct.get(verdict),
            }
            records.append(record)
    return records


def score_readings(seeds: Iterable[int], n_jobs: int = 1) -> pd.DataFrame:
    """Return one row for each table, setting and question, with the verdict's correctness."""
    records_by_table = Parallel(n_jobs)(map(delayed(score_table), seeds))
    return pd.DataFrame(chain.from_iterable(records_by_table))


def print_report(results: pd.DataFrame) -> None:
    """Print the hit rate of each verdict, the rate of "cannot tell", and the false positives."""
    is_undecided = results.verdict == Fit.CANNOT_TELL.value
    score_columns = ["correct", "strictly_correct"]
    decided = results[~is_undecided].astype(dict.fromkeys(score_columns, float))
    by_verdict = decided.groupby(["question", "verdict"])
    counts = by_verdict.agg(times=("correct", "size"), worlds=("world", "nunique"))
    percentages = (100 * by_verdict[score_columns].mean()).round()
    print(counts.join(percentages), end="\n\n")

    undecided_fractions = is_undecided.groupby([results.question, results.rows]).mean()
    print("Per cent of readings that cannot tell:")
    print((100 * undecided_fractions).round().unstack(), end="\n\n")

    noise = results[results.pure_noise & (results.question == "fit")]
    false_positives = noise[~noise.verdict.isin([Fit.NO_PATTERN.value, Fit.CANNOT_TELL.value])]
    false_positive_count = false_positives.world.nunique()
    print(f"A pattern seen in {false_positive_count} of {noise.world.nunique()} noise worlds.")
    dependent_count = results.world[results.called_dependent].nunique()
    print(f"Called dependent: {dependent_count} of {results.world.nunique()} tables.", end="\n\n")


def main() -> None:
    """Run the benchmark on the held-out seeds."""
    print_report(score_readings(HELD_OUT_SEEDS, n_jobs=-1))
    dependence_rate.print_report(
        dependence_rate.score_cases(dependence_rate.HELD_OUT_SEEDS, n_jobs=-1)
    )
