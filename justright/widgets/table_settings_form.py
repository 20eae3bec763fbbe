"""The picker's form for the options of `read_table`. Each field is labelled with its keyword."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import ipywidgets as widgets

from justright.tables.read_errors import ReadOptionError

AUTOMATIC_LABEL = "automatic"
FIELD_APPEARANCE = {"layout": {"width": "400px"}, "style": {"description_width": "130px"}}


class TextFieldSpec(NamedTuple):
    """The placeholder of a text field, and the function that parses its content."""

    placeholder: str
    parse: Callable[[str], object]


# The parsers also accept Python syntax, so that a value can be pasted from a note.


def _parse_string(text: str) -> str:
    return text.strip("'\"")


def parse_string_list(text: str) -> list[str]:
    """Split the content of a text field into its items."""
    # A comma separates items only before a space, so that "1,5" is one item.
    if text.startswith("[") and text.endswith("]"):  # But "weight [kg]" is a name.
        text = text[1:-1]
    items = re.split(r"[;,] |;", text)
    return [_parse_string(item.strip()) for item in items]


def _parse_integer_list(text: str) -> list[int]:
    return [int(item) for item in re.split(r"[;, ]+", text.strip("[]"))]


# For each option, its values by label. The sheets are filled in for each file.
DROPDOWN_FIELDS: dict[str, dict[str, object]] = {
    "sheet": {},
    "sep": {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "},
    "decimal": {"point: 1.5": ".", "comma: 1,5": ","},
    "dayfirst": {"True: day, then month": True, "False: month, then day": False},
    "yearfirst": {"True: year comes first": True, "False: year comes last": False},
}
TEXT_FIELDS = {
    "header_row": TextFieldSpec("a row's number, or 0 for none", int),
    "skip_rows": TextFieldSpec("row numbers: 2, 40", _parse_integer_list),
    "encoding": TextFieldSpec("cp949, cp1252, utf-8, …", _parse_string),
    "latest_year": TextFieldSpec("for two-digit years: 2030", int),
    "text": TextFieldSpec("columns to keep as written", parse_string_list),
    "missing": TextFieldSpec("marks for a gap: -999, lost", parse_string_list),
}


def create_dropdown(label: str, options: Iterable[object] = ()) -> widgets.Dropdown:
    """Create a dropdown with the picker's field width."""
    return widgets.Dropdown(description=label, options=list(options), **FIELD_APPEARANCE)


def create_text_field(label: str, placeholder: str) -> widgets.Text:
    """Create a text field with the picker's field width. It updates on Enter or loss of focus."""
    return widgets.Text(
        description=label, placeholder=placeholder, continuous_update=False, **FIELD_APPEARANCE
    )


class SettingsForm:
    """One widget for each option, in `fields`. Calls `on_change` when the user edits one."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._is_resetting = False
        self.fields: dict[str, widgets.Dropdown | widgets.Text] = {}
        for option, values_by_label in DROPDOWN_FIELDS.items():
            self.fields[option] = create_dropdown(option, [AUTOMATIC_LABEL, *values_by_label])
        for option, spec in TEXT_FIELDS.items():
            self.fields[option] = create_text_field(option, spec.placeholder)
        for field in self.fields.values():
            field.observe(self._handle_change, "value")

    def reset(self, sheet_names: list[str]) -> None:
        """Restore the defaults for a new file, without calling `on_change`."""
        self._is_resetting = True
        self.fields["sheet"].options = [AUTOMATIC_LABEL, *sheet_names]
        self.fields["sheet"].layout.display = None if sheet_names else "none"
        for option in DROPDOWN_FIELDS:
            self.fields[option].value = AUTOMATIC_LABEL
        for option in TEXT_FIELDS:
            self.fields[option].value = ""
        self._is_resetting = False

    def parse_options(self) -> dict[str, object]:
        """Return the fields that the user has set, as keyword arguments for `read_table`."""
        options = {}
        for option, values_by_label in DROPDOWN_FIELDS.items():
            field = self.fields[option]
            if field.index:  # Index 0 is the automatic setting. A sheet's label is its value.
                options[option] = values_by_label.get(field.value, field.value)
        for option, spec in TEXT_FIELDS.items():
            text = self.fields[option].value.strip()
            if not text:
                continue
            try:
                options[option] = spec.parse(text)
            except ValueError:
                raise ReadOptionError(
                    f"{option} has the invalid value {text!r}. Expected: {spec.placeholder}."
                ) from None
        return options

    def _handle_change(self, _change: object) -> None:
        if not self._is_resetting:
            self._on_change()
