"""Time the statistics in `helpers` against scikit-learn and mlxtend."""

from collections.abc import Callable
from functools import partial
from timeit import repeat

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn.base import BaseEstimator
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from helpers import (
    ClassificationWorld,
    PolynomialRegression,
    RegressionWorld,
    decompose,
    neighbor_means,
)

WORLDS = {
    "parabola": RegressionWorld(lambda x: x**2 / 2 + x + 2),
    "kink": RegressionWorld(lambda x: np.abs(x - 140), noise=5, span=(100, 200)),
}
DECOMPOSITION_DEGREES = range(1, 16)
BOOTSTRAP_ROUNDS = 200  # The default of mlxtend.
MAX_K = 100
MIN_REPEAT_COUNT = 3  # For `helpers`. A slow baseline may run only once.


def make_polynomial_pipeline(degree: int) -> Pipeline:
    """Return the usual scikit-learn pipeline for polynomial regression."""
    return make_pipeline(PolynomialFeatures(degree), StandardScaler(), LinearRegression())


def print_timings(
    title: str,
    run_helpers: Callable[[], object],
    run_baseline: Callable[[], object],
    repeat_count: int = 1,
) -> None:
    """Print the minimum run time of both functions, and the speedup."""
    seconds = min(repeat(run_helpers, number=1, repeat=max(repeat_count, MIN_REPEAT_COUNT)))
    baseline_seconds = min(repeat(run_baseline, number=1, repeat=repeat_count))
    speedup = baseline_seconds / seconds
    print(
        f"{title:46} {seconds * 1e3:9.1f} ms {baseline_seconds * 1e3:9.1f} ms {speedup:6.1f}×",
        flush=True,
    )


def benchmark_decomposition(world_name: str, sample_size: int) -> None:
    """Compare `decompose` with mlxtend's bootstrap."""
    world = WORLDS[world_name]
    X, y = world.sample(sample_size)
    X_test, y_test = world.sample(500, seed=1)

    def run_helpers() -> None:
        for degree in DECOMPOSITION_DEGREES:
            decompose(PolynomialRegression(degree), world, X)

    def run_baseline() -> None:
        for degree in DECOMPOSITION_DEGREES:
            pipeline = make_polynomial_pipeline(degree)
            bias_variance_decomp(pipeline, X, y, X_test, y_test, "mse", BOOTSTRAP_ROUNDS)

    title = f"decompose, degrees 1-15, {world_name}, n={sample_size}"
    print_timings(title, run_helpers, run_baseline)


def benchmark_polynomial_fit(sample_size: int, degree: int) -> None:
    """Compare `PolynomialRegression` with a scikit-learn pipeline."""
    X, y = WORLDS["kink"].sample(sample_size)

    def fit_and_predict(make_model: Callable[[int], BaseEstimator]) -> None:
        make_model(degree).fit(X, y).predict(X)

    print_timings(
        f"fit and predict, degree {degree}, n={sample_size:,}",
        partial(fit_and_predict, PolynomialRegression),
        partial(fit_and_predict, make_polynomial_pipeline),
        repeat_count=2 + 100_000 // max(sample_size, 5000),  # From 22 for small samples to 2.
    )


def benchmark_neighbor_means(sample_size: int, feature_count: int) -> None:
    """Compare `neighbor_means` with one `KNeighborsClassifier` for each K."""
    centers = np.random.default_rng(sample_size).normal(size=(2, 4, feature_count))
    world = ClassificationWorld(list(centers))
    X, y = world.sample(sample_size)
    X_test, y_test = world.sample(5000, seed=1)

    def run_helpers() -> object:
        predictions = neighbor_means(X, y, X_test, MAX_K) > 0.5
        return np.mean(predictions != y_test[:, None], axis=0)

    def run_baseline() -> None:
        for k in range(1, MAX_K + 1):
            KNeighborsClassifier(k).fit(X, y).score(X_test, y_test)

    title = f"KNN error, K=1-{MAX_K}, n={sample_size:,}, {feature_count} features"
    print_timings(title, run_helpers, run_baseline)


def main() -> None:
    """Run every comparison, and print a table."""
    print(f"{'':46} {'helpers':>12} {'baseline':>12}")
    for world_name, sample_size in [("parabola", 100), ("kink", 37), ("parabola", 1000)]:
        benchmark_decomposition(world_name, sample_size)
    for sample_size in [100, 10_000, 100_000, 1_000_000]:
        for degree in [3, 10, 30]:
            benchmark_polynomial_fit(sample_size, degree)
    for sample_size, feature_count in [(200, 2), (5000, 2), (1000, 7)]:
        benchmark_neighbor_means(sample_size, feature_count)
