"""Grading and feedback, on submissions as learners write them."""

from contextlib import suppress

import numpy as np
import pytest

from helpers import Exercise
from justright.exercises.grades import FailureKind
from justright.exercises.verdict import Verdict
from publish.lessons import read_exercises


def make_checker(lesson_name, exercise_name):
    records = {exercise.name: exercise.record for exercise in read_exercises(lesson_name)}
    return Exercise(exercise_name, records[exercise_name])


def compute_posteriors(priors, densities):
    return priors * densities / (priors @ densities)


@pytest.fixture
def checker():
    return make_checker("04_bayes_classifier", "posteriors")


@pytest.mark.parametrize(
    "convert", [list, tuple, np.array, np.float32, lambda array: array[:, None]]
)
def test_grader_accepts_any_container(checker, convert):
    def submission(priors, densities):
        return convert(compute_posteriors(priors, densities))

    assert checker.judge(submission).verdict == Verdict.CORRECT


def test_grader_identifies_a_known_mistake_and_reports_the_smallest_input(checker):
    def submission(priors, densities):
        return [density / sum(densities) for density in densities]

    assert checker.grader.grade_submission(submission).failure_kind is FailureKind.KNOWN_MISTAKE
    verdict, advice, details = checker.judge(submission)
    assert verdict == Verdict.INCORRECT
    assert "forgot the priors" in advice
    assert "priors = array([0.9, 0.1])" in details
    assert "came back: [0.25, 0.7" in details
    assert "expected:  array([0.75, 0.25])" in details


@pytest.mark.parametrize(
    ("submission", "expected_kind", "expected_advice"),
    [
        (
            lambda priors, densities: print(compute_posteriors(priors, densities)),
            FailureKind.PRINTED_INSTEAD_OF_RETURNED,
            "prints instead of returning",
        ),
        (lambda priors, densities: None, FailureKind.NO_RETURN_VALUE, "returns nothing"),
        (lambda priors, densities: 0.123, FailureKind.WRONG_SIZE, "should return 2 number"),
        (lambda priors, densities: "0.75", FailureKind.RETURNED_STRING, "text"),
        (lambda priors, densities: [1, [2, 3]], FailureKind.WRONG_VALUE, "differs"),
        (lambda priors, densities: priors * np.nan, FailureKind.WRONG_VALUE, "differs"),
        (lambda priors, densities: iter(priors), FailureKind.RETURNED_ITERATOR, "generator"),
        (
            lambda priors, densities: (prior for prior in priors),
            FailureKind.RETURNED_ITERATOR,
            "generator",
        ),
        (lambda priors: priors, FailureKind.OTHER_EXCEPTION, "stopped with an error"),
        (
            lambda priors, densities: (priors * densities) ^ 2,
            FailureKind.XOR_USED_AS_POWER,
            "Write ** for a power",
        ),
        (lambda priors, densities: eval("Np"), FailureKind.UNDEFINED_NAME, "capitals"),
    ],
)
def test_grader_classifies_a_failure(checker, submission, expected_kind, expected_advice):
    assert checker.grader.grade_submission(submission).failure_kind is expected_kind
    feedback = checker.judge(submission)
    assert feedback.verdict == Verdict.INCORRECT
    assert expected_advice in feedback.advice


def test_feedback_locates_an_exception_in_the_submission(checker):
    def submission(priors, densities):
        return np.stack([priors, densities[:1]])

    details = checker.judge(submission).details
    assert "ValueError" in details
    assert "return np.stack([priors, densities[:1]])" in details
    assert "site-packages" not in details


def test_mutated_arguments_do_not_affect_later_checks(checker):
    def compute_in_place(priors, densities):
        priors *= densities
        return priors / priors.sum()

    for submission in compute_in_place, compute_in_place, checker.solution:
        assert checker.judge(submission).verdict == Verdict.CORRECT


@pytest.mark.parametrize("row_step", [1, -1])
@pytest.mark.parametrize("compare", [np.greater, np.greater_equal])
def test_grader_accepts_either_side_of_a_tie(row_step, compare):
    def submission(X, y, query, K):
        distances = np.linalg.norm(X[::row_step] - query, axis=1)
        nearest_indices = np.argsort(distances, kind="stable")[:K]
        return compare(y[::row_step][nearest_indices].mean(), 0.5)

    assert make_checker("05_knn", "knn_label").judge(submission).verdict == Verdict.CORRECT


def test_feedback_shows_the_advice_of_observe():
    checker = make_checker("05_knn", "my_figure")
    assert "no slider" in checker.judge(checker.solution.function).advice


def test_displayed_feedback_escapes_html(checker, monkeypatch):
    bundles = []
    monkeypatch.setattr(
        "justright.exercises.checker.display", lambda bundle, raw: bundles.append(bundle)
    )
    checker(lambda priors, densities: "<script>")
    html = bundles[0]["text/html"]
    assert "&lt;script&gt;" in html
    assert "<script>" not in html


def test_grader_compares_strings_without_case_or_surrounding_whitespace():
    record = "name = lambda gap: ['fine', 'overfit'][gap > 1]\nexamples = [(0,), (2,)]"
    checker = Exercise("name", record)
    assert checker.judge(lambda gap: " Overfit" if gap else "fine").verdict == Verdict.CORRECT
    assert checker.judge(lambda gap: "fine").verdict == Verdict.INCORRECT
    assert checker.judge(lambda gap: 0).verdict == Verdict.INCORRECT


def test_hard_coded_examples_fail_on_a_small_generated_input(checker):
    values_by_priors = {
        priors.tobytes(): checker.solution(priors, densities)
        for priors, densities in checker.grader.examples
    }

    def submission(priors, densities):
        return values_by_priors.get(priors.tobytes(), densities / densities.sum())

    verdict, advice, details = checker.judge(submission)
    assert verdict == Verdict.INCORRECT
    assert advice not in checker.grader.record.mistakes.values()
    assert len(details) < 300


def test_feedback_shows_stdout_with_an_exception(checker):
    def submission(priors, densities):
        print("before the exception")
        raise KeyError

    assert "before the exception" in checker.judge(submission).details


def test_output_limit_stops_an_infinite_loop_that_catches_exceptions(checker):
    def submission(priors, densities):
        while True:
            with suppress(Exception):
                print("again")

    assert "never stop" in checker.judge(submission).details


IDENTITY_RECORD = "def identity(x): return x\nexamples = [(1,)]"


@pytest.mark.parametrize("value", [10**400, 1 + 5j], ids=["huge", "complex"])
def test_value_that_float_cannot_hold_is_incorrect(value):
    assert Exercise("identity", IDENTITY_RECORD).judge(lambda x: value)[0] == Verdict.INCORRECT


@pytest.mark.parametrize(
    ("value", "expected"), [(19.999999999999996, "20.0"), (10.000012345678901, "10.0000123457")]
)
def test_feedback_rounds_a_long_float_as_a_whole(value, expected):
    details = Exercise("identity", IDENTITY_RECORD).judge(lambda x: value)[2]
    assert f"came back: {expected}\n" in details


@pytest.mark.parametrize("expression", ["{'a': x}", "{x, 5}", "(x, [x, x])", "[{'a': x}]"])
def test_non_array_result_is_compared_by_item(expression):
    exercise = Exercise("wrap", f"def wrap(x): return {expression}\nexamples = [(1,), (2,)]")
    assert exercise.judge(exercise.solution)[0] == Verdict.CORRECT
    assert exercise.judge(lambda x: exercise.solution(x + 1))[0] == Verdict.INCORRECT
    assert exercise.judge(lambda x: np.array([x, x]))[0] == Verdict.INCORRECT
