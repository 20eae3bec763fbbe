"""`diagnose` validates its arguments, reports warnings, and can be interrupted."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.neighbors import KNeighborsRegressor

from helpers import diagnose
from tests.helpers.diagnosis.support import make_parabola_table

TABLE = make_parabola_table()
LINEAR = {"model": LinearRegression()}


@pytest.mark.parametrize(
    ("table", "target", "features", "options", "message"),
    [
        (make_parabola_table(5), "y", ["x"], {}, "at least 10 rows .* target='y'; got 5"),
        (make_parabola_table(0), "y", ["x"], {}, "at least 10 rows .* target='y'; got 0"),
        (TABLE.assign(x=7, z=np.nan), "y", ["x", "z"], {}, "'x' is constant.*\n.*'z' is empty"),
        (TABLE.assign(x=7, y=7), "y", ["x", "z"], {}, "'y' is constant.*\n.*'x' is constant"),
        (TABLE, "y", ["x"], {"groups": "side"}, "cv=5 needs at least 5 subjects.*; got 2"),
        (TABLE.assign(y=7), "y", ["x"], {}, "Target 'y' is constant"),
        (TABLE.assign(side="left"), "side", ["x"], {}, "Target 'side' is constant"),
        (TABLE.astype({"z": str}), "y", ["z"], {}, "'z' looks like an identifier"),
        (TABLE.astype({"z": str}), "z", ["x"], {}, "'z' has 100 classes"),
        (TABLE, "side", ["x"], LINEAR, "'side' holds text, so it needs .* a classifier"),
        (TABLE, "y", ["x"], {"model": LogisticRegression()}, "'y' has 100 classes"),
        (TABLE, "Y", ["x"], {}, "exactly one column for each of the names .'Y'"),
        (TABLE.rename(columns={"z": "x"}), "y", ["x"], {}, "exactly one column .* names .'x'"),
        (TABLE, "y", ["x"], {"groups": "who"}, "exactly one column .* names .'who'"),
        (TABLE, "y", ["x", "y"], {}, "features must not include target='y'"),
        (TABLE, "y", [], {}, "features must name at least one column"),
        (TABLE, "y", ["x"], {"order": "z", "independent": True}, "conflicts with groups=None"),
        (TABLE, "y", ["x"], {"groups": TABLE.side}, "groups must be the name of a column"),
        (TABLE.assign(z=np.nan), "y", ["x"], {"order": "z"}, "order='z' has no value"),
        (TABLE, "y", ["x"], {"keep": "z"}, "keep must list only features"),
        (TABLE, "y", ["x"], {"order": "side"}, "order='side' holds text whose order is not"),
        (TABLE, "y", ["x"], {"order": "z", "cv": KFold()}, "cv=KFold conflicts with order='z'"),
        (TABLE, "y", ["x"], {"groups": "side", "cv": KFold()}, "conflicts with groups='side'"),
        (TABLE.round(), "y", ["x"], {"order": "z", "cv": 7}, "at least 8 distinct times; got 7"),
        (TABLE, "y", ["x"], {"order": "z", "cv": 99}, "at least 3 training rows; got 1"),
        (TABLE, "y", ["x"], {"cv": 1}, "cv must be an integer of at least 2"),
        (TABLE, "y", ["x"], {"cv": ShuffleSplit(1)}, "at least 2 splits; got n_splits=1"),
        (TABLE, "y", ["x"], {"max_rows": 0}, "max_rows must be"),
        (TABLE, "y", ["x"], {"dial": {"degree": [1]}}, "dial requires a model"),
        (TABLE, "y", ["x"], LINEAR | {"dial": {}}, "dial must be a dict with one parameter"),
        (TABLE, "y", ["x"], LINEAR | {"dial": {"depth": [1]}}, "parameter of model; got 'depth'"),
        (TABLE, "y", ["x"], LINEAR | {"dial": {"n_jobs": []}}, "'n_jobs'. must have at least one"),
        (TABLE, "y", ["x"], {"model": KNeighborsRegressor(500)}, "n_neighbors = 500"),
        (TABLE.assign(y=TABLE.y * 1e200), "y", ["x"], {}, "overflow float64"),
    ],
)
def test_diagnose_error_names_the_cause(table, target, features, options, message):
    with pytest.raises(ValueError, match=message):
        diagnose(table, target, features, **options)


@pytest.mark.parametrize("model", [KMeans(), Ridge, "Ridge"])
def test_diagnose_rejects_model_that_is_not_a_supervised_estimator(model):
    with pytest.raises(TypeError, match="must be a classifier or regressor"):
        diagnose(TABLE, "y", ["x"], model=model)


def test_diagnose_reports_repeated_model_warning_once():
    curves = diagnose(TABLE, "side", ["x", "z"], model=LogisticRegression(max_iter=1))
    assert curves.notes.count("failed to converge") == 1


def test_diagnose_propagates_keyboard_interrupt_immediately():
    fit_sizes = []

    class InterruptedRegressor(RegressorMixin, BaseEstimator):
        def fit(self, X, y):
            fit_sizes.append(len(y))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        diagnose(TABLE, "y", "x", model=InterruptedRegressor())
    assert len(fit_sizes) == 1
