"""The cells of a generated homework assignment."""

import re

import pytest

from publish.assignments import PUZZLE_CASE_COUNT, make_assignment
from publish.lessons import get_numbered_lesson_names

SEED = 4711
SOLUTION_REGION = re.compile(r"### BEGIN SOLUTION.*### END SOLUTION", re.DOTALL)


def make_cell_sources(seed):
    return [cell.source for cell in make_assignment("01_polynomial_overfitting", seed).cells]


@pytest.mark.parametrize("lesson_name", get_numbered_lesson_names()[1:])
def test_assignment_accepts_solutions_and_rejects_stubs(lesson_name):
    notebook = make_assignment(lesson_name, SEED)
    setup_cell, *task_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    namespace = {}
    exec(setup_cell.source, namespace)
    assert len(task_cells) >= 6
    for answer_cell, test_cell in zip(task_cells[::2], task_cells[1::2], strict=True):
        stub = SOLUTION_REGION.sub("return ...", answer_cell.source)
        visible_test = test_cell.source.partition("### BEGIN")[0]
        with pytest.raises(AssertionError):
            exec(f"{stub}\n{visible_test}", namespace)
        exec(f"{answer_cell.source}\n{test_cell.source}", namespace)


def test_seed_determines_the_hidden_inputs_and_the_puzzle_cases():
    sources = make_cell_sources(seed=1)
    assert make_cell_sources(seed=1) == sources
    source_pairs = zip(sources, make_cell_sources(seed=2), strict=True)
    changed_sources = [source for source, other_source in source_pairs if source != other_source]
    assert sum("HIDDEN" in source for source in changed_sources) >= 3
    assert sum(source.startswith("**Case") for source in changed_sources) == PUZZLE_CASE_COUNT
