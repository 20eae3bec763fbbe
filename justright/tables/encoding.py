"""Detect the character encoding, and decode bytes to normalized text."""

import re
import unicodedata

from charset_normalizer import CharsetMatch, from_bytes

from justright.tables.notes import EncodingGuessed, Note
from justright.tables.read_errors import ReadOptionError, TableReadError

CANDIDATE_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp949", "cp932", "gb18030", "cp1251"]
# At charset_normalizer's default of 0.2, it rejects tables that are mostly digits and
# punctuation. This value in effect disables that filter.
MAX_MESS_RATIO = 9

# A heuristic: a binary file has one of these control characters near its start.
CONTROL_CHARACTERS = "\x01\x02\x03\x04\x05\x06\x07\x08"
BINARY_CHECK_LENGTH = 10_000
MARKUP_OR_JSON_PATTERN = re.compile(r'\s*(<[?!]|<html|<table|\{\s*"|\[\s*[\[{])')

INVISIBLE_CHARACTER_REPLACEMENTS = {
    "\N{NO-BREAK SPACE}": " ",
    "\N{NARROW NO-BREAK SPACE}": " ",
    "\N{THIN SPACE}": " ",
    "\N{BYTE ORDER MARK}": "",
    "\N{NULL}": "",
    "\N{SUBSTITUTE}": "",  # The end-of-file marker of DOS.
}


def decode_text(content: bytes, encoding: str | None) -> tuple[str, list[Note]]:
    """Decode `content`, detecting the encoding if none is given. Line endings become LF."""
    notes: list[Note] = []
    if encoding:
        text = _decode_as(content, encoding)
    else:
        match = _detect_encoding(content)
        text = str(match)
        if not match.encoding.startswith("utf") and not content.isascii():
            notes.append(EncodingGuessed(match.encoding))

    if _is_binary(text):
        raise _make_binary_file_error()
    text = normalize_text(text)
    if MARKUP_OR_JSON_PATTERN.match(text):
        raise TableReadError("The file is HTML, XML or JSON. Save the table as CSV or .xlsx.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text, notes


def normalize_text(text: str) -> str:
    """Remove invisible differences, so that labels that look equal compare equal."""
    for character, replacement in INVISIBLE_CHARACTER_REPLACEMENTS.items():
        if character in text:
            text = text.replace(character, replacement)
    return unicodedata.normalize("NFC", text)


def _decode_as(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ReadOptionError(
            f"encoding={encoding!r} cannot decode the file ({error}). Set another encoding, or "
            "omit it."
        ) from None


def _detect_encoding(content: bytes) -> CharsetMatch:
    matches = from_bytes(content, cp_isolation=CANDIDATE_ENCODINGS, threshold=MAX_MESS_RATIO)
    if not matches:
        raise _make_binary_file_error()
    # Bytes are rarely valid UTF-8 by accident, so UTF-8 overrides the ranking of the matches.
    for match in matches:
        if "utf_8" in match.could_be_from_charset:
            return match
    return matches[0]


def _is_binary(text: str) -> bool:
    start = text[:BINARY_CHECK_LENGTH]
    return start.startswith("%PDF") or any(character in start for character in CONTROL_CHARACTERS)


def _make_binary_file_error() -> ReadOptionError:
    return ReadOptionError(
        "The file is not a text file or a workbook. If it is text, set encoding=."
    )
