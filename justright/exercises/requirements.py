"""The assertions in a homework's test cells, which hold expected values but no solution."""

from collections.abc import Sequence

from justright.exercises.comparison import matches_any
from justright.exercises.execution import Function
from justright.exercises.exercise_record import ExerciseRecord
from justright.exercises.feedback import (
    format_answer_count_error,
    format_homework_result,
    format_rejected_answer,
)
from justright.exercises.grader import run_tests
from justright.exercises.verdict import Verdict


def require(
    submission: Function,
    inputs_source: str,
    accepted_values: Sequence[Sequence[object]],
    seed: int | None = None,
) -> None:
    """Assert that a function returns an accepted value for each test input.

    Parameters
    ----------
    submission : callable
        The student's function.
    inputs_source : str
        The part of an exercise's record that defines `examples` or `invent`, with `tries` and
        `observe` if the record has them.
    accepted_values : list of list
        For each input, the values that count as correct.
    seed : int, optional
        Generates the inputs with `invent`. By default, the inputs are `examples`.

    Returns
    -------
    None
        The number of passed checks is printed.

    Raises
    ------
    AssertionError
        If `submission` fails. The message has advice and the first failed input.
    ValueError
        If `accepted_values` does not have one item for each input.

    Examples
    --------
    >>> from justright.exercises.requirements import require
    >>> require(lambda x: 2 * x, "examples = [(1,), (5,)]", [[2], [10]])
    ✓ All 2 checks pass.
    """
    record = ExerciseRecord(inputs_source)
    test_inputs = record.examples if seed is None else record.generate_inputs(seed)
    if len(accepted_values) != len(test_inputs):
        raise ValueError(
            f"accepted_values must have one item for each of the {len(test_inputs)} inputs; "
            f"got {len(accepted_values)}. Restore the original test cell."
        )
    grade = run_tests(
        submission,
        record,
        test_inputs,
        get_accepted_values=lambda index: accepted_values[index],
        signature_source=submission,
        detect_stub=False,
    )
    message = format_homework_result(grade)
    if grade.verdict is not Verdict.CORRECT:
        raise AssertionError(message)
    print(message)


def require_words(answers: object, accepted_options: Sequence[list[str]]) -> None:
    """Assert that each case of a puzzle has an accepted answer.

    Parameters
    ----------
    answers : list of str
        The student's answer to each case, in any letter case.
    accepted_options : list of list of str
        For each case, the options that count as correct.

    Returns
    -------
    None

    Raises
    ------
    AssertionError
        If `answers` is not a list or tuple with one accepted option for each case.

    Examples
    --------
    >>> from justright.exercises.requirements import require_words
    >>> require_words(["Raise", "keep"], [["raise"], ["keep", "lower"]])
    >>> require_words(["lower"], [["raise"]])
    Traceback (most recent call last):
        ...
    AssertionError: The answer to case 1 must be one of ['raise'].
    """
    case_count = len(accepted_options)
    if not isinstance(answers, list | tuple) or len(answers) != case_count:
        raise AssertionError(format_answer_count_error(case_count))
    for index, options in enumerate(accepted_options):
        if not matches_any(answers[index], options):
            raise AssertionError(format_rejected_answer(index + 1, options))
