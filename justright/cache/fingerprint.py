"""Detect whether anything that a function or a value depends on has changed.

`Fingerprint` is the whole interface: take one before and one after, and compare them.

A fingerprint detects:

- new code, defaults, attributes or closure values of a function;
- a change, also in place, of a global that the code names, and of whatever that global reaches;
- a change of a user's class or module, including its base classes and properties;
- a change of a library attribute that the code names, such as `plt.rcParams` or `os.environ`;
- a change of a global that a pandas query names, as in ``table.query("x > @limit")``;
- a change of a file whose path is a constant in the code, or the value of a global that it names.
  A file of 1 MB or more is compared by size and timestamps. `precompute` tracks the other files
  that a call opens, with file_tracking.py.

It does not detect:

- the clock, the network, or state inside a C extension that pickle does not report;
- an edit of an installed library, `helpers` or `justright`, or a change of the globals that their
  functions read;
- sampling from a random generator, or seeding it again. Only replacing the generator counts;
- a change in the contents of a `functools` cache.

Some objects cannot be inspected: those that cannot be pickled, such as an open file, a lock or a
widget, and functions that call `globals`, `eval`, `exec`, `get_ipython` or `__import__`. A
fingerprint that reaches one is incomplete, and equals no other.

Functions, classes and modules count by identity too, so running a definition again is a change,
and fingerprints are comparable only within one process.
"""

from contextlib import suppress
from types import FunctionType, SimpleNamespace

from xxhash import xxh3_128

from justright.cache.code_pickler import CodePickler
from justright.cache.pandas_queries import find_query_globals


class Fingerprint:
    """A hash that equals another only if nothing that `objects` reach has changed.

    Parameters
    ----------
    *objects
        Functions or values.
    caller : Fingerprint, optional
        The fingerprint of a function that receives `objects`, and may use a string among them
        as a pandas query.
    """

    def __init__(self, *objects: object, caller: "Fingerprint | None" = None) -> None:
        hasher = xxh3_128()
        pickler = CodePickler(SimpleNamespace(write=hasher.update))
        if caller is not None:
            pickler.query_functions.extend(caller._query_functions)
        self._pinned_objects = pickler.pinned_objects
        self._query_functions: list[FunctionType] = pickler.query_functions
        self._digest: bytes | None = None
        with suppress(Exception):  # An object's own pickling can raise anything.
            pickler.dump(objects)
            if self._query_functions:
                pickler.dump(find_query_globals(objects, self._query_functions))
            self._digest = hasher.digest()

    @property
    def is_complete(self) -> bool:
        """Whether every reachable object could be inspected."""
        return self._digest is not None

    def __eq__(self, other: object) -> bool:
        """Return whether both fingerprints are complete, and have the same hash."""
        return isinstance(other, Fingerprint) and self.is_complete and self._digest == other._digest
