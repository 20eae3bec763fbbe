"""PolynomialRegression against high-precision arithmetic and published results."""

from decimal import Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from devtools.reference_data import load_reference_data
from helpers import PolynomialRegression


def fit_and_predict(degree, x, y, queries):
    return PolynomialRegression(degree).fit(np.c_[x], y).predict(np.c_[queries])


def to_decimals(values):
    return np.array([Decimal(float(value)) for value in values])


def compute_reference_fit(degree, x, y, queries):
    """Solve least squares by Forsythe's three-term recurrence, with 400 decimal digits."""
    with localcontext(prec=400):
        points = to_decimals(np.append(x, queries))
        targets = to_decimals(y)
        n = len(targets)
        fit = 0
        previous = points * 0
        previous_squared_norm = 1
        current = points * 0 + 1
        for _ in range(degree + 1):
            squared_norm = current[:n] @ current[:n]
            fit = fit + current * (current[:n] @ targets / squared_norm)
            alpha = (points * current)[:n] @ current[:n] / squared_norm
            beta = squared_norm / previous_squared_norm
            following = (points - alpha) * current - beta * previous
            previous = current
            previous_squared_norm = squared_norm
            current = following
        return fit[n:].astype(float)


@pytest.mark.parametrize("degree", [0, 1, 2, 10, 30, 60, 80, 99])
@pytest.mark.parametrize("seed", range(3))
def test_fit_matches_400_digit_arithmetic(degree, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, 100)
    y = rng.normal(size=100)
    queries = np.append(x, rng.uniform(-3.2, 3.2, 50))
    expected = compute_reference_fit(degree, x, y, queries)
    assert fit_and_predict(degree, x, y, queries) == pytest.approx(expected, rel=1e-9, abs=1e-10)


@pytest.mark.parametrize(
    "transform",
    [
        lambda x: x * 1e-200,
        lambda x: x * 1e200,
        lambda x: x + 1.7e9,
        lambda x: np.exp(3 * x),
        lambda x: np.append(x[1:], 1e6),
        lambda x: np.round(x * 4),
    ],
    ids=["tiny", "huge", "offset", "skewed", "outlier", "repeated"],
)
@pytest.mark.parametrize("degree", [3, 15])
def test_fit_is_accurate_for_ill_conditioned_x(transform, degree):
    rng = np.random.default_rng(0)
    x = transform(rng.uniform(-3, 3, 60))
    y = rng.normal(size=60)
    assert fit_and_predict(degree, x, y, x) == pytest.approx(
        compute_reference_fit(degree, x, y, x), abs=1e-8
    )


@pytest.mark.parametrize("seed", range(5))
def test_training_error_does_not_increase_with_degree(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=70).round(seed + 1)
    y = rng.normal(size=70)
    errors = [np.mean((fit_and_predict(degree, x, y, x) - y) ** 2) for degree in range(75)]
    assert np.diff(errors).max() < 1e-12


def test_too_few_distinct_x_give_lowest_degree_interpolant():
    model = PolynomialRegression(7).fit([[0], [0], [2]], [1, 3, 6])
    assert model.degree_ == 1
    assert model.predict([[1], [3]]) == pytest.approx([4, 8])
    assert fit_and_predict(3, [5, 5], [1, 2], [9]) == pytest.approx([1.5])


def test_degree_1200_does_not_overflow():
    x = np.cos(np.linspace(0, np.pi, 1201))
    assert fit_and_predict(1200, x, np.sin(x), [0.123]) == pytest.approx([np.sin(0.123)])


def test_estimator_supports_pipelines_and_multiple_outputs():
    table = pd.DataFrame({"x": np.random.default_rng(0).permutation(30)})
    y = table["x"] ** 3 - 7
    pipeline = clone(make_pipeline(StandardScaler(), PolynomialRegression(3)))
    assert cross_val_score(pipeline, table, y) == pytest.approx(1)
    predictions = PolynomialRegression(3).fit(table, np.c_[y, -y]).predict(table)
    assert predictions == pytest.approx(np.c_[y, -y])


@pytest.mark.parametrize(
    ("degree", "X", "y", "message"),
    [
        (-1, [[1.0]], [1.0], "degree must be an integer of at least 0; got -1"),
        (2.5, [[1.0]], [1.0], "degree must be an integer"),
        (1, [[np.nan]], [1.0], "X contains NaN"),
        (1, [[1.0]], [np.nan], "y contains NaN"),
        (1, [[1.0, 2.0]], [1.0], "X must have 1 column; got 2"),
        (1, [1.0, 2.0], [1.0, 2.0], "Expected 2D array"),
        (1, [[1.0]], [1.0, 2.0], "inconsistent numbers of samples"),
    ],
)
def test_invalid_fit_input_names_the_cause(degree, X, y, message):
    with pytest.raises(ValueError, match=message):
        PolynomialRegression(degree).fit(np.array(X), np.array(y))


def test_invalid_predict_call_names_the_cause():
    with pytest.raises(NotFittedError):
        PolynomialRegression().predict([[1]])
    with pytest.raises(ValueError, match="X has 2 features"):
        PolynomialRegression().fit([[1]], [1]).predict(np.ones((1, 2)))


@pytest.mark.parametrize(
    ("name", "degree", "certified_value"),
    [
        ("filip", 10, 7.95851382172941e-4),
        ("pontius", 2, 1.55761768796992e-6),
        ("wampler3", 5, 83554268),
        ("wampler5", 5, 8.3554268e15),
    ],
)
def test_residual_sum_of_squares_matches_nist(name, degree, certified_value):
    x, y = load_reference_data(name).to_numpy(float).T
    residuals = y - fit_and_predict(degree, x, y, x)
    assert residuals @ residuals == pytest.approx(certified_value, rel=1e-9, abs=0)


def test_coefficients_match_bishop():
    x, y = load_reference_data("curvefitting").to_numpy().T
    coefficients = np.polyfit(x, fit_and_predict(3, x, y, x), 3)[::-1]
    assert coefficients == pytest.approx([0.31, 7.99, -25.43, 17.37], abs=0.005)


@pytest.mark.parametrize("n", [1, 2, 5, 30, 100])
def test_interpolating_fit_has_exactly_zero_training_error(n):
    rng = np.random.default_rng(n)
    X = rng.uniform(-3, 3, size=(n, 1))
    y = rng.normal(size=n)
    for degree in n - 1, n + 5:
        np.testing.assert_array_equal(PolynomialRegression(degree).fit(X, y).predict(X), y)
