"""Detected and explicit character encodings."""

import pytest

from tests.justright.tables.utilities import read_content


@pytest.mark.parametrize(("name", "encoding"), [("größe", "cp1252"), ("рост", "cp1251")])
def test_encoding_option_decodes_legacy_encoding(name, encoding):
    assert list(read_content(f"{name},x\n1,2".encode(encoding), encoding=encoding)) == [name, "x"]


def test_encoding_option_accepts_codec_that_is_not_a_candidate():
    assert list(read_content("키,n\n1,2".encode("utf-8-sig"), encoding="utf-8-sig")) == ["키", "n"]


@pytest.mark.parametrize(
    "label", ["Zürich", "é", "서울", "±", "µg", "°C", "São", "½", "€", "Я", "×"]
)
def test_utf8_is_detected_from_one_non_ascii_label(label):
    rows = "".join(f"a{index},{index}\n" for index in range(40))
    table = read_content(f"name,value\n{rows}x{label},7\n")
    assert table["name"].iloc[-1] == f"x{label}"
