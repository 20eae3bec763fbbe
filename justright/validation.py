"""Validate arguments and model predictions. This module needs only numpy."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

FloatArray = NDArray[np.float64]


class Predictor(Protocol):
    """A fitted model with scikit-learn's `predict` method."""

    def predict(self, X: FloatArray, /) -> ArrayLike:
        """Return the predictions for the rows of `X`."""


FittedModel = Predictor | Callable[[FloatArray], ArrayLike]


def check_integer(name: str, value: object, minimum: int) -> int:
    """Return `value` as an int. Raise ValueError unless it is an integer of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}; got {value!r}.")
    return int(value)


def check_finite(name: str, values: ArrayLike) -> FloatArray:
    """Return `values` as a float array. Raise ValueError if it contains NaN or infinity."""
    array = np.asarray(values, dtype=float)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must contain only finite numbers; got NaN or infinity.")
    return array


def check_points(name: str, values: ArrayLike, feature_count: int) -> FloatArray:
    """Return `values` as a finite array of shape (n_points, feature_count).

    If `feature_count` is 1, a scalar or a one-dimensional array becomes a column.
    """
    array = check_finite(name, values)
    if feature_count == 1 and array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.ndim != 2 or array.shape[1] != feature_count:
        raise ValueError(
            f"{name} must have shape (n_points, {feature_count}), with one column for each "
            f"feature; got {array.shape}."
        )
    return array


def get_predictions(model: object, X: FloatArray) -> NDArray[Any]:
    """Return the validated predictions of a `FittedModel`, with shape (len(X), n_outputs)."""
    predict = getattr(model, "predict", model)
    if not callable(predict):
        raise TypeError(
            f"model must have a predict(X) method, or be a function of X; got {model!r}."
        )
    predictions = np.asarray(predict(X.copy()))  # A step with copy=False changes its input.
    if predictions.shape[:1] != X.shape[:1]:
        raise ValueError(
            f"model must return one prediction for each of the {len(X)} rows of X; "
            f"got an array of shape {predictions.shape}."
        )
    if predictions.dtype.kind == "f" and np.isnan(predictions).any():
        raise ValueError("model predicts NaN for some rows of X, so its error is undefined.")
    return predictions.reshape(len(X), -1)
