"""Build a typed DataFrame from the data rows.

pandas parses the columns of plain numbers, for speed. The other columns are parsed as strings and
go to `column_conversion`. Both need the file's decimal mark, which decides what 1,234 means.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from justright.tables.cell_formats import DECIMAL_MARKS, find_decimal_marks
from justright.tables.column_conversion import (
    DecimalConvention,
    StringColumn,
    convert_column,
    may_have_decimal_commas,
)
from justright.tables.csv_parser import LONG_NUMBER_PATTERN, CsvParser
from justright.tables.layout import Layout
from justright.tables.notes import NaReadAsMissing, Note
from justright.tables.options import ReadOptions
from justright.tables.read_errors import ReadOptionError


@dataclass(frozen=True)
class _SampleProfile:
    """What the first data rows show about the columns."""

    string_columns: set[str]  # The columns that pandas must not parse as numbers.
    required_marks: set[str]  # Each is the only valid decimal mark of some column.
    ambiguous_point_columns: set[str]  # Each has cells like 1.234, and is valid with both marks.
    has_commas_in_numbers: bool
    has_long_numbers: bool


def infer_types(layout: Layout, options: ReadOptions) -> tuple[pd.DataFrame, list[Note]]:
    """Parse the data rows, convert each column, and drop the empty columns that have no name."""
    _check_column_names(layout, "text", options.text)
    _check_column_names(layout, "missing_by_column", options.missing_by_column)
    table, string_columns, convention = _parse_rows(layout, options)

    notes: list[Note] = []
    columns_with_na = []
    for column in string_columns:
        converted = convert_column(column, convention, options)
        table[column.name] = converted.values
        notes += converted.notes
        if converted.is_na_read_as_missing:
            columns_with_na.append(column.name)
    if columns_with_na:
        notes.append(NaReadAsMissing(columns_with_na))

    empty_columns = [name for name in layout.generated_names if table[name].isna().all()]
    if empty_columns:
        table = table.drop(columns=empty_columns)
    return table, notes


def _check_column_names(layout: Layout, option: str, names: Iterable[str]) -> None:
    unknown_names = set(names).difference(layout.column_names)
    if unknown_names:
        raise ReadOptionError(
            f"{option} must list columns of the table; got the unknown names "
            f"{sorted(unknown_names)}. The columns are {layout.column_names}."
        )


def _parse_rows(
    layout: Layout, options: ReadOptions
) -> tuple[pd.DataFrame, list[StringColumn], DecimalConvention]:
    """Return the parsed table, its columns that need conversion, and the file's decimal mark."""
    profile = _profile_sample(layout, options)
    parser_mark = options.decimal or _infer_mark_from_sample(layout, profile)
    parser = CsvParser(layout, parser_mark, options, profile.has_long_numbers)
    string_names = profile.string_columns
    if not options.decimal and not profile.required_marks:
        string_names = string_names | profile.ambiguous_point_columns
    table, string_names = parser.parse(string_names)
    columns = _factorize_columns(table, string_names, options)
    # A workbook's stored numbers say nothing about the numbers that were typed into it as text.
    if options.decimal or layout.is_from_workbook:
        return table, columns, DecimalConvention(options.decimal)

    convertible_columns = [column for column in columns if column.name not in options.text]
    convention = _infer_convention(layout, profile, convertible_columns)
    was_point_assumed = parser_mark == "." and not profile.required_marks
    if was_point_assumed and convention.mark != ".":
        # A comma below the sample contradicts the assumption, so 1.234 may be an integer.
        float_names = set(table.select_dtypes(float))
        table, string_names = parser.parse(string_names | float_names)
        columns = _factorize_columns(table, string_names, options)
    return table, columns, convention


def _profile_sample(layout: Layout, options: ReadOptions) -> _SampleProfile:
    string_columns = set()
    required_marks = set()
    ambiguous_point_columns = set()
    has_commas_in_numbers = False
    has_long_numbers = False
    for index, name in enumerate(layout.column_names):
        cells = [row[index] for row in layout.sample_rows]
        joined_cells = " ".join(cells)
        marks = [] if name in options.text else find_decimal_marks(cells)
        if not marks:
            string_columns.add(name)
        elif "," in joined_cells:
            has_commas_in_numbers = True
        if len(marks) == 1:
            required_marks.add(marks[0])
        elif marks and "." in joined_cells:
            ambiguous_point_columns.add(name)
        if LONG_NUMBER_PATTERN.search(joined_cells):
            has_long_numbers = True
            if len(marks) == len(DECIMAL_MARKS):  # Long integers are probably identifiers.
                string_columns.add(name)
    return _SampleProfile(
        string_columns,
        required_marks,
        ambiguous_point_columns,
        has_commas_in_numbers,
        has_long_numbers,
    )


def _factorize_columns(
    table: pd.DataFrame, names: set[str], options: ReadOptions
) -> list[StringColumn]:
    ordered_names = [name for name in table.columns.tolist() if name in names]
    return [
        StringColumn(name, table[name], options.get_missing_markers(name)) for name in ordered_names
    ]


def _infer_mark_from_sample(layout: Layout, profile: _SampleProfile) -> str | None:
    """Return the decimal mark for pandas, or None if the sample leaves it ambiguous."""
    if layout.is_from_workbook:
        return None
    if profile.required_marks or profile.has_commas_in_numbers:
        return _get_only_mark(profile.required_marks)
    return _get_default_mark(layout)


def _infer_convention(
    layout: Layout, profile: _SampleProfile, columns: list[StringColumn]
) -> DecimalConvention:
    """Return the decimal mark of a text file, from all of its rows."""
    required_marks = set(profile.required_marks)
    for column in columns:
        if len(column.decimal_marks) == 1:
            required_marks.add(column.decimal_marks[0])
    if required_marks:
        return DecimalConvention(_get_only_mark(required_marks))
    if may_have_decimal_commas(columns):
        return DecimalConvention(None)
    return DecimalConvention(_get_default_mark(layout), is_assumed=True)


def _get_only_mark(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _get_default_mark(layout: Layout) -> str | None:
    """Return the point, except for semicolon-separated files, where both marks are common."""
    return None if layout.separator == ";" else "."
