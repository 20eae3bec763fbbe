"""Convert LaTeX to MathML that can wrap on a narrow screen.

Browsers never break a line inside `<math>`. So a formula is split at wide spaces into clauses,
and each clause into segments, each of which becomes one `<math>` element.
"""

from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

BREAK_BEFORE_OPERATORS = {"=", "≈", "+", "≥", "≤"}
CLAUSE_SEPARATOR_WIDTHS = {"1em", "2em"}  # \quad and \qquad.
MAX_UNBROKEN_WIDTH = 25  # In characters. A heuristic: a longer inline formula overflows a phone.
SCRIPT_SCALE = 0.7  # Approximately MathML's font scale for subscripts and superscripts.
STACKED_TAGS = {"mfrac", "mover", "munder", "munderover", "mtable"}
SCRIPT_TAGS = {"msub", "msup", "msubsup"}
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"

Segment = list[Element]
Clause = list[Segment]


def render_inline_formula(latex: str) -> str:
    """Return the HTML of a formula inside a sentence."""
    elements = _parse_latex(latex, display="inline")
    if _estimate_total_width(elements) <= MAX_UNBROKEN_WIDTH:
        return _serialize_segment(elements)
    clause_markups = []
    for clause in _split_into_clauses(elements):
        clause_markups.append("<wbr>".join(_serialize_segment(segment) for segment in clause))
    return " ".join(clause_markups)


def render_display_formula(latex: str) -> str:
    """Return the HTML of a block formula. The style sheet scales it by its widest segment."""
    markup = ""
    max_width = 0.0
    for clause in _split_into_clauses(_parse_latex(latex, display="block")):
        segment_markups = [_serialize_segment(segment, displaystyle="true") for segment in clause]
        markup += f'<span class="clause">{"".join(segment_markups)}</span>'
        max_width = max(max_width, *map(_estimate_total_width, clause))
    style = f"--character-count: {max_width:.0f}"
    return f'<span class="formula" tabindex="0" style="{style}">{markup}</span>'


def _parse_latex(latex: str, display: str) -> list[Element]:
    # The converter implements the `aligned` environment only under the name `align*`.
    (row,) = convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)
    for element in row.iter():
        element.text = unescape(element.text or "")
        if element.text.startswith("\\"):
            raise ValueError(f"The site cannot typeset the command {element.text} in: {latex}")
        if element.text == "^":  # The ASCII caret is too large for an accent.
            element.text = "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}"
        if element.get("minsize") == "1.2em":  # Chromium sets \big) too low under an exponent.
            element.attrib = {"stretchy": "false"}
    return list(row)


def _split_into_clauses(elements: list[Element]) -> list[Clause]:
    """Start a segment before an operator and after a word, but never inside brackets."""
    clauses: list[Clause] = [[[]]]
    bracket_depth = 0
    for element in elements:
        clause = clauses[-1]
        text = "".join(element.itertext())
        can_break = bracket_depth == 0
        if can_break and _is_clause_separator(element):
            clauses.append([[]])
        elif can_break and element.tag == "mo" and text in BREAK_BEFORE_OPERATORS:
            element.set("form", "infix")  # Keeps its spacing at the start of a segment.
            clause.append([element])
        elif can_break and element.tag == "mtext":
            _append_words(clause, text)
        else:
            clause[-1].append(element)
            bracket_depth += sum(text.count(bracket) for bracket in "([{")
            bracket_depth -= sum(text.count(bracket) for bracket in ")]}")
    return clauses


def _is_clause_separator(element: Element) -> bool:
    return element.tag == "mspace" and element.get("width") in CLAUSE_SEPARATOR_WIDTHS


def _append_words(clause: Clause, text: str) -> None:
    *words, last_word = text.split(NO_BREAK_SPACE)
    for word in words:
        clause[-1].append(_make_text_element(word + NO_BREAK_SPACE))
        clause.append([])
    clause[-1].append(_make_text_element(last_word))


def _make_text_element(text: str) -> Element:
    element = Element("mtext")
    element.text = text
    return element


def _estimate_total_width(elements: list[Element]) -> float:
    return sum(_estimate_width(element) for element in elements)


def _estimate_width(element: Element) -> float:
    """Return the approximate width of `element`, in characters."""
    child_widths = [_estimate_width(child) for child in element]
    if element.tag in STACKED_TAGS:
        return max(child_widths)
    if element.tag in SCRIPT_TAGS:
        base_width, *script_widths = child_widths
        return base_width + SCRIPT_SCALE * max(script_widths)
    operator_spacing = 1 if element.tag == "mo" else 0
    return sum(child_widths) + len(element.text or "") + operator_spacing


def _serialize_segment(segment: Segment, **attributes: str) -> str:
    if not segment:
        return ""
    math_element = Element("math", attributes)
    math_element.extend(segment)
    return tostring(math_element, encoding="unicode", short_empty_elements=False)
