import pytest

from publish.claims import (
    UnmarkedText,
    find_passages,
    find_unmarked_decimals,
    strip_claim_markers,
)

SOURCE = '''\
A <claim text>text cell</claim> with 1.1, `9.9`, [9.9](page.md) and figures 9.8 and 9.9.

| Table | <claim table>cell</claim> |

<!-- #region tags=["question"] -->
- [x] <claim option>An option.</claim>
  Its explanation has 2.2.
<!-- #endregion -->

```python tags=["exercise"]
"""Title

A <claim prompt>prompt</claim> with 3.3.

    print(9.9)

Hint: A <claim hint>hint</claim> with 9.9.
"""
x = 9.9
```
'''


def test_strip_claim_markers_removes_only_the_markers():
    text = "- [x] <claim a-1>Two\nlines.</claim> <site><claim b>x < y</claim></site>\n"
    assert strip_claim_markers(text) == "- [x] Two\nlines. <site>x < y</site>\n"


@pytest.mark.parametrize(
    "line",
    [
        "<claim a>unclosed",
        "unopened</claim>",
        "<claim>no identifier</claim>",
        "<claim Not_Valid>text</claim>",
        "<claim empty></claim>",
        "<claim a>outer <claim b>inner</claim></claim>",
    ],
)
def test_strip_claim_markers_rejects_an_invalid_marker(line):
    with pytest.raises(ValueError, match="on line 2 "):
        strip_claim_markers(f"<claim valid>text</claim>\n{line}\n")


def test_find_passages_reports_lines_and_whether_in_prose():
    actual = [
        (passage.identifier, passage.line_number, passage.is_in_prose)
        for passage in find_passages(SOURCE)
    ]
    assert actual == [
        ("text", 1, True),
        ("table", 3, True),
        ("option", 6, True),
        ("prompt", 13, True),
        ("hint", 17, False),
    ]


@pytest.mark.parametrize(
    ("text", "decimals", "constants"),
    [
        ("0.80 at `prior = 0.5`, then −1.5.", ("0.80", "-1.5"), (0.5,)),
        ("4,177 rows, degrees 1, 3 and −2, folds 1-5", (), (4177, 1, 3, -2, 1, 5)),
        ("Nine times in ten, or often half", (), (9, 10, 0.5)),
        ("the two agree on the purple one", (), ()),
        ("as in figure 2.9", (), (2.9,)),
    ],
)
def test_find_passages_separates_decimals_from_constants(text, decimals, constants):
    (passage,) = find_passages(f"<claim a1>{text}</claim>")
    assert passage.decimals == decimals
    assert passage.constants == constants


def test_find_unmarked_decimals_ignores_code_links_citations_and_hints():
    expected = [UnmarkedText(1, "1.1"), UnmarkedText(7, "2.2"), UnmarkedText(13, "3.3")]
    assert find_unmarked_decimals(SOURCE) == expected
