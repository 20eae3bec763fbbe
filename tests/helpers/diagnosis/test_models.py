"""The values of `dial` are sorted from simple to flexible where the direction is known."""

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.feature_selection import SelectFpr, f_regression
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import HuberRegressor, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from helpers import diagnose, read_curves
from tests.helpers.diagnosis.support import diagnose_and_read, make_parabola_table, make_table


def test_dial_with_none_gives_sorted_string_settings():
    tree = DecisionTreeRegressor(random_state=0)
    curves = diagnose(make_parabola_table(), "y", "x", model=tree, dial={"max_depth": [None, 4, 1]})
    assert curves.settings == ["1", "4", "None"]
    assert read_curves(curves, "1").fit == "underfitting"


def test_dial_of_pipeline_step_gives_rounded_settings():
    ridge = make_pipeline(StandardScaler(), Ridge())
    dial = {"ridge__alpha": np.logspace(-1, 4, 3)}
    curves = diagnose(make_parabola_table(), "x", "side", model=ridge, dial=dial)
    assert curves.dial == "alpha"
    assert curves.settings == [10000, 31.6228, 0.1]
    with pytest.raises(ValueError, match="evaluated values of alpha, .*; got 7"):
        read_curves(curves, 7)


@pytest.mark.parametrize(
    ("model", "dial", "expected_settings"),
    [
        (KNeighborsRegressor(weights="distance"), {"n_neighbors": [5, 1, 20]}, [20, 5, 1]),
        (DecisionTreeRegressor(), {"max_depth": [2, None, 1]}, ["1", "2", "None"]),
        (DecisionTreeRegressor(), {"min_samples_leaf": [1, 9]}, [9, 1]),
        (make_pipeline(SVR()), {"svr__C": [10, 0.1]}, [0.1, 10]),
        (GradientBoostingRegressor(), {"n_estimators": [9, 2]}, [2, 9]),
        (RandomForestRegressor(), {"n_estimators": [4, 2]}, None),
        (DecisionTreeRegressor(), {"min_samples_leaf": [1, 9, 0.4]}, None),
        (KernelRidge(kernel="rbf"), {"gamma": [None, 3000]}, None),
        (KernelRidge(kernel="rbf"), {"gamma": [3000, 1]}, [1, 3000]),
        (HuberRegressor(), {"epsilon": [1.35, 1000]}, None),
        (SVR(), {"epsilon": [0.1, 1]}, [1, 0.1]),
        (
            make_pipeline(SelectFpr(f_regression), Ridge()),
            {"selectfpr__alpha": [1.0, 0.99]},
            [0.99, 1],
        ),
        (SVR(), {"kernel": ["rbf", "linear"]}, None),
    ],
)
def test_settings_are_sorted_only_if_flexibility_direction_is_known(model, dial, expected_settings):
    x = np.random.default_rng(0).uniform(-3, 3, 100)
    curves, _ = diagnose_and_read(make_table(x, np.sin(2 * x)), model=model, dial=dial)
    [values] = dial.values()
    readings = [read_curves(curves, value) for value in values]
    if expected_settings is None:
        assert not curves.ordered
        assert not any("fitting" in reading.text for reading in readings)
    else:
        assert curves.settings == expected_settings
    if "kernel" in dial:
        assert "kernel = rbf does clearly better" in readings[1].text


def test_count_and_fraction_with_equal_value_are_distinct_settings(rng):
    X = rng.normal(size=(200, 10))
    tree = DecisionTreeRegressor(max_depth=2, random_state=0)
    dial = {"max_features": [1, 1.0]}
    curves, _ = diagnose_and_read(make_table(X, X[:, 0]), model=tree, dial=dial)
    assert [curves.place_of(1), curves.place_of(1.0)] == [0, 1]
    assert curves.chosen == "1.0"


def test_floats_that_round_alike_stay_distinct():
    dial = {"alpha": [1.0000001, 1.0000002]}
    curves = diagnose(make_parabola_table(), "y", "x", model=Ridge(), dial=dial, cv=2)
    assert curves.settings == [1.0000002, 1.0000001]
