"""Lint rules for a lesson's exercises."""

from collections.abc import Iterator

from publish.exercises import ExerciseSource
from publish.lint.source import Finding, Lesson

# The limits of the style guide in docs/editing.md.
MIN_EXERCISE_COUNT = 3
MIN_HINT_COUNT = 2
REAL_DATA_LOADERS = "load_penguins", "load_abalone"
MIN_SOLUTION_LENGTH = 20  # A shorter expression may occur in the chapter by coincidence.


def check_exercise_counts(lesson: Lesson) -> Iterator[Finding]:
    """Each chapter has several exercises, and one puzzle."""
    exercise_count = len(lesson.get_tagged_cells("exercise"))
    if exercise_count < MIN_EXERCISE_COUNT:
        yield Finding(
            1, f"A chapter needs at least {MIN_EXERCISE_COUNT} exercises; got {exercise_count}."
        )
    puzzle_count = len(lesson.get_tagged_cells("puzzle"))
    if puzzle_count != 1:
        yield Finding(1, f"A chapter needs exactly 1 puzzle; got {puzzle_count}.")


def check_hint_counts(lesson: Lesson) -> Iterator[Finding]:
    """Each exercise has several hints."""
    for line, exercise in _parse_exercises(lesson):
        hint_count = len(exercise.hints)
        if hint_count < MIN_HINT_COUNT:
            yield Finding(
                line, f"An exercise needs at least {MIN_HINT_COUNT} hints; got {hint_count}."
            )


def check_real_data_exercise(lesson: Lesson) -> Iterator[Finding]:
    """One exercise applies scikit-learn to a real table."""
    for _, exercise in _parse_exercises(lesson):
        has_real_data = any(loader in exercise.record for loader in REAL_DATA_LOADERS)
        if has_real_data and "sklearn" in exercise.record:
            return
    yield Finding(1, f"One exercise must use sklearn with {' or '.join(REAL_DATA_LOADERS)}.")


def check_solutions_are_hidden(lesson: Lesson) -> Iterator[Finding]:
    """No solution's last expression occurs in the chapter's own cells."""
    untagged_cells = [cell for cell in lesson.cells if not cell.tags]
    for _, exercise in _parse_exercises(lesson):
        expression = exercise.solution.splitlines()[-1].strip().removeprefix("return ")
        if len(expression) < MIN_SOLUTION_LENGTH:
            continue
        for cell in untagged_cells:
            if expression in cell.source:
                line = cell.get_line(cell.source.index(expression))
                yield Finding(line, f"This line shows the solution of {exercise.name}.")


def _parse_exercises(lesson: Lesson) -> Iterator[tuple[int, ExerciseSource]]:
    for cell in lesson.get_tagged_cells("exercise"):
        yield cell.line, ExerciseSource.parse(cell.source)
