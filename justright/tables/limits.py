"""Size limits that keep a large file from exhausting the kernel's memory."""

from justright.tables.read_errors import TableReadError

# Both limits are heuristics for a laptop's memory. docs/reading-tables.md states them.
MAX_BYTES = 250_000_000
MAX_CELLS = 50_000_000


def check_byte_count(byte_count: int) -> None:
    """Raise `TableReadError` if the decompressed size exceeds `MAX_BYTES`."""
    if byte_count > MAX_BYTES:
        raise TableReadError(
            f"The file is too large: the limit is {MAX_BYTES // 10**6} MB, uncompressed. "
            "Save a subset of its rows or columns."
        )


def check_cell_count(cell_count: int) -> None:
    """Raise `TableReadError` if the number of cells exceeds `MAX_CELLS`."""
    if cell_count > MAX_CELLS:
        raise TableReadError(
            f"The file is too large: it has {cell_count:,} cells, and the limit is "
            f"{MAX_CELLS:,}. Save a subset of its rows or columns."
        )
