"""Generate the specification files of the lessons' exercises and puzzles."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from justright.atomic_files import write_text_atomically
from justright.exercises.spec import ExerciseSpec
from justright.exercises.spec_files import SPEC_DIRECTORY_ENV_VAR
from publish.lessons import NOTEBOOKS_DIRECTORY, read_exercises, read_puzzles

SPEC_DIRECTORY = NOTEBOOKS_DIRECTORY / "exercises"


def collect_specs(lesson_names: Iterable[str]) -> list[ExerciseSpec]:
    """Return the specifications that some lessons define.

    Parameters
    ----------
    lesson_names : iterable of str
        File names in lessons/, without the suffix.

    Returns
    -------
    list of ExerciseSpec

    Raises
    ------
    ValueError
        If two specifications have the same name.
    """
    specs = []
    lesson_by_spec_name: dict[str, str] = {}
    for lesson_name in lesson_names:
        lesson_specs = [exercise.spec for exercise in read_exercises(lesson_name)]
        lesson_specs += [puzzle.spec for puzzle in read_puzzles(lesson_name)]
        for spec in lesson_specs:
            key = spec.name.casefold()  # File names ignore case on Windows and macOS.
            if key in lesson_by_spec_name:
                raise ValueError(
                    f"The name {spec.name!r} is used in {lesson_by_spec_name[key]} and again in "
                    f"{lesson_name}. Each exercise needs a unique function name, and a lesson "
                    "can have only one puzzle."
                )
            lesson_by_spec_name[key] = lesson_name
        specs += lesson_specs
    return specs


def write_specs(specs: Iterable[ExerciseSpec], output_directory: Path) -> None:
    """Write one file for each specification, and leave every other file in place.

    Parameters
    ----------
    specs : iterable of ExerciseSpec
        The specifications to create or replace.
    output_directory : Path
        Created if it does not exist.
    """
    for spec in specs:
        write_text_atomically(output_directory / f"{spec.name}.toml", spec.to_toml())


@contextmanager
def use_lesson_specs(lesson_name: str) -> Iterator[None]:
    """Make this process and its kernels load a lesson's specifications as they are now written.

    The installed files, which learners' notebooks load, are not changed.

    Parameters
    ----------
    lesson_name : str
        A file name in lessons/, without the suffix.
    """
    previous_value = os.environ.get(SPEC_DIRECTORY_ENV_VAR)
    with TemporaryDirectory() as temporary_directory:
        write_specs(collect_specs([lesson_name]), Path(temporary_directory))
        os.environ[SPEC_DIRECTORY_ENV_VAR] = temporary_directory
        try:
            yield
        finally:
            if previous_value is None:
                del os.environ[SPEC_DIRECTORY_ENV_VAR]
            else:
                os.environ[SPEC_DIRECTORY_ENV_VAR] = previous_value
