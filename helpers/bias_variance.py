"""The bias-variance decomposition of the expected squared error. See docs/exact-numbers.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from sklearn import preprocessing
from sklearn.base import BaseEstimator, clone
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline

from helpers.polynomial import PolynomialRegression, make_orthonormal_basis
from helpers.regression_world import RegressionWorld
from justright.validation import (
    FittedModel,
    FloatArray,
    check_integer,
    check_points,
    get_predictions,
)

FitFunction = Callable[[FloatArray, FloatArray], FittedModel]

# A linear smoother predicts a weighted sum of the training y, with weights that depend only on X.
# No finite test can prove that, so only these exact types get the closed form.
LINEAR_SMOOTHERS = (PolynomialRegression, LinearRegression, Ridge, KernelRidge, KNeighborsRegressor)
UNSUPERVISED_TRANSFORMERS = (
    preprocessing.FunctionTransformer,
    preprocessing.MaxAbsScaler,
    preprocessing.MinMaxScaler,
    preprocessing.PolynomialFeatures,
    preprocessing.RobustScaler,
    preprocessing.SplineTransformer,
    preprocessing.StandardScaler,
)
DIRECT_SOLVERS = ("cholesky", "svd")
ROUNDING_TOLERANCE = 32 * np.finfo(float).eps  # A heuristic, relative to the terms of a sum.
# Heuristics that limit the memory used by one block of the smoother matrix.
BLOCK_ROW_COUNT = 1024
BLOCK_COLUMN_COUNT = 128


@dataclass(frozen=True)
class Decomposition:
    """The result of `decompose`.

    Attributes
    ----------
    bias2 : float
        The squared bias, averaged over `x`.
    variance : float
        The variance of the fit, averaged over `x`.
    noise : float
        The irreducible error, which is the variance of the noise.
    exact : bool
        True if the terms come from a closed form, and False if they come from a simulation.
    x : ndarray of shape (n_points,)
        The inputs at which the fit was evaluated.
    mean_fit : ndarray of shape (n_points,)
        The expected prediction at each x.
    bias2_along : ndarray of shape (n_points,)
        The squared bias at each x.
    variance_along : ndarray of shape (n_points,)
        The variance at each x.
    """

    bias2: float
    variance: float
    noise: float
    exact: bool
    x: FloatArray = field(repr=False)
    mean_fit: FloatArray = field(repr=False)
    bias2_along: FloatArray = field(repr=False)
    variance_along: FloatArray = field(repr=False)

    @property
    def error(self) -> float:
        """The expected squared error, `bias2 + variance + noise`."""
        return self.bias2 + self.variance + self.noise


@dataclass(frozen=True)
class _PointwiseTerms:
    mean_fit: FloatArray
    bias2: FloatArray  # A simulated estimate may be negative.
    variance: FloatArray


def decompose(
    estimator: BaseEstimator | FitFunction,
    world: RegressionWorld,
    X: ArrayLike,
    at: ArrayLike | None = None,
    rounds: int = 500,
    seed: int = 0,
) -> Decomposition:
    """Split the expected squared error into squared bias, variance and irreducible error.

    The expectation is over the noise in the training targets, with the training inputs fixed.
    It is exact for a model that is known to be linear in y, and simulated for any other.

    Parameters
    ----------
    estimator : scikit-learn regressor or callable
        An estimator, which is cloned, or a function `fit(X, y)` that returns a fitted model or
        a function of `X`.
    world : RegressionWorld
        The data-generating process.
    X : array-like of shape (n_samples, 1) or (n_samples,)
        The training inputs.
    at : array-like, optional
        The x values over which to average. By default, the average is over `world.span`.
    rounds : int, default=500
        The number of fits in a simulation.
    seed : int, default=0
        The random seed of a simulation. It also sets each `random_state` that is None.

    Returns
    -------
    Decomposition
        `bias2`, `variance` and `noise` (the variance of the noise) are the three terms, and
        `error` is their sum. `mean_fit`, `bias2_along` and `variance_along` are arrays with one
        value for each element of the array `x`. `exact` is False after a simulation.

    Raises
    ------
    TypeError
        If `estimator` is neither an estimator instance nor a function that returns a model.
    ValueError
        If `X` or `at` has several columns or is not finite, or if a simulation has fewer than
        2 `rounds`.

    Examples
    --------
    The mean of 4 targets has a quarter of the variance of the noise:

    >>> from helpers import PolynomialRegression, RegressionWorld, decompose
    >>> world = RegressionWorld(lambda x: x, noise=2)
    >>> result = decompose(PolynomialRegression(0), world, X=[-2, -1, 1, 2])
    >>> round(result.bias2, 6), round(result.variance, 6), result.noise, result.exact
    (3.0, 1.0, 4.0, True)
    """
    X = check_points("X", X, feature_count=1)
    if at is None:
        x, weights = world.make_quadrature_rule_for_model(estimator)
    else:
        x = check_points("at", at, feature_count=1)[:, 0]
        weights = np.full(len(x), 1 / len(x))

    is_exact = _is_linear_smoother(estimator) and _uses_direct_solver(estimator, X, world.truth(X))
    if is_exact:
        terms = _compute_exact_terms(estimator, world, X, x)
    else:
        terms = _simulate_terms(estimator, world, X, x, rounds, seed)
    return Decomposition(
        bias2=max(float(weights @ terms.bias2), 0.0),
        variance=float(weights @ terms.variance),
        noise=float(world.noise**2),
        exact=is_exact,
        x=x,
        mean_fit=terms.mean_fit,
        bias2_along=terms.bias2.clip(min=0),
        variance_along=terms.variance,
    )


def _is_linear_smoother(estimator: BaseEstimator) -> bool:
    if type(estimator) is Pipeline:
        *transformers, regressor = (step for _, step in estimator.steps)
        is_unsupervised = all(type(step) in UNSUPERVISED_TRANSFORMERS for step in transformers)
        return is_unsupervised and _is_linear_smoother(regressor)
    return type(estimator) in LINEAR_SMOOTHERS and not getattr(estimator, "positive", False)


def _uses_direct_solver(estimator: BaseEstimator, X: FloatArray, y: FloatArray) -> bool:
    """Return False for an iterative solver, whose stopping rule is not linear in y."""
    regressor = _get_final_step(estimator)
    if type(regressor) not in (LinearRegression, Ridge):
        return True
    solver = getattr(regressor, "solver", "auto")
    if solver != "auto":
        return solver in DIRECT_SOLVERS
    # The choice depends on whether the transformed X is sparse, which only a fit reveals.
    fitted_regressor = _get_final_step(clone(estimator).fit(X.copy(), y))
    if type(fitted_regressor) is Ridge:
        return fitted_regressor.solver_ in DIRECT_SOLVERS
    return hasattr(fitted_regressor, "singular_")  # Set by the SVD, and not by the sparse solver.


def _get_final_step(estimator: BaseEstimator) -> BaseEstimator:
    return _get_final_step(estimator[-1]) if type(estimator) is Pipeline else estimator


def _compute_squared_bias(
    mean_fit: FloatArray, true_values: FloatArray, scale: float | FloatArray
) -> FloatArray:
    """Return 0 where the bias is within the rounding error of terms of size `scale`."""
    bias = np.abs(mean_fit - true_values)
    return np.where(bias <= ROUNDING_TOLERANCE * scale, 0.0, bias**2)


def _compute_exact_terms(
    estimator: BaseEstimator, world: RegressionWorld, X: FloatArray, x: FloatArray
) -> _PointwiseTerms:
    """Compute the terms at each x from the smoother matrix S.

    Fitted to the identity matrix, a linear smoother predicts S. The mean fit is S f(X), and the
    variance is noise² times the squared norm of each row of S.
    """
    target_norm = np.linalg.norm(world.truth(X))
    if type(estimator) is PolynomialRegression:
        X = np.sort(X, axis=0)  # As make_orthonormal_basis requires.
    true_targets = world.truth(X)
    row_blocks = np.array_split(np.arange(len(x)), 1 + len(x) // BLOCK_ROW_COUNT)
    mean_fit = np.zeros(len(x))
    squared_row_norms = np.zeros(len(x))
    for basis in _generate_target_basis(estimator, X):
        targets = basis if basis.shape[1] > 1 else basis[:, 0]
        model = clone(estimator).fit(X.copy(), targets)
        coefficients = true_targets @ basis
        for rows in row_blocks:
            smoother_block = get_predictions(model, x[rows, None])
            mean_fit[rows] += smoother_block @ coefficients
            squared_row_norms[rows] += (smoother_block**2).sum(axis=1)

    # By Cauchy-Schwarz, this bounds the terms whose sum is the mean fit.
    scale = np.sqrt(squared_row_norms) * target_norm
    bias2 = _compute_squared_bias(mean_fit, world.truth(x), scale)
    return _PointwiseTerms(mean_fit, bias2, variance=world.noise**2 * squared_row_norms)


def _generate_target_basis(estimator: BaseEstimator, X: FloatArray) -> Iterator[FloatArray]:
    """Yield blocks of orthonormal columns that span every target the estimator responds to."""
    if type(estimator) is PolynomialRegression:
        # The fit to any target that is orthogonal to these degree + 1 columns is zero.
        degree = clone(estimator).fit(X, X[:, 0]).degree_
        yield make_orthonormal_basis(X[:, 0], np.ones(len(X)), degree).T
        return
    for start in range(0, len(X), BLOCK_COLUMN_COUNT):
        column_count = min(BLOCK_COLUMN_COUNT, len(X) - start)
        yield np.eye(len(X), column_count, k=-start)


def _simulate_terms(
    estimator: BaseEstimator | FitFunction,
    world: RegressionWorld,
    X: FloatArray,
    x: FloatArray,
    rounds: int,
    seed: int,
) -> _PointwiseTerms:
    """Estimate the terms at each x from `rounds` fits, each to targets with new noise."""
    _check_estimator(estimator)
    rounds = check_integer("rounds", rounds, minimum=2)
    rng = np.random.default_rng(seed)
    seed_parameters = _find_unset_seed_parameters(estimator)
    true_targets = world.truth(X)
    columns = []
    for _ in range(rounds):
        fit = _make_fit_function(estimator, seed_parameters, rng)
        model = fit(X.copy(), rng.normal(true_targets, world.noise))
        columns.append(get_predictions(model, x[:, None]))
    predictions = np.hstack(columns)

    # After this shift, identical fits have a variance of exactly 0.
    deviations = predictions - predictions[:, :1].astype(float)
    mean_fit = predictions[:, 0] + deviations.mean(axis=1)
    variance = deviations.var(axis=1, ddof=1)
    bias2 = _compute_squared_bias(mean_fit, world.truth(x), float(np.linalg.norm(true_targets)))
    # The sampling variance of mean_fit would otherwise count as squared bias.
    return _PointwiseTerms(mean_fit, bias2 - variance / rounds, variance)


def _check_estimator(estimator: object) -> None:
    is_supported = hasattr(estimator, "get_params") or callable(estimator)
    if not is_supported or isinstance(estimator, type):
        raise TypeError(
            "estimator must be an estimator instance, such as Ridge(), or a function fit(X, y); "
            f"got {estimator!r}."
        )


def _find_unset_seed_parameters(estimator: BaseEstimator | FitFunction) -> list[str]:
    """Return the names of the `random_state` parameters that are None, nested ones included."""
    if not hasattr(estimator, "get_params"):
        return []
    parameters = estimator.get_params().items()
    return [name for name, value in parameters if name.endswith("random_state") and value is None]


def _make_fit_function(
    estimator: BaseEstimator | FitFunction, seed_parameters: list[str], rng: np.random.Generator
) -> FitFunction:
    """Return `fit(X, y)` for one round. New seeds make a model's randomness count as variance."""
    seeds = {name: rng.integers(2**31) for name in seed_parameters}
    if not hasattr(estimator, "fit"):
        return estimator
    fit: FitFunction = clone(estimator).set_params(**seeds).fit
    return fit
