"""The preparation of exercises and puzzles for a page."""

import json
from hashlib import sha256

import pytest

from helpers import Puzzle
from publish.exercises import ExerciseSource
from publish.lessons import get_numbered_lesson_names, read_numbered_exercises
from publish.site.exercises import PUZZLE_CASE_COUNT, CodeExercise, make_puzzle_states

# SHA-256 prefixes of the transition tables that release 83951c2 generates. Browsers store a
# puzzle's state as an index, so each index must keep its meaning.
RELEASED_DIGESTS = {
    "polynomial_overfitting_puzzle": "2110787a490bf8f0",
    "learning_curves_puzzle": "0368f5f5f6883447",
    "bias_variance_puzzle": "6ae87ebefae12359",
    "bayes_classifier_puzzle": "80a83e2e60e0f936",
    "knn_puzzle": "206f401421cc2add",
    "cross_validation_puzzle": "a54564e040ca5b16",
    "regularization_puzzle": "6bbdb0dc623f5d1e",
    "your_own_data_puzzle": "0c6fd3330b2fec6e",
    "other_models_puzzle": "350272ea0851f753",
}


@pytest.mark.parametrize("name", RELEASED_DIGESTS)
def test_puzzle_transitions_match_the_release(name):
    # The transitions depend on the options only, so the slow cases are not computed.
    record = f"options = {Puzzle.load(name).options}\n"
    record += "def make_case(rng, answer): return Case(answer, None, '')"
    states = make_puzzle_states(Puzzle(record), PUZZLE_CASE_COUNT)
    transitions = [state.get("next", []) for state in states]
    assert sha256(json.dumps(transitions).encode()).hexdigest()[:16] == RELEASED_DIGESTS[name]


def test_at_most_a_third_of_the_exercises_need_a_notebook():
    sources = []
    for name in get_numbered_lesson_names()[1:]:
        sources.extend(read_numbered_exercises(name).values())
    code_sources = [source for source in sources if isinstance(source, ExerciseSource)]
    notebook_only = [
        source for source in code_sources if not CodeExercise.from_source(source).record
    ]
    assert len(notebook_only) <= len(sources) / 3
