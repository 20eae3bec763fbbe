"""Notebooks and homework of every released format run on the current code."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import helpers
from devtools.nbgrader_commands import export_scores, run_nbgrader, write_submission

FORMATS_DIRECTORY = Path(__file__).parent / "formats"
FORMAT_2_NOTEBOOKS = FORMATS_DIRECTORY / "2" / "notebooks"
FORMAT_2_COURSE = FORMATS_DIRECTORY / "2" / "course"
FORMAT_2_ASSIGNMENTS = sorted(FORMAT_2_COURSE.glob("source/*/*.ipynb"))
SOLUTION_REGION = re.compile(r"### BEGIN SOLUTION.*### END SOLUTION", re.DOTALL)


def read_code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def load_released_chapters():
    """Return the source of each chapter's code cells, by format and chapter name."""
    format_1 = json.loads((FORMATS_DIRECTORY / "1.json").read_text(encoding="utf-8"))
    chapters = {f"format 1, {name}": sources for name, sources in format_1.items()}
    for path in sorted(FORMAT_2_NOTEBOOKS.glob("0*.ipynb")):
        chapters[f"format 2, {path.stem}"] = [cell.source for cell in read_code_cells(path)]
    return chapters


CHAPTERS = load_released_chapters()


def get_correct_answer(check):
    if isinstance(check, helpers.Puzzle):
        return [check.case(number).answer for number in range(1, 5)]
    return check.solution


def test_every_released_file_is_found():
    assert len(CHAPTERS) == 19
    assert len(FORMAT_2_ASSIGNMENTS) == 9


@pytest.mark.parametrize("chapter", CHAPTERS)
@pytest.mark.wide
def test_released_chapter_runs_renders_and_accepts_its_solutions(chapter):
    namespace = {"__name__": "__main__"}
    for source in CHAPTERS[chapter]:
        exec(source, namespace)
    figures = [value for value in namespace.values() if hasattr(value, "controls")]
    assert figures
    for figure in figures:
        for index in 0, -1:
            state = {name: values[index] for name, values in figure.controls.items()}
            image, caption = figure.render(**state)
            assert caption
            assert image.convert("L").getextrema()[0] < 128
    for name, check in namespace.items():
        if name.startswith("check_"):
            assert "Right" in check.judge(get_correct_answer(check))[0], name


@pytest.mark.parametrize("path", FORMAT_2_ASSIGNMENTS, ids=lambda path: path.stem)
def test_format_2_assignment_accepts_solutions_and_rejects_stubs(path):
    setup_cell, *task_cells = read_code_cells(path)
    namespace = {}
    exec(setup_cell.source, namespace)
    assert len(task_cells) >= 6
    for answer_cell, test_cell in zip(task_cells[::2], task_cells[1::2], strict=True):
        stub = SOLUTION_REGION.sub("return ...", answer_cell.source)
        with pytest.raises(AssertionError):
            exec(f"{stub}\n{test_cell.source}", namespace)
        exec(f"{answer_cell.source}\n{test_cell.source}", namespace)


@pytest.mark.wide
def test_nbgrader_grades_format_2_course(tmp_path):
    course_directory = shutil.copytree(FORMAT_2_COURSE, tmp_path / "course")
    path = FORMAT_2_ASSIGNMENTS[0]
    solutions = {}
    for cell in read_code_cells(path):
        if cell.metadata.nbgrader.solution:
            solutions[cell.metadata.nbgrader.grade_id] = cell.source
    run_nbgrader(course_directory, "generate_assignment", path.stem)
    write_submission(course_directory, path.stem, "correct", solutions)
    one_wrong = solutions | {"mse": "def mse(y, predictions): return 0"}
    write_submission(course_directory, path.stem, "one_wrong", one_wrong)
    run_nbgrader(course_directory, "autograde", path.stem)
    expected = {"correct": len(solutions), "one_wrong": len(solutions) - 1}
    assert export_scores(course_directory) == expected


def test_progress_reads_format_2_verdicts(tmp_path):
    path = FORMAT_2_NOTEBOOKS / "01_polynomial_overfitting.ipynb"
    saved_text = path.read_text(encoding="utf-8").replace("○ Not attempted.", "✓ Right.", 2)
    (tmp_path / path.name).write_text(saved_text, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-m", "justright", "progress", tmp_path]
    report = subprocess.check_output(command, encoding="utf-8")
    assert "✓ Right. 1.1: The mean squared error" in report
    assert "1 of 5 exercises had passed" in report


@pytest.mark.parametrize(
    ("function_names", "role_names"),
    [
        (
            """ClassificationWorld Exercise PolynomialRegression RegressionWorld TablePicker
            decompose diagnose draw_boundary draw_capped draw_classes draw_curve draw_fit draw_many
            draw_regions draw_spread live load_abalone load_penguins mesh neighbor_means precompute
            progress_bar read_curves read_table""",
            """truth floor fit faint data held_out train test estimate bias variance blue orange
            now query""",
        ),
        (
            """Puzzle Sandbox as_text drag draw_bar draw_best mark panels return_to_top short
            show_progress""",
            "best blue_curve orange_curve pile ring",
        ),
    ],
    ids=["format 1", "format 2"],
)
def test_released_names_and_roles_exist(function_names, role_names):
    assert all(callable(getattr(helpers, name)) for name in function_names.split())
    assert all("color" in getattr(helpers.look, role) for role in role_names.split())
