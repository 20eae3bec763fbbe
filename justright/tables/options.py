"""The validated options of `read_table`."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from justright.tables.cell_formats import DECIMAL_MARKS
from justright.tables.read_errors import ReadOptionError


@dataclass(kw_only=True)
class ReadOptions:
    """The keyword arguments of `read_table`, whose docstring describes them."""

    sheet: str | None = None
    sep: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    skip_rows: Collection[int] = ()
    decimal: str | None = None
    dayfirst: bool | None = None
    yearfirst: bool | None = None
    latest_year: int | None = None
    missing: Collection[str] = ()
    missing_by_column: Mapping[str, Collection[str]] = field(default_factory=dict)
    text: Collection[str] = ()

    def __post_init__(self) -> None:
        """Validate `decimal` and `sep`, and normalize the collections."""
        if self.decimal is not None and self.decimal not in DECIMAL_MARKS:
            raise ReadOptionError(f"decimal must be '.' or ','; got decimal={self.decimal!r}.")
        if self.sep is not None and len(self.sep) != 1:
            raise ReadOptionError(
                f"sep must be one character (' ' for any whitespace); got sep={self.sep!r}."
            )
        if not isinstance(self.skip_rows, Iterable):
            raise ReadOptionError(
                f"skip_rows must be a list of row numbers; got skip_rows={self.skip_rows!r}."
            )
        if not isinstance(self.missing_by_column, Mapping):
            raise ReadOptionError(
                "missing_by_column must be a dict such as {'age': ['0']}; "
                f"got missing_by_column={self.missing_by_column!r}."
            )
        self.skip_rows = set(self.skip_rows)
        self.missing = _to_string_list(self.missing)
        self.missing_by_column = {
            name: _to_string_list(markers) for name, markers in self.missing_by_column.items()
        }
        self.text = _to_string_list(self.text)

    def get_missing_markers(self, column_name: str) -> list[str]:
        """Return the additional missing-value markers that apply to one column."""
        return [*self.missing, *self.missing_by_column.get(column_name, ())]


def _to_string_list(values: object) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [str(values)]
    return [str(value) for value in values]
