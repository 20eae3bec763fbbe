"""Parse a column of dates.

If several formats fit all cells, the options decide. If a convention decides instead, a note names
the other reading. Otherwise the column is ambiguous.
"""

import re
from contextlib import suppress
from itertools import product

import pandas as pd

from justright.tables.notes import (
    AmbiguousCentury,
    AmbiguousDayMonthOrder,
    AmbiguousYearPosition,
    AmbiguousYearRange,
    DateOrderAssumed,
    NoCommonDateFormat,
    Note,
)
from justright.tables.options import ReadOptions
from justright.tables.read_errors import ConversionError

# The formats apply to cells in which each run of DATE_PUNCTUATION_PATTERN has become one space.
SHORT_YEAR_FIRST_FORMAT = "%y %m %d"
DATE_FORMATS = [
    "%Y %m %d",
    "%d %m %Y",
    "%m %d %Y",
    "%d %m %y",
    "%m %d %y",
    SHORT_YEAR_FIRST_FORMAT,
    "%Y %m",
    "%m %Y",
    "%d %b %Y",
    "%d %B %Y",
    "%d %b %y",
    "%b %d %Y",
    "%B %d %Y",
    "%b %Y",
    "%B %Y",
]
TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]

DATE_PUNCTUATION_PATTERN = re.compile(r"[-/., ]+")
ISO_START_PATTERN = re.compile(r"\d{4}-")
UTC_OFFSET_PATTERN = re.compile(r":.*[-+Z]")

# The parsed column for each date format that fits all of its cells.
Candidates = dict[str, pd.DatetimeIndex]


def parse_dates(
    column_name: str, cells: list[str], options: ReadOptions
) -> tuple[pd.DatetimeIndex, list[Note]]:
    """Parse `cells`, or raise `ConversionError` if they are ambiguous or fit no single format."""
    example = cells[0]
    if not options.yearfirst and all(map(_may_be_year_range, cells)):
        raise ConversionError(AmbiguousYearRange(column_name, example))
    if ISO_START_PATTERN.match(example):
        with suppress(ValueError):
            return _parse_iso_8601(cells), []

    current_year = pd.Timestamp.now().year
    allowed_candidates = _filter_by_options(_parse_with_each_format(cells), options)
    candidates = _filter_by_conventions(allowed_candidates, example, current_year)
    if not candidates:
        raise ConversionError(NoCommonDateFormat(column_name))
    date_format, dates = next(iter(candidates.items()))
    if not all(map(dates.equals, candidates.values())):
        if SHORT_YEAR_FIRST_FORMAT in candidates:
            raise ConversionError(AmbiguousYearPosition(column_name, example))
        raise ConversionError(AmbiguousDayMonthOrder(column_name, example))

    has_two_digit_year = "%y" in date_format
    if has_two_digit_year and options.latest_year:
        dates = _shift_century(dates, options.latest_year)
    elif has_two_digit_year and dates.year.max() > current_year:
        raise ConversionError(AmbiguousCentury(column_name, cells[dates.argmax()], current_year))
    other_readings = [
        other_dates for name, other_dates in allowed_candidates.items() if name not in candidates
    ]
    return dates, _report_other_reading(column_name, cells, dates, other_readings)


def _report_other_reading(
    column_name: str,
    cells: list[str],
    dates: pd.DatetimeIndex,
    other_readings: list[pd.DatetimeIndex],
) -> list[Note]:
    """Return a note on the first cell that another reading gives another date."""
    for other_dates in other_readings:
        differs = other_dates != dates
        if differs.any():
            index = differs.argmax()
            note = DateOrderAssumed(
                column_name, cells[index], dates[index].date(), other_dates[index].date()
            )
            return [note]
    return []


def _may_be_year_range(cell: str) -> bool:
    """Return whether `cell` is like 2010-11, where the second number is the following year."""
    return cell[:4].isdigit() and cell[4:] == f"-{(int(cell[2:4]) + 1) % 100:02}"


def _parse_iso_8601(cells: list[str]) -> pd.DatetimeIndex:
    dates = pd.to_datetime(cells, format="ISO8601", utc=True, cache=False)
    if UTC_OFFSET_PATTERN.search(cells[0]):
        return dates
    return dates.tz_localize(None)


def _parse_with_each_format(cells: list[str]) -> Candidates:
    normalized_lines = DATE_PUNCTUATION_PATTERN.sub(" ", "\n".join(cells))
    normalized_cells = list(map(str.strip, normalized_lines.split("\n")))
    time_formats = TIME_FORMATS if ":" in cells[0] else [""]
    candidates = {}
    for date_format, time_format in product(DATE_FORMATS, time_formats):
        with suppress(ValueError):
            candidates[date_format] = pd.to_datetime(
                normalized_cells, format=date_format + time_format, cache=False
            )
    return candidates


def _filter_by_options(candidates: Candidates, options: ReadOptions) -> Candidates:
    year_first = options.yearfirst
    if year_first is None and options.dayfirst:
        year_first = False
    candidates = _filter_by_first_field(candidates, "%y", year_first)
    if options.dayfirst is None:
        return candidates
    candidates = _filter_by_first_field(candidates, "%m", not options.dayfirst)
    return _filter_by_first_field(candidates, "%d", options.dayfirst)


def _filter_by_conventions(candidates: Candidates, example: str, current_year: int) -> Candidates:
    """Prefer dates in the past, and with dots a format that does not start with the month."""
    year_first_dates = candidates.get(SHORT_YEAR_FIRST_FORMAT)
    if year_first_dates is not None and year_first_dates.year.max() > current_year:
        candidates = _filter_by_first_field(candidates, "%y", is_first=False)
    if "." in example[:3]:
        candidates = _filter_by_first_field(candidates, "%m", is_first=False)
    return candidates


def _filter_by_first_field(
    candidates: Candidates, directive: str, is_first: bool | None
) -> Candidates:
    """Keep the formats that start, or do not start, with `directive`, unless none would remain."""
    if is_first is None:
        return candidates
    matching = {
        date_format: dates
        for date_format, dates in candidates.items()
        if date_format.startswith(directive) == is_first
    }
    return matching or candidates


def _shift_century(dates: pd.DatetimeIndex, latest_year: int) -> pd.DatetimeIndex:
    """Move each date into the 100 years that end with `latest_year`."""
    return dates.map(lambda date: date.replace(year=latest_year - (latest_year - date.year) % 100))
