"""Loading a checker from a specification file, and from an inline record."""

import re

import pytest

from helpers import Exercise, Puzzle
from justright.exercises.spec import ExerciseSpec
from justright.exercises.spec_files import SPEC_DIRECTORY_ENV_VAR
from justright.exercises.verdict import Verdict
from publish.lessons import PROJECT_ROOT


def test_loaded_and_inline_checkers_have_equal_specs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loaded = Exercise.load("mse")
    assert loaded.spec == Exercise("mse", loaded.spec.record).spec
    assert (
        loaded.judge(lambda y, predictions: ((y - predictions) ** 2).mean()).verdict
        == Verdict.CORRECT
    )
    assert Puzzle.load("knn_puzzle").options == ["raise", "lower", "standardize"]


def test_documented_inline_record_grades_submissions():
    text = (PROJECT_ROOT / "docs" / "editing.md").read_text("utf-8")
    section = text.partition("### In a notebook of your own")[2]
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], namespace)
    checker = namespace["check_double"]
    assert isinstance(checker.spec, ExerciseSpec)
    assert checker.judge(lambda x: ...).verdict == Verdict.NOT_ATTEMPTED
    assert checker.judge(lambda x: x + x).verdict == Verdict.CORRECT
    assert checker.judge(lambda x: x**2)[:2] == (Verdict.INCORRECT, "That is the square.")


@pytest.mark.parametrize(
    ("load", "name", "message"),
    [
        (Exercise.load, "mse2", "no exercise named 'mse2'.*\nDid you mean 'mse'"),
        (Exercise.load, "../exercises/mse", "no exercise named"),
        (Exercise.load, len, "name must be a string"),
        (Exercise.load, "knn_puzzle", r"Use Puzzle.load\('knn_puzzle'\)"),
        (Puzzle.load, "mse", r"Use Exercise.load\('mse'\)"),
        (Puzzle.load, "judgement", "no puzzle named 'judgement'"),
    ],
)
def test_load_rejects_an_invalid_name(load, name, message):
    with pytest.raises(ValueError, match=message):
        load(name)


@pytest.mark.parametrize("content", [b"name = ", b'name = "mse"', b"\xff"])
def test_load_names_a_corrupt_file(tmp_path, monkeypatch, content):
    monkeypatch.setenv(SPEC_DIRECTORY_ENV_VAR, str(tmp_path))
    (tmp_path / "mse.toml").write_bytes(content)
    with pytest.raises(ValueError, match="mse.toml is not a valid specification"):
        Exercise.load("mse")
