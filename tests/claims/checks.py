"""Compare the claims marked in a lesson with the tests that declare them.

Each check_* function returns a list of error messages that start with "file:line: ".
"""

import inspect
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from publish.claims import find_passages, find_unmarked_answers, find_unmarked_decimals
from publish.lessons import LESSONS_DIRECTORY


@dataclass(frozen=True)
class Lesson:
    """A lesson's source with its claim markers. `path` is used only in error messages."""

    path: str
    text: str

    @cached_property
    def passages(self):
        return find_passages(self.text)

    def get_passages(self, identifier):
        return [passage for passage in self.passages if passage.identifier == identifier]

    def get_decimals(self, identifier):
        return [value for passage in self.get_passages(identifier) for value in passage.decimals]

    def get_constants(self, identifier):
        return [value for passage in self.get_passages(identifier) for value in passage.constants]

    def format_location(self, identifier):
        """Return "file:line" for each passage of the claim that has a number."""
        locations = [
            f"{self.path}:{passage.line_number}"
            for passage in self.get_passages(identifier)
            if passage.decimals or passage.constants
        ]
        return ", ".join(locations) or self.path


@dataclass(frozen=True)
class Declaration:
    """The `claim` marker of one test function."""

    location: str
    identifier: str
    constants: list[float]
    uses_assert_quoted: bool


def read_lesson(name):
    text = (LESSONS_DIRECTORY / f"{name}.md").read_text(encoding="utf-8")
    return Lesson(f"lessons/{name}.md", text)


def read_declarations(name):
    module = import_module(f"tests.claims.test_{name}")
    functions = [value for key, value in vars(module).items() if key.startswith("test_")]
    return collect_declarations(f"tests/claims/test_{name}.py", functions)


def collect_declarations(path, functions):
    declarations = []
    for function in functions:
        for marker in getattr(function, "pytestmark", []):
            if marker.name != "claim":
                continue
            (identifier,) = marker.args
            declaration = Declaration(
                location=f"{path}:{function.__code__.co_firstlineno}",
                identifier=identifier,
                constants=list(marker.kwargs.get("constants", [])),
                uses_assert_quoted="assert_quoted" in inspect.signature(function).parameters,
            )
            declarations.append(declaration)
    return declarations


def check_identifiers(lesson, declarations):
    """Check that the prose and the tests use the same identifiers."""
    errors = []
    declared_identifiers = {declaration.identifier for declaration in declarations}
    for passage in lesson.passages:
        location = f"{lesson.path}:{passage.line_number}"
        if passage.identifier not in declared_identifiers:
            errors.append(f"{location}: no test declares claim {passage.identifier!r}.")
        if not passage.is_in_prose:
            errors.append(
                f"{location}: claim {passage.identifier!r} must be in one text cell or prompt."
            )
    for declaration in declarations:
        if not lesson.get_passages(declaration.identifier):
            errors.append(
                f"{declaration.location}: claim {declaration.identifier!r} "
                f"is not marked in {lesson.path}."
            )
    return errors


def check_constants(lesson, declarations):
    """Check that each test declares the constants of its claim, in the lesson's order."""
    errors = []
    for declaration in declarations:
        identifier = declaration.identifier
        constants = lesson.get_constants(identifier)
        if constants != declaration.constants:
            errors.append(
                f"{lesson.format_location(identifier)}: claim {identifier!r} has "
                f"constants={constants}, but {declaration.location} declares "
                f"constants={declaration.constants}."
            )
    return errors


def check_decimals(lesson, declarations):
    """Check that every decimal in the prose is in a claim whose test uses `assert_quoted`."""
    errors = [
        f"{lesson.path}:{decimal.line_number}: the decimal {decimal.text} is in no claim."
        for decimal in find_unmarked_decimals(lesson.text)
    ]
    for declaration in declarations:
        identifier = declaration.identifier
        decimals = lesson.get_decimals(identifier)
        if decimals and not declaration.uses_assert_quoted:
            errors.append(
                f"{lesson.format_location(identifier)}: claim {identifier!r} has the decimals "
                f"{decimals}, but {declaration.location} does not use assert_quoted."
            )
    return errors


def check_answers(lesson):
    """Check that the correct option of every question is a claim."""
    return [
        f"{lesson.path}:{answer.line_number}: the correct option {answer.text!r} "
        "must be marked as a claim, from start to end."
        for answer in find_unmarked_answers(lesson.text)
    ]


@contextmanager
def compare_quoted_decimals(lesson, identifier):
    """Yield `assert_quoted` for one claim, and fail on exit if it was never called."""
    quoted = lesson.get_decimals(identifier)
    prefix = f"{lesson.format_location(identifier)}: claim {identifier!r} quotes {quoted}"
    was_called = False

    def assert_quoted(*values):
        nonlocal was_called
        was_called = True
        assert len(values) == len(quoted), f"{prefix}, but got {len(values)} computed values."
        computed = []
        for value, decimal in zip(values, quoted, strict=True):
            digit_count = len(decimal.partition(".")[2])
            computed.append(f"{value:z.{digit_count}f}")
        assert computed == quoted, f"{prefix}, but the computed values are {computed}."

    yield assert_quoted
    assert was_called or not quoted, f"{prefix}, but the test never called assert_quoted."
