"""Convert grades to the text that a learner reads, in a notebook, on the site or in homework."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from justright.escaping import escape_html
from justright.exercises.comparison import count_elements
from justright.exercises.execution import Function, unwrap_figure
from justright.exercises.grades import FailedCall, FailureKind, Grade, PuzzleGrade
from justright.exercises.verdict import Verdict
from justright.tracebacks import format_user_exception

VERDICT_COLORS = {
    Verdict.CORRECT: "#20B2A0",
    Verdict.INCORRECT: "#C8321E",
    Verdict.NOT_ATTEMPTED: "#7A7A7A",
    Verdict.IN_PROGRESS: "#1F6FC4",
    Verdict.INCORRECT_AFTER_PASS: "#C8321E",
}

ADVICE_TEMPLATES = {
    FailureKind.UNEDITED_STUB: "Put your answer in place of the three dots after return.",
    FailureKind.RECORD_ADVICE: "{record_message}",
    FailureKind.KNOWN_MISTAKE: "{record_message}",
    FailureKind.XOR_USED_AS_POWER: (
        "Your code stopped with an error. Write ** for a power. In Python, ^ means something else."
    ),
    FailureKind.UNDEFINED_NAME: (
        "Your code stopped with an error. "
        "Python does not know a name. Check its spelling, and its capitals."
    ),
    FailureKind.OTHER_EXCEPTION: "Your code stopped with an error.",
    FailureKind.PRINTED_INSTEAD_OF_RETURNED: (
        "Your function prints instead of returning. Use return to hand the answer back."
    ),
    FailureKind.NO_RETURN_VALUE: (
        "Your function returns nothing. End it with return and the answer."
    ),
    FailureKind.RETURNED_STRING: (
        "Your function returns text. Return the number itself, with no quotes or f-string."
    ),
    FailureKind.RETURNED_ITERATOR: (
        "Your function returns a generator. Put list(...) round it, to get its numbers."
    ),
    FailureKind.WRONG_SIZE: (
        "It should return {expected_size} number(s), but it returns {actual_size}."
    ),
    FailureKind.WRONG_VALUE: (
        "The answer differs on this input. Try to work it out by hand, or open a hint."
    ),
}

# Heuristics that keep a value in a failure report to a few lines.
ARRAY_PRECISION = 6
MAX_ARRAY_ELEMENTS = 24
MAX_VALUE_LENGTH = 600
# The last digits of a float and the default integer dtype depend on the platform.
MAX_DECIMALS = 10
LONG_FLOAT_PATTERN = re.compile(rf"\d+\.\d{{{MAX_DECIMALS + 1},}}")
INTEGER_DTYPE_PATTERN = re.compile(r", dtype=int\d+")


class Feedback(NamedTuple):
    """The text that a checker shows.

    Attributes
    ----------
    verdict : Verdict
        The heading. It equals its string, such as "✓ Right.".
    advice : str
        An explanation of the verdict.
    details : str
        Preformatted text on the first failed input. It may be empty.
    """

    verdict: Verdict
    advice: str
    details: str = ""


# Exercises


def describe_grade(grade: Grade) -> Feedback:
    """Return the feedback on a submitted function."""
    if grade.failure_kind is None:
        return Feedback(grade.verdict, f"Your answer passes all {grade.input_count} checks.")
    fields: dict[str, object] = {"record_message": grade.record_message}
    details = ""
    if grade.failed_call is not None:
        details = _format_failed_call(grade.failed_call)
        if grade.failure_kind is FailureKind.WRONG_SIZE:
            fields["expected_size"] = count_elements(grade.failed_call.expected)
            fields["actual_size"] = count_elements(grade.failed_call.actual.value)
    advice = ADVICE_TEMPLATES[grade.failure_kind].format_map(fields)
    return Feedback(grade.verdict, advice, details)


def describe_top_level_error(
    failure_kind: FailureKind, error: BaseException, user_function: Function
) -> Feedback:
    """Return the feedback on code that raised before its function could be tested.

    `user_function` is any function that shares the global namespace of that code.
    """
    advice = f"{ADVICE_TEMPLATES[failure_kind]} That was before the check began."
    return Feedback(Verdict.INCORRECT, advice, format_user_exception(error, user_function))


def describe_missing_function(name: str) -> Feedback:
    """Return the feedback on code that does not define the function `name`."""
    advice = f"There is no function called {name}. Keep the line that defines it."
    return Feedback(Verdict.INCORRECT, advice)


def _format_failed_call(call: FailedCall) -> str:
    argument_lines = [f"{name} = {_format_value(value)}" for name, value in call.arguments.items()]
    arguments = "\n".join(argument_lines)
    if call.actual.error is not None:
        exception = format_user_exception(call.actual.error, unwrap_figure(call.submission))
        lines = [exception, "", arguments]
    else:
        lines = [
            arguments,
            "",
            f"came back: {_format_value(call.actual.value)}",
            f"expected:  {_format_value(call.expected)}",
        ]
    if call.actual.stdout:
        lines.append(f"printed:   {call.actual.stdout}")
    return "\n".join(lines)


def _format_value(value: object) -> str:
    """Return a short, platform-independent repr, or the summary line of a function."""
    if callable(value) and hasattr(value, "__name__"):
        description: str = value.__doc__ or value.__name__
        return description.splitlines()[0]
    with np.printoptions(
        precision=ARRAY_PRECISION,
        threshold=MAX_ARRAY_ELEMENTS,
        suppress=True,
        legacy="1.25",  # type: ignore[arg-type]  # Prints 0.5 instead of np.float64(0.5).
    ):
        text = repr(value)
    text = LONG_FLOAT_PATTERN.sub(lambda match: str(round(float(match[0]), MAX_DECIMALS)), text)
    text = INTEGER_DTYPE_PATTERN.sub("", text)
    return text[:MAX_VALUE_LENGTH]


# Puzzles


def describe_puzzle_grade(grade: PuzzleGrade) -> Feedback:
    """Return the feedback on the last answer to a puzzle."""
    if grade.is_last_answer_correct:
        result = f'Yes: case {grade.case_number} is "{grade.expected_answer}".'
    else:
        result = f'No: case {grade.case_number} is "{grade.expected_answer}".'
    if grade.has_passed:
        status = "You have passed, and may go on if you like."
    else:
        status = f"Right in a row: {grade.streak} of the {grade.required_streak} that you need."
    return Feedback(grade.verdict, f"{result} {grade.explanation} {status}")


def describe_unanswered_puzzle(required_streak: int) -> Feedback:
    """Return the feedback on an empty list of answers."""
    advice = f"To pass, answer {required_streak} cases in a row rightly."
    return Feedback(Verdict.NOT_ATTEMPTED, advice)


def describe_invalid_answers(options: Sequence[str]) -> Feedback:
    """Return the feedback on answers that are not a list of `options`."""
    advice = f"answers must be a list, and each item one of {_format_options(options)}."
    return Feedback(Verdict.INCORRECT, advice)


def format_case_prompt(case_number: int, caption: str, options: Sequence[str]) -> str:
    """Return the text under the figure of a puzzle's next case."""
    return f"Case {case_number}. {caption} Add your answer to the list: {_format_options(options)}."


