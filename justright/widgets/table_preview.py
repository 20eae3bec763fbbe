"""Render a table's first rows as HTML, with each column's type, range and missing count."""

from collections.abc import Container, Iterable

import pandas as pd

from justright.escaping import escape_html
from justright.tables.column_classification import (
    describe_missing_value_sentinel,
    is_identifier,
    is_text,
    looks_like_class_codes,
)
from justright.tables.notes import IdentifiersExcluded, Note, SentinelSuspected

# Display limits.
MAX_COLUMNS = 100
MAX_ROWS = 3
MAX_CELL_LENGTH = 40

CELL_TEMPLATE = '<td style="padding: 0 8px; text-align: right; white-space: nowrap">{}</td>'
TYPE_LABELS_BY_DTYPE_KIND = {
    "i": "number",
    "u": "number",
    "f": "number",
    "b": "true/false",
    "M": "date",
}


def render_preview(table: pd.DataFrame, table_name: str, notes: Iterable[Note]) -> str:
    """Return the HTML of the table's shape, column summaries, first rows and notes."""
    row_count, column_count = table.shape
    status = (
        f"{escape_html(table_name)} has {row_count:,} rows and {column_count:,} columns. It begins:"
    )
    grid = _render_grid(table.iloc[:, :MAX_COLUMNS])
    note_items = "".join(f"<li>{escape_html(note)}</li>" for note in notes)
    return (
        '<div style="line-height: 1.5">'
        f'<p role="status">{status}</p>'
        f'<div style="overflow-x: auto"><table>{grid}</table></div>'
        f'<ul style="max-height: 9em; overflow: auto">{note_items}</ul>'
        "</div>"
    )


def render_error(table_name: str, error: BaseException) -> str:
    """Return the HTML that replaces the preview if the table could not be read."""
    message = escape_html(str(error) or type(error).__name__)
    return f'<p role="alert"><b>✗ {escape_html(table_name)} was not read.</b> {message}</p>'


def inspect_columns(table: pd.DataFrame, kept_names: Container[object]) -> list[Note]:
    """Return notes on the missing-value sentinels and identifiers in the previewed columns."""
    notes: list[Note] = []
    identifiers = []
    for _, column in table.iloc[:, :MAX_COLUMNS].items():
        sentinel_message = describe_missing_value_sentinel(column)
        if sentinel_message:
            notes.append(SentinelSuspected(sentinel_message))
        if is_identifier(column) and column.name not in kept_names:
            identifiers.append(column.name)
    if identifiers:
        notes.append(IdentifiersExcluded(identifiers))
    return notes


def _render_grid(table: pd.DataFrame) -> str:
    columns = [column for _, column in table.items()]
    rows = [
        [f"<b>{escape_html(column.name)}</b>" for column in columns],
        [f"<i>{escape_html(_describe_type(column))}</i>" for column in columns],
        [f"<i>{escape_html(_describe_range(column))}</i>" for column in columns],
        [f"<i>{column.isna().sum():,} missing</i>" for column in columns],
    ]
    head = table.head(MAX_ROWS)
    for values in head.astype(object).where(head.notna(), "").to_numpy():
        rows.append([escape_html(str(value)[:MAX_CELL_LENGTH]) for value in values])
    return "".join(map(_render_row, rows))


def _render_row(cells: list[str]) -> str:
    return "<tr>" + "".join(map(CELL_TEMPLATE.format, cells)) + "</tr>"


def _describe_type(column: pd.Series) -> str:
    if is_identifier(column):
        return "identifier"
    if looks_like_class_codes(column):
        return "number (or codes?)"
    return TYPE_LABELS_BY_DTYPE_KIND.get(column.dtype.kind, "text")


def _describe_range(column: pd.Series) -> str:
    is_boolean_or_timedelta = column.dtype.kind in "bm"
    if is_text(column) or is_boolean_or_timedelta or column.count() == 0:
        return f"{column.nunique():,} values"
    format_spec = "%Y-%m-%d" if column.dtype.kind == "M" else ",.7g"
    return f"{column.min():{format_spec}} to {column.max():{format_spec}}"
