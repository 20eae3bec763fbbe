"""Validate the values of a control, find its default among them, and label them."""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from math import isfinite, isnan
from numbers import Real
from typing import Any

import numpy as np

from justright.live.point_sandbox import Rows, Sandbox

MAX_VALUE_COUNT = 10_000  # A heuristic: every label is sent to the browser.
MAX_LISTED_VALUES = 6  # In an error message.
SUGGESTED_VALUE_COUNT = 11  # In an error message, for an interval without a step.
LABEL_DIGITS = 12  # Hides the rounding error in 0.30000000000000004.
# Relative to the distance between a value and its nearest neighbor. It allows for float32.
VALUE_MATCH_TOLERANCE = 1e-4

# The values of a control can be any objects.
Controls = dict[str, list[Any]]  # Every value of each control.
State = dict[str, Any]  # One value of each control.
ControlState = int | Rows  # As the browser has it: an index, a boolean, or a sandbox's rows.


def validate_values(name: str, values: Iterable[object]) -> list[object]:
    """Return the values of the control `name` as a list, with numpy's scalars as Python's."""
    if isinstance(values, Sandbox):
        return [values]
    if isinstance(values, str) or not isinstance(values, Sized):
        raise TypeError(f"The slider {name!r} needs a list or range of values, not {values!r}.")
    if not 0 < len(values) <= MAX_VALUE_COUNT:
        raise ValueError(
            f"The slider {name!r} needs 1 to {MAX_VALUE_COUNT} values, not {len(values)}."
        )
    converted = [_to_python_scalar(value) for value in values]
    if any(isinstance(value, float) and isnan(value) for value in converted):
        raise ValueError(f"The slider {name!r} has NaN among its values.")
    return converted


def is_boolean_control(values: Sequence[object]) -> bool:
    """Return whether a control with these values is a check box."""
    return all(isinstance(value, bool) for value in values)


def find_value_index(values: Sequence[object], target: object) -> int | None:
    """Return the index of `target`, or of the number that it matches but for rounding error."""
    target = _to_python_scalar(target)
    for index, value in enumerate(values):
        if value is target:
            return index
    equal_indices = [index for index, value in enumerate(values) if _is_equal(value, target)]
    for index in equal_indices:
        if type(values[index]) is type(target):  # 1 and 1.0 may both be among the values.
            return index
    if equal_indices:
        return equal_indices[0]
    return _find_close_index(values, target) if isinstance(target, Real) else None


def describe_missing_default(name: str, declared_values: Iterable[object], default: object) -> str:
    """Return the error message for a `default` that is not among the `declared_values`."""
    labels = format_labels(validate_values(name, declared_values))
    if len(labels) > MAX_LISTED_VALUES:
        labels = [*labels[:3], "…", *labels[-2:]]
    message = (
        f"{name} starts at {default!r}, which is not among its slider's values: "
        f"{', '.join(labels)}."
    )
    if not isinstance(declared_values, tuple) or not _is_interval(declared_values):
        return message
    return (
        f"{message} In live, a tuple lists the values themselves. For the interval that it "
        f"means in ipywidgets.interact, write {name}={_format_interval(*declared_values)}."
    )


def format_labels(values: Sequence[object]) -> list[str]:
    """Return a distinct label for each value."""
    labels = [format_label(value) for value in values]
    if len(set(labels)) < len(labels):
        labels = [repr(value) for value in values]
    occurrence_counts = Counter[str]()
    distinct_labels = []
    for label in labels:
        occurrence_counts[label] += 1
        count = occurrence_counts[label]
        distinct_labels.append(label if count == 1 else f"{label} ({count})")
    return distinct_labels


def format_label(value: object) -> str:
    """Return the text that represents `value` beside its control."""
    if isinstance(value, float):
        return str(float(f"{value:.{LABEL_DIGITS}g}"))
    return str(value)


def _is_interval(values: tuple[object, ...]) -> bool:
    """Return whether `ipywidgets.interact` would read `values` as (start, stop[, step])."""
    return len(values) in (2, 3) and all(isinstance(value, Real) for value in values)


def _format_interval(start: float, stop: float, step: float | None = None) -> str:
    """Return the code that lists the values from `start` to `stop`, inclusive."""
    if isinstance(start, int) and isinstance(stop, int):
        if step is None:
            return f"range({start}, {stop + 1})"
        if isinstance(step, int):
            return f"range({start}, {stop + 1}, {step})"
    count = round((stop - start) / step) + 1 if step else SUGGESTED_VALUE_COUNT
    return f"np.linspace({start}, {stop}, {count})"


def _to_python_scalar(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _is_equal(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)
    return (first == second) is True  # A DataFrame's == returns a DataFrame.


def _find_close_index(values: Sequence[object], target: Real) -> int | None:
    distances = []
    for index, value in enumerate(values):
        if isinstance(value, Real) and isfinite(value):
            distances.append((float(abs(value - target)), index))
    if not distances or not isfinite(target):
        return None
    distances.sort()
    distance, index = distances[0]
    scale = distances[1][0] if len(distances) > 1 else abs(float(target))
    return index if distance <= VALUE_MATCH_TOLERANCE * scale else None
