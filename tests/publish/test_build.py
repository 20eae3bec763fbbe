"""The built notebooks are current and reproducible, and the build overwrites no edit."""

import json
import re
import sys

import nbformat
import pytest
from jupyter_core.utils import ensure_event_loop

from publish.build import WIDGET_MIME_TYPE, execute_lesson, exit_if_edited
from publish.lessons import NOTEBOOKS_DIRECTORY, get_lesson_names
from publish.notebook_layout import make_notebook

if sys.platform == "win32":  # zmq warns about the default loop. Jupyter keeps the first one made.
    ensure_event_loop(prefer_selector_loop=True)


def read_built_notebook(name):
    return nbformat.read(NOTEBOOKS_DIRECTORY / f"{name}.ipynb", as_version=4)


def get_cell_inputs(notebook):
    return [(cell.id, cell.source, cell.metadata) for cell in notebook.cells]


def test_every_notebook_has_a_lesson():
    assert sorted(path.stem for path in NOTEBOOKS_DIRECTORY.glob("*.ipynb")) == get_lesson_names()


@pytest.mark.parametrize("name", get_lesson_names())
def test_notebook_is_up_to_date(name):
    expected = get_cell_inputs(make_notebook(name))
    assert get_cell_inputs(read_built_notebook(name)) == expected, "Run: python start.py build"


@pytest.mark.parametrize("name", get_lesson_names())
def test_notebook_is_executed_and_has_static_previews(name):
    notebook = read_built_notebook(name)
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        assert cell.execution_count, "nbval would not compare this cell."
        assert not re.search(r"^\s*[%!]", cell.source, re.MULTILINE), "No cell installs anything."
        if cell.source.startswith("@live(") or ("\n@live(" in cell.source and cell.outputs):
            preview = cell.outputs[-1].data
            assert "image/png" in preview
            assert WIDGET_MIME_TYPE not in preview
            assert re.search(r'<img [^>]*alt="[^"]+"', preview["text/html"])


@pytest.mark.parametrize("change", ["edit", "insert", "corrupt"])
def test_build_refuses_to_overwrite_an_edited_notebook(tmp_path, change):
    path = tmp_path / "01_polynomial_overfitting.ipynb"
    notebook = read_built_notebook(path.stem)
    notebook.cells.append(nbformat.v4.new_code_cell(""))  # As Shift + Enter leaves at the end.
    nbformat.write(notebook, path)
    exit_if_edited(path)
    if change == "edit":
        notebook.cells[3].source += " # Mine."
    elif change == "insert":
        notebook.cells.insert(3, nbformat.v4.new_code_cell("mine = 1"))
    path.write_text("my notes" if change == "corrupt" else nbformat.writes(notebook), "utf-8")
    with pytest.raises(SystemExit, match="has been edited"):
        exit_if_edited(path)


def test_build_is_reproducible():
    first = json.dumps(execute_lesson("00_start_here"))
    second = json.dumps(execute_lesson("00_start_here"))
    assert first == second
