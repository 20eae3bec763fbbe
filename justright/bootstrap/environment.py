"""Create, check and repair the virtual environment of a clone."""

import csv
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from justright.atomic_files import find_unused_path, replace_file

DEFAULT_VENV_NAME = ".venv"
FALLBACK_VENV_NAME = ".venv-justright"  # For a clone whose .venv was created by another tool.
BACKUP_VENV_NAME = ".venv-justright-backup"
LOCK_FILE_NAME = ".venv-justright.lock"
# The first release wrote no package list. This line in the state file identifies its environments.
FIRST_RELEASE_REQUIREMENT = "jupyterlab-slideshow"

WINDOWS_PATH_LIMIT = 259  # MAX_PATH, without the terminating null character.
MAX_INSTALLED_PATH_LENGTH = 160  # JupyterLab 4.7 installs a path of 155 characters.
WINDOWS_FILE_SYSTEM_KEY = r"SYSTEM\CurrentControlSet\Control\FileSystem"

# Adds the clone to sys.path. The path is relative, and so ASCII: Windows would decode an absolute
# one with the wrong encoding if it had, for example, Korean characters.
WRITE_PTH_FILE_SCRIPT = """
import os, pathlib, sysconfig
site_packages = pathlib.Path(sysconfig.get_path("purelib"))
(site_packages / "justright.pth").write_text(os.path.relpath(os.getcwd(), site_packages))
"""


class SetupError(Exception):
    """The environment cannot be set up. The message gives the cause and what to do."""


class Environment:
    """A virtual environment in `directory`, which need not exist.

    Attributes
    ----------
    python : Path
        The interpreter.
    state_path : Path
        A file that lists the path at which the environment was created, and then the
        requirements that have been installed.
    package_list_path : Path
        A file that lists the .dist-info directories after the last install. It is created
        first, so it also identifies an unfinished environment as managed.
    """

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.python = directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self.state_path = directory / "installed.txt"
        self.package_list_path = directory / "justright-packages.txt"

    def is_managed(self) -> bool:
        """Return whether Just Right created it. A link never counts: its target may be shared."""
        if self._is_link():
            return False
        if self.package_list_path.exists():
            return True
        return any(
            line.startswith(FIRST_RELEASE_REQUIREMENT) for line in _read_lines(self.state_path)
        )

    def is_absent_or_empty(self) -> bool:
        """Return whether an environment can be created here without affecting any file."""
        if self.directory.is_dir() and not self._is_link():
            return not any(self.directory.iterdir())
        return not os.path.lexists(self.directory)

    def is_ready(self, requirements: set[str]) -> bool:
        """Return whether `requirements` are installed, and no package has been deleted."""
        if not self.package_list_path.exists():
            return False
        expected_names = set(_read_lines(self.package_list_path))
        intact_names = {path.name for path in self._list_dist_infos() if _is_package_intact(path)}
        return expected_names <= intact_names and requirements <= self._get_installed_requirements()

    def install(self, requirements: set[str]) -> None:
        """Install `requirements`. A usable environment is repaired, and keeps other packages."""
        all_requirements = requirements | self._get_installed_requirements()
        if not self._is_usable():
            self._create()
        self.package_list_path.touch()
        for dist_info in self._list_dist_infos():
            if not _is_package_intact(dist_info):
                shutil.rmtree(dist_info)  # Otherwise pip would consider the package installed.
        if not any(path.name.startswith("pip-") for path in self._list_dist_infos()):
            self._run_python("-m", "ensurepip", "--default-pip")
        self._run_python(
            "-m", "pip", "install", "--disable-pip-version-check", *sorted(all_requirements)
        )
        self._run_python("-c", WRITE_PTH_FILE_SCRIPT)
        package_names = [path.name for path in self._list_dist_infos()]
        self.package_list_path.write_text("\n".join(package_names), "utf-8")
        self._write_state(all_requirements)

    def _is_link(self) -> bool:
        return self.directory.resolve() != self.directory  # Also detects a Windows junction.

    def _is_usable(self) -> bool:
        """Return False if creation did not finish, the directory moved, or Python is missing."""
        return _read_lines(self.state_path)[:1] == [str(self.directory)] and self.python.exists()

    def _get_installed_requirements(self) -> set[str]:
        return set(_read_lines(self.state_path)[1:]) if self._is_usable() else set()

    def _create(self) -> None:
        """Create an empty environment. An old one is renamed, since it may hold a user's files."""
        if set(self.directory.glob("*")) - {self.package_list_path}:
            backup_directory = find_unused_path(self.directory.with_name(BACKUP_VENV_NAME))
            self.directory.rename(backup_directory)
            print(
                f"The old {self.directory.name} was moved, is incomplete, or has lost its Python. "
                f"It is now {backup_directory.name}. Delete that if you put no files in it.",
                flush=True,
            )
        self.directory.mkdir(exist_ok=True)
        self.package_list_path.touch()
        venv.create(self.directory, symlinks=os.name != "nt")
        self._write_state(set())

    def _write_state(self, requirements: set[str]) -> None:
        lines = [str(self.directory), *sorted(requirements)]
        with replace_file(self.state_path) as temporary_path:
            temporary_path.write_text("\n".join(lines), "utf-8")

    def _list_dist_infos(self) -> list[Path]:
        library_pattern = "Lib" if os.name == "nt" else "lib/python*"
        return sorted(self.directory.glob(f"{library_pattern}/site-packages/*.dist-info"))

    def _run_python(self, *arguments: str) -> None:
        # pip prints paths, which the encoding of a redirected stdout on Windows may not cover.
        variables = os.environ | {"PYTHONIOENCODING": f"{sys.stdout.encoding}:replace"}
        command = [str(self.python), "-P", *arguments]
        subprocess.run(command, cwd=self.directory.parent, env=variables, check=True)


