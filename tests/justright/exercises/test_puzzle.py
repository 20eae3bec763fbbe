"""The verdicts of a puzzle."""

import pytest

from helpers import Puzzle
from justright.exercises.verdict import Verdict

RECORD = "options = [*'abc']\ndef make_case(rng, answer): return Case(answer, None, '')"


def test_verdict_follows_the_last_answer_after_a_pass():
    puzzle = Puzzle(RECORD)
    answers = [puzzle.case(number).answer for number in range(1, 7)]
    incorrect_options = set(puzzle.options) - {answers[4]}
    answers[4] = min(incorrect_options)
    verdicts = [puzzle.judge(answers[:count]).verdict for count in (4, 5, 6)]
    assert verdicts == [Verdict.CORRECT, Verdict.INCORRECT_AFTER_PASS, Verdict.CORRECT]


def test_single_option_is_rejected():
    with pytest.raises(ValueError, match="options must have at least 2"):
        Puzzle("options = ['only']\ndef make_case(rng, answer): pass")
