"""Find the header row among titles, metadata and subheaders, and name the columns.

Every rule and threshold here is a heuristic. Where the rules conflict, the reader raises an error
that asks for `header_row`.
"""

import re
from collections import Counter

from justright.tables.cell_formats import CellType, classify_cell, classify_cells, contains_number
from justright.tables.notes import format_row_excerpt
from justright.tables.read_errors import ReadOptionError
from justright.tables.rows import COMMENT_PATTERN, count_nonempty

# The cells of the first non-empty rows, by 0-based row index, padded to the same length.
SampleRows = dict[int, list[str]]

SURVEY_MARKER_PATTERN = re.compile(r"Open-Ended Response|\{.?ImportId.*")  # SurveyMonkey, Qualtrics
YEAR_PATTERN = re.compile(r"(19|20)\d\d")
# A survey's statement is longer than this factor times the length of any answer, plus the margin.
QUESTION_LENGTH_FACTOR = 1.5
QUESTION_LENGTH_MARGIN = 5
MAX_METADATA_DISTANCE = 30  # A metadata row is fewer than this many rows above the header.
MIN_SCALE_LENGTH = 3  # This many increasing integers may be column names, as in "dose, 1, 2, 5".


def infer_column_types(sample: SampleRows) -> list[CellType]:
    """Return each column's most common cell type in the lower half of `sample`, below any title."""
    all_rows = list(sample.values())
    rows = [row for row in all_rows if _may_be_data(row)] or all_rows
    lower_rows = rows[len(rows) // 2 :]
    columns = zip(*map(classify_cells, lower_rows), strict=True)
    return [_find_dominant_type(cell_types) for cell_types in columns]


def is_survey_subheader(sample: SampleRows, index: int) -> bool:
    """Return whether a row holds a survey's questions or field codes, directly below the header."""
    row = sample[index]
    row_above = sample.get(index - 1)
    rows_below = [cells for other_index, cells in sample.items() if other_index > index]
    if row_above is None or not any(row_above[1:]) or not rows_below or contains_number(row):
        return False
    if _has_survey_markers(row, rows_below[0]):
        return True
    if not all(row_above) or CellType.DATE in classify_cells(row):
        return False
    columns = zip(row, *rows_below, strict=True)
    question_count = sum(_is_question(cell, answers) for cell, *answers in columns)
    return question_count > len(row) / 2


def find_header(sample: SampleRows, column_types: list[CellType]) -> int | None:
    """Return the index of the header row, or None if the table has no header."""
    return _HeaderDetector(sample, column_types).find_header()


def name_columns(header: list[str], row_above: list[str]) -> tuple[list[str], set[str]]:
    """Return a unique name for each column, and the subset of names that were generated.

    `row_above` names the columns whose header cell is empty, and prefixes duplicate names.
    """
    if count_nonempty(row_above) <= 1:  # A single cell is a title.
        row_above = [""] * len(header)
    occurrences = Counter(header)
    names: list[str] = []
    used_names: set[str] = set()
    generated_names: set[str] = set()
    group = ""
    for number, (cell, cell_above) in enumerate(zip(header, row_above, strict=False), start=1):
        group = cell_above or group  # A merged cell has its text in its first column only.
        if not cell:
            name = cell_above
        elif occurrences[cell] > 1:
            name = f"{group} {cell}"
        else:
            name = cell
        name = " ".join(name.split()) or f"column {number}"
        while name in used_names:
            name += f" ({number})"
        names.append(name)
        used_names.add(name)
        if not cell and not cell_above:
            generated_names.add(name)
    return names, generated_names


def _may_be_data(row: list[str]) -> bool:
    return count_nonempty(row) > 1 and not COMMENT_PATTERN.match(row[0])


def _find_dominant_type(cell_types: tuple[CellType, ...]) -> CellType:
    """Return the most common type other than MISSING. On a tie, TEXT loses."""
    present_types = [item for item in dict.fromkeys(cell_types) if item is not CellType.MISSING]
    return max(
        present_types,
        key=lambda cell_type: (cell_types.count(cell_type), cell_type is not CellType.TEXT),
        default=CellType.MISSING,
    )


def _has_survey_markers(row: list[str], next_row: list[str]) -> bool:
    if any(map(SURVEY_MARKER_PATTERN.fullmatch, row)) or "ImportId" in next_row[0]:
        return True
    # SurveyMonkey writes "Response" below a question, and nothing below the respondent's id.
    min_response_count = 2 if row[0] else 1
    return row.count("Response") >= min_response_count


def _is_question(cell: str, answers: list[str]) -> bool:
    """Return whether `cell` differs from every answer by a question mark or by its length."""
    for answer in answers:
        is_longer = len(cell) > QUESTION_LENGTH_FACTOR * len(answer) + QUESTION_LENGTH_MARGIN
        adds_question_mark = cell.endswith("?") and not answer.endswith("?")
        if not is_longer and not adds_question_mark:
            return False
    return True


class _HeaderDetector:
    """Finds the header as a row of text above the typed columns, which hold numbers or dates.

    Columns and rows are referred to by index.
    """

    def __init__(self, sample: SampleRows, column_types: list[CellType]) -> None:
        self.sample = sample
        self.column_types = column_types
        self.used_columns = self._select_columns(CellType.TEXT, CellType.NUMBER, CellType.DATE)
        self.typed_columns = self._select_columns(CellType.NUMBER, CellType.DATE)
        self.text_columns = self._select_columns(CellType.TEXT)
        # For each row: how many distinct column names it would supply.
        self.name_counts = {index: self._count_names(row) for index, row in sample.items()}
        # For each row: its cells in the typed columns that have their column's type.
        self.typed_values = {index: self._get_typed_values(row) for index, row in sample.items()}
        # The rows in which a typed column has a cell of another type.
        self.mismatched_rows = {index for index in sample if self._has_type_mismatch(index)}
        self.year_rows = self._find_year_rows()
        self.candidates = self._find_candidates()

    def find_header(self) -> int | None:
        if not self.typed_columns:
            return self._find_header_of_text_table()

        leading_rows, first_data_row = self._split_at_first_data_row()
        leading_rows = [index for index in leading_rows if not self._is_comment(index)]
        header = max(
            self.candidates.intersection(leading_rows),
            key=lambda index: (self.name_counts[index], index),
            default=None,
        )
        if header is not None and not self._is_title(header):
            self._check_header_is_unique(header, leading_rows)
            return header

        for index in leading_rows:
            if self.name_counts[index] <= 1:  # A title, or a header with another separator.
                raise self._make_ambiguity_error(index)
        if first_data_row in self.mismatched_rows or self._may_be_numeric_header(first_data_row):
            raise self._make_ambiguity_error(first_data_row)
        return None

    def _select_columns(self, *cell_types: CellType) -> list[int]:
        columns = enumerate(self.column_types)
        return [column for column, column_type in columns if column_type in cell_types]

    def _count_names(self, row: list[str]) -> int:
        return len({row[column] for column in self.used_columns} - {"", "-"})

    def _get_typed_values(self, row: list[str]) -> list[str]:
        return [
            row[column]
            for column in self.typed_columns
            if classify_cell(row[column]) is self.column_types[column]
        ]

    def _has_type_mismatch(self, index: int) -> bool:
        row = self.sample[index]
        cell_types = classify_cells([row[column] for column in self.typed_columns])
        present_count = len(cell_types) - cell_types.count(CellType.MISSING)
        return present_count > len(self.typed_values[index])

    def _find_year_rows(self) -> list[int]:
        """Return the rows whose typed values are all years, unless most rows are like that."""
        rows_with_values = [index for index, values in self.typed_values.items() if values]
        year_rows = [
            index
            for index in rows_with_values
            if all(map(YEAR_PATTERN.fullmatch, self.typed_values[index]))
        ]
        if len(year_rows) > len(rows_with_values) / 2:
            return []
        return year_rows

    def _find_candidates(self) -> set[int]:
        """Return the rows that have only text or years in the typed columns."""
        candidates = {
            index
            for index in self.mismatched_rows
            if not self.typed_values[index] or index in self.year_rows
        }
        if self.year_rows:  # As in "country, 2019, 2020", unless a row of text is directly above.
            index = self.year_rows[0]
            if len(self.typed_values[index]) > 1 and index - 1 not in self.mismatched_rows:
                candidates.add(index)
        return candidates

    def _find_header_of_text_table(self) -> int | None:
        """Return the first row with two names, unless most of its cells recur below it."""
        min_name_count = min(len(self.used_columns), 2)
        named_rows = (index for index, count in self.name_counts.items() if count >= min_name_count)
        header = next(named_rows, min(self.sample))
        names = self.sample[header]
        rows_below = [row for index, row in self.sample.items() if index > header and row != names]
        recurring_count = 0
        for column in self.used_columns:
            if any(row[column] == names[column] for row in rows_below):
                recurring_count += 1
        if recurring_count > len(self.used_columns) / 2:
            return None
        return header

    def _split_at_first_data_row(self) -> tuple[list[int], int]:
        """Return the rows above the first data row, and that row (or else the last row)."""
        leading_rows: list[int] = []
        for index, values in self.typed_values.items():
            looks_like_data = values and index not in self.candidates
            if looks_like_data and not self._is_metadata(index, leading_rows):
                return leading_rows, index
            leading_rows.append(index)
        return leading_rows, leading_rows[-1]

    def _is_metadata(self, index: int, rows_above: list[int]) -> bool:
        """Return whether a row like "Rows, 3" precedes a header that is longer or after a blank."""
        headers = [other for other in self.candidates if self._names_every_column(other)]
        if any(header in rows_above for header in headers):
            return False
        cell_count = count_nonempty(self.sample[index])
        for header in headers:
            is_near = index < header < index + MAX_METADATA_DISTANCE
            follows_blank_row = header - 1 not in self.sample
            if is_near and (self.name_counts[header] > cell_count or follows_blank_row):
                return True
        return False

    def _names_every_column(self, index: int) -> bool:
        return self.name_counts[index] == len(self.used_columns)

    def _is_comment(self, index: int) -> bool:
        has_comment_prefix = COMMENT_PATTERN.match(self.sample[index][0]) is not None
        return has_comment_prefix and not self._names_every_column(index)

    def _is_title(self, index: int) -> bool:
        """Return whether a row fills only the first of several columns."""
        row = self.sample[index]
        other_columns = self.used_columns[1:]
        return bool(other_columns) and not any(row[column] for column in other_columns)

    def _check_header_is_unique(self, header: int, leading_rows: list[int]) -> None:
        """Raise if an earlier row names every column too, with no blank row in between."""
        for index in leading_rows[: leading_rows.index(header)]:
            is_contiguous = all(other in self.sample for other in range(index, header))
            if is_contiguous and self._names_every_column(index):
                raise self._make_ambiguity_error(index)

    def _may_be_numeric_header(self, index: int) -> bool:
        """Return whether a row has years or a scale, and labels that occur in no other row."""
        row = self.sample[index]
        for column in self.text_columns:
            cells = [other_row[column] for other_row in self.sample.values()]
            if cells.count(row[column]) > 1:
                return False
        return index in self.year_rows or self._is_scale(index)

    def _is_scale(self, index: int) -> bool:
        """Return whether a row has increasing integers, beside a label or starting 0, 1, 2."""
        integers = [int(value) for value in self.typed_values[index] if value.isdecimal()]
        if len(integers) != len(self.typed_columns) or len(integers) < MIN_SCALE_LENGTH:
            return False
        is_increasing = integers == sorted(set(integers))
        return is_increasing and (bool(self.text_columns) or integers[:3] == [0, 1, 2])

    def _make_ambiguity_error(self, index: int) -> ReadOptionError:
        return ReadOptionError(
            f"The header is ambiguous: row {index + 1} may hold the column names. It reads "
            f"{format_row_excerpt(self.sample[index])}. Set header_row= to the number of the "
            "header row, or to 0 if there is none. Set skip_rows= to drop a title, or sep= if the "
            "row is split wrongly."
        )
