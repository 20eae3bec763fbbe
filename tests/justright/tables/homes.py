"""A sample table whose column names need escaping in HTML and in matplotlib."""

import numpy as np
import pandas as pd

COLUMN_NAMES = ["넓이 <b>m²</b>", r"$\frac{a$ or $b$", "_값"]


def make_homes(row_count=60):
    """Return two uniform features, and a target that is the square of the first."""
    x, z = np.random.default_rng(0).uniform(1, 9, (2, row_count)).round(2)
    return pd.DataFrame(dict(zip(COLUMN_NAMES, [x, z, (x**2).round(1)], strict=True)))
