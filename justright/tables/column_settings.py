"""Read a file or a DataFrame with a type and missing-value markers for single columns."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

import pandas as pd

from justright.tables.column_classification import convert_objects, is_text
from justright.tables.column_conversion import force_numbers
from justright.tables.compression import Source
from justright.tables.notes import InheritedNote, Note
from justright.tables.options import ReadOptions
from justright.tables.reader import read_table_with_notes


class ColumnType(StrEnum):
    """The type that a user has set for a column."""

    INFERRED = "as read"
    NUMERIC = "numbers"
    TEXT = "text"


class ColumnSetting(NamedTuple):
    """What a user has set for one column."""

    column_type: ColumnType = ColumnType.INFERRED
    missing_markers: tuple[str, ...] = ()


def read_with_settings(
    source: pd.DataFrame | Source,
    keywords: Mapping[str, Any],
    settings: Mapping[Hashable, ColumnSetting],
) -> tuple[pd.DataFrame, list[Note]]:
    """Return a new table and its notes. `keywords` are those of `read_table`."""
    options = ReadOptions(**keywords)
    markers_by_column: dict[Any, Any] = dict(options.missing_by_column)
    for name, setting in settings.items():
        markers_by_column[name] = [*markers_by_column.get(name, ()), *setting.missing_markers]
    options = replace(options, missing_by_column=markers_by_column)

    text_names = _list_columns(settings, ColumnType.TEXT)
    if isinstance(source, pd.DataFrame):
        table = _apply_options(source, options, text_names)
        notes: list[Note] = [InheritedNote(str(note)) for note in source.attrs.get("notes", [])]
    else:
        options = replace(options, text=[*options.text, *text_names])
        table, notes = read_table_with_notes(source, options)

    for name in _list_columns(settings, ColumnType.NUMERIC):
        column = table[name]
        if is_text(column):
            # The notes on why the column stayed text no longer apply.
            notes = [note for note in notes if getattr(note, "column", None) != name]
            converted = force_numbers(name, column.astype("string"), options.decimal)
            table[name] = converted.values
            notes += converted.notes
        else:
            table[name] = pd.to_numeric(column).astype(float).where(column.notna())
    return table, notes


def _list_columns(settings: Mapping[Hashable, ColumnSetting], column_type: ColumnType) -> list[Any]:
    return [name for name, setting in settings.items() if setting.column_type is column_type]


def _apply_options(
    source: pd.DataFrame, options: ReadOptions, text_names: list[Hashable]
) -> pd.DataFrame:
    """Return a copy of `source` with the options that apply to a DataFrame."""
    table = source.astype(dict.fromkeys(text_names, "string"))
    for index, (name, column) in enumerate(list(table.items())):
        markers = options.get_missing_markers(name)
        if markers:
            cells = column.astype(str).replace(r"\.0$", "", regex=True)  # -999 matches -999.0 too.
            column = column.mask(cells.isin(markers))
        table.isetitem(index, convert_objects(column))
    return table
