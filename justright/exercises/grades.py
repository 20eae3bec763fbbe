"""The results of grading, as data. `feedback` converts them to text."""

from dataclasses import dataclass
from enum import Enum, auto

from justright.exercises.execution import CallResult, Function
from justright.exercises.verdict import Verdict


class FailureKind(Enum):
    """The reason why a submitted function did not pass."""

    UNEDITED_STUB = auto()
    # The record supplies the message for these two.
    RECORD_ADVICE = auto()
    KNOWN_MISTAKE = auto()
    # The function raised an exception.
    XOR_USED_AS_POWER = auto()
    UNDEFINED_NAME = auto()
    OTHER_EXCEPTION = auto()
    # The function returned an incorrect value.
    PRINTED_INSTEAD_OF_RETURNED = auto()
    NO_RETURN_VALUE = auto()
    RETURNED_STRING = auto()
    RETURNED_ITERATOR = auto()
    WRONG_SIZE = auto()
    WRONG_VALUE = auto()


@dataclass(frozen=True)
class FailedCall:
    """The first call of a submission whose result was not accepted.

    Attributes
    ----------
    submission : callable
        The learner's function.
    arguments : dict
        The inputs, by parameter name.
    actual : CallResult
        The result of the call.
    expected : object
        The value that the solution returns.
    """

    submission: Function
    arguments: dict[str, object]
    actual: CallResult
    expected: object


@dataclass(frozen=True)
class Grade:
    """The result of grading a function.

    Attributes
    ----------
    verdict : Verdict
        CORRECT, INCORRECT or NOT_ATTEMPTED.
    input_count : int
        The number of test inputs, including those after a failure.
    failure_kind : FailureKind or None
        None if the submission passed.
    failed_call : FailedCall or None
        None if the submission passed, or was rejected before any comparison.
    record_message : str
        The record's message for RECORD_ADVICE and KNOWN_MISTAKE. Otherwise empty.
    """

    verdict: Verdict
    input_count: int
    failure_kind: FailureKind | None = None
    failed_call: FailedCall | None = None
    record_message: str = ""


@dataclass(frozen=True)
class PuzzleGrade:
    """The result of grading a non-empty list of answers to a puzzle.

    Attributes
    ----------
    case_number : int
        The number of the last answered case, from 1.
    expected_answer : str
        The correct option for that case.
    explanation : str
        Why that option is correct.
    streak : int
        The number of consecutive correct answers at the end of the list.
    required_streak : int
        The streak that passes the puzzle.
    has_passed : bool
        Whether any streak in the list reached `required_streak`.
    """

    case_number: int
    expected_answer: str
    explanation: str
    streak: int
    required_streak: int
    has_passed: bool

    @property
    def is_last_answer_correct(self) -> bool:
        """Whether the answer to case `case_number` is correct."""
        return self.streak > 0

    @property
    def verdict(self) -> Verdict:
        """The verdict on the last answer."""
        if self.is_last_answer_correct:
            return Verdict.CORRECT if self.has_passed else Verdict.IN_PROGRESS
        return Verdict.INCORRECT_AFTER_PASS if self.has_passed else Verdict.INCORRECT
