"""Recognize the text formats of numbers, dates and missing values, and parse numbers.

For speed, a whole column is matched in one call, as its cells joined by newlines.
"""

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache

DECIMAL_MARKS = (".", ",")
THOUSANDS_SEPARATORS = {".": ", '", ",": ". '"}  # By decimal mark.
FLOAT_PRECISION_LIMIT = 2**53  # From here on, float64 cannot represent every integer.

# "None" or "-" can be a real label, so fewer markers mean "missing" in a column of labels.
# The first alternative matches the empty cell, and the last two match spreadsheet errors.
MISSING_LABEL_PATTERN = re.compile(r"|\?|NA|NaN|nan|NULL|null|[Nn]/[Aa]|#N/A|#[A-Z/0]+[!?]")
MISSING_VALUE_PATTERN = re.compile(
    rf"{MISSING_LABEL_PATTERN.pattern}|na|(?i:[-–—.…*?:]+|n\.a\.?|none|null|missing|na[nt])"
)

UNIT_PATTERN = re.compile(r" ?(R?\$|[€£¥₩₹%]) ?")
ACCOUNTING_NEGATIVE_PATTERN = re.compile(r"(?m)^(?:\(([\d., ]+)\)|([\d., ]+)-)$")  # (5) or 5-
ASCII_PUNCTUATION_TABLE = str.maketrans("−–－．，’", "---.,'")

_MONTH_NAME = r"(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*"
DATE_PATTERN = re.compile(
    r"(\d{4}(?:-\d\d?-|/\d\d?/)\d\d?"  # 2024-01-31, but not the quarter 2024.1/4
    r"|\d{4}\. ?\d\d?\. ?\d\d?\.?"  # 2024.01.31 or 2024. 1. 31.
    r"|\d\d?(?:-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d{4}"  # 31/01/2024 or 31. 1. 2024
    r"|\d\d?[-/]\d\d?[-/]\d\d"  # 1/31/24
    r"|\d\d\.\d\d\.\d\d"  # 31.01.24, but not a version such as 1.2.10
    r"|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}"  # 31 Jan 2024
    r"|[A-Za-z]{3,9} \d\d?,? \d{4})"  # January 31, 2024
    r"([ T]\d\d?:\d\d.*)?"  # Any of those may have a time.
    r"|[12]\d{3}[-/](0\d|1[012])"  # 2024-01
    rf"|(\d\d[/.]|{_MONTH_NAME}[- ])\d{{4}}"  # 01/2024, 01.2024 or Jan 2024
)
DOTTED_MONTH_PATTERN = re.compile(r"(0[1-9]|1[012])\.(19|20)\d\d")


def _make_number_regex(decimal_mark: str) -> str:
    integer_forms = [
        r"\d++",
        rf"(?!0)\d\d?\d?(?:[{THOUSANDS_SEPARATORS[decimal_mark]}]\d\d\d)+",
    ]
    if decimal_mark == ".":
        integer_forms.append(r"\d\d?(?:,\d\d)+,\d\d\d")  # Indian digit grouping: 12,34,567
    integer = "|".join(integer_forms)
    mantissa = rf"(?:{integer})(?:[{decimal_mark}]\d*+)?|[{decimal_mark}]\d+|(?i:inf|infinity)"
    return rf"[-+]?(?:{mantissa})(?:[eE][-+]?\d+)?"


def _compile_mismatch_pattern(cell_regex: str) -> re.Pattern[str]:
    """Compile a pattern that finds a line that is neither `cell_regex` nor a missing value."""
    return re.compile(rf"\n(?!(?:{cell_regex}|{MISSING_VALUE_PATTERN.pattern})\n).")


NUMBER_PATTERN = re.compile("|".join(map(_make_number_regex, DECIMAL_MARKS)))
NON_NUMBER_LINE_PATTERNS = {
    mark: _compile_mismatch_pattern(_make_number_regex(mark)) for mark in DECIMAL_MARKS
}
NON_DATE_LINE_PATTERN = _compile_mismatch_pattern(DATE_PATTERN.pattern)


class CellType(StrEnum):
    """What the text of a cell represents."""

    NUMBER = "number"
    DATE = "date"
    TEXT = "text"
    MISSING = "missing"


@lru_cache(maxsize=2**16)
def classify_cell(cell: str) -> CellType:
    """Return the type of one cell. A number may have either decimal mark."""
    is_plain_number = cell.replace(".", "", 1).lstrip("-").isdecimal()
    if is_plain_number or NUMBER_PATTERN.fullmatch(_normalize_numbers(cell)):
        return CellType.NUMBER
    if MISSING_VALUE_PATTERN.fullmatch(cell):
        return CellType.MISSING
    if DATE_PATTERN.fullmatch(cell):
        return CellType.DATE
    return CellType.TEXT


def classify_cells(cells: Iterable[str]) -> list[CellType]:
    """Return the type of each cell."""
    return list(map(classify_cell, cells))


def contains_number(cells: Iterable[str]) -> bool:
    """Return whether any cell is a number."""
    return CellType.NUMBER in map(classify_cell, cells)


def find_decimal_marks(cells: Sequence[str]) -> list[str]:
    """Return the decimal marks with which every cell is a number or a missing value.

    The list is empty for a non-numeric column, and has both marks for cells like 7 or 1,234.
    """
    if cells and classify_cell(cells[0]) in (CellType.TEXT, CellType.DATE):
        return []
    # No number is written with the leading zero of the month 01.2024.
    is_dotted_months = all(map(DOTTED_MONTH_PATTERN.fullmatch, filter(None, cells)))
    if is_dotted_months and any(cell.startswith("0") for cell in cells):
        return []
    lines = "\n" + _normalize_numbers("\n".join(cells)) + "\n"
    return [mark for mark in DECIMAL_MARKS if not NON_NUMBER_LINE_PATTERNS[mark].search(lines)]


def parse_floats(cells: Iterable[str], decimal_mark: str) -> list[float]:
    """Parse cells for which `decimal_mark` is valid. A missing value becomes NaN."""
    lines = "\n".join("nan" if MISSING_VALUE_PATTERN.fullmatch(cell) else cell for cell in cells)
    lines = _normalize_numbers(lines)
    normalized_lines = lines
    for separator in THOUSANDS_SEPARATORS[decimal_mark]:
        lines = lines.replace(separator, "")
    lines = lines.replace(",", ".")
    try:
        return list(map(float, lines.split("\n")))
    except ValueError:  # A missing value with a unit, such as "$ -", is rare.
        normalized_cells = normalized_lines.split("\n")
        if not any(map(MISSING_VALUE_PATTERN.fullmatch, set(normalized_cells) - {"nan"})):
            raise
        return parse_floats(normalized_cells, decimal_mark)


def _normalize_numbers(lines: str) -> str:
    """Normalize one number on each line: −5, (5), 5- and -$5 all become -5."""
    # The conditions only skip substitutions that would change nothing.
    if not lines.isascii() or "$" in lines or "%" in lines:
        lines = UNIT_PATTERN.sub("", lines).translate(ASCII_PUNCTUATION_TABLE)
    if "(" in lines or "-\n" in lines or lines.endswith("-"):
        lines = ACCOUNTING_NEGATIVE_PATTERN.sub(r"-\1\2", lines)
    return lines
