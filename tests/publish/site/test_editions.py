"""The <site> and <notebook> tags of a lesson."""

import pytest

from publish.editions import Edition, select_edition


def test_select_edition_keeps_only_the_text_of_that_edition():
    text = "Press <notebook>Enter</notebook><site>Check</site>.\n<site>\n- Tap.\n</site>\n- End."
    assert select_edition(text, Edition.NOTEBOOK) == "Press Enter.\n- End."
    assert select_edition(text, Edition.SITE) == "Press Check.\n- Tap.\n- End."


@pytest.mark.parametrize(
    "text", ["a <site>b", "a</site>", "<site>a</notebook>", "<site><site>a</site></site>"]
)
def test_select_edition_rejects_unmatched_tag(text):
    with pytest.raises(ValueError, match="unclosed or nested"):
        select_edition(text, Edition.SITE)
