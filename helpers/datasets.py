"""Load the bundled data sets. data/README.md gives their sources and licences."""

from importlib.resources import files

import pandas as pd

ABALONE_SCALE = 200  # The published file holds every measurement divided by this.
ABALONE_MEASUREMENT_NAMES = {
    "length": "length_mm",
    "diameter": "diameter_mm",
    "height": "height_mm",
    "whole_weight": "weight_g",
    "shucked_weight": "meat_g",
    "viscera_weight": "gut_g",
    "shell_weight": "shell_g",
}
ABALONE_SEX_NAMES = {"F": "female", "M": "male", "I": "infant"}


def load_penguins() -> pd.DataFrame:
    """Load the Palmer penguins data set, which ships with the package.

    Kristen Gorman and the Palmer Station Long Term Ecological Research Program collected it.
    Its licence is CC0; see helpers/data/README.md.

    Returns
    -------
    DataFrame
        The 342 penguins whose bill, flipper and body mass were measured. The columns are
        `species`, `island`, `bill_length_mm`, `bill_depth_mm`, `flipper_length_mm`,
        `body_mass_g`, `sex` (with missing values) and `year`.

    Examples
    --------
    >>> from helpers import load_penguins
    >>> load_penguins().shape
    (342, 8)
    """
    return _read_bundled_csv("penguins.csv").dropna(subset="body_mass_g", ignore_index=True)


def load_abalone() -> pd.DataFrame:
    """Load the abalone data set, which ships with the package.

    Warwick Nash and colleagues measured these sea snails in Tasmania. Its licence is CC BY 4.0;
    see helpers/data/README.md. The relation of `weight_g` to `length_mm` is non-linear.

    Returns
    -------
    DataFrame
        4,177 abalone. The columns are `sex`, `length_mm`, `diameter_mm`, `height_mm`,
        `weight_g`, `meat_g`, `gut_g`, `shell_g` and `rings`.

    Examples
    --------
    >>> from helpers import load_abalone
    >>> load_abalone().shape
    (4177, 9)
    """
    table = _read_bundled_csv("abalone.csv")
    measurement_columns = list(ABALONE_MEASUREMENT_NAMES)
    table[measurement_columns] = (ABALONE_SCALE * table[measurement_columns]).round(1)
    table["sex"] = table["sex"].map(ABALONE_SEX_NAMES)
    return table.rename(columns=ABALONE_MEASUREMENT_NAMES)


def _read_bundled_csv(file_name: str) -> pd.DataFrame:
    with (files("helpers") / "data" / file_name).open("rb") as file:
        return pd.read_csv(file)
