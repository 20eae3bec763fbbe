"""Sample tables, file builders and shortcuts for the reader's tests."""

import io
import re
import zipfile

import openpyxl
import pandas as pd

from helpers import read_table
from justright.tables.options import ReadOptions
from justright.tables.reader import read_table_with_notes

# One table, in several forms.
COLUMNS = {"name": ["Ann", "Bo", "Cy"], "x": [1.5, -2.25, 3.0], "n": [10, 2000, 30]}
CSV_DATA_ROWS = "Ann,1.5,10\nBo,-2.25,2000\nCy,3.0,30\n"
CSV = "name,x,n\n" + CSV_DATA_ROWS
SHEET_ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]

ODS_BLANK_ROWS = (  # LibreOffice pads a sheet in this way.
    '<table:table-row table:number-rows-repeated="20000">'
    '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
)


def make_file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read_content(content, **options):
    return read_table(make_file(content), **options)


def read_notes(content):
    """Return the reader's notes as data."""
    _, notes = read_table_with_notes(make_file(content), ReadOptions())
    return notes


def read_column(cells, sep="\t", **options):
    """Return the values that `cells` get as the second column of a table."""
    lines = [f"id{sep}v", *(f"{index}{sep}{cell}" for index, cell in enumerate(cells))]
    return to_lists(read_content("\n".join(lines), encoding="utf-8", **options))["v"]


def to_lists(table):
    """Return each column as a list, with None for a missing value."""
    columns = {}
    for name, column in table.items():
        columns[name] = [None if pd.isna(value) else value for value in column]
    return columns


def has_note(table, pattern):
    return any(re.search(pattern, note) for note in table.attrs["notes"])


def make_timestamps(*dates):
    return [None if date is None else pd.Timestamp(date) for date in dates]


def make_xlsx(**rows_by_sheet):
    workbook = openpyxl.Workbook()
    for name, rows in rows_by_sheet.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def make_zip(content_by_name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in content_by_name.items():
            archive.writestr(name, content)
    return file.getvalue()


def make_ods(rows, trailing_xml=""):
    xml = ""
    for row in rows:
        xml += f"<table:table-row>{''.join(map(format_ods_cell, row))}</table:table-row>"
    return make_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="a">{xml}{trailing_xml}</table:table>',
        }
    )


def format_ods_cell(value):
    if isinstance(value, str):
        paragraph = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{paragraph}</table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
