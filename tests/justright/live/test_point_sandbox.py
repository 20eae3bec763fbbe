import pytest

from helpers import Sandbox


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1, 2]], [3], "class 0 or 1"),
        ([1, 2], [1], "a y for each"),
        ([0] * 201, [0] * 201, "at most"),
    ],
)
def test_sandbox_rejects_invalid_points(X, y, message):
    with pytest.raises(ValueError, match=message):
        Sandbox(X, y)


@pytest.mark.parametrize(
    ("point", "message"), [((float("nan"), 1), "finite"), ((1, 1, 2), "0 or 1")]
)
def test_add_rejects_an_invalid_point(point, message):
    sandbox = Sandbox([[0, 0]], [1])
    with pytest.raises(ValueError, match=message):
        sandbox.add(*point)
    assert len(sandbox.rows) == 1
