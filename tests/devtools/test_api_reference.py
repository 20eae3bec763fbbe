"""Every public name has a complete docstring, and the reference page repeats it."""

import inspect
from types import ModuleType

import pytest

from devtools.api_reference import (
    REFERENCE_PATH,
    format_reference,
    get_public_objects,
    parse_docstring,
)

PUBLIC_OBJECTS = get_public_objects()


def test_reference_page_is_up_to_date():
    saved_text = REFERENCE_PATH.read_text(encoding="utf-8")
    assert saved_text == format_reference(), "Run: python -m devtools.api_reference"


@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_docstring_has_an_example_and_every_parameter(name):
    value = PUBLIC_OBJECTS[name]
    sections = parse_docstring(value)
    assert sections["Summary"]
    assert any(line.startswith(">>>") for line in sections["Examples"])
    if isinstance(value, ModuleType):
        return
    signature = inspect.signature(value)
    documented_names = ", ".join(entry.name for entry in sections["Parameters"])
    assert set(documented_names.replace("*", "").replace(",", " ").split()) == set(
        signature.parameters
    )
    if inspect.isfunction(value) and signature.return_annotation is not None:
        assert sections["Returns"] or sections["Yields"]
