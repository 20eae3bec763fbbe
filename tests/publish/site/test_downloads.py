"""The downloadable notebooks and the project archive."""

import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import nbformat
import pytest

from publish.lessons import (
    NOTEBOOKS_DIRECTORY,
    PROJECT_ROOT,
    get_lesson_names,
    get_numbered_lesson_names,
)
from publish.site.downloads import write_downloads
from publish.site.notebook_export import INSTALL_CELL_TEMPLATE
from publish.site.project_archive import ARCHIVE_NAME
from tests.publish.site.utils import BASE_URL, get_wheel_name, read_notebooks

USER_FILE_PATHS = [
    ".env",
    ".venv/a.py",
    "course/start.py",
    "helpers/data/mine.csv",
    "marks.csv",
    "mine.py",
    "my-notebooks/helpers/a.py",
    "notebooks/Untitled.ipynb",
    "notebooks/marks.csv",
    "site/index.html",
]


def get_sources(notebook, cell_type):
    return [cell.source for cell in notebook.cells if cell.cell_type == cell_type]


def list_archive(site_directory):
    with ZipFile(site_directory / ARCHIVE_NAME) as archive:
        return {name.removeprefix("just-right/") for name in archive.namelist()}


def test_notebook_gains_install_cell_and_needs_no_local_file(download_directory, current_version):
    wheel_url = BASE_URL.url + get_wheel_name(current_version)
    built_notebooks = read_notebooks(NOTEBOOKS_DIRECTORY)
    for name, notebook in read_notebooks(download_directory / "notebooks").items():
        nbformat.validate(notebook)
        is_chapter = name in get_numbered_lesson_names()
        expected_code = get_sources(built_notebooks[name], "code")
        if is_chapter:
            expected_code.insert(0, INSTALL_CELL_TEMPLATE.format(wheel_url=wheel_url))
        assert get_sources(notebook, "code") == expected_code

        markdown = "\n".join(get_sources(notebook, "markdown"))
        assert "attachment:" not in markdown
        assert not re.search(r"\]\([^)]*\.ipynb", markdown)
        assert ("](data:image/png;base64,iVBOR" in markdown) == is_chapter
        linked_pages = re.findall(rf"\]\({BASE_URL.url}(\w+)\.html", markdown)
        assert linked_pages
        assert set(linked_pages) <= set(get_lesson_names())


@pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH.")
@pytest.mark.skipif(not (PROJECT_ROOT / ".git").exists(), reason="This is not a clone.")
def test_archive_contains_every_tracked_file(download_directory):
    listing = subprocess.check_output(["git", "ls-files"], cwd=PROJECT_ROOT, text=True)
    missing_paths = set(listing.splitlines()) - list_archive(download_directory)
    assert missing_paths == set(), "Add these to the sdist in pyproject.toml."


def test_extracted_project_starts_and_archives_itself_without_user_files(
    download_directory, tmp_path, monkeypatch
):
    shutil.unpack_archive(download_directory / ARCHIVE_NAME, tmp_path)
    project_directory = tmp_path / "just-right"
    command = [sys.executable, project_directory / "start.py", "--help"]
    subprocess.run(command, check=True, capture_output=True)
    for path in USER_FILE_PATHS:
        (project_directory / path).parent.mkdir(parents=True, exist_ok=True)
        (project_directory / path).touch()

    monkeypatch.setattr("publish.site.project_archive.PROJECT_ROOT", project_directory)
    notebook = nbformat.read(NOTEBOOKS_DIRECTORY / "05_knn.ipynb", 4)
    output_directory = tmp_path / "second-site"
    write_downloads(output_directory, {"05_knn": notebook}, base_url=None)
    assert list_archive(output_directory) == list_archive(download_directory)
    assert not list(output_directory.glob("*.whl"))
    exported_notebook = nbformat.read(output_directory / "notebooks" / "05_knn.ipynb", 4)
    assert len(exported_notebook.cells) == len(notebook.cells)
