"""The notes on the reader's assumptions, and the options that they suggest."""

import dataclasses
import re

import pytest

from justright.tables import notes
from justright.tables.options import ReadOptions
from tests.justright.tables.utilities import has_note, read_content

# The picker's two wrappers have no wording of their own.
WRAPPER_TYPES = (notes.InheritedNote, notes.SentinelSuspected)
NOTE_TYPES = [cls for cls in notes.Note.__subclasses__() if cls not in WRAPPER_TYPES]


@pytest.mark.parametrize(
    ("content", "pattern"),
    [
        ("k,x\nEMEA,1\nNA,2", "'k'.*missing="),
        ("k,x\nmild,1\nNA,2", "text=..k"),
        ("a,b\nc,d\ne,f", "header_row="),
        ("1,2\n3,4", "header_row="),
        ('k,x\na,1\n",2\n",3', "'k' has ditto marks"),
        ('k,x\na,1\n"b,2\nc",3', "quote joins lines 3 to 4"),
        ("größe,länge\n1,2".encode("cp1252"), "encoding="),
    ],
)
def test_assumption_adds_note(content, pattern):
    assert has_note(read_content(content), pattern)


@pytest.mark.parametrize("note_type", NOTE_TYPES)
def test_suggested_options_match_message(note_type):
    placeholder = ["ab"]  # Every field can format it.
    note = note_type(*[placeholder for _ in dataclasses.fields(note_type)])
    named_options = set(re.findall(r"(\w+)=", str(note)))
    assert named_options == set(note.suggested_options)
    assert named_options <= {field.name for field in dataclasses.fields(ReadOptions)}