def _format_options(options: Sequence[str]) -> str:
    return ", ".join(f'"{option}"' for option in options)


# Homework


def format_homework_result(grade: Grade) -> str:
    """Return the text that a test cell prints if it passes, or raises if it fails."""
    if grade.verdict is Verdict.CORRECT:
        return f"✓ All {grade.input_count} checks pass."
    feedback = describe_grade(grade)
    if not feedback.details:
        return feedback.advice
    return f"{feedback.advice}\n{feedback.details}"


def format_answer_count_error(case_count: int) -> str:
    """Return the message for answers that are not a list of `case_count` items."""
    return f"answers must be a list of {case_count} words, one for each case."


def format_rejected_answer(case_number: int, accepted_options: list[str]) -> str:
    """Return the message for an answer that is not among `accepted_options`."""
    return f"The answer to case {case_number} must be one of {accepted_options}."


# Notebook output


def make_feedback_bundle(feedback: Feedback) -> dict[str, str]:
    """Return the MIME bundle of a checker's output. `saved_progress` parses its plain text."""
    body = f"<b>{feedback.verdict}</b> {escape_html(feedback.advice)}"
    if feedback.details:
        body += f"<pre>{escape_html(feedback.details)}</pre>"
    style = f"border-left: 5px solid {VERDICT_COLORS[feedback.verdict]}; padding: 6px 12px"
    text = f"{feedback.verdict} {feedback.advice}\n{feedback.details}"
    return {"text/html": f'<div style="{style}">{body}</div>', "text/plain": text.strip()}


def make_progress_bundle(verdicts_by_title: dict[str, Verdict]) -> dict[str, str]:
    """Return the MIME bundle of a progress list. `saved_progress` parses its plain text."""
    passed_count = list(verdicts_by_title.values()).count(Verdict.CORRECT)
    heading = f"You have passed {passed_count} of {len(verdicts_by_title)} exercises."
    lines = [f"{verdict.symbol} {title}" for title, verdict in verdicts_by_title.items()]
    html_lines = "<br>".join(escape_html(line) for line in lines)
    return {
        "text/html": f"<p><b>{heading}</b><br>{html_lines}</p>",
        "text/plain": "\n".join([heading, *lines]),
    }
