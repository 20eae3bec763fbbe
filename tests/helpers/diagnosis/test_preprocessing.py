"""Imputation, scaling and encoding are fitted inside each fold."""

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers import diagnose
from tests.helpers.diagnosis.support import (
    compute_cv_errors,
    diagnose_and_read,
    make_parabola_table,
    make_table,
)


def test_scaler_is_fitted_inside_each_fold():
    table = make_parabola_table()
    table.loc[0, "z"] = 1e6  # If this outlier set the scale in every fold, z would have no weight.
    X = table[["x", "z"]]
    knn = KNeighborsRegressor(5)
    options = {"cv": KFold(5, shuffle=True, random_state=0), "scoring": "neg_mean_squared_error"}
    expected = -cross_val_score(make_pipeline(StandardScaler(), knn), X, table.y, **options)
    leaked = -cross_val_score(knn, X / X.std(), table.y, **options)

    curves = diagnose(table, "y", ["x", "z"])

    actual = curves.validation[curves.settings.index(5), -1]
    assert actual == pytest.approx(expected)
    assert actual != pytest.approx(leaked)


def test_model_with_column_transformer_receives_dataframe():
    encoder = make_column_transformer((OneHotEncoder(), ["side"]), remainder="passthrough")
    table = make_parabola_table()
    table["y"] = table.z + (table.side == "left")
    curves = diagnose(table, "y", ["side", "z"], model=make_pipeline(encoder, Ridge(1e-9)))
    assert compute_cv_errors(curves) < 1e-9


def test_missing_values_get_training_median_unless_model_has_imputer(rng):
    X = rng.normal(size=(100, 12))
    table = make_table(np.where(rng.random(X.shape) < 0.25, np.nan, X), X.sum(axis=1))
    selector = make_column_transformer((StandardScaler(with_std=False), list(table)[:-1]))
    imputer = SimpleImputer(strategy="constant", fill_value=9)

    plain, _ = diagnose_and_read(table, model=make_pipeline(Ridge()))
    with_selector, _ = diagnose_and_read(table, model=make_pipeline(selector, Ridge()))
    with_imputer, _ = diagnose_and_read(table, model=make_pipeline(imputer, Ridge()))

    assert plain.sizes[-1] == 80
    assert plain.validation == pytest.approx(with_selector.validation)
    assert with_imputer.validation[0, -1].mean() > 1.5 * plain.validation[0, -1].mean()


def test_target_encoding_uses_informative_labels_and_tolerates_others(rng):
    country = rng.integers(40, size=1500)
    X = rng.uniform(-3, 3, (1500, 2))
    table = make_table(X, np.sin(X).sum(axis=1) + rng.normal(0, 0.5, 1500))
    table["country"] = country.astype(str)

    without_labels, _ = diagnose_and_read(table, features=["x0", "x1"])
    with_labels, _ = diagnose_and_read(table, features=["x0", "x1", "country"])
    assert compute_cv_errors(with_labels).min() < 1.1 * compute_cv_errors(without_labels).min()

    informative_table = table.assign(y=table.y + country % 5)
    _, reading = diagnose_and_read(informative_table, features=["country", "x0"])
    assert "strong" in reading.text