def ensure_environment(project_root: Path, requirements: set[str]) -> Path:
    """Return the interpreter of an environment in `project_root` that has `requirements`.

    The environment is created or repaired if necessary. Any failure raises SetupError.
    """
    try:
        environment = _select_environment(project_root)
        if not environment.is_ready(requirements):
            _check_path_length(environment.directory)
            with _acquire_lock(project_root / LOCK_FILE_NAME):
                _print_setup_notice(environment.directory.name)
                environment.install(requirements)
    except OSError as error:
        raise SetupError(
            f"Cannot set up in {project_root}: {error.strerror or error}. Just Right needs a "
            "writable directory, on a disk with 1 GB free. Copy it to one, and run it there."
        ) from None
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        raise SetupError("The set-up did not finish. Run the same command again.") from None
    return environment.python


def _select_environment(project_root: Path) -> Environment:
    """Return the first managed environment, or else the first unused location."""
    names = (DEFAULT_VENV_NAME, FALLBACK_VENV_NAME)
    candidates = [Environment(project_root.resolve() / name) for name in names]
    for environment in candidates:
        if environment.is_managed():
            return environment
    for environment in candidates:
        if environment.is_absent_or_empty():
            return environment
    raise SetupError(
        f"{DEFAULT_VENV_NAME} and {FALLBACK_VENV_NAME} both exist in {project_root}, "
        "and Just Right created neither. Rename one."
    )


def _print_setup_notice(environment_name: str) -> None:
    if environment_name != DEFAULT_VENV_NAME:
        print(f"Just Right did not create {DEFAULT_VENV_NAME}, and leaves it unchanged.")
    print(f"Setting up {environment_name}. This needs the internet and a few minutes.", flush=True)


def _check_path_length(directory: Path) -> None:
    """Raise SetupError now, since pip would fail minutes later with "file not found"."""
    longest_length = len(str(directory)) + len(os.sep) + MAX_INSTALLED_PATH_LENGTH
    excess_length = longest_length - WINDOWS_PATH_LIMIT
    if excess_length > 0 and _is_path_length_limited():
        root_length = len(str(directory.parent))
        raise SetupError(
            f"The path of this directory is too long for Windows:\n{directory.parent}\n"
            f"It has {root_length} characters, and the maximum is {root_length - excess_length}. "
            "Move the directory to a shorter path, such as C:\\just-right, and run this there."
        )


def _is_path_length_limited() -> bool:
    """Return True on Windows, unless an administrator has enabled long paths."""
    if sys.platform == "win32":
        import winreg

        with (
            suppress(OSError),
            winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, WINDOWS_FILE_SYSTEM_KEY) as key,
        ):
            value, _ = winreg.QueryValueEx(key, "LongPathsEnabled")
            return bool(value != 1)
    return sys.platform == "win32"


@contextmanager
def _acquire_lock(lock_path: Path) -> Iterator[None]:
    """Hold an exclusive file lock, which the operating system releases even after a crash."""
    with lock_path.open("a") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise SetupError(
                "Another process is setting up Just Right. Let it finish, then run this again."
            ) from None
        yield


def _is_package_intact(dist_info: Path) -> bool:
    """Return whether every top-level directory and module in the package's RECORD exists."""
    rows = csv.reader(_read_lines(dist_info / "RECORD"))
    top_level_names = {row[0].partition("/")[0] for row in rows if row}
    if not top_level_names:
        return False
    top_level_names.discard("__pycache__")
    return all((dist_info.parent / name).exists() for name in top_level_names)


def _read_lines(path: Path) -> list[str]:
    """Return the lines of a text file, or an empty list if it does not exist."""
    return path.read_text("utf-8", errors="replace").splitlines() if path.is_file() else []
