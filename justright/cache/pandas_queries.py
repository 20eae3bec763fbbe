"""Find the globals that a pandas expression names, as in ``table.query("x > @limit")``."""

import re
from collections.abc import Iterator
from types import FunctionType, SimpleNamespace

from justright.cache.code_pickler import CodePickler
from justright.cache.code_references import find_code_references

MAX_QUERY_ARRAY_SIZE = 1_000  # A heuristic: a larger array or table is data, not a list of queries.


def find_query_globals(objects: object, functions: list[FunctionType]) -> list[object]:
    """Return the globals of `functions` that any string reachable from the arguments may name."""
    collector = _StringCollector()
    collector.dump((objects, functions))
    text = "\n".join(sorted(collector.strings))
    # pandas.eval needs no "@". An "@" with no name after it is completed at run time.
    needs_every_word = "eval" in collector.attribute_names or re.search(r"@(?!\w)", text)
    names = re.findall(r"\w+" if needs_every_word else r"@(\w+)", text)
    values: list[object] = []
    for function in functions:
        values.extend(function.__globals__.get(name) for name in names)
    return values


class _StringCollector(CodePickler):
    """Collects the strings that an object reaches. It is too slow for the hashing pass."""

    def __init__(self) -> None:
        super().__init__(SimpleNamespace(write=lambda data: None))
        self.strings: set[str] = set()
        self.attribute_names: set[str] = set()

    def iterate_external_inputs(self, function: FunctionType) -> Iterator[object]:
        self.attribute_names.update(find_code_references(function.__code__).attribute_names)
        return super().iterate_external_inputs(function)

    def persistent_id(self, value: object) -> int | None:
        if isinstance(value, str):
            self.strings.add(value)
        is_array = hasattr(type(value), "__array__")
        if is_array and getattr(value, "size", 0) > MAX_QUERY_ARRAY_SIZE:
            return 0  # Any persistent id keeps pickle from visiting the value.
        return None
