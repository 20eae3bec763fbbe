"""Read a file's bytes within the size limit, and decompress gzip and zip."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

from justright.tables import limits
from justright.tables.read_errors import TableReadError

Source = str | Path | IO[bytes]

GZIP_SIGNATURE = b"\x1f\x8b"
ZIP_SIGNATURE = b"PK\x03\x04"
MAX_NESTING_DEPTH = 2  # Enough for a .gz inside a .zip.
MAX_LISTED_MEMBERS = 9  # A display limit for the error message.

# An .xlsx or .ods workbook is a zip archive with one of these members.
WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
HIDDEN_FILE_OR_DIRECTORY_PATTERN = re.compile(r"(^|/)(\.|$)")
DOCUMENTATION_PATTERN = re.compile(r"(?i)readme|licen[cs]e")


def read_decompressed(source: Source) -> bytes:
    """Return the decompressed content of `source`. A workbook is returned as it is."""
    if isinstance(source, str | Path):
        with _resolve_path(source).open("rb") as file:
            content = _read_file(file)
    else:
        content = _read_file(source)
    try:
        return _decompress(content, depth=0)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise TableReadError(
            f"The compressed file is damaged or encrypted ({error}). Extract it, then open the "
            "table."
        ) from None


def _resolve_path(source: str | Path) -> Path:
    if "://" in str(source):
        raise TableReadError(
            f"path must be a local file; got the URL {source}. Download it, then pass its path."
        )
    path = Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path.absolute()}.")
    return path


def _read_file(file: IO[bytes]) -> bytes:
    """Read `file` from its start. If it is seekable, check its size before reading."""
    read_size = limits.MAX_BYTES + 1
    if file.seekable():
        read_size = file.seek(0, io.SEEK_END)
        limits.check_byte_count(read_size)
        file.seek(0)
    content = file.read(read_size)
    limits.check_byte_count(len(content))
    return content


def _read_compressed_stream(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    # Seeking decompresses and discards, so this measures the size in bounded time and memory.
    byte_count = stream.seek(limits.MAX_BYTES + 1)
    limits.check_byte_count(byte_count)
    stream.seek(0)
    return stream.read(byte_count)


def _decompress(content: bytes, depth: int) -> bytes:
    """Decompress recursively. `depth` is the number of layers that were already removed."""
    if content.startswith(GZIP_SIGNATURE) and depth < MAX_NESTING_DEPTH:
        with gzip.open(io.BytesIO(content)) as stream:
            return _decompress(_read_compressed_stream(stream), depth + 1)
    if content.startswith(ZIP_SIGNATURE):
        return _extract_zip(content, depth)
    return content


def _extract_zip(content: bytes, depth: int) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_byte_count(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    if WORKBOOK_MEMBERS.intersection(names):
        return content

    file_names = [name for name in names if not HIDDEN_FILE_OR_DIRECTORY_PATTERN.search(name)]
    data_names = [name for name in file_names if not DOCUMENTATION_PATTERN.search(name)]
    candidates = data_names or file_names
    if len(candidates) != 1 or depth >= MAX_NESTING_DEPTH:
        raise TableReadError(
            f"The .zip archive contains {candidates[:MAX_LISTED_MEMBERS]}. "
            "Extract it and open one table."
        )
    with archive.open(candidates[0]) as stream:
        return _decompress(_read_compressed_stream(stream), depth + 1)
