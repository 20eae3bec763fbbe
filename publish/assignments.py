"""Generate the nbgrader assignment of one chapter from its exercises and its puzzle."""

from base64 import b64encode
from collections.abc import Callable

import numpy as np
from nbformat import NotebookNode, v4

from justright.exercises.exercise_record import Inputs
from justright.exercises.grader import CHAPTER_SEED, Grader
from justright.exercises.puzzle import Case, Puzzle
from justright.widgets.static_preview import encode_image
from publish.exercise_dependencies import extract_definitions, is_self_contained
from publish.exercises import RECORD_PREAMBLE, ExerciseSource, ProblemStatement, PuzzleSource
from publish.lessons import read_exercises, read_puzzles, read_source_cells
from publish.notebook_layout import NOTEBOOK_METADATA

# nbformat does not annotate these functions.
new_code_cell: Callable[..., NotebookNode] = v4.new_code_cell
new_markdown_cell: Callable[..., NotebookNode] = v4.new_markdown_cell
new_notebook: Callable[..., NotebookNode] = v4.new_notebook

PUZZLE_CASE_COUNT = 4
POINTS_PER_TASK = 1
NBGRADER_SCHEMA_VERSION = 3
INSTRUCTIONS = (
    "Run the cell below first. Write each answer in its cell, and run the cell after it to try "
    "your answer on some examples. It is marked on other inputs. Save the notebook before you "
    "hand it in."
)


def make_assignment(lesson_name: str, seed: int) -> NotebookNode | None:
    """Return the source notebook of an assignment, with its solutions and hidden tests.

    Parameters
    ----------
    lesson_name : str
        A file name in lessons/, without the suffix.
    seed : int
        Determines the hidden inputs and the puzzle's cases. It must not be negative.

    Returns
    -------
    NotebookNode or None
        None if the lesson has no puzzle and no self-contained exercise.
    """
    task_seed = CHAPTER_SEED + 1 + seed  # Never the chapter's seed, whose inputs are public.
    exercises = [source for source in read_exercises(lesson_name) if is_self_contained(source)]
    task_cells = []
    for exercise in exercises:
        task_cells += _make_exercise_cells(exercise, task_seed)
    for puzzle in read_puzzles(lesson_name):
        task_cells += _make_puzzle_cells(puzzle, task_seed)
    if not task_cells:
        return None
    cells = [_make_title_cell(lesson_name), _make_setup_cell(exercises), *task_cells]
    return new_notebook(cells=cells, metadata=NOTEBOOK_METADATA)


def _make_title_cell(lesson_name: str) -> NotebookNode:
    lesson_heading = read_source_cells(lesson_name)[0].source.partition("\n")[0]
    heading = lesson_heading.replace("# ", "# Homework ")
    return new_markdown_cell(f"{heading}\n\n{INSTRUCTIONS}")


def _make_setup_cell(exercises: list[ExerciseSource]) -> NotebookNode:
    imports = [RECORD_PREAMBLE]
    for exercise in exercises:
        imports += exercise.imports
    imports.append("from justright.exercises.requirements import require, require_words")
    unique_imports = dict.fromkeys(imports)
    return new_code_cell("\n".join(unique_imports), metadata=_make_nbgrader_metadata("set-up"))


def _make_exercise_cells(exercise: ExerciseSource, seed: int) -> list[NotebookNode]:
    grader = Grader(exercise.spec)
    hidden_test = _format_exercise_test(exercise, grader, seed)
    visible_test = _format_exercise_test(exercise, grader, seed=None)
    # The repr of the expected values may contain these two names.
    visible_test = f"from numpy import inf, nan\n{visible_test}"
    docstring_end = '"""\n'
    header, _, body = exercise.solution.partition(docstring_end)
    return [
        _make_task_cell(exercise),
        _make_answer_cell(exercise.name, header + docstring_end, body),
        _make_test_cell(exercise.name, visible_test, hidden_test),
    ]


