"""Convert a built chapter to a notebook that runs outside the repository, as in Colab."""

import re
from copy import deepcopy

from nbconvert.preprocessors import ClearOutputPreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from publish.site.base_url import BaseUrl

NOTEBOOK_LINK_PATTERN = re.compile(r"\]\((\w+)\.ipynb")
INSTALL_CELL_TEMPLATE = """\
# Set-up: installs what is missing here, and replaces nothing.
import importlib.util, site

wheel = "{wheel_url}"
if site.ENABLE_USER_SITE:  # On a shared server, pip installs into your own folder.
    site.addsitedir(site.getusersitepackages())
if not importlib.util.find_spec("justright"):
    %pip install --quiet --disable-pip-version-check --no-warn-script-location --no-deps {{wheel}}
    importlib.invalidate_caches()
from justright.hosted import install_missing

install_missing(wheel)"""


def export_notebook(notebook: NotebookNode) -> NotebookNode:
    """Return a copy of `notebook` with no outputs, and with its images as data URLs."""
    exported_notebook = deepcopy(notebook)
    clear_outputs(exported_notebook)
    _inline_attachments(exported_notebook)
    return exported_notebook


def make_standalone(notebook: NotebookNode, base_url: BaseUrl, wheel_name: str) -> None:
    """Modify `notebook` in place, so that it needs the site and no local file."""
    _redirect_notebook_links(notebook, base_url)
    _insert_install_cell(notebook, base_url.url + wheel_name)
    _add_colab_collapse_metadata(notebook)


def clear_outputs(notebook: NotebookNode) -> None:
    """Remove the outputs, which are about 90% of the file, and whose widgets have no kernel."""
    ClearOutputPreprocessor().preprocess(notebook, {})


def _inline_attachments(notebook: NotebookNode) -> None:
    """Replace `attachment:` URLs, which Colab does not render."""
    for cell in notebook.cells:
        for name, mime_bundle in cell.pop("attachments", {}).items():
            data_url = f"data:image/png;base64,{mime_bundle['image/png']}"
            cell.source = cell.source.replace(f"attachment:{name}", data_url)


def _redirect_notebook_links(notebook: NotebookNode, base_url: BaseUrl) -> None:
    """Point relative links to other notebooks at their pages, which offer each download."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = NOTEBOOK_LINK_PATTERN.sub(rf"]({base_url.url}\1.html", cell.source)


def _insert_install_cell(notebook: NotebookNode, wheel_url: str) -> None:
    cell_types = [cell.cell_type for cell in notebook.cells]
    if "code" not in cell_types:
        return
    install_cell = new_code_cell(
        INSTALL_CELL_TEMPLATE.format(wheel_url=wheel_url),
        id="install",
        metadata={"slideshow": {"slide_type": "skip"}},
    )
    notebook.cells.insert(cell_types.index("code"), install_cell)


def _add_colab_collapse_metadata(notebook: NotebookNode) -> None:
    """Set `cellView`, Colab's equivalent of `source_hidden`."""
    for cell in notebook.cells:
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["cellView"] = "form"
