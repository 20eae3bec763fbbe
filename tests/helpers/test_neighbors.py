"""neighbor_means against exact integer arithmetic, scikit-learn and published results."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from devtools.reference_data import load_reference_data
from helpers import ClassificationWorld, neighbor_means


def compute_reference_means(X, y, queries):
    distances = ((queries[:, None] - X) ** 2).sum(axis=2)
    order = distances.argsort(axis=1, kind="stable")
    return y[order].cumsum(axis=1) / np.arange(1, len(y) + 1)


@pytest.mark.parametrize("feature_count", [1, 2, 5, 20])
@pytest.mark.parametrize("value_count", [1, 4, 30, 10**5])
@pytest.mark.parametrize(
    ("offset", "scale"), [(0, 1), (1.7e9, 1), (1.7e15, 1), (0, 2.0**600), (0, 2.0**-600)]
)
def test_means_match_reference_for_every_max_k(feature_count, value_count, offset, scale):
    rng = np.random.default_rng([feature_count, value_count])
    X = rng.integers(value_count, size=(90, feature_count))
    y = rng.normal(size=90)
    queries = rng.integers(value_count, size=(25, feature_count))
    expected = compute_reference_means(X, y, queries)
    for max_k in 1, 2, 7, 20, 45, 89, 90:
        actual = neighbor_means(offset + scale * X, y, offset + scale * queries, max_k)
        np.testing.assert_array_equal(actual, expected[:, :max_k])


@pytest.mark.parametrize("feature_count", [2, 3, 9])
def test_distances_that_differ_by_rounding_do_not_depend_on_max_k(feature_count):
    rng = np.random.default_rng(feature_count)
    X = 0.1 * rng.integers(6, size=(300, feature_count))
    y = rng.normal(size=300)
    queries = 0.1 * rng.integers(6, size=(500, feature_count))  # More than one block.
    expected = neighbor_means(X, y, queries, 300)
    for max_k in 1, 5, 40, 150:
        np.testing.assert_array_equal(neighbor_means(X, y, queries, max_k), expected[:, :max_k])


def test_single_training_point_is_every_querys_neighbor():
    assert neighbor_means([[3]], [7], [[0], [9]], 1).tolist() == [[7], [7]]


@pytest.mark.parametrize(
    ("X", "queries", "message"),
    [
        ([0, 1], [[0]], r"X must have shape .* got \(2,\)"),
        ([[0], [np.nan]], [[0]], "X .* NaN"),
        ([[0], [1]], [[np.inf]], "queries .* infinity"),
        ([[0, 0], [1, 1]], [[0]], r"queries must have shape \(n_points, 2\)"),
        (
            pd.DataFrame({"a": [0, 1], "b": [0, 1]}),
            pd.DataFrame({"b": [0], "a": [1]}),
            "queries must have the columns of X",
        ),
    ],
)
def test_invalid_input_names_the_parameter(X, queries, message):
    with pytest.raises(ValueError, match=message):
        neighbor_means(X, [0, 1], queries, 1)


def test_max_k_above_sample_size_is_rejected():
    with pytest.raises(ValueError, match="max_k must be at most .* training points, 2; got 3"):
        neighbor_means([[0], [1]], [0, 1], [[0]], 3)


def test_votes_match_scikit_learn_including_ties():
    world = ClassificationWorld([[(0, 0)], [(1, 1)]])
    X, y = world.sample(30)
    queries, _ = world.sample(200, seed=1)
    for k, vote_fractions in enumerate(neighbor_means(X, y, queries, 30).T, start=1):
        expected = KNeighborsClassifier(k).fit(X, y).predict(queries)
        assert np.array_equal(vote_fractions > 0.5, expected)


def test_votes_match_published_smarket_results():
    table = load_reference_data("smarket")
    X = table[["Lag1", "Lag2"]]
    y = table["Direction"] == "Up"
    is_train = table["Year"] < 2005
    predictions = neighbor_means(X[is_train], y[is_train], X[~is_train], 3) > 0.5
    correct_counts = (predictions == np.c_[y[~is_train]]).sum(axis=0)
    assert list(correct_counts[[0, 2]]) == [126, 134]
