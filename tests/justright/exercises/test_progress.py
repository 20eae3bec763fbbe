"""The chapter's progress list and the `progress` command agree, on a real kernel."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_output

from justright.exercises.saved_progress import format_progress_report
from justright.exercises.verdict import Verdict
from publish.lessons import get_cell_tags
from publish.notebook_layout import make_notebook
from tests.test_formats import FORMAT_2_NOTEBOOKS

CHAPTER = "01_polynomial_overfitting"
SOLUTION = "def mse(y, p): return ((y - p) ** 2).mean()\n"
CORRECT_CELL = SOLUTION + "check_mse(mse)"
PASSING_ANSWERS = ["raise", "raise", "keep", "lower"]


def read_format_2_chapter():
    return nbformat.read(FORMAT_2_NOTEBOOKS / f"{CHAPTER}.ipynb", 4)


def find_cell(notebook, text):
    return next(cell for cell in notebook.cells if text in cell.source)


def get_symbols(notebook, directory):
    """Return the verdict symbols in the notebook's list and in the command's report."""
    nbformat.write(notebook, directory / "chapter.ipynb")
    progress_list = find_cell(notebook, "show_progress(").outputs[0].data["text/plain"]
    listed = re.findall(r"^(.) 1\.\d ", progress_list, re.MULTILINE)
    reported = re.findall(r"^  (.) ", format_progress_report(directory), re.MULTILINE)
    return "".join(listed), "".join(reported)


class NotebookRunner:
    """A running notebook whose cells can be edited and executed in any order."""

    def __init__(self, client):
        self.client = client
        self.notebook = client.nb
        self.exercise_cell = find_cell(self.notebook, "check_mse(mse)")
        self.puzzle_cell = find_cell(self.notebook, "check_judgement(answers)")

    def run_cell(self, cell, source=None):
        cell.source = source or cell.source
        index = self.notebook.cells.index(cell)
        self.client.execute_cell(cell, index, execution_count=self.client.code_cells_executed + 1)

    def run_all(self):
        for cell in self.notebook.cells:
            self.run_cell(cell)


@pytest.fixture(scope="module", params=["current", "format 2"])
def notebook_runner(request, tmp_path_factory):
    """Chapter 1 without its figures, in a directory that holds no other file."""
    notebook = make_notebook(CHAPTER) if request.param == "current" else read_format_2_chapter()
    notebook.cells = [
        cell
        for cell in notebook.cells
        if "exercise-prompt" in get_cell_tags(cell)
        or re.search(r"check_|import Exercise", cell.source)
    ]
    client = NotebookClient(notebook, allow_errors=True, store_widget_state=False)
    with client.setup_kernel(cwd=str(tmp_path_factory.mktemp("empty"))):
        notebook_runner = NotebookRunner(client)
        notebook_runner.run_all()
        yield notebook_runner


@pytest.mark.parametrize(
    ("source", "expected_symbol"),
    [
        ("def mse(y, p) return 1\ncheck_mse(mse)", "✗"),
        ("def mse(y, p):\nreturn 1\ncheck_mse(mse)", "✗"),
        ("import absent_module\n" + CORRECT_CELL, "✗"),
        (SOLUTION + "check_mse(misspelled)", "✗"),
        ("def mse(y, p): raise KeyboardInterrupt\ncheck_mse(mse)", "✗"),
        (CORRECT_CELL + "\n1 / 0", "✓"),
        (SOLUTION, "✓"),
        ("def mse(y, p) return 1", "✓"),
        ("def mse(y, p): return 0\ncheck_mse(mse)", "✗"),
    ],
    ids=[
        "SyntaxError",
        "IndentationError",
        "ImportError",
        "NameError",
        "interrupt",
        "error after the check",
        "call deleted",
        "call deleted and SyntaxError",
        "wrong answer",
    ],
)
def test_list_and_command_agree_after_a_pass(notebook_runner, tmp_path, source, expected_symbol):
    notebook_runner.run_cell(notebook_runner.exercise_cell, CORRECT_CELL)
    assert get_symbols(notebook_runner.notebook, tmp_path)[0][0] == "✓"
    notebook_runner.run_cell(notebook_runner.exercise_cell, source)
    listed, reported = get_symbols(notebook_runner.notebook, tmp_path)
    assert listed == reported
    assert listed[:4] == f"{expected_symbol}○○○"


def test_most_recent_call_determines_the_verdict(notebook_runner, tmp_path):
    scratch_cell = new_code_cell(CORRECT_CELL)
    notebook_runner.notebook.cells.append(scratch_cell)
    try:
        for cell, source, expected_symbol in [
            (scratch_cell, CORRECT_CELL, "✓"),
            (notebook_runner.exercise_cell, "def mse(:\ncheck_mse(mse)", "✗"),
            (scratch_cell, CORRECT_CELL, "✓"),
        ]:
            notebook_runner.run_cell(cell, source)
            listed, reported = get_symbols(notebook_runner.notebook, tmp_path)
            assert listed == reported
            assert listed[0] == expected_symbol
    finally:
        notebook_runner.notebook.cells.remove(scratch_cell)


def test_reloading_a_checker_keeps_its_verdict(notebook_runner, tmp_path):
    notebook_runner.run_cell(notebook_runner.exercise_cell, CORRECT_CELL)
    notebook_runner.run_cell(find_cell(notebook_runner.notebook, "check_mse = "))
    notebook_runner.run_cell(find_cell(notebook_runner.notebook, "show_progress("))
    listed, reported = get_symbols(notebook_runner.notebook, tmp_path)
    assert listed == reported
    assert listed[0] == "✓"


def test_puzzle_pass_counts_after_a_wrong_answer(notebook_runner, tmp_path):
    notebook_runner.run_cell(
        notebook_runner.puzzle_cell, f"check_judgement({[*PASSING_ANSWERS, 'keep']})"
    )
    assert (
        notebook_runner.puzzle_cell.outputs[0]
        .data["text/plain"]
        .startswith(Verdict.INCORRECT_AFTER_PASS)
    )
    listed, reported = get_symbols(notebook_runner.notebook, tmp_path)
    assert listed == reported
    assert listed[4] == "✓"


@pytest.mark.parametrize("verdict", [Verdict.CORRECT, Verdict.INCORRECT, Verdict.NOT_ATTEMPTED])
def test_error_saved_by_format_2_code_gets_the_listed_verdict(tmp_path, verdict):
    """That release did not update the list after an error."""
    notebook = read_format_2_chapter()
    error = new_output("error", ename="SyntaxError", evalue="", traceback=[])
    find_cell(notebook, "check_mse(mse)").outputs = [error]
    progress_list = find_cell(notebook, "show_progress(").outputs[0].data
    progress_list["text/plain"] = progress_list["text/plain"].replace("○", verdict.symbol, 1)
    expected_symbols = f"{verdict.symbol}○○○○"
    assert get_symbols(notebook, tmp_path) == (expected_symbols, expected_symbols)

    # Run All stops at the error, and leaves the list's cell without output.
    find_cell(notebook, "show_progress(").outputs = []
    nbformat.write(notebook, tmp_path / "chapter.ipynb")
    assert f"{Verdict.INCORRECT} 1.1" in format_progress_report(tmp_path)
