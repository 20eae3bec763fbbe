"""Table factories and shortcuts that the diagnosis tests share."""

import numpy as np
import pandas as pd

from helpers import diagnose, read_curves

NO_PATTERN_FITS = ("no pattern", "cannot tell")


def make_parabola_table(row_count=100, seed=0):
    """Return y = x² + noise, with an irrelevant feature `z` and the sign of `x` as text."""
    rng = np.random.default_rng(seed)
    x, z = rng.uniform(-3, 3, (2, row_count))
    side = np.where(x > 0, "right", "left")
    return pd.DataFrame({"x": x, "z": z, "side": side, "y": x**2 + rng.normal(0, 0.5, row_count)})


def make_table(X, y):
    """Return a table with the columns x0, x1, ... and y."""
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def compute_cv_errors(curves):
    """Return each setting's mean validation error at the full training size."""
    return curves.validation[:, -1].mean(axis=1)


def diagnose_and_read(table, target="y", features=None, **options):
    """Return the curves and the reading of `chosen`, which must never advise another setting."""
    if features is None:
        features = [name for name in table if name != target]
    curves = diagnose(table, target, features, **options)
    reading = read_curves(curves, curves.chosen)
    assert reading.fit not in ("underfitting", "overfitting", "another setting")
    return curves, reading
