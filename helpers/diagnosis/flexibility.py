"""Sort a hyperparameter's values from simple to flexible, where that order is certain.

One name can mean different things: `alpha` is a penalty in `Ridge`, a p-value in `SelectFpr` and a
quantile in `GradientBoostingRegressor`. So each parameter is listed with its modules.
"""

from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

ParamValue = Any  # An estimator's parameter can be of any type.

_TREES = ("sklearn.tree", "sklearn.ensemble")
_KERNELS = ("sklearn.svm", "sklearn.kernel_ridge", "sklearn.kernel_approximation")
_BOOSTING = (
    "sklearn.ensemble._gb",
    "sklearn.ensemble._hist_gradient_boosting",
    "sklearn.ensemble._weight_boosting",
)

# The modules in which a larger value makes a model more flexible.
FLEXIBILITY_INCREASING = {
    "C": ("sklearn.svm", "sklearn.linear_model"),
    "alpha": ("sklearn.feature_selection",),
    "degree": ("helpers", "sklearn.preprocessing", *_KERNELS),
    "gamma": _KERNELS,
    "hidden_layer_sizes": ("sklearn.neural_network",),
    "k": ("sklearn.feature_selection",),
    "learning_rate": _BOOSTING,
    "max_depth": _TREES,
    "max_features": (*_TREES, "sklearn.feature_selection"),
    "max_iter": _BOOSTING,
    "max_leaf_nodes": _TREES,
    "n_components": ("sklearn.decomposition", "sklearn.cross_decomposition", *_KERNELS),
    "n_estimators": _BOOSTING,
    "n_knots": ("sklearn.preprocessing",),
}
# The modules in which a larger value makes a model simpler.
FLEXIBILITY_DECREASING = {
    "alpha": (
        "helpers",
        "sklearn.gaussian_process",
        "sklearn.kernel_ridge",
        "sklearn.linear_model",
        "sklearn.naive_bayes",
        "sklearn.neural_network",
    ),
    "ccp_alpha": _TREES,
    "epsilon": ("sklearn.svm",),
    "l2_regularization": _BOOSTING,
    "min_impurity_decrease": _TREES,
    "min_samples_leaf": _TREES,
    "min_samples_split": _TREES,
    "min_weight_fraction_leaf": _TREES,
    "n_neighbors": ("sklearn.neighbors",),
    "radius": ("sklearn.neighbors",),
    "reg_param": ("sklearn.discriminant_analysis",),
    "var_smoothing": ("sklearn.naive_bayes",),
}
UNLIMITED_IF_NONE = {"max_depth", "max_features", "max_leaf_nodes"}
# An integer is a count, and a float is a fraction, so their magnitudes cannot be compared.
COUNT_OR_FRACTION = {"max_features", "min_samples_leaf", "min_samples_split", "n_components"}
RADIAL_OR_POLYNOMIAL_KERNELS = ("rbf", "laplacian", "chi2", "poly", "polynomial")


def sort_by_flexibility(
    estimator: BaseEstimator, parameter: str, values: list[ParamValue]
) -> list[ParamValue] | None:
    """Return `values` from simple to flexible, or None if their order is not certain."""
    direction = _get_direction(estimator, parameter)
    if direction == 0 or mixes_counts_and_fractions(parameter, values):
        return None
    if parameter == "hidden_layer_sizes":
        return _sort_layer_sizes(values)
    allows_none = parameter in UNLIMITED_IF_NONE
    if not all(isinstance(value, Real) or (value is None and allows_none) for value in values):
        return None
    return sorted(values, key=lambda value: np.inf if value is None else direction * value)


def mixes_counts_and_fractions(parameter: str, values: list[ParamValue]) -> bool:
    """Return whether the values have both meanings, as in ``max_features=[1, 1.0]``."""
    return parameter in COUNT_OR_FRACTION and {int, float} <= set(map(type, values))


def _get_direction(estimator: BaseEstimator, parameter: str) -> int:
    """Return 1 if a larger value is more flexible, -1 if it is simpler, and 0 if unknown."""
    kernel = getattr(estimator, "kernel", "rbf")
    if parameter == "gamma" and kernel not in RADIAL_OR_POLYNOMIAL_KERNELS:
        return 0
    module = type(estimator).__module__
    if module.startswith(FLEXIBILITY_INCREASING.get(parameter, ())):
        return 1
    if module.startswith(FLEXIBILITY_DECREASING.get(parameter, ())):
        return -1
    return 0


def _sort_layer_sizes(values: list[ParamValue]) -> list[ParamValue] | None:
    """Sort networks if each is at least as deep as the last, and as wide in every layer."""
    values = sorted(values, key=np.sum)
    for smaller, larger in pairwise(map(np.atleast_1d, values)):
        if len(smaller) > len(larger) or np.any(smaller > larger[: len(smaller)]):
            return None
    return values
