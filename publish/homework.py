"""Write an nbgrader course, with one short assignment for each chapter. See docs/homework.md."""

import os
import secrets
from pathlib import Path

import nbformat

from justright.atomic_files import create_file
from publish.assignments import make_assignment
from publish.lessons import select_lesson_names

RANDOM_SEED_LIMIT = 10**9  # A heuristic: hard to guess, and short enough to type.
NBGRADER_CONFIG = """c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "just_right"
c.Execute.timeout = 30  # Seconds for one cell. An answer that never ends then gets no mark.
c.ClearSolutions.code_stub = {"python": "return ...  # Your code here."}
"""


def write_course(output_directory: Path, lesson_names: list[str], seed: int) -> list[str]:
    """Write the assignments and nbgrader's configuration, without changing any existing file.

    Parameters
    ----------
    output_directory : Path
        The course's root. Created if it does not exist.
    lesson_names : list of str
        File names in lessons/, without the suffix. A lesson that has no tasks is skipped.
    seed : int
        Determines the hidden inputs and the puzzles' cases.

    Returns
    -------
    list of str
        The names of the assignments.

    Raises
    ------
    SystemExit
        If there is no assignment, or one of them exists. Nothing is written in that case.
    """
    notebooks_by_path = {}
    for name in lesson_names:
        notebook = make_assignment(name, seed)
        if notebook is not None:
            notebooks_by_path[output_directory / "source" / name / f"{name}.ipynb"] = notebook
    if not notebooks_by_path:
        raise SystemExit(f"The lessons {lesson_names} have no exercises. Choose other chapters.")
    for path in notebooks_by_path:
        if os.path.lexists(path):
            raise SystemExit(
                f"{path} already exists, and may contain your edits. "
                "Choose another output directory."
            )
    for path, notebook in notebooks_by_path.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        notebook_json = nbformat.writes(notebook)
        create_file(path, f"{notebook_json}\n".encode())
    config_path = output_directory / "nbgrader_config.py"
    if not os.path.lexists(config_path):
        create_file(config_path, NBGRADER_CONFIG.encode())
    return [path.stem for path in notebooks_by_path]


def run_homework_command(output_directory: Path, chapters: list[str], seed: int | None) -> None:
    """Run the `homework` command: write a course, and print its assignments and seed.

    Parameters
    ----------
    output_directory : Path
        The course's root. A leading ``~`` is expanded.
    chapters : list of str
        Prefixes of lesson names, such as "01". An empty list selects every lesson.
    seed : int or None
        Determines the hidden inputs and the puzzles' cases. None selects a random seed.

    Raises
    ------
    SystemExit
        If `seed` is negative, no lesson matches `chapters`, or the course cannot be written.
    """
    if seed is None:
        seed = secrets.randbelow(RANDOM_SEED_LIMIT)
    if seed < 0:
        raise SystemExit(f"--seed must be 0 or greater; got {seed}.")
    lesson_names = select_lesson_names(chapters)
    try:
        assignment_names = write_course(output_directory.expanduser(), lesson_names, seed)
    except OSError as error:
        raise SystemExit(f"Cannot write to {output_directory}: {error.strerror}.") from None
    source_directory = output_directory / "source"
    print(f"Wrote {', '.join(assignment_names)} in {source_directory}, with --seed {seed}.")
