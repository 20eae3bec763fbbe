"""Measure the time of an import, and the time until the JupyterLab server responds."""

import subprocess
import sys
import time
from functools import partial
from tempfile import TemporaryDirectory
from timeit import repeat

from devtools.jupyter_server import start_jupyterlab
from publish.lessons import PROJECT_ROOT

IMPORT_STATEMENTS = [
    "from helpers import PolynomialRegression, decompose",
    "import sklearn.linear_model",
    "from helpers import *",
    "import sklearn.linear_model, matplotlib.pyplot, ipywidgets",
]
SERVER_ARGUMENTS = {
    "python start.py": [str(PROJECT_ROOT / "start.py"), "open"],
    "jupyter lab": ["-m", "jupyterlab"],
}


def measure_server_startup(program: list[str]) -> float:
    """Return the seconds until `program` accepts a connection."""
    start = time.perf_counter()
    with TemporaryDirectory() as directory, start_jupyterlab(directory, program=program):
        return time.perf_counter() - start


def main() -> None:
    """Print the fastest of several runs of each."""
    for statement in IMPORT_STATEMENTS:
        run_import = partial(subprocess.run, [sys.executable, "-c", statement], check=True)
        seconds = min(repeat(run_import, number=1, repeat=5))
        print(f"{statement:60} {seconds:5.2f} s")
    for name, arguments in SERVER_ARGUMENTS.items():
        seconds = min(measure_server_startup([sys.executable, *arguments]) for _ in range(3))
        print(f"{name:60} {seconds:5.2f} s")
