"""Build a site with few frames, and inspect it."""

import os

import nbformat
import pytest
from bs4 import BeautifulSoup

from justright.exercises.puzzle import REQUIRED_STREAK
from publish.lessons import get_lesson_names
from publish.site.base_url import BaseUrl
from publish.site.builder import write_site
from publish.site.chapters import render_chapter
from publish.site.runtime import download_runtime

START_PAGE = "00_start_here"
FIRST_CHAPTER = "01_polynomial_overfitting"
BASE_URL = BaseUrl("https://owner.github.io/course/")
PORTRAIT_VIEWPORT = {"width": 390, "height": 664}
LANDSCAPE_VIEWPORT = {"width": 664, "height": 390}
RUNTIME_TIMEOUT_MS = 120_000  # The first check loads Pyodide.
FIND_OVERFLOWING_FIGURES_SCRIPT = """() => {
  const overflows = (figure) => {
    const elements = [figure, ...figure.querySelectorAll('.jr-tile, figcaption, label')];
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const getEdges = (side) => boxes.map((box) => box[side]);
    const height = Math.max(...getEdges('bottom')) - Math.min(...getEdges('top'));
    return height > innerHeight
      || Math.max(...getEdges('right')) > innerWidth
      || Math.min(...getEdges('left')) < 0;
  };
  return [...document.querySelectorAll('figure')].filter(overflows).map((figure) => figure.id);
}"""


def sample_two_values(figure, required_positions=()):
    """Return each control's default and one endpoint."""
    controls = {}
    for name, values in figure.controls.items():
        default = figure.defaults[name]
        endpoint = values[0] if default == values[-1] else values[-1]
        controls[name] = [value for value in values if value in (default, endpoint)]
    return controls


def iterate_control_moves(figure):
    """Move each control in turn to its other sampled value. Yield its name, the key, the state."""
    state = dict(figure.defaults)
    for name, values in sample_two_values(figure).items():
        if state[name] == values[-1]:
            state[name] = values[0]
            yield name, "Home", dict(state)
        else:
            state[name] = values[-1]
            yield name, "End", dict(state)


def build_small_site(site_directory, lesson_names):
    runtime_directory = download_runtime()
    if not runtime_directory:
        if os.environ.get("CI"):
            pytest.fail("npm is not on PATH.")
        pytest.skip("npm is not on PATH.")
    chapters = [
        render_chapter(
            name, site_directory, sampler=sample_two_values, case_count=REQUIRED_STREAK + 1
        )
        for name in lesson_names
    ]
    write_site(site_directory, chapters, BASE_URL, runtime_directory)
    return site_directory


def read_page(site_directory, name):
    html = (site_directory / f"{name}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def read_notebooks(directory):
    return {name: nbformat.read(directory / f"{name}.ipynb", 4) for name in get_lesson_names()}


def get_wheel_name(version):
    return f"justright-{version}-py3-none-any.whl"
