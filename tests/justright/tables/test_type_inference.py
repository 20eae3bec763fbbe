"""Conversion of columns to numbers, dates, booleans and labels."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from helpers import read_table
from justright.tables.rows import SAMPLE_ROW_COUNT
from tests.justright.tables.utilities import (
    has_note,
    make_timestamps,
    read_column,
    read_content,
    to_lists,
)

JANUARY_DATES = ("2024-01-05", "2024-01-06")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "7"], [1234.5, 7]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["1\u202f234,5", "1'000"], [1234.5, 1000]),
        (["12,34,567", "1"], [1234567, 1]),
        (["1,395", "953"], [1395, 953]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["−1", "(2)", "3-", "+4", "５"], [-1, -2, -3, 4, 5]),
        (["1e3", "2.5E-1", ".5", "-inf"], [1000, 0.25, 0.5, -np.inf]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["1", "", "NA", "n/a", "?", "-", "***", ".", "#DIV/0!", "None"], [1] + [None] * 9),
        (["12345678901234567891", "2"], ["12345678901234567891", "2"]),
        (["TRUE", "false", "True", ""], [True, False, True, None]),
        (["None", "mild", "NA", "?"], ["None", "mild", None, None]),
        (["Yes", "yes", "Yes", "NO", "No", "No"], ["Yes"] * 3 + ["No"] * 3),
        (["red", "ｒｅｄ", "red"], ["red"] * 3),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["EMEA", "NA", "APAC"], ["EMEA", "NA", "APAC"]),
        (["YES", "NA", "NO"], ["YES", None, "NO"]),
        (["2020-01", "NA", "2020-02"], make_timestamps("2020-01-01", None, "2020-02-01")),
        (["Jan 2020", "Feb 2020"], make_timestamps("2020-01-01", "2020-02-01")),
        (["31/01/99", "14/02/03"], make_timestamps("1999-01-31", "2003-02-14")),
        (["99.01.05", "98.02.11"], make_timestamps("1999-01-05", "1998-02-11")),
        (["north", '"', "south", '"', "east"], ["north", '"', "south", '"', "east"]),
        (["US", "NA", "DE"], ["US", "NA", "DE"]),
        (["e\u0301\xa0a", "é a"], ["é a", "é a"]),
        (['"a\nb"', '5" nail'], ["a b", '5" nail']),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_cells_convert_to_expected_values(cells, expected):
    assert read_column(cells) == expected


@pytest.mark.parametrize(
    "date_format",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%Y-%m-%dT%H:%M:%S",
        "%m/%d/%Y %I:%M %p",
    ],
)
def test_date_format_is_inferred(date_format):
    dates = [pd.Timestamp(2024, 1, 2), pd.Timestamp(2024, 5, 31)]
    assert read_column([date.strftime(date_format) for date in dates] + [""]) == [*dates, None]


@pytest.mark.parametrize(
    ("cells", "sep", "option", "expected"),
    [
        (["1,234", "2,500"], "\t", {"decimal": ","}, [1.234, 2.5]),
        (['"1,234"', '"2,500"'], ",", {"decimal": "."}, [1234, 2500]),
        (["1.234", "2.500"], ";", {"decimal": ","}, [1234, 2500]),
        (["01/02/2024"] * 2, ",", {"dayfirst": True}, [pd.Timestamp(2024, 2, 1)] * 2),
        (["01/02/2024"] * 2, ",", {"dayfirst": False}, [pd.Timestamp(2024, 1, 2)] * 2),
        (["1", "2", "lost"], ",", {"missing": ["lost"]}, [1, 2, None]),
        (["1", "02", "3+"], ",", {"text": ["v"]}, ["1", "02", "3+"]),
        (
            ["24.01.05", "24.02.11"],
            ",",
            {"yearfirst": True},
            make_timestamps("2024-01-05", "2024-02-11"),
        ),
        (
            ["24.01.05", "24.02.11"],
            ",",
            {"dayfirst": True},
            make_timestamps("2005-01-24", "2011-02-24"),
        ),
        (
            ["31/01/95", "1/2/55"],
            ",",
            {"latest_year": 2020},
            make_timestamps("1995-01-31", "1955-02-01"),
        ),
        (
            ["31/01/03", "1/2/67"],
            ",",
            {"latest_year": 2070},
            make_timestamps("2003-01-31", "2067-02-01"),
        ),
        (
            ["2010-11", "2011-12"],
            ",",
            {"yearfirst": True},
            make_timestamps("2010-11-01", "2011-12-01"),
        ),
        (
            ["2024-01-05", "2024-01-06", "soon"],
            ",",
            {"missing": "soon"},
            make_timestamps(*JANUARY_DATES, None),
        ),
        (["1.5", "2,5"], ";", {"text": ["v"]}, ["1.5", "2,5"]),
        (["$1", "€2"], ";", {"text": ["v"]}, ["$1", "€2"]),
    ],
)
def test_ambiguous_column_stays_text_and_note_names_resolving_option(cells, sep, option, expected):
    lines = [f"{index}{sep}{cell}" for index, cell in enumerate(cells)]
    table = read_content("\n".join([f"id{sep}v", *lines]))
    unquoted_cells = [cell.strip('"') for cell in cells]
    assert to_lists(table) == {"id": list(range(len(cells))), "v": unquoted_cells}
    assert has_note(table, f"Column 'v' stays text.*{next(iter(option))}=")
    assert read_column(cells, sep, **option) == expected


def test_floats_round_trip_exactly():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 2)), columns=["x", "y"])
    pd.testing.assert_frame_equal(read_content(table.to_csv(index=False)), table, check_exact=True)


def test_numeric_missing_marker_matches_float_form():
    assert read_column(["1.5", "-999", "-999.0"], missing=[-999]) == [1.5, None, None]


def test_decimal_comma_below_sample_applies_to_other_columns():
    table = read_content("x\ty\n" + "1.234\t1\n" * 2 * SAMPLE_ROW_COUNT + "2.500\t2,5\n")
    assert table.iloc[-1].tolist() == [2500, 2.5]
    assert has_note(table, "'x'.*decimal=")


@pytest.mark.parametrize("missing_marker", ["", "NA"])
def test_long_identifier_below_sample_is_not_rounded(missing_marker):
    identifier = str(2**53 + 1)
    cells = [*map(str, range(2 * SAMPLE_ROW_COUNT)), missing_marker, identifier]
    rows = "".join(f"{cell},{index}e20\n" for index, cell in enumerate(cells))
    table = read_content("id,x\n" + rows)
    assert table["id"].iloc[-1] == identifier
    assert table["x"].iloc[1] == 1e20


@pytest.mark.parametrize("cell", ["$ -", "$"])
def test_unit_without_a_number_is_a_missing_value(cell):
    table = read_table(BytesIO(f"item,price\na,$5\nb,{cell}\nc,$7\n".encode()))
    assert table["price"].fillna(-1).tolist() == [5, -1, 7]


def test_missing_accepts_a_single_number():
    table = read_table(BytesIO(b"a,b\n1,2\n-999,4\n"), missing=-999)
    assert table["a"].isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("cells", "expected", "note_pattern"),
    [
        (["1.234", "12.500", "853"], [1234, 12500, 853], "'v' reads '1.234' as thousands"),
        (["1.234", "12.500"], [1.234, 12.5], "'v' reads '1.234' as a decimal"),
        (["01.02.2024"], make_timestamps("2024-02-01"), "If it is 2024-01-02, set dayfirst="),
        (["31.01.05"], make_timestamps("2005-01-31"), "If it is 2031-01-05"),
        (["1.234", "0.125"], [1.234, 0.125], None),
        (["01.02.2024", "13.02.2024"], make_timestamps("2024-02-01", "2024-02-13"), None),
        (["2024. 1. 31.", "2024. 2. 1."], make_timestamps("2024-01-31", "2024-02-01"), None),
        (["12.2010", "01.2011"], make_timestamps("2010-12-01", "2011-01-01"), None),
        (["12.2010", "11.2011"], [12.201, 11.2011], None),
        (["2017.1/4", "2017.2/4"], ["2017.1/4", "2017.2/4"], None),
    ],
)
def test_likelier_reading_is_kept_and_the_other_is_named(
    monkeypatch, cells, expected, note_pattern
):
    monkeypatch.setattr(pd.Timestamp, "now", lambda: pd.Timestamp("2027-01-01"))
    table = read_content("n\tv\n" + "\n".join(f"1\t{cell}" for cell in cells))
    assert to_lists(table)["v"] == expected
    assert has_note(table, note_pattern) if note_pattern else not table.attrs["notes"]


def test_missing_by_column_applies_to_that_column_only():
    table = read_content("a,b,c\n0,0,x\n1,2,0\n3,4,y", missing_by_column={"a": 0, "c": ["0"]})
    assert to_lists(table) == {"a": [None, 1, 3], "b": [0, 2, 4], "c": ["x", None, "y"]}
    with pytest.raises(ValueError, match=r"missing_by_column must list .*\['d'\]"):
        read_content("a,b\n1,2", missing_by_column={"d": 0})
