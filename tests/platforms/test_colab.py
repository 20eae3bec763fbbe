"""The chapters on Google Colab's package versions, without Colab's frontend.

It downloads those versions, so it runs only when named: pytest tests/platforms/test_colab.py
Put python3.13 on PATH to get Colab's Python as well.
"""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from devtools.static_server import serve_directory
from publish.lessons import NOTEBOOKS_DIRECTORY, PROJECT_ROOT, get_numbered_lesson_names
from publish.site.base_url import BaseUrl
from publish.site.downloads import write_downloads
from tests.platforms.selections import COLAB_PATTERNS, find_test_paths

REQUIREMENTS_PATH = PROJECT_ROOT.parent / "shared" / "colab.txt"
pytestmark = pytest.mark.skipif(
    not REQUIREMENTS_PATH.exists(), reason="Colab's versions, ../shared/colab.txt, are not here."
)
WARNING_FILTERS = [
    "error",
    # Deprecations between Colab's own libraries, which Python hides by default.
    "ignore:Parsing dates involving:DeprecationWarning",  # jupyter_client
    "ignore:Jupyter is migrating:DeprecationWarning",  # jupyter_client
    "ignore:Deprecated in traitlets 4.1:DeprecationWarning",  # ipywidgets
    "ignore:scipy.optimize. The `disp` and `iprint`:DeprecationWarning",  # scikit-learn
    "ignore::pyparsing.warnings.PyparsingDeprecationWarning",  # matplotlib
]


@pytest.fixture(scope="module")
def run_module(tmp_path_factory):
    """Return a function that runs `python -m` in an environment with only Colab's versions."""
    venv_directory = tmp_path_factory.mktemp("colab")
    base_python = shutil.which("python3.13") or sys.executable
    subprocess.run([base_python, "-m", "venv", venv_directory], check=True)
    script_directory = venv_directory / ("Scripts" if os.name == "nt" else "bin")
    environment = os.environ | {
        "JUPYTER_DATA_DIR": str(venv_directory / "data"),
        "PATH": f"{script_directory}{os.pathsep}{os.environ['PATH']}",  # The kernel runs `python`.
        "PYTHONPATH": "",
    }

    def run_in_venv(*arguments, cwd=venv_directory):
        command = [script_directory / "python", "-m", *arguments]
        result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    run_in_venv("pip", "install", "--requirement", REQUIREMENTS_PATH)
    return run_in_venv


def list_installed_packages(run_module):
    return set(run_module("pip", "freeze", "--all").splitlines())


def parse_package_name(freeze_line):
    """Return the name in `name==version` or `name @ url`."""
    return freeze_line.replace("==", " ").split()[0].replace("_", "-")


def get_stderr_texts(cells):
    outputs = [output for cell in cells for output in cell.outputs]
    return [output.text for output in outputs if output.get("name") == "stderr"]


def test_each_chapter_runs_standalone_and_replaces_no_package(run_module, tmp_path):
    initial_packages = list_installed_packages(run_module)
    notebooks = {
        name: nbformat.read(NOTEBOOKS_DIRECTORY / f"{name}.ipynb", 4)
        for name in get_numbered_lesson_names()
    }
    site_directory = tmp_path / "site"
    with serve_directory(site_directory) as site_url:
        write_downloads(site_directory, notebooks, BaseUrl(site_url))
        for index, name in enumerate(notebooks):
            working_directory = tmp_path / name
            working_directory.mkdir()
            path = shutil.copy(site_directory / "notebooks" / f"{name}.ipynb", working_directory)
            run_module("jupyter", "execute", "--inplace", path, cwd=working_directory)
            cells = nbformat.read(path, 4).cells
            install_cell, *code_cells = (cell for cell in cells if cell.cell_type == "code")
            assert bool(install_cell.outputs) == (index == 0), name
            assert get_stderr_texts(code_cells) == []
    final_packages = list_installed_packages(run_module)
    assert initial_packages <= final_packages
    added_names = {parse_package_name(line) for line in final_packages - initial_packages}
    assert added_names == {"justright", "python-calamine", "xxhash"}


def test_selected_tests_pass_on_colab_versions(run_module):
    packages = ["jupytext", "nbval", "playwright", "pytest", "python-calamine", "xxhash"]
    run_module("pip", "install", "--constraint", REQUIREMENTS_PATH, *packages)
    options = ["-m", "not browser", "-o", "filterwarnings=" + "\n".join(WARNING_FILTERS)]
    run_module("pytest", "-q", *options, *find_test_paths(COLAB_PATTERNS), cwd=PROJECT_ROOT)
