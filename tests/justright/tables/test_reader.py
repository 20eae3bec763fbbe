"""`read_table` from end to end: equivalent files, invalid input and real files."""

import copy
import gzip
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from devtools.reference_data import SHARED_DIRECTORY
from helpers import read_table
from justright.tables import notes
from justright.tables.read_errors import ReadOptionError
from justright.tables.rows import SAMPLE_ROW_COUNT
from tests.justright.tables.utilities import (
    COLUMNS,
    CSV,
    CSV_DATA_ROWS,
    ODS_BLANK_ROWS,
    SHEET_ROWS,
    has_note,
    make_ods,
    make_xlsx,
    make_zip,
    read_content,
    read_notes,
)

TABLES_DIRECTORY = SHARED_DIRECTORY / "tables"
EXPECTED_PATH = TABLES_DIRECTORY / "expected.json"
EXPECTED_BY_FILE = json.loads(EXPECTED_PATH.read_text("utf-8")) if EXPECTED_PATH.exists() else {}

EQUIVALENT_FILES = {
    "clean": CSV,
    **{f"sep {sep!r}": CSV.replace(",", sep) for sep in [";", "\t", "|", " ", "   ", ", ", " \t"]},
    **{f"line end {end!r}": CSV.replace("\n", end) for end in ["\r\n", "\r", "\n\n", ",\n"]},
    "quoted": '"' + CSV.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "space after quote": CSV.replace("Ann", '"Ann" '),
    "decimal comma": CSV.replace(",", ";").replace(".", ",").replace("2000", "2.000"),
    "decimal comma, spaces": CSV.replace(",", " ").replace(".", ","),
    "thousands": CSV.replace("2000", '"2,000"'),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "title": "My data\n" + CSV,
    "title with commas": "Heights, weights, ages, and more\n\n" + CSV,
    "title, spaces": "The survey of May 2024\n" + CSV.replace(",", " "),
    "export details": "Exported:,2024-01-05\nRows,3\n\n" + CSV,
    "comments": "# made by me, today\n# version 2\n" + CSV,
    "numpy header": "# " + CSV.replace(",", " "),
    "group names": "who,size,size\n" + CSV,
    "merged names": "name,size,\n,x,n\n" + CSV_DATA_ROWS,
    "units": "name,x,n\n,m,kg\n" + CSV_DATA_ROWS,
    "bracketed units": "name,x,n\n-,(m),(kg)\n" + CSV_DATA_ROWS,
    "no units": "name,x,n\n-,-,-\n" + CSV_DATA_ROWS,
    "repeated header": CSV.replace("Bo,", "name,x,n\nBo,"),
    "empty rows": ",,\n" + CSV.replace("Bo,", ",,\n  \nBo,") + ",,\n",
    "margin": "".join(f",{line}\n" for line in CSV.splitlines()),
    "footnotes": CSV + "Source: me,,\nAll of these were measured in May,,\n",
    "total": CSV + "Total,2.25,2040\n",
    "fence": f"```csv\n{CSV}```\n",
    "markdown": "|name|x|n|\n|---|---|---|\n|Ann|1.5|10|\n|Bo|-2.25|2000|\n|Cy|3.0|30|\n",
    "utf-16": CSV.encode("utf-16"),
    "bom": CSV.encode("utf-8-sig"),
    "gzip": gzip.compress(CSV.encode()),
    "zip": make_zip({"d/a.csv": CSV, "d/": "", "__MACOSX/d/._a.csv": "x", "README.txt": "Hello"}),
    "zipped workbook": make_zip({"a.xlsx": make_xlsx(a=SHEET_ROWS)}),
    "ods": make_ods(SHEET_ROWS, ODS_BLANK_ROWS),
    "arff": "% Pots\n@RELATION p\n@attribute 'name' {Ann, Bo}\n@attribute x real\n"
    "@attribute n real\n\n@data\n" + CSV_DATA_ROWS.replace("Bo", "% more\n'Bo'"),
    "line break in a name": CSV.replace("name", '"name\n"'),
    "qualtrics": 'name,x,n\nName,Size,Count\n"{""ImportId"":""a""}",b,c\n' + CSV_DATA_ROWS,
    "surveymonkey": "name,x,n\nOpen-Ended Response,Response,Response\n" + CSV_DATA_ROWS,
    "questions": "name,x,n\nWho are you?,How far?,How many?\n" + CSV_DATA_ROWS,
    "excel": make_xlsx(a=[["Title"], [], list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]),
}

