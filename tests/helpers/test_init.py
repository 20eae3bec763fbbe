"""The public names of `helpers`, and their lazy imports."""

import subprocess
import sys
from collections import Counter

import jedi
import pytest

import helpers
from publish.lessons import PROJECT_ROOT

STATISTICS_NAMES = (
    "PolynomialRegression, RegressionWorld, ClassificationWorld, decompose, neighbor_means, "
    "load_penguins, read_table, diagnose, read_curves"
)


@pytest.mark.parametrize(
    ("names", "forbidden_modules"),
    [
        (STATISTICS_NAMES, {"matplotlib", "ipywidgets", "IPython"}),
        ("figure, draw_curve, draw_fit", {"ipywidgets", "IPython"}),
        ("live, precompute, Exercise", {"sklearn", "scipy"}),
        ("ClassificationWorld, short", {"sklearn", "scipy", "pandas", "matplotlib"}),  # Pyodide.
    ],
)
def test_import_does_not_load_unneeded_libraries(names, forbidden_modules):
    code = f"import sys; from helpers import {names}; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "helpers" in loaded_modules
    assert not forbidden_modules & set(loaded_modules)


def test_only_public_names_can_be_imported():
    namespace = {}
    exec("from helpers import *", namespace)
    assert sorted(set(namespace) - {"__builtins__"}) == dir(helpers)
    assert "live" in namespace
    with pytest.raises(ImportError, match="cannot import name 'lives'"):
        exec("from helpers import lives")


def test_editor_completes_every_public_name():
    script = jedi.Script("from helpers import ", project=jedi.Project(PROJECT_ROOT))
    assert set(helpers.__all__) <= {completion.name for completion in script.complete()}


def test_module_file_names_are_unique():
    name_counts = Counter()
    for package in "helpers", "justright":
        name_counts.update(path.name for path in (PROJECT_ROOT / package).rglob("*.py"))
    duplicate_names = {name for name, count in name_counts.items() if count > 1}
    assert duplicate_names == {"__init__.py", "figure.py"}  # helpers.figure wraps live.figure.
