"""Run nbgrader's command line as docs/homework.md describes it."""

import csv
import os
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

import nbformat

MAX_REPORTED_STDERR_BYTES = 2000  # A heuristic: the end of the log has the error.


def run_nbgrader(course_directory: Path, *arguments: str) -> None:
    """Run one nbgrader command in `course_directory`. Raise RuntimeError if it fails."""
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader starts alembic by name, so the environment's scripts must be on PATH.
    search_path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": search_path}
    process = subprocess.run(command, cwd=course_directory, env=environment, capture_output=True)
    if process.returncode != 0:
        stderr = process.stderr[-MAX_REPORTED_STDERR_BYTES:].decode(errors="replace")
        raise RuntimeError(
            f"nbgrader {' '.join(arguments)} exited with code {process.returncode}:\n{stderr}"
        )


def write_submission(
    course_directory: Path,
    assignment_name: str,
    student_id: str,
    sources_by_grade_id: Mapping[str, str],
) -> None:
    """Submit the released assignment, with the source of the given cells replaced."""
    file_name = f"{assignment_name}.ipynb"
    released_path = course_directory / "release" / assignment_name / file_name
    notebook = nbformat.read(released_path, as_version=4)
    for cell in notebook.cells:
        grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
        cell.source = sources_by_grade_id.get(grade_id, cell.source)
    submission_directory = course_directory / "submitted" / student_id / assignment_name
    submission_directory.mkdir(parents=True)
    nbformat.write(notebook, submission_directory / file_name)


def export_scores(course_directory: Path) -> dict[str, float]:
    """Return each student's score, for a course with one graded assignment."""
    file_name = "marks.csv"
    run_nbgrader(course_directory, "export", "--to", file_name)
    with (course_directory / file_name).open(encoding="utf-8") as file:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
