"""check_against dispatches to the fast function only while it matches the reference."""

import numpy as np
import pytest

from helpers import check_against

CELL = """
def transform(value):
    return 2 * value

def transform_each(values):
    return [transform(value) for value in values]

@check_against(transform_each, lambda: [([1, 2],), ([100],)])
def transform_all(values):
    return 2 * np.array(values)
"""


@pytest.fixture
def namespace():
    names = {"__name__": "__main__", "np": np, "check_against": check_against}
    exec(CELL, names)
    return names


def test_fast_function_runs_while_it_agrees(namespace):
    result = namespace["transform_all"]([5])
    assert isinstance(result, np.ndarray)
    assert result.tolist() == [10]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("3 * value", [300]), ("2 * min(value, 50)", [100]), ("[2 * value]", [[200]])],
    ids=["every_probe", "last_probe", "shape"],
)
def test_reference_runs_after_an_edit_until_it_is_undone(namespace, body, expected):
    exec(f"def transform(value): return {body}", namespace)
    assert not namespace["transform_all"].is_valid()
    assert namespace["transform_all"]([100]) == expected
    exec("def transform(value): return value + value", namespace)
    assert namespace["transform_all"].is_valid()


def test_reference_runs_if_the_fast_function_raises():
    invert = check_against(lambda value: value, lambda: [(0,)])(lambda value: 1 / value)
    assert invert(4) == 4


def test_error_in_edited_code_reaches_the_caller(namespace):
    exec("def transform(value): return misspelled", namespace)
    with pytest.raises(NameError, match="misspelled"):
        namespace["transform_all"]([1])


def test_empty_probes_are_rejected():
    with pytest.raises(ValueError, match="probes must return at least one"):
        check_against(abs, list)(abs)
