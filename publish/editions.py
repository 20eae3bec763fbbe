"""Select the passages of a lesson that belong to the notebook or to the site."""

import re
from enum import StrEnum


class Edition(StrEnum):
    """An output of a lesson. `<site>text</site>` puts text in that edition alone."""

    NOTEBOOK = "notebook"
    SITE = "site"


_EDITION_NAMES = "|".join(Edition)
EDITION_TAG = f"</?(?:{_EDITION_NAMES})>"
_PASSAGE_PATTERN = re.compile(rf"<({_EDITION_NAMES})>((?:(?!{EDITION_TAG}).)*)</\1>", re.DOTALL)


def select_edition(text: str, edition: Edition) -> str:
    """Return `text` without its edition tags, and without the passages of the other edition."""

    def select_passage(match: re.Match[str]) -> str:
        return match[2] if match[1] == edition else ""

    # A tag on a line of its own leaves no empty line.
    text = re.sub(rf"(?m)^({EDITION_TAG})\n", r"\1", text)
    text = _PASSAGE_PATTERN.sub(select_passage, text)
    unmatched = re.search(f".*{EDITION_TAG}.*", text)
    if unmatched:
        raise ValueError(f"An edition tag is unclosed or nested in this line: {unmatched[0]}")
    return text
