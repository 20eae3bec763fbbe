"""The arrays of `Curves` hold 0 for an exact fit, and keep every real error."""

import pytest
from sklearn.linear_model import LinearRegression

from helpers import diagnose, short
from tests.helpers.diagnosis.support import compute_cv_errors, make_parabola_table


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1, 0), (1e12, 0), (1, 1e7)])
def test_exact_fit_is_formatted_as_zero_at_any_target_scale(scale, offset):
    table = make_parabola_table()
    table["y"] = scale * table.x**2 + offset
    curves = diagnose(table, "y", "x", cv=2)
    line_error, *exact_errors = compute_cv_errors(curves)
    assert {short(error) for error in exact_errors} == {"0"}
    assert short(curves.train[curves.place_of(2), -1].mean()) == "0"
    assert line_error > scale**2


@pytest.mark.parametrize(("noise_scale", "offset"), [(1e-9, 0), (0.01, 1e12)])
def test_error_above_rounding_level_is_preserved(noise_scale, offset):
    table = make_parabola_table()
    table["y"] = table.x + noise_scale * table.z + offset
    curves = diagnose(table, "y", "x", model=LinearRegression(), cv=2)
    expected = noise_scale**2 * table.z.var()
    assert compute_cv_errors(curves) == pytest.approx([expected], rel=0.3, abs=0)


def test_measure_is_an_exact_str():
    """A subclass as an axis label would disable the fast renderer."""
    curves = diagnose(make_parabola_table(), "y", "x", model=LinearRegression(), cv=2)
    assert type(curves.measure) is str
