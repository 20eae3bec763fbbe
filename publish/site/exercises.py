"""Prepare a chapter's exercises and puzzles for grading in its page."""

import ast
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NotRequired, Self, TypedDict

import helpers
from helpers import Puzzle
from publish.exercises import ExerciseSource, PuzzleSource
from publish.site.player_data import Player
from publish.site.pyodide_grader import serialize_feedback
from publish.site.tiles import render_frames

PUZZLE_CASE_COUNT = 12  # A design choice: three times the streak that passes a puzzle.
NUMPY_ONLY_HELPERS = {"ClassificationWorld", "short"}  # These import no other library.


class PuzzleState(TypedDict):
    """A state of a puzzle's state machine, as the JSON that the page's script reads."""

    case: int  # The number of answered cases.
    said: dict[str, str]  # The feedback on the last answer.
    next: NotRequired[list[int]]  # The successor for each option. Absent after the last case.


@dataclass(frozen=True)
class CodeExercise:
    """An exercise that asks for a function."""

    name: str
    stub: str
    record: str | None  # The checker's source. None if it needs a library other than numpy.

    @classmethod
    def from_source(cls, source: ExerciseSource) -> Self:
        """Create the exercise, with a record that imports only the helpers that it uses."""
        code = f"{source.solution}\n\n{source.checker}\n"
        nodes = list(ast.walk(ast.parse(code)))
        referenced_names = {node.id for node in nodes if isinstance(node, ast.Name)}
        helper_names = referenced_names.intersection(helpers.__all__)
        has_third_party_import = any(_is_third_party_import(node) for node in nodes)
        if has_third_party_import or not helper_names <= NUMPY_ONLY_HELPERS:
            return cls(source.name, source.stub, record=None)
        imports = "".join(f"from helpers import {name}\n" for name in sorted(helper_names))
        return cls(source.name, source.stub, record=f"import numpy as np\n{imports}{code}")


@dataclass(frozen=True)
class PuzzleExercise:
    """A puzzle. It needs scikit-learn, so the build renders its cases and grades every answer."""

    name: str
    options: list[str]
    cases: list[Player]
    states: list[PuzzleState]

    @classmethod
    def from_source(cls, source: PuzzleSource, frame_directory: Path, case_count: int) -> Self:
        """Create the puzzle, and write the tiles of its first `case_count` cases."""
        puzzle = Puzzle(source.record)
        cases = []
        for case_number in range(1, case_count + 1):
            figure = puzzle.case(case_number).figure
            frames = list(render_frames(figure, {}, frame_directory))
            cases.append(Player.from_frames(figure, {}, frames))
        return cls(source.name, puzzle.options, cases, make_puzzle_states(puzzle, case_count))


def make_puzzle_states(puzzle: Puzzle, case_count: int) -> list[PuzzleState]:
    """Grade every sequence of answers, and merge the sequences that get the same feedback.

    Browsers store an index into the result, so its order must never change.
    """
    states = [_make_state(puzzle, [])]
    answers_by_state: dict[int, list[str]] = {0: []}
    for _ in range(case_count):
        previous_answers_by_state = answers_by_state
        answers_by_state = {}
        for state_index, previous_answers in previous_answers_by_state.items():
            successor_indices = []
            for option in puzzle.options:
                answers = [*previous_answers, option]
                # The feedback includes the streak, so equal states have equal successors.
                successor = _make_state(puzzle, answers)
                if successor not in states:
                    states.append(successor)
                successor_index = states.index(successor)
                successor_indices.append(successor_index)
                answers_by_state[successor_index] = answers
            states[state_index]["next"] = successor_indices
    return states


def _make_state(puzzle: Puzzle, answers: list[str]) -> PuzzleState:
    return PuzzleState(case=len(answers), said=serialize_feedback(puzzle.judge(answers)))


def _is_third_party_import(node: ast.AST) -> bool:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = [node.module or ""]
    else:
        return False
    return any(module.partition(".")[0] not in sys.stdlib_module_names for module in modules)
