"""File writes that leave no partial file when they fail or are interrupted."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory


def create_file(path: Path, content: bytes) -> None:
    """Write a new file atomically.

    Parameters
    ----------
    path : Path
        The file to create. Its directory must exist.
    content : bytes
        The content of the file.

    Raises
    ------
    FileExistsError
        If `path` exists, even as a dangling symbolic link.
    """
    with _make_temporary_path(path) as temporary_path:
        temporary_path.write_bytes(content)
        try:
            os.link(temporary_path, path)  # Unlike a POSIX rename, this never overwrites.
        except OSError:
            if os.path.lexists(path):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path)) from None
            temporary_path.rename(path)  # FAT and some network file systems have no hard links.


@contextmanager
def replace_file(path: Path) -> Iterator[Path]:
    """Replace a file atomically, if the `with` block raises no exception.

    Parameters
    ----------
    path : Path
        The file to replace or create. Its directory must exist.

    Yields
    ------
    Path
        A temporary path with the same file name, which the block must write.
    """
    with _make_temporary_path(path) as temporary_path:
        yield temporary_path
        temporary_path.replace(path)


def write_text_atomically(path: Path, text: str) -> None:
    """Create or replace a text file atomically, and create missing parent directories.

    Parameters
    ----------
    path : Path
        The file to write.
    text : str
        The content, which is written as UTF-8 with Unix line endings.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with replace_file(path) as temporary_path, temporary_path.open("wb") as file:
        file.write(text.encode("utf-8"))
        file.flush()
        os.fsync(file.fileno())  # Otherwise a power failure could leave the new name empty.


def move_file(source: Path, destination: Path) -> None:
    """Move a file, also between file systems, and create missing parent directories.

    Parameters
    ----------
    source : Path
        The file to move.
    destination : Path
        Its new path. An existing file is replaced.
    """
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        source.replace(destination)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with replace_file(destination) as temporary_path:
            shutil.copy2(source, temporary_path)
        source.unlink()


def find_unused_path(path: Path) -> Path:
    """Return the first of `path`, `path-2`, `path-3`, ... that does not exist.

    Parameters
    ----------
    path : Path
        The preferred path.

    Returns
    -------
    Path
        A path in the same directory.
    """
    suffixes = count(2)
    candidate = path
    while os.path.lexists(candidate):
        candidate = path.with_name(f"{path.name}-{next(suffixes)}")
    return candidate


@contextmanager
def _make_temporary_path(path: Path) -> Iterator[Path]:
    """Yield a path on the file system of `path`, so that renaming it is atomic."""
    with TemporaryDirectory(prefix=".writing-", dir=path.parent) as directory:
        yield Path(directory, path.name)