COURSE_TABLE_SHAPES = {  # The numbers of rows, columns and numeric columns.
    "College.csv": (777, 18, 17),
    "Wage.csv": (3000, 11, 4),
    "concrete_data.xls": (1030, 9, 9),
    "glass.data": (214, 11, 11),
    "horse-colic.data": (300, 28, 28),
    "house_prices.csv": (1460, 81, 38),
    "insurance.csv": (1338, 7, 4),
    "mammography.csv": (11183, 7, 6),
    "monthly-car-sales.csv": (108, 2, 1),
    "winequality-white.csv": (4898, 12, 12),
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_read_table_returns_same_frame_for_equivalent_files(name):
    pd.testing.assert_frame_equal(read_content(EQUIVALENT_FILES[name]), pd.DataFrame(COLUMNS))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (make_xlsx(), "empty"),
        (b"x,y\n", "no rows"),
        (np.random.default_rng(0).bytes(2000), "not a text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a text"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as .xlsx"),
        (make_xlsx(a=[[1]])[:200], "damaged"),
        (b'"x,y"\n"1,2"\n"3,4"\n', "whole line is in quotes"),
        (b"k,x\na,\nb,lost\nc,2\nd,3\ne,4", "row 1 may hold the column names"),
        (gzip.compress(CSV.encode())[:-9], "damaged"),
        (make_zip({"train.csv": CSV, "test.csv": CSV}), "train.csv.*open one table"),
        (b"@relation r\n@attribute a real\n@data\n{0 1}", "sparse ARFF"),
        (b'k,x\n"' + b"a" * 200_000 + b'",1', "cell that is too long"),
        (b'[{"x": 1, "y": 2}]', "JSON"),
        (b'k,x\n"a,1\nb,2\n"c",3\n', "quote"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_read_table_rejects_file_without_table(content, message):
    with pytest.raises(ValueError, match=message):
        read_content(content)


@pytest.mark.parametrize(
    "option",
    [
        {"decimal": ";"},
        {"sep": "::"},
        {"header_row": 9},
        {"text": ["absent"]},
        {"encoding": "no such"},
        {"encoding": "utf-32"},
    ],
)
def test_read_table_names_invalid_option(option):
    with pytest.raises(ReadOptionError, match=next(iter(option))):
        read_content(CSV, **option)


def test_read_table_checks_rows_below_sample():
    prefix = "x,y\n" + "".join(f"{index},{index}\n" for index in range(2 * SAMPLE_ROW_COUNT))
    assert read_content(prefix + '1,"1,234.5"').y.iloc[-1] == 1234.5
    assert read_notes(prefix + "1,oops") == [notes.InvalidNumbers("y", ["oops"])]
    assert read_notes(prefix + "1") == [notes.ShortRowsPadded(1)]
    for suffix, message in [("1,2,3", "skip_rows="), ('1,"2\n3,4', "quote")]:
        with pytest.raises(ValueError, match=message):
            read_content(prefix + suffix)


def test_read_table_attrs_are_plain_serializable_strings():
    table = read_content("My data\n" + CSV)
    assert [type(note) for note in table.attrs["notes"]] == [str, str]
    assert json.loads(json.dumps(table.attrs)) == table.attrs
    assert copy.deepcopy(table).attrs == table.attrs
    assert pickle.loads(pickle.dumps(table)).attrs == table.attrs


@pytest.mark.skipif(not EXPECTED_BY_FILE, reason="the real files in ../shared/tables are absent")
@pytest.mark.parametrize("name", EXPECTED_BY_FILE or ["absent"])
def test_read_table_reads_real_files_without_options(name):
    table = read_table(TABLES_DIRECTORY / name)
    expected = EXPECTED_BY_FILE[name]
    assert table.shape == (expected["rows"], expected["n_columns"])
    for expected_column in expected["columns"]:
        index = expected_column["position"]
        column = table.iloc[:, index]
        assert column.name == (expected_column["name"] or f"column {index + 1}")
        assert column.count() == expected_column["count"]
        assert column.sum() == pytest.approx(expected_column["sum"], rel=1e-9)
    indices = [expected_column["position"] for expected_column in expected["columns"]]
    assert len(table.iloc[:, indices].dropna()) == expected["rows_with_both_valid"]


@pytest.mark.parametrize("name", COURSE_TABLE_SHAPES)
def test_read_table_reads_course_tables_without_options(name):
    path = SHARED_DIRECTORY / "course-tables" / name
    if not path.exists():
        pytest.skip("the real files in ../shared/course-tables are absent")
    table = read_table(path)
    numeric = table.select_dtypes("number")
    assert (*table.shape, numeric.shape[1]) == COURSE_TABLE_SHAPES[name]
    assert not has_note(table, "stays text|Left out")
    if path.suffix != ".xls":
        header = None if table.columns[0] == "column 1" else 0
        sep = " " if name.startswith("horse") else ","
        expected = pd.read_csv(path, sep=sep, header=header, na_values="?").select_dtypes("number")
        np.testing.assert_allclose(numeric, expected, rtol=1e-12)
