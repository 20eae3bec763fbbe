"""RegressionWorld against closed forms and independent integration."""

import math
from functools import partial

import numpy as np
import pytest
from scipy.integrate import quad
from sklearn.neighbors import KNeighborsRegressor

from helpers import PolynomialRegression, RegressionWorld

NON_SMOOTH_FUNCTIONS = {
    "step": lambda x, location: np.sign(x - location),
    "step with large offset": lambda x, location: 1e4 + (x > location),
    "kink": lambda x, location: np.abs(x - location),
    "cusp": lambda x, location: np.sqrt(np.abs(x - location)),
    "narrow box": lambda x, location: np.abs(x - location) < 0.02,
}


def test_larger_sample_starts_with_smaller_sample():
    world = RegressionWorld(np.sin)
    for small, large in zip(world.sample(7, seed=3), world.sample(50, seed=3), strict=True):
        assert np.array_equal(small, large[:7])
    assert not np.array_equal(world.sample(7, seed=3)[0], world.sample(7, seed=4)[0])


def test_sample_follows_span_and_noise():
    X, y = RegressionWorld(np.sqrt, noise=3, span=(10, 20)).sample(100_000)
    assert (X.min(), X.mean(), X.max()) == pytest.approx((10, 15, 20), abs=0.03)
    assert np.std(y - np.sqrt(X[:, 0])) == pytest.approx(3, abs=0.03)


@pytest.mark.parametrize(
    ("f", "span", "mean_square"),
    [
        (lambda x: x, (0, 3), 3),
        (lambda x: 5, (-1, 1), 25),
        (lambda x: x - 1e6, (1e6, 1e6 + 3), 3),
        (np.abs, (-1, 2), 1),
        (lambda x: x / x, (-3, 3), 1),
        (lambda x: np.log(np.abs(x)), (-1, 1), 2),
        (lambda x: x > 0.3, (0, 1), 0.7),
        (lambda x: np.sin(200 * x), (0, 2 * np.pi), 0.5),
    ],
)
def test_error_matches_closed_form(f, span, mean_square):
    zero_model = PolynomialRegression(0).fit([[0]], [0])
    actual = RegressionWorld(f, 2, span).error(zero_model)
    assert actual == pytest.approx(4 + mean_square, rel=2e-5)


def integrate_squared_error(world, model, breakpoints):
    def compute_squared_error(x):
        return (model.predict(np.array([[x]])) - world.truth(x))[0] ** 2 / np.ptp(world.span)

    integral, _ = quad(compute_squared_error, *world.span, points=breakpoints)
    return integral


@pytest.mark.parametrize("function_name", NON_SMOOTH_FUNCTIONS)
def test_error_matches_quad_for_non_smooth_function(function_name):
    rng = np.random.default_rng(0)
    for location in [0, 1, -2.97, *rng.uniform(-2.9, 2.9, 8)]:
        f = partial(NON_SMOOTH_FUNCTIONS[function_name], location=location)
        world = RegressionWorld(f, noise=0)
        model = PolynomialRegression(rng.integers(12)).fit(*world.sample(40, even=True))
        breakpoints = [location - 0.02, location, location + 0.02]
        expected = integrate_squared_error(world, model, breakpoints)
        assert world.error(model) == pytest.approx(expected, rel=2e-5)
        assert world.error(model.predict) == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize("model", [PolynomialRegression(25), KNeighborsRegressor(1)])
def test_error_matches_dense_grid(model):
    world = RegressionWorld(np.sin)
    model.fit(*world.sample(40))
    x = np.linspace(-3, 3, 400_001)
    expected = 1 + np.trapezoid((model.predict(x[:, None]) - np.sin(x)) ** 2, x) / 6
    assert world.error(model) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda: RegressionWorld(np.sin, noise=-1), "noise must be non-negative; got -1"),
        (lambda: RegressionWorld(np.sin, noise=np.nan), "noise .* NaN"),
        (lambda: RegressionWorld(np.sin, span=(3, -3)), "low < high"),
        (lambda: RegressionWorld(np.tan).error(np.sin), "expected error is infinite"),
        (lambda: RegressionWorld(np.sin).sample(0), "n must be an integer"),
        (lambda: RegressionWorld(lambda x: x * np.nan).sample(3), r"f\(x\) .* NaN"),
        (lambda: RegressionWorld(np.sin).error(lambda X: X * np.nan), "predicts NaN"),
    ],
)
def test_invalid_input_names_the_cause(invalid_call, message):
    with pytest.raises(ValueError, match=message):
        invalid_call()


def shift_in_place_and_clip(x):
    x -= 1
    return x if x > 0 else 0


@pytest.mark.parametrize(
    ("scalar_function", "array_function"),
    [
        (math.sin, np.sin),
        (lambda x: 1.0 if x > 0 else 0.0, lambda x: x > 0),
        (lambda x: max(x, 0), lambda x: np.maximum(x, 0)),
        (lambda x: int(x), np.trunc),
        (lambda x: round(x), np.round),
        (shift_in_place_and_clip, lambda x: np.maximum(x - 1, 0)),
    ],
)
def test_scalar_function_matches_its_vectorized_form(scalar_function, array_function):
    actual = RegressionWorld(scalar_function)
    expected = RegressionWorld(array_function)
    for n in 1, 2, 30:
        assert actual.sample(n)[1] == pytest.approx(expected.sample(n)[1])
    assert actual.error(np.cos) == pytest.approx(expected.error(np.cos))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (math.sqrt, r"f\(-1.0\) raised ValueError"),
        (lambda x, slope: slope * x, r"f\(-1.0\) raised TypeError: .*slope"),
        (lambda x: [1, 2, 3], "f must return one number for each x; got 3 for 2"),
    ],
)
def test_invalid_true_function_names_the_cause(function, message):
    with pytest.raises(ValueError, match=message):
        RegressionWorld(function).truth([-1, 2])
