"""Generate docs/reference.md from the docstrings of the public names."""

import inspect
from collections.abc import Iterator
from functools import cached_property
from textwrap import indent
from types import FunctionType, ModuleType

from numpydoc.docscrape import NumpyDocString, Parameter

import helpers
from helpers.diagnosis.curves import Curves
from helpers.figure import declare
from justright.atomic_files import write_text_atomically
from justright.exercises.requirements import require, require_words
from justright.hosted import install_missing
from justright.live.figure import LiveFigure
from justright.tables.reader import sheet_names
from publish.lessons import PROJECT_ROOT

REFERENCE_PATH = PROJECT_ROOT / "docs" / "reference.md"
INTRODUCTION = """# Reference

`python -m devtools.api_reference` generates this page from the docstrings, which \
**Shift + Tab** shows in a notebook. A name without a module is imported with \
`from helpers import NAME`. [Live figures](figures.md) is the guide to `live`."""
LIST_SECTIONS = "Parameters", "Returns", "Yields", "Attributes", "Raises", "Warns"


def get_public_objects() -> dict[str, object]:
    """Return the objects that users import, by the name under which they are documented."""
    objects = {name: getattr(helpers, name) for name in sorted(helpers.__all__, key=str.lower)}
    for function in declare, sheet_names, install_missing, require, require_words:
        objects[f"{function.__module__}.{function.__name__}"] = function
    return objects


def get_public_members(cls: type) -> dict[str, object]:
    """Return the methods and properties that `cls` itself defines and documents."""
    members: dict[str, object] = {}
    for name, value in vars(cls).items():
        is_method = isinstance(value, FunctionType | classmethod | staticmethod)
        is_property = isinstance(value, property | cached_property)
        if name.startswith("_") or not (is_method or is_property):
            continue
        member = getattr(cls, name) if is_method else value
        if member.__doc__:
            members[name] = member
    return members


def format_reference() -> str:
    """Return the text of docs/reference.md."""
    objects = get_public_objects() | {"LiveFigure": LiveFigure, "Curves": Curves}
    links = [f"[`{name}`](#{name.lower().replace('.', '')})" for name in objects]
    blocks = [INTRODUCTION, " · ".join(links)]
    for name, value in objects.items():
        blocks += [f"## {name}", *_format_object(name.rpartition(".")[2], value)]
        if isinstance(value, type):
            for member_name, member in get_public_members(value).items():
                blocks += [f"### {name}.{member_name}", *_format_object(member_name, member)]
    return "\n\n".join(blocks) + "\n"


def parse_docstring(value: object) -> NumpyDocString:
    """Return the sections of an object's docstring."""
    return NumpyDocString(inspect.cleandoc(value.__doc__ or ""))


def _format_object(name: str, value: object) -> Iterator[str]:
    sections = parse_docstring(value)
    if callable(value) and not isinstance(value, ModuleType):
        yield f"```python\n{name}{_format_signature(inspect.signature(value))}\n```"
    for section_name in "Summary", "Extended Summary":
        if sections[section_name]:
            yield "\n".join(sections[section_name])
    for section_name in LIST_SECTIONS:
        if sections[section_name]:
            yield f"**{section_name}**"
            yield "\n".join(map(_format_entry, sections[section_name]))
    if sections["Notes"]:
        yield "\n".join(sections["Notes"])
    if sections["Examples"]:
        yield "\n".join(["```pycon", *sections["Examples"], "```"])


def _format_signature(signature: inspect.Signature) -> str:
    """Omit the annotations, whose text depends on the versions of Python and numpy."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(parameters))


def _format_entry(entry: Parameter) -> str:
    if entry.name and entry.type:
        heading = f"`{entry.name}` ({entry.type})"
    else:
        heading = f"`{entry.name}`" if entry.name else entry.type
    description = indent("\n".join(entry.desc), "  ").lstrip()
    return f"- {heading}: {description}" if description else f"- {heading}"


if __name__ == "__main__":
    write_text_atomically(REFERENCE_PATH, format_reference())
