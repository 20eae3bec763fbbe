"""Compare the value that a submission returns with the expected value."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from justright.exercises.execution import CallResult

# Heuristics that allow for float32 results and for a different order of operations.
RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9


def is_close(actual: object, expected: object) -> bool:
    """Return whether two values hold the same strings, or nearly the same numbers, in order.

    Strings are compared without regard to case, or to whitespace around `actual`. The container
    type and axes of length 1 are ignored, so a list matches a column vector. NaN matches NaN.
    Dictionaries and ragged sequences are compared item by item, and sets exactly.
    """
    if isinstance(expected, str):
        return isinstance(actual, str) and actual.strip().casefold() == expected.casefold()
    if actual is None:  # numpy would convert it to NaN.
        return False
    if isinstance(expected, Set):
        return isinstance(actual, Set) and actual == expected
    if isinstance(expected, Mapping):
        return _are_mappings_close(actual, expected)
    if isinstance(expected, list | tuple) and _is_ragged(expected):
        return _are_sequences_close(actual, expected)
    try:
        return _are_arrays_close(np.asarray(actual).squeeze(), np.asarray(expected).squeeze())
    except (TypeError, ValueError, OverflowError):  # Ragged, not numeric, or beyond float.
        return False


def matches_any(actual: object, accepted_values: Iterable[object]) -> bool:
    """Return whether `actual` is close to one of `accepted_values`."""
    return any(is_close(actual, expected) for expected in accepted_values)


def are_results_equivalent(first: CallResult, second: CallResult) -> bool:
    """Return whether two calls returned close values, or raised the same exception type."""
    if first.error is not None or second.error is not None:
        return type(first.error) is type(second.error)
    if first.value is None and second.value is None:
        return True
    return is_close(first.value, second.value)


def count_elements(value: object) -> int:
    """Return the size of `value` as an array. Raise ValueError if it is ragged."""
    return np.size(cast(ArrayLike, value))


def _is_ragged(values: Sequence[object]) -> bool:
    """Return whether `values` has items of different shapes, or items that are not arrays."""
    if any(isinstance(value, Mapping | Set) for value in values):
        return True
    try:
        count_elements(values)
    except ValueError:
        return True
    return False


def _are_sequences_close(actual: object, expected: Sequence[object]) -> bool:
    if not isinstance(actual, list | tuple) or len(actual) != len(expected):
        return False
    return all(map(is_close, actual, expected))


def _are_mappings_close(actual: object, expected: Mapping[object, object]) -> bool:
    if not isinstance(actual, Mapping) or actual.keys() != expected.keys():
        return False
    return all(is_close(actual[key], expected[key]) for key in expected)


def _are_arrays_close(actual: NDArray[np.generic], expected: NDArray[np.generic]) -> bool:
    if actual.shape != expected.shape:
        return False
    if _contains_strings(expected):
        item_pairs = zip(actual.flat, expected.flat, strict=True)
        return all(is_close(item, str(expected_item)) for item, expected_item in item_pairs)
    if actual.dtype.kind == "U":  # numpy would convert "0.5" to a number.
        return False
    return np.allclose(
        actual.astype(complex),  # A cast to float would discard an imaginary part.
        expected.astype(complex),
        rtol=RELATIVE_TOLERANCE,
        atol=ABSOLUTE_TOLERANCE,
        equal_nan=True,
    )


def _contains_strings(array: NDArray[np.generic]) -> bool:
    if array.dtype.kind == "O":
        return any(isinstance(item, str) for item in array.flat)
    return array.dtype.kind == "U"
