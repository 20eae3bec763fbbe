"""Grade a submitted function. The notebook, the site and homework all use `run_tests`."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from justright.exercises.comparison import are_results_equivalent, count_elements, matches_any
from justright.exercises.execution import CallResult, Function
from justright.exercises.exercise_record import Advice, ExerciseRecord, Inputs
from justright.exercises.grades import FailedCall, FailureKind, Grade
from justright.exercises.spec import ExerciseSpec
from justright.exercises.verdict import Verdict

CHAPTER_SEED = 0  # Generates the inputs in the chapters and on the site. Homework uses another.
# Neither numpy nor Python has an exception type for an unsupported operator.
XOR_ERROR_PATTERN = re.compile(r"bitwise_xor|for \^")


class Grader:
    """Grades submissions against the solution in a specification.

    Parameters
    ----------
    spec : ExerciseSpec
        Its record defines the test inputs, and a solution whose name is `spec.name`.

    Attributes
    ----------
    record : ExerciseRecord
        The executed record.
    solution : callable
        The reference implementation.
    examples : list of tuple
        The inputs that the record lists explicitly.
    """

    def __init__(self, spec: ExerciseSpec) -> None:
        self.record = ExerciseRecord(spec.record)
        self.solution: Function = self.record.namespace[spec.name]
        self.examples = self.record.examples

    @cached_property
    def test_inputs(self) -> list[Inputs]:
        """The examples, followed by the generated inputs."""
        return [*self.examples, *self.record.generate_inputs(CHAPTER_SEED)]

    def compute_accepted_values(self, inputs: Inputs) -> list[object]:
        """Return the solution's value for `inputs`, followed by any other correct values."""
        result = self.record.run_function(self.solution, inputs)
        if result.error is not None:
            raise RuntimeError(
                f"The exercise's solution raised {type(result.error).__name__} on a test input. "
                "Correct the solution or the inputs in the record."
            ) from result.error
        return [result.value, *self.record.compute_alternative_answers(inputs)]

    def grade_submission(self, submission: Function) -> Grade:
        """Test `submission`, and identify a failure as a known mistake where possible."""
        grade = run_tests(
            submission,
            self.record,
            self.test_inputs,
            get_accepted_values=lambda index: self.compute_accepted_values(self.test_inputs[index]),
            signature_source=self.solution,
            detect_stub=True,
        )
        if grade.failed_call is None:
            return grade
        message = self._find_mistake_message(submission)
        if not message:
            return grade
        return replace(grade, failure_kind=FailureKind.KNOWN_MISTAKE, record_message=message)

    def _find_mistake_message(self, submission: Function) -> str | None:
        """Return the message of the first mistake that behaves as `submission` on every input."""
        candidates = list(self.record.mistakes)
        has_any_call_succeeded = False
        for inputs in self.test_inputs:
            actual = self.record.run_function(submission, inputs)
            if actual.error is None:
                has_any_call_succeeded = True
            candidates = [
                mistake
                for mistake in candidates
                if are_results_equivalent(actual, self.record.run_function(mistake, inputs))
            ]
            if not candidates:
                return None
        if not has_any_call_succeeded:  # Equal exception types alone do not identify a mistake.
            return None
        return self.record.mistakes[candidates[0]]


def run_tests(
    submission: Function,
    record: ExerciseRecord,
    test_inputs: Sequence[Inputs],
    *,
    get_accepted_values: Callable[[int], Sequence[object]],
    signature_source: Function,
    detect_stub: bool,
) -> Grade:
    """Call `submission` on each input, and stop at the first failure.

    Parameters
    ----------
    submission : callable
        The learner's function.
    record : ExerciseRecord
        Determines how the function is called.
    test_inputs : sequence of tuple
        The arguments of each call.
    get_accepted_values : callable
        Maps an index of `test_inputs` to the correct values. A failure reports the first of them.
        It is called lazily, so an unedited stub does not run the solution.
    signature_source : callable
        The function whose parameter names label the inputs of a failed call.
    detect_stub : bool
        Whether a function that only returns ``...`` is NOT_ATTEMPTED instead of INCORRECT.

    Returns
    -------
    Grade
    """
    input_count = len(test_inputs)
    for index, inputs in enumerate(test_inputs):
        actual = record.run_function(submission, inputs)
        if isinstance(actual.value, Advice):
            return Grade(
                Verdict.INCORRECT,
                input_count,
                FailureKind.RECORD_ADVICE,
                record_message=actual.value,
            )
        if detect_stub and actual.value is ... and not actual.stdout:
            return Grade(Verdict.NOT_ATTEMPTED, input_count, FailureKind.UNEDITED_STUB)
        accepted_values = get_accepted_values(index)
        if actual.error is None and matches_any(actual.value, accepted_values):
            continue
        expected = accepted_values[0]
        arguments = dict(zip(record.get_input_names(signature_source), inputs, strict=False))
        failed_call = FailedCall(submission, arguments, actual, expected)
        failure_kind = classify_failure(actual, expected)
        return Grade(Verdict.INCORRECT, input_count, failure_kind, failed_call)
    return Grade(Verdict.CORRECT, input_count)


def classify_failure(actual: CallResult, expected: object) -> FailureKind:
    """Return the most specific reason why `actual` does not match `expected`."""
    if actual.error is not None:
        return classify_exception(actual.error)
    if actual.value is None or actual.value is ...:
        if actual.stdout:
            return FailureKind.PRINTED_INSTEAD_OF_RETURNED
        return FailureKind.NO_RETURN_VALUE
    if isinstance(actual.value, str) and not isinstance(expected, str):
        return FailureKind.RETURNED_STRING
    if isinstance(actual.value, Iterator):
        return FailureKind.RETURNED_ITERATOR
    if _have_different_sizes(actual.value, expected):
        return FailureKind.WRONG_SIZE
    return FailureKind.WRONG_VALUE


def classify_exception(error: BaseException) -> FailureKind:
    """Return the kind of an exception that a learner's code raised."""
    if isinstance(error, TypeError) and XOR_ERROR_PATTERN.search(str(error)):
        return FailureKind.XOR_USED_AS_POWER
    if isinstance(error, NameError):
        return FailureKind.UNDEFINED_NAME
    return FailureKind.OTHER_EXCEPTION


def _have_different_sizes(actual: object, expected: object) -> bool:
    try:
        return count_elements(actual) != count_elements(expected)
    except ValueError:  # A ragged sequence has no size.
        return False
