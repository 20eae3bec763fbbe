"""Hash one global by value, without following the other globals that its code refers to."""

import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import NamedTuple

from xxhash import xxh3_128

from justright.cache.code_pickler import RANDOM_GENERATORS, CodePickler
from justright.cache.code_references import find_code_references
from justright.cache.libraries import is_library

MAX_HASHED_BYTES = 2_000_000  # A heuristic: every assignment is hashed, so it must be cheap.


class ValueSummary(NamedTuple):
    """A digest that survives running an unedited cell again, and the globals that code names."""

    digest: object
    global_names: frozenset[str]


def summarize_value(value: object, namespace: dict[str, object]) -> ValueSummary:
    """Summarize `value`. One that is too large, or cannot be pickled, is known by its identity."""
    hasher = _LimitedHasher()
    pickler = _SummaryPickler(hasher, namespace)
    try:
        with warnings.catch_warnings(action="ignore"):  # The user did not ask for pickling.
            pickler.dump(value)
        digest: object = hasher.get_digest()
    except Exception:
        digest = id(value)
    return ValueSummary(digest, frozenset(pickler.global_names))


class _LimitedHasher:
    def __init__(self) -> None:
        self._hasher = xxh3_128()
        self._byte_count = 0

    def write(self, data: bytes) -> None:
        self._byte_count += memoryview(data).nbytes
        if self._byte_count > MAX_HASHED_BYTES:
            raise OverflowError(f"The value exceeds {MAX_HASHED_BYTES} bytes.")
        self._hasher.update(data)

    def get_digest(self) -> bytes:
        return self._hasher.digest()


class _SummaryPickler(CodePickler):
    def __init__(self, file: _LimitedHasher, namespace: dict[str, object]) -> None:
        super().__init__(file)
        self._namespace = namespace
        self.global_names: set[str] = set()

    def get_parts(self, value: object) -> list[object] | None:
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, CodeType):  # Line numbers and file names do not count.
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, RANDOM_GENERATORS):  # By its state, so that a new seed is a change.
            return None
        return super().get_parts(value)

    def get_identity(self, value: object) -> object:
        if isinstance(value, CodeType):
            return value
        if isinstance(value, type) and is_library(value.__module__):
            return id(value)
        return None

    def iterate_external_inputs(self, function: FunctionType) -> Iterator[object]:
        if function.__globals__ is self._namespace:
            self.global_names.update(find_code_references(function.__code__).global_names)
        return iter(())
