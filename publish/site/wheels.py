"""Build the current wheel, and a compatibility wheel for the URL of each earlier release.

A notebook that was saved from a site installs the wheel of that site's release, by its URL. The
current code runs every released notebook, so a compatibility wheel contains the current code.
Its metadata states the earlier version, since pip requires it to match the file name.
"""

import tomllib
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import nbformat
from hatchling.builders.wheel import WheelBuilder

from publish.site.notebook_export import clear_outputs
from publish.site.project_archive import ARCHIVE_ROOT

# Every version whose wheel a site has served. Append each new version, and never remove one.
RELEASED_VERSIONS = ("0.2.0", "0.3.0")
VERSION_SHIM_PATH = Path(__file__).parent / "templates" / "version_shim.py.in"


def write_wheels(archive_path: Path, output_directory: Path) -> str:
    """Build every wheel, and return the file name of the current one.

    The source is the project archive, so a user's files in the working tree stay out.
    """
    with TemporaryDirectory() as temporary_directory, ZipFile(archive_path) as archive:
        archive.extractall(temporary_directory)
        project_directory = temporary_directory / ARCHIVE_ROOT
        _clear_notebook_outputs(project_directory / "notebooks")
        pyproject = tomllib.loads((project_directory / "pyproject.toml").read_text("utf-8"))
        current_version = pyproject["project"]["version"]
        wheel_name = _build_wheel(project_directory, current_version, output_directory)

        _append_version_shim(project_directory / "justright" / "hosted.py", current_version)
        for version in RELEASED_VERSIONS:
            if version != current_version:
                _build_wheel(project_directory, version, output_directory)
    return wheel_name


def _clear_notebook_outputs(notebook_directory: Path) -> None:
    for path in notebook_directory.glob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        clear_outputs(notebook)
        nbformat.write(notebook, path)


def _append_version_shim(module_path: Path, code_version: str) -> None:
    """Make `install_missing` accept every chapter up to `code_version`, whatever pip recorded."""
    shim = Template(VERSION_SHIM_PATH.read_text("utf-8")).substitute(code_version=code_version)
    with module_path.open("a", encoding="utf-8", newline="\n") as module_file:
        module_file.write(f"\n\n{shim}")


def _build_wheel(project_directory: Path, version: str, output_directory: Path) -> str:
    """Build the project as `version`, and return the wheel's file name."""
    pyproject = tomllib.loads((project_directory / "pyproject.toml").read_text("utf-8"))
    pyproject["project"]["version"] = version
    builder = WheelBuilder(str(project_directory), config=pyproject)
    (wheel_path,) = builder.build(directory=str(output_directory.resolve()), versions=["standard"])
    return Path(wheel_path).name
