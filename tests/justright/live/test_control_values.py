import numpy as np
import pytest

from helpers.figure import declare
from justright.widgets.figure_view import FigureView


@pytest.mark.parametrize("default", [-0.7, 0, 0.3])
def test_default_matches_a_value_with_rounding_error(default):
    view = FigureView(declare(k=np.arange(-1, 1, 0.1))(lambda ax, k=default: repr(k)))
    assert float(view.frame[1]) == pytest.approx(default)


def test_default_does_not_match_a_merely_small_value():
    with pytest.raises(ValueError, match="not among"):
        declare(k=np.logspace(-20, 3, 24))(lambda ax, k=0: None)


@pytest.mark.parametrize("interval", [(1, 10), (1, 9, 2), (0.0, 10.0), (0, 4, 0.5)])
def test_error_for_an_interact_tuple_suggests_working_code(interval):
    def draw(ax, k=3):
        return str(k)

    with pytest.raises(ValueError, match="a tuple lists the values themselves") as error:
        declare(k=interval)(draw)
    values = eval(str(error.value).partition("write k=")[2].removesuffix("."))
    assert (values[0], values[-1]) == interval[:2]
    assert float(declare(k=values)(draw).render()[1]) == 3


def test_infinite_default_matches_no_finite_value():
    with pytest.raises(ValueError, match="inf"):
        declare(k=[1, 10])(lambda ax, k=np.inf: None)
