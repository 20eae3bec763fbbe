"""Write the site's downloads: the project archive, the wheels and the notebooks."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from publish.site.base_url import BaseUrl
from publish.site.notebook_export import export_notebook, make_standalone
from publish.site.project_archive import ARCHIVE_NAME, write_project_archive
from publish.site.wheels import write_wheels


def write_downloads(
    site_directory: Path, notebooks: dict[str, NotebookNode], base_url: BaseUrl | None
) -> None:
    """Write the downloads. Without `base_url`, there is no wheel and no install cell."""
    notebook_directory = site_directory / "notebooks"
    notebook_directory.mkdir(parents=True, exist_ok=True)
    archive_path = site_directory / ARCHIVE_NAME
    write_project_archive(archive_path)

    exported_notebooks = {name: export_notebook(notebook) for name, notebook in notebooks.items()}
    if base_url:
        wheel_name = write_wheels(archive_path, site_directory)
        for notebook in exported_notebooks.values():
            make_standalone(notebook, base_url, wheel_name)
    for name, notebook in exported_notebooks.items():
        nbformat.write(notebook, notebook_directory / f"{name}.ipynb")
