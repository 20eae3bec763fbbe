import pytest

from helpers import drag
from helpers.figure import declare


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"x": "n"}, "no slider 'n'"),
        ({"x": 3}, "name of a slider"),
        ({"y": "k", "y_at": [1]}, "each"),
    ],
)
def test_drag_rejects_invalid_arguments(keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        declare(k=[1, 2])(lambda ax, k=1: drag(ax, **keywords)).render()
