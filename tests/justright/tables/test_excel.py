"""Workbooks: sheet selection, stored types and the extent limit."""

import datetime
import io

import openpyxl
import pytest

from helpers import read_table
from justright.tables.read_errors import ReadOptionError
from justright.tables.reader import sheet_names
from tests.justright.tables.utilities import (
    COLUMNS,
    CSV,
    ODS_BLANK_ROWS,
    SHEET_ROWS,
    has_note,
    make_ods,
    make_xlsx,
    read_content,
    to_lists,
)


def test_workbook_keeps_stored_types_and_selects_sheet():
    day = datetime.datetime(2024, 1, 2)
    content = make_xlsx(a=[["x", "t", "ok", "s"], [1.234, day, True, "2,5"]], b=[["y"], [5]])
    assert to_lists(read_content(content)) == {"x": [1.234], "t": [day], "ok": [True], "s": [2.5]}
    assert to_lists(read_content(content, decimal=","))["x"] == [1.234]
    assert "'b'" in read_content(content).attrs["notes"][0]
    assert to_lists(read_content(content, sheet="b")) == {"y": [5]}
    with pytest.raises(ReadOptionError, match="'c'"):
        read_content(content, sheet="c")


def test_cover_sheet_is_skipped():
    content = make_xlsx(cover=[["My survey"], ["Rows", 2]], data=[["y"], [5], [6]])
    assert to_lists(read_content(content)) == {"y": [5, 6]}


def test_numbers_stored_as_text_can_be_ambiguous():
    content = make_xlsx(a=[["x", "y"], [1.5, "1.200"], [2.5, "35"]])
    assert to_lists(read_content(content)) == {"x": [1.5, 2.5], "y": ["1.200", "35"]}
    assert has_note(read_content(content), "'y'.*decimal=")
    assert to_lists(read_content(content, decimal=",")) == {"x": [1.5, 2.5], "y": [1200, 35]}


def test_hidden_sheet_is_read_only_when_named():
    content = make_xlsx(codes=[["c"], [1], [2]], data=SHEET_ROWS)
    workbook = openpyxl.load_workbook(io.BytesIO(content))
    workbook["codes"].sheet_state = "hidden"
    file = io.BytesIO()
    workbook.save(file)
    assert sheet_names(file) == ["Sheet", "data", "codes"]
    assert file.tell() == 0
    assert to_lists(read_table(file)) == COLUMNS
    assert has_note(read_table(file), "sheet=")
    assert to_lists(read_table(file, sheet="codes")) == {"c": [1, 2]}


def test_sheet_names_is_empty_for_other_files(tmp_path):
    for source in io.BytesIO(CSV.encode()), io.BytesIO(make_xlsx()[:200]), tmp_path / "absent":
        assert sheet_names(source) == []


def test_xlsx_with_distant_stray_cell_is_rejected():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "x"
    workbook.active["XFD2000"] = 1
    file = io.BytesIO()
    workbook.save(file)
    with pytest.raises(ValueError, match="stray cell.*2,000 by 16,384"):
        read_table(file)


def test_ods_with_distant_stray_cell_is_rejected():
    stray_row = (
        '<table:table-row><table:table-cell table:number-columns-repeated="999"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    with pytest.raises(ValueError, match="stray cell.*20,005"):
        read_content(make_ods(SHEET_ROWS, ODS_BLANK_ROWS + stray_row))


def test_date_out_of_range_raises_value_error():
    workbook = openpyxl.Workbook()
    workbook.active.append(["n", "day"])
    workbook.active.append([1, -1e12])
    workbook.active["B2"].number_format = "yyyy-mm-dd"
    file = io.BytesIO()
    workbook.save(file)
    try:  # A later calamine may read the cell.
        row_count = len(read_content(file.getvalue()))
    except ValueError as error:
        message = str(error)
    else:
        message = f"{row_count} row"
    assert message == "1 row" or "with valid dates" in message
