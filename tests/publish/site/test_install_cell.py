"""A downloaded notebook's install cell, run by IPython and pip against a server on loopback."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest

from devtools.static_server import serve_directory
from publish.lessons import PROJECT_ROOT
from publish.site.notebook_export import INSTALL_CELL_TEMPLATE
from tests.publish.site.utils import get_wheel_name

pytestmark = pytest.mark.wide

# The cell in every notebook that was saved from a site of release 0.2.0. Never edit it.
RELEASED_CELL_TEMPLATE = """\
# Set-up: installs what is missing here, and replaces nothing.
import importlib.util, site

wheel = "{site_url}justright-0.2.0-py3-none-any.whl"
if site.ENABLE_USER_SITE:  # On a shared server, pip installs into your own folder.
    site.addsitedir(site.getusersitepackages())
if not importlib.util.find_spec("justright"):
    %pip install --quiet --disable-pip-version-check --no-warn-script-location --no-deps {{wheel}}
    importlib.invalidate_caches()
from justright.hosted import install_missing

install_missing(wheel)"""
PRINT_VERSION_CODE = "import importlib.metadata; print(importlib.metadata.version('justright'))"


def write_toy_wheel(directory, name, version, requirements=(), module_paths=()):
    """Write a minimal wheel, and return its file name."""
    wheel_name = f"{name}-{version}-py3-none-any.whl"
    dist_info = f"{name}-{version}.dist-info"
    metadata_lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata_lines += [f"Requires-Dist: {requirement}" for requirement in requirements]
    with ZipFile(directory / wheel_name, "w") as wheel:
        wheel.writestr(f"{name}/__init__.py", f"version = {version!r}")
        for path in module_paths:
            wheel.write(path, f"{name}/{path.name}")
        wheel.writestr(f"{dist_info}/METADATA", "\n".join(metadata_lines))
        wheel.writestr(f"{dist_info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{dist_info}/RECORD", "")
    return wheel_name


@pytest.fixture
def wheelhouse(tmp_path):
    """The only packages that pip can find."""
    directory = tmp_path / "wheelhouse"
    directory.mkdir()
    write_toy_wheel(directory, "old", "1")
    write_toy_wheel(directory, "old", "2")
    write_toy_wheel(directory, "new", "1", ["old"])
    write_toy_wheel(directory, "new", "2", ["old>=2"])
    return directory


@pytest.fixture
def host_python(tmp_path, wheelhouse):
    """The interpreter of an environment with our dependencies and `old` 1, but no Just Right."""
    if os.name == "nt":
        pytest.skip("The environment consists of symbolic links.")
    if any(Path(sys.base_prefix).glob("lib/python*/site-packages/justright*")):
        pytest.skip("The environment would inherit the Just Right of the base Python, as in conda.")
    venv.create(tmp_path / "env", system_site_packages=True, symlinks=True)
    (site_packages,) = tmp_path.glob("env/lib/python*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.search("justright|helpers|pycache", entry.name):
            (site_packages / entry.name).symlink_to(entry)
    shutil.unpack_archive(wheelhouse / "old-1-py3-none-any.whl", site_packages, "zip")
    return tmp_path / "env" / "bin" / "python"


@pytest.fixture
def run_cell(tmp_path, host_python, wheelhouse):
    """Return a function that runs lines of code in a new IPython process, and returns stdout."""
    environment = os.environ | {
        "IPYTHONDIR": str(tmp_path / "ipython"),
        "PIP_FIND_LINKS": str(wheelhouse),
        "PIP_NO_INDEX": "1",
        "PYTHONPATH": "",
        "PYTHONUSERBASE": str(tmp_path / "user"),
    }

    def run_lines(*lines, **variables):
        (tmp_path / "cell.ipy").write_text("\n".join(lines))
        command = [host_python, "-m", "IPython", "--no-term-title", "cell.ipy"]
        result = subprocess.run(
            command, cwd=tmp_path, env=environment | variables, capture_output=True
        )
        return result.stdout.decode()

    return run_lines


@pytest.fixture
def make_install_cell(wheelhouse):
    """Return a function that serves a toy Just Right, and returns the cell that installs it."""
    module_paths = list((PROJECT_ROOT / "justright").glob("[a-z]*.py"))

    def make_cell(requirements, version="1"):
        wheel_name = write_toy_wheel(wheelhouse, "justright", version, requirements, module_paths)
        return INSTALL_CELL_TEMPLATE.format(wheel_url=server_url + wheel_name)

    with serve_directory(wheelhouse) as server_url:
        yield make_cell


@pytest.mark.parametrize("is_user_install", [False, True])
def test_cell_installs_missing_packages_once_and_replaces_none(
    run_cell, make_install_cell, tmp_path, is_user_install
):
    cell = make_install_cell(
        ["old>=1", "new>=1", "jupyterlab>=999", "ipykernel>=999", "absent; extra == 'dev'"]
    )
    print_versions = "import old, new; print('old', old.version, 'new', new.version)"
    output = run_cell(cell, print_versions, PIP_USER=str(is_user_install))
    assert "Installing new …" in output
    assert output.endswith("old 1 new 1\n")
    assert any(tmp_path.glob("user/**/new")) == is_user_install
    assert run_cell(cell, print_versions) == "old 1 new 1\n"


@pytest.mark.parametrize(
    ("requirements", "expected_texts"),
    [
        (["old>=2"], ["a newer version than old 1", '%pip install "old>=2"']),
        (["new>=2"], ["nothing was replaced", 'to install: "new>=2"']),
    ],
)
def test_cell_reports_outdated_package_and_keeps_it(
    run_cell, make_install_cell, tmp_path, requirements, expected_texts
):
    output = run_cell(make_install_cell(requirements), "print('continued')")
    for text in expected_texts:
        assert text in output
    assert "Traceback" not in output
    assert "continued" not in output
    assert [path.name for path in tmp_path.glob("env/lib/*/*/old-*")] == ["old-1.dist-info"]


def test_cell_of_a_later_release_prints_the_upgrade_command(run_cell, make_install_cell):
    run_cell(make_install_cell([]))
    output = run_cell(make_install_cell([], version="2"))
    assert re.search(r"justright 1\..*--no-deps http\S+justright-2-", output, re.DOTALL)


def test_released_cell_installs_from_a_new_site_and_blocks_no_later_chapter(
    run_cell, make_install_cell, download_directory, current_version
):
    with serve_directory(download_directory) as site_url:
        released_cell = RELEASED_CELL_TEMPLATE.format(site_url=site_url)
        wheel_url = site_url + get_wheel_name(current_version)
        current_cell = INSTALL_CELL_TEMPLATE.format(wheel_url=wheel_url)
        load_exercise = "from helpers import Exercise; Exercise.load('mse')"
        output = run_cell(released_cell, load_exercise, PRINT_VERSION_CODE)
        assert output.splitlines()[-1] == "0.2.0", output

        # The installed code is current, so a current chapter runs without an upgrade.
        assert run_cell(current_cell, PRINT_VERSION_CODE) == "0.2.0\n"

        # A chapter that is newer than the code still stops, and its upgrade command works.
        future_cell = make_install_cell([], version="999")
        output = run_cell(future_cell, "print('continued')")
        assert "continued" not in output
        (upgrade_command,) = re.findall(r"%pip install --no-deps \S+\.whl", output)
        run_cell(upgrade_command)
        assert run_cell(future_cell, released_cell, PRINT_VERSION_CODE) == "999\n"