def _format_exercise_test(exercise: ExerciseSource, grader: Grader, seed: int | None) -> str:
    """Return code that tests the examples if `seed` is None, and generated inputs otherwise."""
    if seed is None:
        test_inputs = grader.examples
        inputs_name = "examples"
        call = f"require({exercise.name}, inputs, right)"
    else:
        test_inputs = grader.record.generate_inputs(seed)
        inputs_name = "invent"
        call = f"require({exercise.name}, inputs, right, seed={seed})"
    accepted_values = [_compute_literal_values(grader, inputs) for inputs in test_inputs]
    inputs_source = extract_definitions(exercise, {inputs_name, "observe", "tries"})
    return f"inputs = r'''\n{inputs_source}\n'''\nright = {accepted_values!r}\n{call}"


def _compute_literal_values(grader: Grader, inputs: Inputs) -> list[object]:
    """Return the accepted values as built-in types, whose repr is exact."""
    return [np.asarray(value).tolist() for value in grader.compute_accepted_values(inputs)]


def _make_puzzle_cells(source: PuzzleSource, seed: int) -> list[NotebookNode]:
    puzzle = Puzzle(source.record, seed)
    cases = [puzzle.case(number) for number in range(1, PUZZLE_CASE_COUNT + 1)]
    case_cells = [_make_case_cell(number, case) for number, case in enumerate(cases, start=1)]
    expected_answers = [case.answer for case in cases]
    header = f'def answers():\n    """A list with one of {puzzle.options} for each case."""\n'
    # The visible test accepts every option, so that it reveals no answer.
    visible_options = [puzzle.options for _ in cases]
    hidden_options = [[answer] for answer in expected_answers]
    return [
        _make_task_cell(source),
        *case_cells,
        _make_answer_cell("answers", header, f"    return {expected_answers}"),
        _make_test_cell(
            "answers",
            visible_test=f"require_words(answers(), {visible_options})",
            hidden_test=f"require_words(answers(), {hidden_options})",
        ),
    ]


def _make_case_cell(number: int, case: Case) -> NotebookNode:
    image, caption = case.figure.render()
    png_base64 = b64encode(encode_image(image, "png")).decode()
    text = f"**Case {number}.** {caption}\n\n![The evidence](attachment:case.png)"
    return new_markdown_cell(text, attachments={"case.png": {"image/png": png_base64}})


def _make_task_cell(statement: ProblemStatement) -> NotebookNode:
    return new_markdown_cell(f"## {statement.title}\n\n{statement.task}")


def _make_answer_cell(grade_id: str, header: str, body: str) -> NotebookNode:
    """Return a function's cell. In the students' version, nbgrader replaces `body` with a stub."""
    code = f"{header}    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return new_code_cell(code, metadata=_make_nbgrader_metadata(grade_id, is_answer=True))


def _make_test_cell(answer_grade_id: str, visible_test: str, hidden_test: str) -> NotebookNode:
    lines = [
        "# Run this cell to try your answer.",
        visible_test,
        "### BEGIN HIDDEN TESTS",
        hidden_test,
        "### END HIDDEN TESTS",
    ]
    metadata = _make_nbgrader_metadata(f"{answer_grade_id}-test", points=POINTS_PER_TASK)
    metadata["jupyter"] = {"source_hidden": True}
    return new_code_cell("\n".join(lines), metadata=metadata)


def _make_nbgrader_metadata(
    grade_id: str, *, is_answer: bool = False, points: int | None = None
) -> dict[str, object]:
    """Return a cell's metadata. Only answers are editable, and a cell with `points` is graded."""
    fields: dict[str, object] = {
        "schema_version": NBGRADER_SCHEMA_VERSION,
        "grade_id": grade_id,
        "solution": is_answer,
        "grade": points is not None,
        "locked": not is_answer,
        "task": False,
    }
    if points is not None:
        fields["points"] = points
    return {"nbgrader": fields}
