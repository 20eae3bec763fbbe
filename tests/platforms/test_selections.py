"""The selections still match the test suite. This file needs no other platform."""

import re

import pytest

from publish.lessons import PROJECT_ROOT
from tests.platforms import selections


def test_every_pattern_matches_a_path():
    assert selections.find_test_paths(selections.COLAB_PATTERNS + selections.WINDOWS_PATTERNS)


@pytest.mark.parametrize(
    "keyword", [selections.SYMLINK_TEST, selections.SOCKET_OPTION_TEST, selections.NBGRADER_TEST]
)
def test_keyword_matches_a_test_name(keyword):
    sources = [path.read_text("utf-8") for path in PROJECT_ROOT.glob("tests/**/test_*.py")]
    assert any(re.search(rf"def \w*{keyword}", source) for source in sources)
