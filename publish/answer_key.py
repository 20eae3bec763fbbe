"""Generate the teacher's answer key from the lessons' questions and exercises."""

from string import ascii_uppercase

from justright.exercises.exercise_record import ExerciseRecord
from publish.exercises import ExerciseSource, PuzzleSource
from publish.lessons import (
    PROJECT_ROOT,
    get_lesson_names,
    read_numbered_exercises,
    read_questions,
    read_source_cells,
)
from publish.questions import Question

ANSWER_KEY_PATH = PROJECT_ROOT / "docs" / "answer-key.md"
INTRODUCTION = """# Answer key

`python start.py build` writes this page from `lessons/`, so edit those instead. \
Students can unfold the same answers in their notebooks: use the exercises for practice, \
and [homework](homework.md) for marks. The lectures are in the [teacher's guide](teaching.md)."""


def format_answer_key() -> str:
    """Return the Markdown of the answer key."""
    paragraphs = [INTRODUCTION]
    for lesson_name in get_lesson_names():
        paragraphs += _format_lesson(lesson_name)
    return "\n\n".join(paragraphs) + "\n"


def _format_lesson(lesson_name: str) -> list[str]:
    questions = read_questions(lesson_name)
    exercises = read_numbered_exercises(lesson_name)
    if not questions and not exercises:
        return []
    lesson_heading = read_source_cells(lesson_name)[0].source.partition("\n")[0]
    paragraphs = [f"#{lesson_heading}"]  # One level below the page's heading.
    if questions:
        paragraphs.append("### Questions")
    for question_number, question in enumerate(questions, start=1):
        paragraphs += _format_question(question_number, question)
    for exercise_number, exercise in exercises.items():
        paragraphs += _format_exercise(exercise_number, exercise)
    return paragraphs


def _format_question(number: int, question: Question) -> list[str]:
    single_line_prompt = " ".join(question.prompt.split())
    letter = ascii_uppercase[question.options.index(question.answer)]
    return [f"{number}. {single_line_prompt}", f"   **{letter}.** {question.answer.text}"]


def _format_exercise(number: str, exercise: ExerciseSource | PuzzleSource) -> list[str]:
    prompt = exercise.format_prompt_cell(number)
    if isinstance(exercise, PuzzleSource):
        return [prompt, "Each case tells its own answer, once it has been tried."]
    paragraphs = [prompt, f"```python\n{exercise.solution}\n```"]
    mistake_messages = ExerciseRecord(exercise.record).mistakes.values()
    if mistake_messages:
        paragraphs.append("The checker answers the usual mistakes with:")
        paragraphs.append("\n".join(f"- {message}" for message in mistake_messages))
    return paragraphs
