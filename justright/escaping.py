"""Escape user text for HTML output."""

import re
from html import escape

MATH_DELIMITER = re.compile(r"[$\\]")


def escape_html(text: object) -> str:
    """Escape `text`, so that it is rendered neither as markup nor as a formula."""
    # MathJax does not pair delimiters across elements.
    return MATH_DELIMITER.sub(r"<span>\g<0></span>", escape(str(text)))
