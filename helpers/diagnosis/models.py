"""The models that are compared: a one-parameter grid and two reference models."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.diagnosis.dataset import Dataset
from helpers.diagnosis.flexibility import (
    ParamValue,
    mixes_counts_and_fractions,
    sort_by_flexibility,
)
from helpers.diagnosis.splits import Split
from helpers.polynomial import PolynomialRegression
from justright.errors import InputError
from justright.tables.column_classification import is_text

# The default grids, from simple to flexible.
DEFAULT_DEGREES = (1, 2, 3, 4, 5, 6, 8, 10)
DEFAULT_NEIGHBOR_COUNTS = (200, 100, 50, 20, 10, 5, 3, 1)

Setting = int | float | str  # A hyperparameter value, as `Curves.settings` lists it.


@dataclass(frozen=True, eq=False)
class ModelGrid:
    """One unfitted model for each value of a hyperparameter.

    Attributes
    ----------
    parameter : str
        The name of the hyperparameter, without any pipeline prefix.
    models : dict
        The model for each setting.
    is_ordered : bool
        Whether `models` is known to run from simple to flexible.
    is_default_knn : bool
        Whether these are the default KNN models, which can share one neighbour search.
    """

    parameter: str
    models: dict[Setting, BaseEstimator]
    is_ordered: bool
    is_default_knn: bool = False


def make_model_grid(
    dataset: Dataset,
    splits: list[Split],
    model: BaseEstimator | None,
    dial: Mapping[str, Iterable[ParamValue]] | None,
) -> ModelGrid:
    """Return the grid for the `model` and `dial` arguments of `diagnose`."""
    if model is None:
        min_train_size = min(len(split.train_indices) for split in splits)
        return _make_default_grid(dataset, min_train_size)
    if dial is None:
        return ModelGrid("model", {"yours": model}, is_ordered=False)
    [(parameter_path, values)] = dial.items()
    return _make_custom_grid(model, parameter_path, values)


def _make_default_grid(dataset: Dataset, train_size: int) -> ModelGrid:
    """Return polynomials for regression on one numeric feature, and otherwise KNN models."""
    first_feature = dataset.features.iloc[:, 0]
    has_one_numeric_feature = dataset.features.shape[1] == 1 and not is_text(first_feature)
    models: dict[Setting, BaseEstimator]
    if has_one_numeric_feature and not dataset.is_classification:
        max_degree = max(1, min(first_feature.nunique(), train_size) - 1)
        degrees = [degree for degree in DEFAULT_DEGREES if degree <= max_degree]
        models = {degree: PolynomialRegression(degree) for degree in degrees}
        return ModelGrid("degree", models, is_ordered=True)
    knn_class = KNeighborsClassifier if dataset.is_classification else KNeighborsRegressor
    max_k = max(1, train_size // 2)
    models = {k: knn_class(k) for k in DEFAULT_NEIGHBOR_COUNTS if k <= max_k}
    return ModelGrid("K", models, is_ordered=True, is_default_knn=True)


def _make_custom_grid(
    model: BaseEstimator, parameter_path: str, dial_values: Iterable[ParamValue]
) -> ModelGrid:
    values = [value.item() if isinstance(value, np.generic) else value for value in dial_values]
    model_params = model.get_params()
    if parameter_path not in model_params:
        raise InputError(
            f"dial must name a parameter of model; got {parameter_path!r}. "
            f"Use one of {list(model_params)}."
        )
    if not values:
        raise InputError(f"dial[{parameter_path!r}] must have at least one value; got none.")

    step_path, _, parameter = parameter_path.rpartition("__")
    estimator = model_params[step_path] if step_path else model
    sorted_values = sort_by_flexibility(estimator, parameter, values)
    values = sorted_values or values
    settings = _convert_to_settings(values, mixes_counts_and_fractions(parameter, values))
    models = {}
    for setting, value in zip(settings, values, strict=True):
        models[setting] = clone(model).set_params(**{parameter_path: value})
    return ModelGrid(parameter, models, is_ordered=sorted_values is not None)


def _convert_to_settings(values: list[ParamValue], has_typed_values: bool) -> list[Setting]:
    """Return a distinct setting for each distinct value: a number if possible, or else a string.

    Floats are rounded to 6 significant digits, unless that would make two of them equal.
    """
    rounded_values = [float(f"{value:.6g}") if type(value) is float else value for value in values]
    distinct_count = len(set(map(repr, values)))
    if len(set(map(repr, rounded_values))) < distinct_count:
        rounded_values = values
    is_numeric = all(type(value) in (int, float) for value in values)
    # As numbers, 1 and 1.0 would be one key.
    if is_numeric and not has_typed_values and len(set(rounded_values)) == distinct_count:
        return rounded_values
    return [str(value) for value in rounded_values]


def make_reference_models(dataset: Dataset) -> dict[str, BaseEstimator]:
    """Return a linear model and boosted trees, by their names in `Curves.references`."""
    # Heuristic values, meant to suit most small tables without tuning.
    boosting_params = {
        "max_leaf_nodes": 8,
        "min_samples_leaf": np.clip(len(dataset.y) // 20, 2, 20),
        "max_iter": 50,
        "learning_rate": 0.15,
        "early_stopping": False,
    }
    if dataset.is_classification:
        return {
            "logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
            "boosted trees": HistGradientBoostingClassifier(l2_regularization=1, **boosting_params),
        }
    return {
        "a linear model": make_pipeline(StandardScaler(), RidgeCV(np.logspace(-6, 4, 11))),
        "boosted trees": HistGradientBoostingRegressor(**boosting_params),
    }
