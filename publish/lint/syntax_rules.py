"""The lint rule that every other rule depends on: each cell can be parsed."""

from collections.abc import Iterator

from publish.exercises import ExerciseSource, PuzzleSource
from publish.lint.code_rules import parse_cell
from publish.lint.source import Finding, Lesson, SourceCell
from publish.questions import Question


def check_syntax(lesson: Lesson) -> Iterator[Finding]:
    """Report invalid Python, and malformed questions, exercises and puzzles."""
    for cell in lesson.cells:
        try:
            _parse(cell, lesson.name)
        except SyntaxError as error:
            yield Finding(cell.line + (error.lineno or 1) - 1, f"SyntaxError: {error.msg}.")
        except ValueError as error:
            first_line = str(error).partition("\n")[0]  # The cell's source follows it.
            yield Finding(cell.line, first_line.removesuffix(":").removesuffix("; got"))


def _parse(cell: SourceCell, lesson_name: str) -> None:
    if cell.is_code:
        parse_cell(cell)
    if "question" in cell.tags:
        Question.parse(cell.source)
    elif "exercise" in cell.tags:
        ExerciseSource.parse(cell.source)
    elif "puzzle" in cell.tags:
        PuzzleSource.parse(cell.source, lesson_name)
