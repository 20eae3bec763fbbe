"""Fixtures: a small site, its downloads, and a Chromium page that blocks external requests."""

import re
import tomllib
from copy import deepcopy
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from devtools.static_server import serve_directory
from publish.lessons import NOTEBOOKS_DIRECTORY, PROJECT_ROOT
from publish.site.downloads import write_downloads
from tests.publish.site.utils import (
    BASE_URL,
    FIRST_CHAPTER,
    PORTRAIT_VIEWPORT,
    START_PAGE,
    build_small_site,
    read_notebooks,
)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def site_directory(tmp_path_factory):
    lesson_names = [START_PAGE, FIRST_CHAPTER, "glossary"]
    return build_small_site(tmp_path_factory.mktemp("host") / "a course", lesson_names)


@pytest.fixture(scope="session")
def download_directory(tmp_path_factory):
    """A site with the downloads of every lesson, and no pages."""
    directory = tmp_path_factory.mktemp("downloads")
    notebooks = read_notebooks(NOTEBOOKS_DIRECTORY)
    original_notebooks = deepcopy(notebooks)
    write_downloads(directory, notebooks, BASE_URL)
    assert notebooks == original_notebooks
    return directory


@pytest.fixture(scope="session")
def current_version():
    pyproject = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text("utf-8"))
    return pyproject["project"]["version"]


@pytest.fixture(scope="module")
def site_url(site_directory):
    """The site's URL, which has a subpath and no trailing slash."""
    with serve_directory(site_directory.parent) as server_url:
        yield server_url + quote(site_directory.name)


@pytest.fixture
def page(browser, site_directory, site_url):
    """A phone-sized page. An external request, a script error or an HTTP error fails the test."""
    page = browser.new_page(viewport=PORTRAIT_VIEWPORT, has_touch=True)
    errors = []

    def block_request(route):
        errors.append(route.request.url)
        route.abort()

    def record_http_error(response):
        if response.status >= 400:
            errors.append(response.url)

    internal_prefixes = f"{re.escape(site_url)}/|{re.escape(site_directory.as_uri())}/"
    page.route(re.compile(f"^(?!{internal_prefixes})"), block_request)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("response", record_http_error)
    yield page
    page.close()
    assert errors == []
