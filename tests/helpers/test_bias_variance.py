"""decompose against closed forms and an independent simulation."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.interpolate import CubicSpline
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression, Ridge, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from helpers import PolynomialRegression, RegressionWorld, decompose, draw_curve

WORLD = RegressionWorld(lambda x: np.sin(2 * x), noise=0.7, span=(0, 4))
X = WORLD.sample(25)[0]
LINEAR_SMOOTHERS = [
    PolynomialRegression(3),
    KNeighborsRegressor(6, weights="distance"),
    KernelRidge(kernel="rbf"),
    make_pipeline(PolynomialFeatures(5), StandardScaler(), Ridge()),
    make_pipeline(SplineTransformer(n_knots=3), LinearRegression()),
]


@pytest.mark.parametrize(
    "estimator", [*LINEAR_SMOOTHERS, DecisionTreeRegressor(max_depth=2)], ids=str
)
def test_terms_match_independent_simulation(estimator):
    rng = np.random.default_rng(7)
    x = np.linspace(0.002, 3.998, 1000)
    targets = rng.normal(np.sin(2 * X[:, 0]), 0.7, size=(400, 25))
    fits = np.array([clone(estimator).fit(X, y).predict(x[:, None]) for y in targets])
    result = decompose(estimator, WORLD, X)
    assert result.exact == (estimator in LINEAR_SMOOTHERS)
    assert result.variance == pytest.approx(fits.var(axis=0).mean(), rel=0.1)
    assert result.bias2 == pytest.approx(
        np.mean((fits.mean(axis=0) - np.sin(2 * x)) ** 2), abs=0.015
    )
    assert result.noise == pytest.approx(0.49)


@pytest.mark.parametrize("n", [1, 10, 129, 300])
def test_constant_model_matches_closed_form(n):
    world = RegressionWorld(lambda x: x, noise=2, span=(0, 6))
    inputs = world.sample(n)[0]
    result = decompose(PolynomialRegression(0), world, inputs)
    assert (result.bias2, result.variance) == pytest.approx((3 + (inputs.mean() - 3) ** 2, 4 / n))


def test_line_variance_at_given_points_matches_leverage():
    at = np.array([0, 1.5, 9])
    centered_x = X[:, 0] - X.mean()
    leverage = 1 / 25 + (at - X.mean()) ** 2 / (centered_x @ centered_x)
    result = decompose(PolynomialRegression(1), WORLD, X, at=at)
    assert result.variance_along == pytest.approx(0.49 * leverage)


def test_high_degree_has_no_spurious_bias():
    world = RegressionWorld(lambda x: x**2)
    assert decompose(PolynomialRegression(12), world, world.sample(30)[0]).bias2 < 1e-12


class ClippedRidge(Ridge):
    def predict(self, X):
        return super().predict(X).clip(0, 1)


@pytest.mark.parametrize(
    "estimator",
    [Lasso(), RidgeCV(), LinearRegression(positive=True), ClippedRidge(), ExtraTreeRegressor()],
    ids=str,
)
def test_nonlinear_estimator_is_simulated_reproducibly(estimator):
    first = decompose(estimator, WORLD, X, rounds=5)
    second = decompose(estimator, WORLD, X, rounds=5)
    assert not first.exact
    assert first.error == second.error


def test_estimator_error_propagates():
    with pytest.raises(ValueError, match="n_neighbors = 26, n_samples_fit = 25"):
        decompose(KNeighborsRegressor(26), WORLD, X)


@pytest.mark.parametrize(("n", "degree", "digits"), [(129, 4, 9), (300, 25, 9), (40, 9, 0)])
def test_polynomial_basis_matches_identity_matrix(n, degree, digits):
    inputs = WORLD.sample(n)[0].round(digits)
    at = [0.1, 2, 3.9]
    expected = decompose(make_pipeline(PolynomialRegression(degree)), WORLD, inputs, at=at)
    actual = decompose(PolynomialRegression(degree), WORLD, inputs, at=at)
    assert actual.mean_fit == pytest.approx(expected.mean_fit, rel=1e-9)
    assert actual.variance_along == pytest.approx(expected.variance_along, rel=1e-9)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("regressor", "is_exact_if_dense", "is_exact_if_sparse"),
    [
        (LinearRegression(), True, False),
        (Ridge(1e-6), True, False),
        (make_pipeline(MaxAbsScaler(), Ridge(1e-6)), True, False),
        (Ridge(solver="cholesky", fit_intercept=False), True, True),
        (Ridge(solver="lsqr"), False, False),
        (Ridge(solver="sparse_cg"), False, False),
        (Ridge(solver="sag"), False, False),
        (KernelRidge(), True, True),
        (KNeighborsRegressor(), True, True),
    ],
    ids=str,
)
@pytest.mark.parametrize("is_sparse", [False, True])
def test_only_direct_solvers_are_exact(regressor, is_exact_if_dense, is_exact_if_sparse, is_sparse):
    convert = FunctionTransformer(csr_matrix if is_sparse else None)
    model = make_pipeline(SplineTransformer(8), convert, regressor)
    at = np.linspace(0.5, 3.5, 7)
    result = decompose(model, WORLD, X, at=at, rounds=3)
    assert result.exact == (is_exact_if_sparse if is_sparse else is_exact_if_dense)
    if result.exact:  # A linear model's mean fit is its fit to the noiseless targets.
        expected = clone(model).fit(X, WORLD.truth(X)).predict(at[:, None])
        assert result.mean_fit == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
@pytest.mark.parametrize("seed", range(10))
def test_rounding_error_is_not_reported_as_bias(scale, seed):
    rng = np.random.default_rng(seed)
    true_degree = rng.integers(1, 6)
    polynomial = np.polynomial.Polynomial(scale * rng.normal(size=true_degree + 1))
    world = RegressionWorld(polynomial, noise=scale)
    inputs = world.sample(rng.integers(20, 300), seed)[0]
    assert decompose(PolynomialRegression(true_degree - 1), world, inputs).bias2 > 0
    for degree in true_degree, true_degree + 1, 15:
        assert decompose(PolynomialRegression(degree), world, inputs).bias2 == 0


def test_small_bias_is_not_mistaken_for_rounding_error():
    world = RegressionWorld(lambda x: 1 + 1e-10 * x, span=(-1, 1))
    result = decompose(PolynomialRegression(0), world, world.sample(21, even=True)[0])
    assert result.bias2 == pytest.approx(1e-20 / 3, rel=1e-2, abs=0)


def test_simulation_of_noiseless_line_has_zero_bias_and_variance():
    world = RegressionWorld(lambda x: 0.1 + 0.3 * x, noise=0)
    result = decompose(lambda X, y: LinearRegression().fit(X, y), world, X, rounds=7)
    assert (result.exact, result.bias2, result.variance) == (False, 0, 0)


def test_scipy_spline_is_accepted_as_a_model():
    def fit_spline(X, y):
        return CubicSpline(X[:, 0], y)

    world = RegressionWorld(np.sin)
    inputs, targets = world.sample(4, even=True)  # Through four points, the spline is the cubic.
    spline = fit_spline(inputs, targets)
    cubic = PolynomialRegression(3).fit(inputs, targets)
    assert world.error(spline) == pytest.approx(world.error(cubic))

    ax = Figure().subplots()
    for model in spline, cubic, lambda X: cubic.predict(X[:, :1]):
        draw_curve(ax, model, inputs)
        assert ax.lines[-1].get_xydata() == pytest.approx(ax.lines[0].get_xydata())

    simulated = decompose(fit_spline, world, inputs)
    exact = decompose(cubic, world, inputs)
    assert not simulated.exact
    assert simulated.variance == pytest.approx(exact.variance, rel=0.1)


@pytest.mark.parametrize("estimator", ["spline", PolynomialRegression, lambda X, y: None])
def test_invalid_estimator_raises_type_error(estimator):
    with pytest.raises(TypeError, match="function"):
        decompose(estimator, WORLD, X)


@pytest.mark.parametrize("regressor", [Ridge(), DecisionTreeRegressor(max_depth=2)], ids=repr)
def test_step_that_overwrites_its_input_changes_no_result(regressor):
    world = RegressionWorld(np.sin, span=(2, 9))
    X, y = world.sample(20)
    original_X = X.copy()
    results = []
    for copy in True, False:
        model = make_pipeline(StandardScaler(copy=copy), regressor)
        terms = decompose(model, world, X, rounds=5)
        results.append([terms.bias2, terms.variance, world.error(model.fit(X.copy(), y))])
    assert results[1] == pytest.approx(results[0])
    assert np.array_equal(X, original_X)
