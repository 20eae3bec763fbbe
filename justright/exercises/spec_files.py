"""Find the specification files, which are installed beside the chapters."""

import os
from difflib import get_close_matches
from pathlib import Path

from justright.errors import InputError
from justright.exercises.spec import ExerciseSpec, SpecKind
from justright.paths import CHAPTERS_DIRECTORY

# The build sets this variable to execute a lesson before its specifications are installed.
SPEC_DIRECTORY_ENV_VAR = "JUSTRIGHT_SPEC_DIRECTORY"


def get_spec_directory() -> Path:
    """Return the directory of the specification files.

    Returns
    -------
    Path
        A directory in the installed package or in the clone. It does not depend on the
        location of the notebook.
    """
    if SPEC_DIRECTORY_ENV_VAR in os.environ:
        return Path(os.environ[SPEC_DIRECTORY_ENV_VAR])
    return CHAPTERS_DIRECTORY / "exercises"


def find_spec_paths(directory: Path) -> dict[str, Path]:
    """List the specification files in a directory.

    Parameters
    ----------
    directory : Path
        It need not exist.

    Returns
    -------
    dict of str to Path
        The path of each specification, by name.
    """
    return {path.stem: path for path in sorted(directory.glob("*.toml"))}


def read_spec(path: Path) -> ExerciseSpec:
    """Read one specification file.

    Parameters
    ----------
    path : Path
        A file that the build wrote.

    Returns
    -------
    ExerciseSpec
    """
    try:
        return ExerciseSpec.from_toml(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise InputError(
            f"{path} is not a valid specification: {error}.\n"
            "Reinstall Just Right, or run `python start.py build` in its directory."
        ) from error


def load_spec(name: str, kind: SpecKind) -> ExerciseSpec:
    """Load an installed specification by name.

    Parameters
    ----------
    name : str
        The name of the specification, such as "mse".
    kind : SpecKind
        The kind that the caller expects.

    Returns
    -------
    ExerciseSpec

    Raises
    ------
    ValueError
        If no specification has this name, or if it is of the other kind.
    """
    directory = get_spec_directory()
    paths = find_spec_paths(directory)
    if not isinstance(name, str):
        raise InputError(
            f'name must be a string in quotes, such as "mse"; got {type(name).__name__}.'
        )
    if name not in paths:
        lines = [f"There is no {kind} named {name!r} in {directory}."]
        for similar_name in get_close_matches(name, paths, n=1):
            lines.append(f"Did you mean {similar_name!r}?")
        lines.append("If this notebook is newer than your copy of Just Right, update Just Right.")
        lines.append("If you added it to a lesson, run `python start.py build`.")
        raise InputError("\n".join(lines))
    spec = read_spec(paths[name])
    if spec.kind != kind:
        raise InputError(
            f"{name!r} has kind '{spec.kind}', not '{kind}'. "
            f"Use {spec.kind.title()}.load({name!r})."
        )
    return spec
