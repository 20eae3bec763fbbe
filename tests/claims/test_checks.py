"""The claim checks accept a reworded lesson, and reject a changed number or a missing marker."""

import pytest

from tests.claims.checks import (
    Lesson,
    check_answers,
    check_constants,
    check_decimals,
    check_identifiers,
    collect_declarations,
    compare_quoted_decimals,
)

SOURCE = """\
# Title

With <claim plateau>`noise = 0.5` and five folds, degree 1 ends at 1.72 and 1.80</claim>.

- [ ] It rises.
- [x] <claim falls>It falls.</claim>

```python
x = 1.5
```
"""
COMPUTED_VALUES = (1.7249, 1.7951)


@pytest.mark.claim("plateau", constants=[0.5, 5, 1])
def declare_plateau(assert_quoted):
    pass


@pytest.mark.claim("falls")
def declare_falls():
    pass


def make_lesson(old="", new=""):
    assert old in SOURCE
    return Lesson("lesson.md", SOURCE.replace(old, new))


def run_checks(lesson):
    declarations = collect_declarations("test.py", [declare_plateau, declare_falls])
    return [
        *check_identifiers(lesson, declarations),
        *check_constants(lesson, declarations),
        *check_decimals(lesson, declarations),
        *check_answers(lesson),
    ]


def compare_values(lesson):
    with compare_quoted_decimals(lesson, "plateau") as assert_quoted:
        assert_quoted(*COMPUTED_VALUES)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("ends at 1.72 and", "levels off: the two errors are 1.72\nand, for the other one,"),
        ("five", "5"),
        ("It falls.", "The training error decreases."),
    ],
)
def test_reworded_claim_passes(old, new):
    lesson = make_lesson(old, new)
    assert run_checks(lesson) == []
    compare_values(lesson)


@pytest.mark.parametrize("new", ["1.73 and 1.80", "1.80 and 1.72", "−1.72 and 1.80", "1.72"])
def test_changed_decimal_fails(new):
    with pytest.raises(AssertionError, match="lesson.md:3: claim 'plateau' quotes"):
        compare_values(make_lesson("1.72 and 1.80", new))


@pytest.mark.parametrize(
    ("old", "new"),
    [("degree 1", "degree 2"), ("degree 1", "it"), ("five", "six"), ("five", "one"), ("0.5", "1")],
)
def test_changed_constant_fails(old, new):
    (error,) = run_checks(make_lesson(old, new))
    assert error.startswith("lesson.md:3: claim 'plateau' has constants=")


def test_mismatched_identifier_is_reported_in_both_files():
    lesson_error, test_error = run_checks(make_lesson("claim falls", "claim drops"))
    line_number = declare_falls.__code__.co_firstlineno
    assert lesson_error == "lesson.md:6: no test declares claim 'drops'."
    assert test_error == f"test.py:{line_number}: claim 'falls' is not marked in lesson.md."


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("It rises.", "It rises to 2.5.", "lesson.md:5: the decimal 2.5 is in no claim."),
        ("It falls.", "It falls to 2.5.", "lesson.md:6: claim 'falls' has the decimals ['2.5']"),
        ("[ ]", "[x]", "lesson.md:5: the correct option 'It rises.' must be marked"),
        ("falls.</claim>", "falls</claim> or not.", "lesson.md:6: the correct option"),
        ("x = 1.5", "# <claim falls>It falls.</claim>", "lesson.md:9: claim 'falls' must be in"),
    ],
)
def test_untested_text_is_reported_with_its_line(old, new, expected):
    (error,) = run_checks(make_lesson(old, new))
    assert error.startswith(expected)


def test_omitting_the_call_of_assert_quoted_fails():
    with (
        pytest.raises(AssertionError, match="never called assert_quoted"),
        compare_quoted_decimals(make_lesson(), "plateau"),
    ):
        pass
