"""A released specification is never deleted, and never changes what it asks for."""

import re
from dataclasses import replace

import pytest

from justright.exercises.spec import ExerciseSpec, SpecKind
from justright.exercises.spec_files import find_spec_paths, read_spec
from publish.released_specs import (
    RELEASED_DIRECTORY,
    describe_incompatibility,
    find_breaking_change,
    freeze_new_specs,
)
from publish.specs import SPEC_DIRECTORY, write_specs
from tests.test_formats import FORMAT_2_NOTEBOOKS, read_code_cells

RELEASED_PATHS = find_spec_paths(RELEASED_DIRECTORY)
EXERCISE = ExerciseSpec("f", SpecKind.EXERCISE, "def f(x): return 2 * x\nexamples = [(0,), (2,)]")
PUZZLE = ExerciseSpec("p", SpecKind.PUZZLE, "options = ['a', 'b', 'c']\nmake_case = None")


@pytest.mark.parametrize("name", RELEASED_PATHS)
def test_released_spec_is_shipped_and_compatible(name):
    path = SPEC_DIRECTORY / f"{name}.toml"
    assert path.exists(), f"Saved notebooks load {name!r}. Restore {path}."
    message = describe_incompatibility(read_spec(path))
    assert message is None, message


def test_every_shipped_spec_is_frozen():
    new_names = find_spec_paths(SPEC_DIRECTORY).keys() - RELEASED_PATHS.keys()
    assert not new_names, "Run `python -m publish.released_specs`, or delete a discarded draft."


def test_frozen_copies_include_every_format_2_record():
    records = set()
    for path in FORMAT_2_NOTEBOOKS.glob("*.ipynb"):
        for cell in read_code_cells(path):
            records.update(re.findall(r"r'''\n(.*)'''\)$", cell.source, re.DOTALL))
    assert len(records) == 39
    assert records <= {read_spec(path).record for path in RELEASED_PATHS.values()}


@pytest.mark.parametrize(
    ("spec", "old", "new", "expected_message"),
    [
        (EXERCISE, "f(x)", "f(x, y=0)", "signature changed from (x) to (x, y=0)"),
        (EXERCISE, "2 * x", "3 * x", "released check rejects the new solution"),
        (EXERCISE, "2 * x\nexamples = [", "x * x\nexamples = [(3,), ", "new check rejects"),
        (PUZZLE, "'a', 'b'", "'b', 'a'", "options changed"),
    ],
)
def test_breaking_change_is_detected(spec, old, new, expected_message):
    edited_spec = replace(spec, record=spec.record.replace(old, new))
    assert expected_message in find_breaking_change(spec, edited_spec)


def test_changed_kind_is_detected():
    assert "kind changed" in find_breaking_change(EXERCISE, replace(PUZZLE, name="f"))


@pytest.mark.parametrize(
    ("spec", "old", "new"),
    [
        (EXERCISE, "(2,)", "(2,), (3,)"),
        (EXERCISE, "2 * x", "x + x"),
        (PUZZLE, "None", "print"),
    ],
    ids=["stricter inputs", "rewritten solution", "redrawn cases"],
)
def test_compatible_change_is_allowed(spec, old, new):
    assert find_breaking_change(spec, replace(spec, record=spec.record.replace(old, new))) is None


def test_freezing_never_replaces_a_frozen_copy(tmp_path):
    write_specs([EXERCISE], tmp_path / "released")
    write_specs([replace(EXERCISE, record="edited"), PUZZLE], tmp_path / "current")
    assert freeze_new_specs(tmp_path / "current", tmp_path / "released") == ["p"]
    assert read_spec(tmp_path / "released" / "f.toml") == EXERCISE
