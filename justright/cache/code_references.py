"""List the names and strings that a function's bytecode refers to."""

import dis
from functools import lru_cache
from types import CodeType
from typing import NamedTuple


class CodeReferences(NamedTuple):
    """The names and string constants in a code object and in the functions nested in it."""

    global_names: list[str]
    imported_modules: list[str]
    attribute_names: list[str]
    strings: list[str]


@lru_cache(maxsize=1024)
def find_code_references(code: CodeType) -> CodeReferences:
    """Return what `code` refers to."""
    references = CodeReferences([], [], list(code.co_names), [])
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            references.global_names.append(instruction.argval)
        elif instruction.opname == "IMPORT_NAME":
            references.imported_modules.append(instruction.argval)
    constants = list(code.co_consts)
    for constant in constants:  # The list grows, to visit nested tuples.
        if isinstance(constant, str):
            references.strings.append(constant)
        elif isinstance(constant, tuple):
            constants.extend(constant)
        elif isinstance(constant, CodeType):
            for outer, nested in zip(references, find_code_references(constant), strict=True):
                outer.extend(nested)
    return references
