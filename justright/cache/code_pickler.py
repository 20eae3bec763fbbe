"""Traverse functions, classes and modules with pickle, to produce bytes that can be hashed."""

import os
import random
import sys
from collections.abc import Iterator
from functools import cached_property
from pickle import Pickler
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any, Protocol

import numpy as np

from justright.cache.code_references import find_code_references
from justright.cache.file_tracking import get_file_signature
from justright.cache.libraries import is_library

DYNAMIC_LOOKUP_FUNCTIONS = {"globals", "eval", "exec", "get_ipython", "__import__"}
# pandas resolves the names in these methods' string argument in the caller's globals.
QUERY_METHODS = {"query", "eval"}
# Every sample changes a generator's state, so that state is not hashed.
RANDOM_GENERATORS = np.random.Generator, np.random.RandomState, random.Random


class ByteSink(Protocol):
    """The part of a file that a pickler uses."""

    def write(self, data: bytes, /) -> object:
        """Consume `data`."""


class CodePickler(Pickler):
    """A pickler that also visits what pickle only names: functions, classes and modules."""

    def __init__(self, file: ByteSink) -> None:
        super().__init__(file, protocol=5)
        self.pinned_objects: list[object] = []  # While an object lives, its id is not reused.
        self.query_functions: list[FunctionType] = []

    def reducer_override(self, value: object) -> Any:
        """Pickle `value` as the list of its parts, if it has any."""
        parts = self.get_parts(value)
        if parts is None:
            return NotImplemented
        return list, (), None, iter(parts)

    def get_parts(self, value: Any) -> list[object] | None:
        """Return the objects that represent `value`, or None to pickle it as usual."""
        if isinstance(value, FunctionType):
            return [self.get_identity(value.__code__), *self._iterate_function_parts(value)]
        if isinstance(value, type) and value is not list:
            if is_library(value.__module__):
                return [self.get_identity(value)]
            return [self.get_identity(value), value.__bases__, _get_members(value)]
        if isinstance(value, ModuleType):
            if is_library(value.__name__):
                return [self.get_identity(value)]
            return [self.get_identity(value), _get_members(value)]
        if hasattr(type(value), "cache_info"):  # A functools cache.
            return [self.get_identity(value), value.__wrapped__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, cached_property):
            return [value.func]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, MappingProxyType):
            return [dict(value)]
        if isinstance(value, RANDOM_GENERATORS):
            return [self.get_identity(value)]
        return None

    def get_identity(self, value: object) -> object:
        """Return what tells `value` from an object that has replaced it."""
        self.pinned_objects.append(value)
        return id(value)

    def iterate_external_inputs(self, function: FunctionType) -> Iterator[object]:
        """Yield the globals, modules and file signatures that `function` refers to."""
        references = find_code_references(function.__code__)
        if DYNAMIC_LOOKUP_FUNCTIONS.intersection(references.global_names):
            raise LookupError(f"{function.__name__} looks up globals dynamically.")
        if QUERY_METHODS.intersection(references.attribute_names):
            self.query_functions.append(function)
        values: list[object] = list(map(function.__globals__.get, references.global_names))
        values += [sys.modules.get(name) for name in references.imported_modules]
        _append_module_attributes(values, references.attribute_names)
        yield values
        yield references.strings
        if "getenv" in references.attribute_names:
            yield os.environ
        # No audit event reports an existence check, or a file opened by a library's C code.
        candidates = [*references.strings, *values]
        paths = [value for value in candidates if isinstance(value, str | os.PathLike)]
        yield [get_file_signature(path) for path in paths if os.path.isfile(path)]

    def _iterate_function_parts(self, function: FunctionType) -> Iterator[object]:
        yield [cell.cell_contents for cell in function.__closure__ or []]
        if not is_library(function.__globals__.get("__name__")):
            yield function.__defaults__, function.__kwdefaults__, vars(function)
            yield from self.iterate_external_inputs(function)


def _append_module_attributes(values: list[object], attribute_names: list[str]) -> None:
    """Append the library attributes that code may read, such as `plt.rcParams` or `os.path.sep`."""
    for value in values:  # The list grows, to follow a chain of modules.
        if isinstance(value, ModuleType) and is_library(value.__name__):
            for name in attribute_names:
                attribute = vars(value).get(name)
                if attribute is not None and not any(attribute is known for known in values):
                    values.append(attribute)


def _get_members(owner: type | ModuleType) -> dict[str, object]:
    """Return the attributes of a class or module, without the interpreter's own bookkeeping."""
    members = {}
    for name, value in vars(owner).items():
        # Since Python 3.14, the annotations are a function that closes over the whole class.
        is_method = isinstance(value, FunctionType) and not name.startswith("__annotate")
        if is_method or not name.startswith(("__", "_abc_")):
            members[name] = value
    return members
