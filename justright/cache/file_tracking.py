"""Record which files a function accesses, and detect when they change."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from stat import S_ISREG

from xxhash import xxh3_128

from justright.cache.libraries import LIBRARY_DIRECTORIES

MAX_HASHED_FILE_BYTES = 1_000_000  # A heuristic: the file is read again for every check.
FILE_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}  # Python's audit events.

_accessed_paths: ContextVar[set[str] | None] = ContextVar("accessed_paths", default=None)


def get_file_signature(path: str | os.PathLike[str]) -> object:
    """Return a value that changes when the file does, or None if there is no such file."""
    with suppress(OSError, ValueError):
        status = os.stat(path)
        # Two writes can share one timestamp, so small files are hashed.
        if S_ISREG(status.st_mode) and status.st_size < MAX_HASHED_FILE_BYTES:
            with open(path, "rb") as file:
                return xxh3_128(file.read()).digest()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def get_file_signatures(paths: Iterable[str]) -> dict[str, object]:
    """Return the signature of each path."""
    # Reading a file may add to `paths`, through the audit hook, so a copy is iterated.
    return {path: get_file_signature(path) for path in list(paths)}


@contextmanager
def track_file_access() -> Iterator[set[str]]:
    """Collect the paths that the block accesses. They count for an enclosing block too."""
    _install_audit_hook()
    paths: set[str] = set()
    token = _accessed_paths.set(paths)
    try:
        yield paths
    finally:
        _accessed_paths.reset(token)
        record_file_access(paths)


def record_file_access(paths: Iterable[str]) -> None:
    """Add `paths` to the innermost `track_file_access` block, if there is one."""
    accessed_paths = _accessed_paths.get()
    if accessed_paths is not None:
        accessed_paths.update(paths)


@cache  # An audit hook cannot be removed, so it is installed once.
def _install_audit_hook() -> None:
    def record_file_event(event: str, arguments: tuple[object, ...]) -> None:
        if event in FILE_EVENTS and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.fsdecode(arguments[0])
            if not path.startswith(LIBRARY_DIRECTORIES):
                record_file_access([path])

    sys.addaudithook(record_file_event)
