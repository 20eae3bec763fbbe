"""Scroll a notebook back to its first cell after Run All Cells."""

from importlib.resources import files

from IPython.display import display

SCRIPT_PATH = files("justright.widgets") / "browser" / "return_to_top.bundle.js"


def return_to_top() -> None:
    """Scroll back to the first cell if the notebook was started with Run All Cells.

    JupyterLab jumps to the last cell on Run All Cells, which would reveal a chapter's answers.
    Call this in the notebook's first code cell. It displays an invisible JavaScript output, which
    does nothing when cells are run one at a time, or in another front end such as Colab or
    VS Code. It stops as soon as the user scrolls, clicks or presses a key.

    Examples
    --------
    Outside a notebook, IPython prints the output instead of running it.

    >>> from helpers import return_to_top
    >>> return_to_top()  # doctest: +ELLIPSIS
    {'application/javascript': ...}
    """
    script = SCRIPT_PATH.read_text(encoding="utf-8")
    mime_bundle = {"application/javascript": script, "text/plain": ""}
    display(mime_bundle, raw=True)
