"""The reader's notes: what it dropped, assumed or kept as text. They are worded here.

The stages return notes as data, and `str(note)` is the message. Row and line numbers are 1-based.
"""

# ruff: noqa: D105 (each class docstring describes its __str__)

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar

# Display limits, chosen to keep a note on about one line.
MAX_ROW_EXCERPT_LENGTH = 80
MAX_EXAMPLE_COUNT = 5
MAX_LISTED_ROWS = 20


def format_row_excerpt(cells: Iterable[str]) -> str:
    """Return the start of a row's non-empty cells, quoted for a note or an error message."""
    row = " | ".join(cell for cell in cells if cell)
    return repr(row[:MAX_ROW_EXCERPT_LENGTH])


class Note:
    """Base class. `suggested_options` are the options of `read_table` that the message names."""

    suggested_options: ClassVar[tuple[str, ...]] = ()


# Notes on the file


@dataclass(frozen=True)
class EncodingGuessed(Note):
    """The file was decoded with a legacy encoding, which cannot be detected reliably."""

    encoding: str
    suggested_options = ("encoding",)

    def __str__(self) -> str:
        return f"Read as {self.encoding}. If the letters look wrong, set encoding=."


@dataclass(frozen=True)
class SheetSelected(Note):
    """One of several sheets was selected."""

    sheet: str
    sheet_names: Sequence[str]
    suggested_options = ("sheet",)

    def __str__(self) -> str:
        return (
            f"Read {self.sheet!r} of the sheets {list(self.sheet_names)}. For another, set sheet=."
        )


@dataclass(frozen=True)
class LinesJoined(Note):
    """A quoted cell spans lines that could also be separate rows."""

    first_line_number: int
    last_line_number: int
    row_number: int
    suggested_options = ("skip_rows",)

    def __str__(self) -> str:
        return (
            f"A quote joins lines {self.first_line_number} to {self.last_line_number} into one "
            f"row. If the quote is stray, set skip_rows=[{self.row_number}]."
        )


# Notes on the layout


@dataclass(frozen=True)
class RowDropped(Note):
    """A non-empty row is neither the header nor data."""

    row_number: int
    cells: Sequence[str]

    def __str__(self) -> str:
        return f"Left out row {self.row_number}: {format_row_excerpt(self.cells)}."


@dataclass(frozen=True)
class MoreRowsDropped(Note):
    """More rows were dropped than are listed individually."""

    row_count: int

    def __str__(self) -> str:
        return f"Left out {self.row_count} more rows."


@dataclass(frozen=True)
class PossibleAggregateRows(Note):
    """Rows that are labelled as totals were kept, because the evidence is not conclusive."""

    label: str
    row_numbers: Sequence[int]
    suggested_options = ("skip_rows",)

    def __str__(self) -> str:
        examples = list(self.row_numbers[:MAX_LISTED_ROWS])
        return (
            f"Rows labelled {self.label!r} are kept: {len(self.row_numbers):,}. If they summarize "
            f"other rows, list them in skip_rows=, as in {examples}."
        )


@dataclass(frozen=True)
class HeaderInferred(Note):
    """The header is not simply a first row of text above numbers or dates."""

    row_number: int
    suggested_options = ("header_row",)

    def __str__(self) -> str:
        return (
            f"Row {self.row_number} is taken as the column names. To change that, set header_row=."
        )


@dataclass(frozen=True)
class NoHeaderFound(Note):
    """The column names were generated."""

    suggested_options = ("header_row",)

    def __str__(self) -> str:
        return "No row is taken as the column names. To change that, set header_row=."


@dataclass(frozen=True)
class ShortRowsPadded(Note):
    """Some rows have fewer cells than the header."""

    row_count: int

    def __str__(self) -> str:
        return f"Rows that end early, and whose last cells are missing: {self.row_count}."


# Notes on converted columns


@dataclass(frozen=True)
class NaReadAsMissing(Note):
    """The cell NA became a missing value in these columns of labels."""

    columns: Sequence[str]
    suggested_options = ("text",)

    def __str__(self) -> str:
        return (
            f"NA was read as missing. Where it is a label, keep it with text={list(self.columns)}."
        )


@dataclass(frozen=True)
class NaKeptAsLabel(Note):
    """The cell NA was kept, because the other labels are upper-case codes too."""

    column: str
    suggested_options = ("missing",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} keeps NA as a label. If it means no value, set missing=['NA']."
        )


@dataclass(frozen=True)
class LabelsMerged(Note):
    """Labels that differ only in case or Unicode form were merged, as (old, new) pairs."""

    column: str
    replacements: Sequence[tuple[str, str]]
    suggested_options = ("text",)

    def __str__(self) -> str:
        examples = self.replacements[:MAX_EXAMPLE_COUNT]
        pairs = ", ".join(f"{old!r} as {new!r}" for old, new in examples)
        return f"Column {self.column!r} reads {pairs}. To keep them apart, name it in text=."


@dataclass(frozen=True)
class DittoMarksKept(Note):
    """Some cells consist of one quote character."""

    column: str

    def __str__(self) -> str:
        return f"Column {self.column!r} has ditto marks (a lone quote), which were not filled in."


@dataclass(frozen=True)
class ThousandsSeparatorAssumed(Note):
    """The point or comma in a cell such as 1,234 was read as a thousands separator."""

    column: str
    example: str
    suggested_options = ("decimal",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} reads {self.example!r} as thousands. "
            "If it has decimals, set decimal=."
        )


