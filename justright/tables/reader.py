"""`read_table` and `sheet_names`, the entry points of the reader's stages."""

import io
import math
from collections.abc import Collection, Mapping

import pandas as pd

from justright.tables.aggregate_rows import drop_aggregate_rows
from justright.tables.compression import Source, read_decompressed
from justright.tables.dialect import split_into_rows
from justright.tables.encoding import decode_text
from justright.tables.excel import is_workbook, list_sheets, open_workbook, read_sheet
from justright.tables.layout import infer_layout
from justright.tables.notes import Note, RowDropped
from justright.tables.options import ReadOptions
from justright.tables.rows import DelimitedRows
from justright.tables.type_inference import infer_types


def read_table(
    path: Source,
    *,
    sheet: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    skip_rows: Collection[int] = (),
    decimal: str | None = None,
    dayfirst: bool | None = None,
    yearfirst: bool | None = None,
    latest_year: int | None = None,
    missing: Collection[str] = (),
    missing_by_column: Mapping[str, Collection[str]] | None = None,
    text: Collection[str] = (),
) -> pd.DataFrame:
    r"""Read a text table or a workbook into a DataFrame, inferring its format.

    The encoding, the separator, the header and the column types are inferred from the content.
    Titles, units, footnotes and totals are dropped. A column that has more than one valid
    interpretation stays text. Check ``table.attrs["notes"]``: it reports each of these decisions,
    and names the option that overrides it.

    Parameters
    ----------
    path : str, pathlib.Path or binary file object
        A CSV, TSV, whitespace-separated, ARFF, .xlsx, .xls or .ods file. It may be inside a .gz,
        or a .zip of one table. The file is never modified. A URL is not accepted.
    sheet : str, optional
        The name of a workbook's sheet. The default is the first visible sheet that has rows of
        numbers.
    sep : str, optional
        The separator, as one character. ``" "`` means any run of spaces and tabs.
    encoding : str, optional
        Any Python codec, such as ``"cp1252"``. Set it if the letters look wrong.
    header_row : int, optional
        The number of the row with the column names, or 0 if there is none. Rows are numbered
        from 1, as in a spreadsheet, and empty rows count.
    skip_rows : collection of int, default=()
        The numbers of rows to drop, counted like `header_row`.
    decimal : {".", ","}, optional
        The decimal mark of ambiguous numbers such as ``1,234``. A column that is valid with only
        one mark ignores it.
    dayfirst : bool, optional
        Whether an ambiguous date such as ``01/02/2024`` starts with the day.
    yearfirst : bool, optional
        Whether an ambiguous date such as ``24.01.05`` starts with the year. True also reads
        ``2010-11`` as a month, not as a range of years.
    latest_year : int, optional
        Two-digit years are placed in the 100 years that end with this year. Set it if a date such
        as ``31/01/55`` would be in the future.
    missing : str or collection of str, default=()
        Additional missing-value markers, such as ``["lost", "-999"]``. They match the cell as it
        is written. In a column of plain numbers, ``-999`` also matches ``-999.0``.
    missing_by_column : dict, optional
        Like `missing`, for single columns: ``{"age": ["999"], "pressure": ["0"]}``.
    text : str or collection of str, default=()
        The names of columns to keep as they are written, such as codes with leading zeros.

    Returns
    -------
    pandas.DataFrame
        The table. ``table.attrs["notes"]`` is a list of strings that report the dropped rows (the
        first 20, then a count), each assumption, and each ambiguous column that stays text.

    Raises
    ------
    FileNotFoundError
        If there is no file at `path`.
    ValueError
        If an option is invalid, or the file has no table, has an ambiguous layout, is damaged, or
        exceeds 250 MB (uncompressed) or 50 million cells. The message names the option that
        resolves the error, if there is one.

    Examples
    --------
    >>> import io
    >>> file = io.BytesIO(b"Survey of May\nname;height\nAnn;1,62\nBo;1,8\n")
    >>> table = read_table(file)
    >>> table["height"].tolist()
    [1.62, 1.8]
    >>> for note in table.attrs["notes"]:
    ...     print(note)
    Left out row 1: 'Survey of May'.
    Row 2 is taken as the column names. To change that, set header_row=.

    An option resolves an ambiguous column:

    >>> file = io.BytesIO(b"day,sales\n01/02/2024,5\n03/02/2024,7\n")
    >>> read_table(file, dayfirst=True)["day"].dt.month.tolist()
    [2, 2]
    """
    options = ReadOptions(
        sheet=sheet,
        sep=sep,
        encoding=encoding,
        header_row=header_row,
        skip_rows=skip_rows,
        decimal=decimal,
        dayfirst=dayfirst,
        yearfirst=yearfirst,
        latest_year=latest_year,
        missing=missing,
        missing_by_column=missing_by_column or {},
        text=text,
    )
    table, notes = read_table_with_notes(path, options)
    # Plain strings keep `attrs` serializable as JSON, and a pickle loadable without this package.
    table.attrs["notes"] = [str(note) for note in notes]
    return table


def sheet_names(source: Source) -> list[str]:
    r"""List the sheets of a workbook.

    Parameters
    ----------
    source : str, pathlib.Path or binary file object
        The file, as for `read_table`. A seekable file object is rewound afterwards.

    Returns
    -------
    list of str
        The names of the visible sheets, followed by those of the hidden ones. The list is empty
        if the file is not a workbook or cannot be read.

    Examples
    --------
    >>> import io
    >>> import pandas as pd
    >>> workbook = io.BytesIO()
    >>> pd.DataFrame({"x": [1, 2]}).to_excel(workbook, sheet_name="2024")
    >>> sheet_names(workbook)
    ['2024']
    >>> sheet_names(io.BytesIO(b"x,y\n1,2\n"))
    []
    """
    try:
        return list_sheets(open_workbook(read_decompressed(source)))
    except Exception:  # `read_table` reports the cause.
        return []
    finally:
        if isinstance(source, io.IOBase) and not source.closed and source.seekable():
            source.seek(0)


def read_table_with_notes(source: Source, options: ReadOptions) -> tuple[pd.DataFrame, list[Note]]:
    """Run the reader's stages, and return the table and its notes as data."""
    rows, file_notes = _read_rows(source, options)
    layout, layout_notes = infer_layout(rows, options.header_row, options.skip_rows)
    del rows  # Free the lines before pandas allocates the table.
    table, column_notes = infer_types(layout, options)
    # Searching the parsed labels for totals is much faster than searching the lines.
    data_layout, aggregate_notes = drop_aggregate_rows(layout, table)
    if data_layout is not layout:
        table, column_notes = infer_types(data_layout, options)
    row_notes = layout_notes + aggregate_notes
    row_notes.sort(key=lambda note: note.row_number if isinstance(note, RowDropped) else math.inf)
    return table, file_notes + row_notes + column_notes


def _read_rows(source: Source, options: ReadOptions) -> tuple[DelimitedRows, list[Note]]:
    content = read_decompressed(source)
    if is_workbook(content):
        return read_sheet(content, options.sheet)
    text, encoding_notes = decode_text(content, options.encoding)
    rows, dialect_notes = split_into_rows(text, options.sep, options.skip_rows)
    return rows, encoding_notes + dialect_notes
