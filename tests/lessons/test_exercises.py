"""Every exercise's check accepts its solution, and rejects its stub, mistakes and mutants."""

import pytest

from devtools.mutants import FIXED_INPUTS_VARIABLE, generate_mutants
from helpers import Exercise, Puzzle
from justright.exercises.grader import Grader
from justright.exercises.puzzle import REQUIRED_STREAK
from justright.exercises.verdict import Verdict
from publish.lessons import (
    get_lesson_names,
    get_numbered_lesson_names,
    read_exercises,
    read_puzzles,
)

# docs/editing.md documents these minimums.
MIN_EXAMPLE_COUNT = 3
MIN_GENERATED_INPUT_COUNT = 8
MIN_MUTANT_COUNT = 5
MIN_OPTION_COUNT = 3
TESTED_CASE_COUNT = 12

SOURCES_BY_TEST_ID = {
    f"{lesson_name[:3]}{source.name}": source
    for lesson_name in get_lesson_names()
    for source in read_exercises(lesson_name)
}


@pytest.fixture(params=SOURCES_BY_TEST_ID)
def source(request):
    return SOURCES_BY_TEST_ID[request.param]


def define_function(code, function_name, global_variables):
    namespace = dict(global_variables)
    exec(code, namespace)
    return namespace[function_name]


def test_solution_is_correct_and_stub_is_not_attempted(source):
    checker = Exercise(source.name, source.record)
    example_count = len(checker.grader.examples)
    assert example_count >= MIN_EXAMPLE_COUNT
    assert len(checker.grader.test_inputs) >= example_count + MIN_GENERATED_INPUT_COUNT
    assert checker.judge(checker.solution).verdict == Verdict.CORRECT
    stub = define_function(source.stub, source.name, {})
    assert checker.judge(stub).verdict == Verdict.NOT_ATTEMPTED


def test_each_known_mistake_gets_its_own_message(source):
    checker = Exercise(source.name, source.record)
    mistakes = checker.grader.record.mistakes
    assert mistakes
    for mistake, message in mistakes.items():
        assert checker.judge(mistake)[:2] == (Verdict.INCORRECT, message)


def test_only_mutants_listed_as_harmless_pass(source):
    grader = Grader(source.spec)
    grader.record.mistakes.clear()  # Identifying a mistake is slow, and has its own test.
    first_example = grader.examples[0]
    namespace = grader.record.namespace | {FIXED_INPUTS_VARIABLE: first_example}
    # With `observe`, the inputs need not correspond to the function's parameters.
    fixed_input_count = 0 if "observe" in namespace else len(first_example)
    mutants = list(generate_mutants(source.solution, fixed_input_count))
    surviving_mutants = set()
    for mutant in mutants:
        submission = define_function(mutant.source, source.name, namespace)
        if grader.grade_submission(submission).verdict == Verdict.CORRECT:
            surviving_mutants.add(mutant.description)
    assert len(mutants) >= MIN_MUTANT_COUNT
    assert surviving_mutants == set(namespace.get("harmless", {}))


@pytest.mark.parametrize("lesson_name", get_numbered_lesson_names()[1:])
@pytest.mark.wide
def test_puzzle_has_distinct_cases_and_rejects_a_constant_answer(lesson_name):
    (source,) = read_puzzles(lesson_name)
    puzzle = Puzzle(source.record)
    cases = [puzzle.case(number) for number in range(1, TESTED_CASE_COUNT + 1)]
    answers = [case.answer for case in cases]
    images = [case.figure.render()[0] for case in cases]
    assert len(puzzle.options) >= MIN_OPTION_COUNT
    assert set(answers) == set(puzzle.options)
    assert len({image.tobytes() for image in images}) == TESTED_CASE_COUNT
    assert all(case.truth for case in cases)

    assert puzzle.judge([]).verdict == Verdict.NOT_ATTEMPTED
    assert puzzle.judge(answers[:REQUIRED_STREAK]).verdict == Verdict.CORRECT
    assert puzzle.judge(answers[: REQUIRED_STREAK - 1]).verdict == Verdict.IN_PROGRESS
    for option in puzzle.options:
        assert puzzle.judge([option] * TESTED_CASE_COUNT).verdict != Verdict.CORRECT

    image_with_other_seed, _ = Puzzle(source.record, seed=1).case(1).figure.render()
    assert image_with_other_seed != images[0]