@dataclass(frozen=True)
class DecimalPointAssumed(Note):
    """The point in a cell such as 1.234 was read as a decimal mark, with no evidence."""

    column: str
    example: str
    suggested_options = ("decimal",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} reads {self.example!r} as a decimal. "
            "If the point marks thousands, set decimal=','."
        )


@dataclass(frozen=True)
class DateOrderAssumed(Note):
    """The dates are valid in two orders, and a convention chose one."""

    column: str
    example: str
    assumed_date: date
    other_date: date
    suggested_options = ("dayfirst", "yearfirst")

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} reads {self.example!r} as {self.assumed_date}. "
            f"If it is {self.other_date}, set dayfirst= or yearfirst=."
        )


@dataclass(frozen=True)
class NonNumbersDropped(Note):
    """A column was forced to be numeric, and `cells` became missing values."""

    column: str
    cells: Sequence[str]

    def __str__(self) -> str:
        examples = list(self.cells[:MAX_EXAMPLE_COUNT])
        return f"Column {self.column!r} reads cells that are not numbers as missing: {examples}."


@dataclass(frozen=True)
class UnitRemoved(Note):
    """A currency symbol or percent sign was stripped from the numbers."""

    column: str
    unit: str

    def __str__(self) -> str:
        return f"Column {self.column!r} is in {self.unit}."


# Notes on columns that stay text


@dataclass(frozen=True)
class MixedDecimalMarks(Note):
    """Some cells need a decimal point, and others a decimal comma."""

    column: str
    suggested_options = ("text",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: it has both decimal marks. "
            "Correct the file, or accept it with text=."
        )


@dataclass(frozen=True)
class MixedUnits(Note):
    """The numbers have more than one unit."""

    column: str
    units: Sequence[str]
    suggested_options = ("text",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: it mixes {list(self.units)}. "
            "Correct the file, or accept it with text=."
        )


@dataclass(frozen=True)
class AmbiguousDecimalMark(Note):
    """The cells are valid with either decimal mark, and nothing in the file decides."""

    column: str
    example: str
    suggested_options = ("decimal",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: {self.example!r} may have decimals or thousands. "
            "Set decimal='.' or decimal=','."
        )


@dataclass(frozen=True)
class InvalidNumbers(Note):
    """Most cells are numbers, but `cells` are not."""

    column: str
    cells: Sequence[str]
    suggested_options = ("missing", "text")

    def __str__(self) -> str:
        examples = list(self.cells[:MAX_EXAMPLE_COUNT])
        return (
            f"Column {self.column!r} stays text: it holds numbers and {examples[0]!r}. "
            f"If that means no value, set missing={examples}; if not, text= accepts it."
        )


@dataclass(frozen=True)
class InvalidDates(Note):
    """Most cells are dates, but `cells` are not."""

    column: str
    cells: Sequence[str]
    suggested_options = ("missing", "text")

    def __str__(self) -> str:
        examples = list(self.cells[:MAX_EXAMPLE_COUNT])
        return (
            f"Column {self.column!r} stays text: it holds dates and {examples[0]!r}. "
            f"If that means no value, set missing={examples}; if not, text= accepts it."
        )


@dataclass(frozen=True)
class NoCommonDateFormat(Note):
    """No single date format parses every cell."""

    column: str
    suggested_options = ("missing",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: no one date format fits all of it. "
            "Name any cell that is no date in missing=."
        )


@dataclass(frozen=True)
class AmbiguousYearRange(Note):
    """Every cell, like 2010-11, is both a month and a range of two years."""

    column: str
    example: str
    suggested_options = ("yearfirst",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: {self.example!r} may be a span of years. "
            "If it is a month, set yearfirst=True."
        )


@dataclass(frozen=True)
class AmbiguousDayMonthOrder(Note):
    """The dates are valid with the day first and with the month first."""

    column: str
    example: str
    suggested_options = ("dayfirst",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: dates like {self.example!r} can be read in more "
            "than one order. Set dayfirst=True or dayfirst=False."
        )


@dataclass(frozen=True)
class AmbiguousYearPosition(Note):
    """The dates are valid with a two-digit year first, and in another order."""

    column: str
    example: str
    suggested_options = ("dayfirst", "yearfirst")

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: dates like {self.example!r} can be read in more "
            "than one order. Set dayfirst=True or dayfirst=False, or yearfirst=True."
        )


@dataclass(frozen=True)
class AmbiguousCentury(Note):
    """A two-digit year would be in the future."""

    column: str
    example: str
    current_year: int
    suggested_options = ("latest_year",)

    def __str__(self) -> str:
        return (
            f"Column {self.column!r} stays text: the century of {self.example!r} is unclear. "
            f"Set latest_year= to the last year that it could hold, such as {self.current_year}."
        )


# Notes that the table picker adds


@dataclass(frozen=True)
class InheritedNote(Note):
    """A message from the `attrs["notes"]` of a DataFrame that was read earlier."""

    message: str
    # The message's own options are unknown. This is the only one that applies to a DataFrame.
    suggested_options = ("missing",)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class SentinelSuspected(Note):
    """A repeated extreme value such as -999 probably encodes a missing value."""

    message: str  # Worded in `column_classification`, because `diagnose` reports it too.
    suggested_options = ("missing",)

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class IdentifiersExcluded(Note):
    """Identifier columns are not listed as features."""

    columns: Sequence[object]

    def __str__(self) -> str:
        names = ", ".join(map(repr, self.columns))
        return (
            f"Identifiers are not offered as features: {names}. To use one anyway, "
            'set that column to "numbers" or "text".'
        )
