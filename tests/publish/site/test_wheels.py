"""The contents of the current wheel and of the compatibility wheels."""

import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from publish.lessons import NOTEBOOKS_DIRECTORY, get_lesson_names
from publish.site.wheels import RELEASED_VERSIONS
from tests.publish.site.utils import get_wheel_name

LIST_SPECS_SCRIPT = """
from helpers import Exercise
from justright.exercises.spec_files import find_spec_paths, get_spec_directory

Exercise.load("mse")
print(*find_spec_paths(get_spec_directory()).values(), sep="|")
"""


def test_released_versions_include_the_current_version(current_version):
    assert current_version in RELEASED_VERSIONS, "Append it, so that later sites serve its URL."


def test_site_has_one_wheel_for_each_released_version(download_directory):
    wheel_names = {path.name for path in download_directory.glob("*.whl")}
    assert wheel_names == {get_wheel_name(version) for version in RELEASED_VERSIONS}


@pytest.mark.parametrize("version", RELEASED_VERSIONS)
def test_wheel_is_small_and_complete(download_directory, current_version, version):
    wheel_path = download_directory / get_wheel_name(version)
    with ZipFile(wheel_path) as wheel:
        paths = set(wheel.namelist())
        metadata = wheel.read(f"justright-{version}.dist-info/METADATA").decode()
        has_version_shim = b"_CODE_VERSION" in wheel.read("justright/hosted.py")
    assert wheel_path.stat().st_size < 1.5e6
    assert {"helpers/data/abalone.csv", "justright/widgets/browser/player.js"} <= paths
    assert {f"justright/chapters/{name}.ipynb" for name in get_lesson_names()} <= paths
    assert f"Version: {version}" in metadata.splitlines()
    assert has_version_shim == (version != current_version)


def test_wheel_loads_every_spec_without_the_clone(download_directory, current_version, tmp_path):
    shutil.unpack_archive(download_directory / get_wheel_name(current_version), tmp_path, "zip")
    command = [sys.executable, "-X", "utf8", "-c", LIST_SPECS_SCRIPT]
    output = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    expected_directory = tmp_path.resolve() / "justright" / "chapters" / "exercises"
    expected = [
        str(expected_directory / path.name) for path in NOTEBOOKS_DIRECTORY.glob("exercises/*.toml")
    ]
    assert sorted(output.strip().split("|")) == sorted(expected)
