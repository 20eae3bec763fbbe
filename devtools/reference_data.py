"""Load published data sets. They belong to others, so they are beside the clone, not in it."""

import pandas as pd
import pytest

from publish.lessons import PROJECT_ROOT

SHARED_DIRECTORY = PROJECT_ROOT.parent / "shared"
REFERENCE_DIRECTORY = SHARED_DIRECTORY / "reference"


def load_reference_data(name: str) -> pd.DataFrame:
    """Return the table `name`, or skip the calling test if the data is absent."""
    if not REFERENCE_DIRECTORY.is_dir():
        pytest.skip("The published data in ../shared/reference is absent.")
    return pd.read_csv(REFERENCE_DIRECTORY / f"{name}.csv")
