"""Exceptions of the table reader."""

from justright.tables.notes import Note


class TableReadError(ValueError):
    """The file cannot be read as a table."""


class ReadOptionError(TableReadError):
    """An option of `read_table` is invalid, or setting one may make the file readable."""


class ConversionError(Exception):
    """A column cannot be converted unambiguously. The reader keeps it as text and adds `note`."""

    def __init__(self, note: Note) -> None:
        super().__init__(note)
        self.note = note
