"""Every chapter's claim markers agree with its tests. No chapter is executed."""

import pytest

from publish.lessons import get_numbered_lesson_names, read_questions
from tests.claims.checks import (
    check_answers,
    check_constants,
    check_decimals,
    check_identifiers,
    read_declarations,
    read_lesson,
)

# The first name is the start page, which makes no claims.
pytestmark = pytest.mark.parametrize("name", get_numbered_lesson_names()[1:])


def test_lesson_and_tests_use_the_same_identifiers(name):
    errors = check_identifiers(read_lesson(name), read_declarations(name))
    assert not errors, "\n".join(errors)


def test_constants_in_claims_equal_the_declared_constants(name):
    errors = check_constants(read_lesson(name), read_declarations(name))
    assert not errors, "\n".join(errors)


def test_every_decimal_is_compared_with_a_computed_value(name):
    errors = check_decimals(read_lesson(name), read_declarations(name))
    assert not errors, "\n".join(errors)


def test_every_correct_answer_is_a_claim(name):
    assert len(read_questions(name)) >= 3
    errors = check_answers(read_lesson(name))
    assert not errors, "\n".join(errors)
