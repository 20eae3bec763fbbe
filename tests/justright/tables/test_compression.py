"""Paths, file objects and the size limits."""

import gzip
import io

import pytest

from helpers import read_table
from justright.tables import limits
from tests.justright.tables.utilities import COLUMNS, CSV, make_zip, read_content, to_lists


def test_read_table_accepts_paths_and_file_objects(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    path = tmp_path / "my data.xlsx"
    path.write_bytes(CSV.encode())
    upload = io.BytesIO(CSV.encode())
    for source in (path, str(path), "~/my data.xlsx", upload, upload):
        assert to_lists(read_table(source)) == COLUMNS
    assert path.read_bytes() == CSV.encode()


def test_read_table_rejects_missing_file_directory_and_url(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(FileNotFoundError, match="no file at"):
            read_table(path)
    path = tmp_path / "data.csv"
    path.write_bytes(CSV.encode())
    with pytest.raises(ValueError, match="got the URL"):
        read_table(path.as_uri())


def test_byte_limit_is_checked_before_reading(monkeypatch):
    class UnreadableFile(io.BytesIO):
        def read(self, size):
            raise AssertionError("read was called on a file above MAX_BYTES")

    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    content = bytes(1001)
    files = [
        UnreadableFile(content),
        io.BytesIO(make_zip({"sheet.xml": content})),
        io.BytesIO(gzip.compress(content)),
    ]
    for file in files:
        with pytest.raises(ValueError, match="too large"):
            read_table(file)


def test_cell_limit_rejects_large_table(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="too large"):
        read_content(CSV)
