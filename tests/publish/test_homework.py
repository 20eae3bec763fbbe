"""The `homework` command, and its course in nbgrader: release, submit, autograde and export."""

import re
import subprocess
import sys

import pytest

from devtools.nbgrader_commands import export_scores, run_nbgrader, write_submission
from helpers import Puzzle
from justright.exercises.grader import Grader
from publish.assignments import PUZZLE_CASE_COUNT
from publish.homework import run_homework_command, write_course
from publish.lessons import PROJECT_ROOT, read_exercises, read_puzzles

LESSON_NAME = "01_polynomial_overfitting"
SEED = 4711
TASK_SEED = SEED + 1  # The seed that `make_assignment` derives from SEED.


def read_notebook_text(directory):
    return (directory / LESSON_NAME / f"{LESSON_NAME}.ipynb").read_text(encoding="utf-8")


def assert_no_solution_is_released(course_directory):
    released_text = read_notebook_text(course_directory / "release")
    # Base64 data can contain any digits.
    text_without_images = re.sub(r'"image/png": ".*"', "", released_text)
    leak_pattern = rf"\.solution|Exercise\(|Puzzle\(|@mistake|(?<![\w.]){TASK_SEED}\b|HIDDEN"
    assert not re.search(leak_pattern, text_without_images)
    for exercise in read_exercises(LESSON_NAME):
        assert exercise.solution.splitlines()[-1].strip() not in released_text


def make_correct_sources():
    """Return the source of a correct answer cell, by grade ID."""
    puzzle = Puzzle(read_puzzles(LESSON_NAME)[0].record, TASK_SEED)
    answers = [puzzle.case(number).answer for number in range(1, PUZZLE_CASE_COUNT + 1)]
    sources = {exercise.name: exercise.solution for exercise in read_exercises(LESSON_NAME)}
    sources["answers"] = f"answers = lambda: {answers}"
    return sources


def make_mse_source(body):
    return {"mse": f"def mse(y, predictions):\n    {body}"}


def make_hard_coded_mse_source():
    grader = Grader(read_exercises(LESSON_NAME)[0].spec)
    values_by_length = {
        len(y): float(grader.solution(y, predictions)) for y, predictions in grader.examples
    }
    return make_mse_source(f"return {values_by_length}.get(len(y), 0)")


@pytest.mark.wide
def test_nbgrader_releases_grades_and_exports_the_course(tmp_path):
    course_directory = tmp_path / "내 course"
    write_course(course_directory, [LESSON_NAME], SEED)
    run_nbgrader(course_directory, "generate_assignment", LESSON_NAME)
    assert_no_solution_is_released(course_directory)

    correct_sources = make_correct_sources()
    sources_by_student = {
        "correct": correct_sources,
        "incorrect": correct_sources | make_mse_source("return np.sum((y - predictions) ** 2)"),
        "empty": {},
        "infinite_loop": correct_sources | make_mse_source("while True: pass"),
        "hard_coded": make_hard_coded_mse_source(),
        "edited_tests": {"mse-test": "pass", "answers-test": "pass"},
    }
    for student_id, sources in sources_by_student.items():
        write_submission(course_directory, LESSON_NAME, student_id, sources)
    run_nbgrader(course_directory, "autograde", LESSON_NAME, "--Execute.timeout=12")
    max_score = len(correct_sources)
    assert export_scores(course_directory) == {
        "correct": max_score,
        "incorrect": max_score - 1,
        "empty": 0,
        "infinite_loop": max_score - 1,
        "hard_coded": 0,
        "edited_tests": 0,
    }
    graded_text = read_notebook_text(course_directory / "autograded" / "hard_coded")
    assert "All 3 checks pass" in graded_text, "The hard-coded answers should pass the examples."

    with pytest.raises(SystemExit, match="already exists"):
        write_course(course_directory, [LESSON_NAME], SEED)


def test_command_prints_the_seed_if_stdout_cannot_encode_the_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As for a pipe on an English Windows.
    command = [sys.executable, PROJECT_ROOT / "start.py", "--in-environment", "homework"]
    command += [tmp_path / "내 course", "01", "--seed=7"]
    assert b"with --seed 7." in subprocess.check_output(command)


def test_command_rejects_a_negative_seed(tmp_path):
    with pytest.raises(SystemExit, match="--seed must be 0 or greater; got -1"):
        run_homework_command(tmp_path, ["01"], seed=-1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("chapters", "message"), [(["00"], "have no exercises"), (["01", "2"], "starts with 2")]
)
def test_command_rejects_chapters_that_give_no_assignment(tmp_path, chapters, message):
    with pytest.raises(SystemExit, match=message):
        run_homework_command(tmp_path / "course", chapters, SEED)
    assert not (tmp_path / "course").exists()
