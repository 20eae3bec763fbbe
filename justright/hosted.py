"""Install missing dependencies in a hosted Jupyter, such as Colab or a JupyterHub.

This module runs before the dependencies are installed. Its only third-party import is
`packaging`, which ipykernel requires.
"""

import subprocess
import sys
from contextlib import suppress
from importlib import invalidate_caches
from importlib.metadata import distributions, requires
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from justright.errors import InputError

HOST_MANAGED_PACKAGES = {"ipykernel", "jupyterlab", "jupyterlab-slideshow"}
FRONTEND_PACKAGES = {"anywidget", "ipywidgets"}  # The browser loads them only with the page.
PIP_OUTPUT_LINE_COUNT = 20  # The end of pip's output, which an error message quotes.


def install_missing(wheel: str) -> None:
    """Install the dependencies that are missing, and replace no installed package.

    The first cell of a notebook from the web site calls this. In a clone it does nothing.

    Parameters
    ----------
    wheel : str
        The URL of the wheel of the release that the notebook belongs to.

    Raises
    ------
    InputError
        If Just Right or a dependency is too old, or if pip fails. The message says what to
        install.

    Examples
    --------
    >>> from justright.hosted import install_missing
    >>> wheel = "https://example.org/justright-0.3.0-py3-none-any.whl"
    >>> install_missing(wheel)  # doctest: +SKIP
    Installing anywidget …
    """
    installed_versions = _get_installed_versions()
    if "justright" not in installed_versions:
        return  # This is a clone, whose dependencies start.py has installed.
    _check_release(wheel, installed_versions["justright"])
    requirements = _get_requirements()
    _check_dependency_versions(requirements, installed_versions)

    missing_names = [name for name in requirements if name not in installed_versions]
    if not missing_names:
        return
    print(f"Installing {', '.join(missing_names)} …", flush=True)
    _install_requirements([requirements[name] for name in missing_names], installed_versions)
    print("Ready. There is no need to restart the kernel.")
    if FRONTEND_PACKAGES.intersection(missing_names):
        print("If a figure has no sliders, save, reload this page, and run the cells again.")


def _get_requirements() -> dict[str, Requirement]:
    """Return the requirements that apply to this kernel, by canonical package name."""
    requirements: dict[str, Requirement] = {}
    for requirement in map(Requirement, requires("justright") or []):
        is_applicable = requirement.marker is None or requirement.marker.evaluate()
        if is_applicable and requirement.name not in HOST_MANAGED_PACKAGES:
            requirements[canonicalize_name(requirement.name)] = requirement
    return requirements


def _get_installed_versions() -> dict[str, Version]:
    """Return the version of each package. Of two copies, the first on sys.path counts."""
    versions: dict[str, Version] = {}
    for distribution in distributions():
        metadata = distribution.metadata
        if not metadata or "Name" not in metadata:
            continue  # An interrupted install can leave a directory without metadata.
        with suppress(InvalidVersion):  # Such as Ubuntu's 0.23ubuntu1, which pip cannot pin.
            versions.setdefault(canonicalize_name(metadata["Name"]), Version(metadata["Version"]))
    return versions


def _check_release(wheel_url: str, installed_version: Version) -> None:
    _, required_version, _, _ = parse_wheel_filename(wheel_url.rpartition("/")[2])
    if installed_version < required_version:
        raise _make_upgrade_error([f"justright {installed_version}"], ["--no-deps", wheel_url])


def _check_dependency_versions(
    requirements: dict[str, Requirement], installed_versions: dict[str, Version]
) -> None:
    outdated_packages = []
    pip_arguments = []
    for name, requirement in requirements.items():
        version = installed_versions.get(name)
        if version is not None and not requirement.specifier.contains(version, prereleases=True):
            outdated_packages.append(f"{name} {version}")
            pip_arguments.append(f'"{requirement}"')
    if outdated_packages:
        raise _make_upgrade_error(outdated_packages, pip_arguments)


def _make_upgrade_error(outdated_packages: list[str], pip_arguments: list[str]) -> InputError:
    return InputError(
        f"This chapter needs a newer version than {', '.join(outdated_packages)}. "
        "Nothing was replaced. To upgrade, run this in a new cell, then restart the kernel:\n\n"
        f"%pip install {' '.join(pip_arguments)}"
    )


def _install_requirements(
    requirements: list[Requirement], pinned_versions: dict[str, Version]
) -> None:
    """Run pip with `pinned_versions` as constraints, so that it fails rather than replace one."""
    constraints = "".join(f"{name}=={version}\n" for name, version in pinned_versions.items())
    with TemporaryDirectory() as directory:
        constraints_path = Path(directory, "constraints.txt")
        constraints_path.write_text(constraints, "utf-8")
        command = [sys.executable, "-m", "pip", "install", "--constraint", str(constraints_path)]
        result = subprocess.run(
            [*command, *map(str, requirements)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
    if result.returncode:
        output_tail = "\n".join(result.stdout.splitlines()[-PIP_OUTPUT_LINE_COUNT:])
        pip_arguments = " ".join(f'"{requirement}"' for requirement in requirements)
        raise InputError(
            f"{output_tail}\n\npip could not install the missing packages, and nothing was "
            "replaced. If this computer has no internet access, ask its administrator to "
            f"install: {pip_arguments}"
        )
    invalidate_caches()
