"""Freeze new specifications, and detect an edit that changes what a frozen one asks for."""

from inspect import signature
from pathlib import Path

from justright.exercises.execution import unwrap_figure
from justright.exercises.exercise import Exercise
from justright.exercises.puzzle import Puzzle
from justright.exercises.spec import ExerciseSpec, SpecKind
from justright.exercises.spec_files import find_spec_paths, read_spec
from justright.exercises.verdict import Verdict
from publish.specs import SPEC_DIRECTORY, write_specs

RELEASED_DIRECTORY = Path(__file__).with_name("released")


def find_breaking_change(released: ExerciseSpec, current: ExerciseSpec) -> str | None:
    """Describe how `current` asks for something other than `released`.

    New inputs and new messages are not breaking, so a check can become stricter.

    Parameters
    ----------
    released, current : ExerciseSpec
        Two versions of one specification.

    Returns
    -------
    str or None
        A sentence on the first difference, or None if saved answers remain valid.
    """
    if current == released:
        return None
    if current.kind != released.kind:
        return f"Its kind changed from {released.kind} to {current.kind}."
    if current.kind is SpecKind.PUZZLE:
        return _compare_puzzles(Puzzle(released.record), Puzzle(current.record))
    released_exercise = Exercise(released.name, released.record)
    current_exercise = Exercise(current.name, current.record)
    return _compare_exercises(released_exercise, current_exercise)


def _compare_puzzles(released: Puzzle, current: Puzzle) -> str | None:
    # The options and their order determine the correct answer to every case.
    if current.options != released.options:
        return f"Its options changed from {released.options} to {current.options}."
    return None


def _compare_exercises(released: Exercise, current: Exercise) -> str | None:
    released_signature = _format_signature(released)
    current_signature = _format_signature(current)
    if current_signature != released_signature:
        return f"Its signature changed from {released_signature} to {current_signature}."
    verdict, advice, details = released.judge(current.solution)
    if verdict is not Verdict.CORRECT:
        return f"The released check rejects the new solution.\n{details or advice}"
    verdict, advice, details = current.judge(released.solution)
    if verdict is not Verdict.CORRECT:
        return f"The new check rejects the released solution.\n{details or advice}"
    return None


def _format_signature(exercise: Exercise) -> str:
    return str(signature(unwrap_figure(exercise.solution)))


def describe_incompatibility(spec: ExerciseSpec) -> str | None:
    """Compare a specification with its frozen copy.

    Parameters
    ----------
    spec : ExerciseSpec
        The current version.

    Returns
    -------
    str or None
        A message for the author, or None if `spec` is compatible or has no frozen copy.
    """
    released_path = find_spec_paths(RELEASED_DIRECTORY).get(spec.name)
    if released_path is None:
        return None
    change = find_breaking_change(read_spec(released_path), spec)
    if change is None:
        return None
    return (
        f"The released specification {spec.name!r} now asks for something else, which breaks "
        f"saved notebooks. {change}\nSee 'Released specifications' in docs/editing.md."
    )


def freeze_new_specs(spec_directory: Path, released_directory: Path) -> list[str]:
    """Copy each specification that has no frozen copy. Existing copies are never replaced.

    Parameters
    ----------
    spec_directory : Path
        The files that the build wrote.
    released_directory : Path
        The frozen copies.

    Returns
    -------
    list of str
        The names of the newly frozen specifications.
    """
    released_paths = find_spec_paths(released_directory)
    new_specs = [
        read_spec(path)
        for name, path in find_spec_paths(spec_directory).items()
        if name not in released_paths
    ]
    write_specs(new_specs, released_directory)
    return [spec.name for spec in new_specs]


if __name__ == "__main__":
    frozen_names = freeze_new_specs(SPEC_DIRECTORY, RELEASED_DIRECTORY)
    print(f"Newly frozen: {', '.join(frozen_names) or 'none'}.")
