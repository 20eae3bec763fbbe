"""Read the verdicts in saved notebooks, without executing them.

Only the standard library is imported, so that the `progress` command starts quickly.
"""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NotRequired, TypedDict

from justright.exercises.checker_calls import find_called_checkers
from justright.exercises.verdict import Verdict, get_progress_verdict

VERDICT_BY_SYMBOL = {
    verdict.symbol: verdict for verdict in Verdict if verdict is not Verdict.INCORRECT_AFTER_PASS
}
EXERCISE_HEADING_PATTERN = re.compile(r"### Exercise (?P<title>(?P<number>\d+\.\d+): .*)")
LIST_ENTRY_PATTERN = re.compile(rf"^([{''.join(VERDICT_BY_SYMBOL)}]) (\d+\.\d+) ", re.MULTILINE)
CHECKER_ASSIGNMENT_PATTERN = re.compile(r"\b(check_\w+) = ")
# Every control character except newline. A title or file name could hold terminal escape codes.
CONTROL_CHARACTER_PATTERN = re.compile(r"[\0-\t\v-\x1f\x7f-\x9f]")


class _Output(TypedDict):
    output_type: str
    data: NotRequired[dict[str, str | list[str]]]


class _Cell(TypedDict):
    cell_type: str
    source: str | list[str]
    outputs: NotRequired[list[_Output]]
    execution_count: NotRequired[int | None]


@dataclass
class _SavedExercise:
    number: str  # Such as "1.2".
    title: str  # Starts with the number.
    checker_name: str | None = None


def format_progress_report(notebook_directory: Path) -> str:
    """Return the verdict on every exercise in a directory's notebooks, and the totals.

    Raises SystemExit if `notebook_directory` is not a directory.
    """
    if not notebook_directory.is_dir():
        raise SystemExit(
            f"{notebook_directory} is not a directory. "
            "Pass the directory that contains your notebooks."
        )
    lines = []
    passed_total = 0
    exercise_total = 0
    for path in sorted(notebook_directory.glob("*.ipynb")):
        try:
            results = _read_verdicts(json.loads(path.read_bytes())["cells"])
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            lines.append(f"{path.name}: it cannot be read as a notebook.")
            continue
        if not results:
            continue
        passed_count = sum(verdict is Verdict.CORRECT for _, verdict in results)
        lines.append(f"{path.name}: {passed_count} of {len(results)}")
        lines.extend(f"  {verdict} {title}" for title, verdict in results)
        passed_total += passed_count
        exercise_total += len(results)
    lines.append(
        f"{passed_total} of {exercise_total} exercises had passed "
        f"when {notebook_directory} was saved."
    )
    return CONTROL_CHARACTER_PATTERN.sub("", "\n".join(lines))


def _read_verdicts(cells: list[_Cell]) -> list[tuple[str, Verdict]]:
    """Return each exercise's title and verdict. A learner may have added or rewritten cells."""
    code_cells = [cell for cell in cells if cell["cell_type"] == "code"]
    checker_names: set[str] = set()
    for cell in code_cells:
        checker_names |= _find_assigned_checkers(cell)
    listed_verdicts = _read_progress_list(code_cells)
    results = []
    for exercise in _find_exercises(cells, checker_names):
        calling_cell = _find_latest_call(code_cells, exercise.checker_name)
        listed_verdict = listed_verdicts.get(exercise.number)
        verdict = _choose_verdict(calling_cell, listed_verdict, checker_names)
        results.append((exercise.title, verdict))
    return results


def _find_exercises(cells: list[_Cell], checker_names: set[str]) -> list[_SavedExercise]:
    """Pair each exercise heading with the first checker that is assigned or called below it."""
    exercises: list[_SavedExercise] = []
    for cell in cells:
        heading = EXERCISE_HEADING_PATTERN.match(_get_source(cell))
        if heading:
            exercises.append(_SavedExercise(heading["number"], heading["title"]))
        elif exercises and exercises[-1].checker_name is None and cell["cell_type"] == "code":
            names = _find_assigned_checkers(cell) | find_called_checkers(_get_source(cell))
            exercises[-1].checker_name = min(names & checker_names, default=None)
    return exercises


def _find_latest_call(code_cells: list[_Cell], checker_name: str | None) -> _Cell | None:
    """Return the last executed cell that calls `checker_name` and has output."""
    calling_cells = [
        cell
        for cell in code_cells
        if cell.get("outputs") and checker_name in find_called_checkers(_get_source(cell))
    ]
    # A pasted cell keeps its output but has no execution count.
    calling_cells.sort(key=lambda cell: cell.get("execution_count") or math.inf)
    return calling_cells[-1] if calling_cells else None


def _choose_verdict(
    cell: _Cell | None, listed_verdict: Verdict | None, checker_names: set[str]
) -> Verdict:
    """Prefer the verdict under `cell`: the progress list is not updated until its cell runs."""
    if cell is None:
        return listed_verdict or Verdict.NOT_ATTEMPTED
    # The output of a cell that calls several checkers does not identify each verdict's checker.
    called_checkers = find_called_checkers(_get_source(cell)) & checker_names
    if listed_verdict and len(called_checkers) > 1:
        return listed_verdict
    displayed_verdict = _find_last_verdict(cell)
    if displayed_verdict:
        return get_progress_verdict(displayed_verdict)
    if listed_verdict:
        return listed_verdict
    has_error = any(output["output_type"] == "error" for output in cell["outputs"])
    return Verdict.INCORRECT if has_error else Verdict.NOT_ATTEMPTED


def _find_last_verdict(cell: _Cell) -> Verdict | None:
    for text in reversed(_get_output_texts(cell)):
        for verdict in Verdict:
            if text.startswith(verdict):
                return verdict
    return None


def _read_progress_list(code_cells: list[_Cell]) -> dict[str, Verdict]:
    """Return the verdicts in the saved output of `show_progress`, by exercise number."""
    verdicts: dict[str, Verdict] = {}
    for cell in code_cells:
        if "show_progress(" in _get_source(cell):
            output_text = "\n".join(_get_output_texts(cell))
            for symbol, number in LIST_ENTRY_PATTERN.findall(output_text):
                verdicts[number] = VERDICT_BY_SYMBOL[symbol]
    return verdicts


def _find_assigned_checkers(cell: _Cell) -> set[str]:
    return set(CHECKER_ASSIGNMENT_PATTERN.findall(_get_source(cell)))


def _get_source(cell: _Cell) -> str:
    return "".join(cell["source"])


def _get_output_texts(cell: _Cell) -> list[str]:
    texts = []
    for output in cell.get("outputs", []):
        mime_bundle = output.get("data", {})
        texts.append("".join(mime_bundle.get("text/plain", "")))
    return texts
