"""The site in Firefox and in WebKit, through WebDriver. docs/installing.md gives the command.

Playwright drives only its own builds of these browsers, so this repeats the site's main tests.
"""

import os
import shutil

import pytest

from devtools.static_server import serve_directory
from helpers import Puzzle
from publish.chapter_runner import run_chapter
from publish.lessons import (
    get_lesson_names,
    get_numbered_lesson_names,
    read_exercises,
    read_puzzles,
)
from publish.site.exercises import CodeExercise
from tests.publish.site.utils import (
    FIND_OVERFLOWING_FIGURES_SCRIPT,
    FIRST_CHAPTER,
    LANDSCAPE_VIEWPORT,
    PORTRAIT_VIEWPORT,
    build_small_site,
    iterate_control_moves,
)

webdriver = pytest.importorskip("selenium.webdriver")
WebDriverWait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait
Keys = webdriver.Keys
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Inside selenium.

BY_CSS = "css selector"
SET_CODE_SCRIPT = """
const [editor, code] = arguments;
editor.value = code;
editor.dispatchEvent(new Event("input"));
"""
LOAD_IFRAME_SCRIPT = """
const [src, viewport, resolve] = arguments;
const iframe = document.createElement("iframe");
Object.assign(iframe, viewport, { src, onload: () => resolve() });
document.body.replaceChildren(iframe);
"""


@pytest.fixture(scope="module")
def site_url(tmp_path_factory):
    site_directory = tmp_path_factory.mktemp("host") / "a course"
    build_small_site(site_directory, get_lesson_names())
    with serve_directory(site_directory) as url:
        yield url.rstrip("/")


def start_firefox():
    browser_path = shutil.which("firefox-esr") or shutil.which("firefox")
    driver_path = shutil.which("geckodriver")
    if not (browser_path and driver_path):
        pytest.skip("Firefox and geckodriver must be on PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location = browser_path
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver_path))


def start_webkit():
    driver_path = shutil.which("WebKitWebDriver")
    if not (driver_path and os.environ.get("DISPLAY")):
        pytest.skip("WebKitWebDriver must be on PATH, and needs a display, such as xvfb-run's.")
    service = webdriver.WebKitGTKService(driver_path)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class SitePage:
    """A page object for the site."""

    def __init__(self, driver, site_url):
        self.driver = driver
        self.site_url = site_url

    def open_page(self, name):
        self.driver.get(f"{self.site_url}/{name}.html")
        assert not self.driver.find_elements(BY_CSS, ".loading-notice"), (
            "The script did not complete."
        )

    def find_element(self, selector):
        element = self.driver.find_element(BY_CSS, selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def wait_for_text(self, selector, text):
        element = self.find_element(selector)
        wait = WebDriverWait(self.driver, timeout=120, poll_frequency=0.05)
        wait.until(lambda _: text in element.get_property("textContent"))

    def submit_code(self, form_name, code):
        editor = self.find_element(f"form[name={form_name}] textarea")
        self.driver.execute_script(SET_CODE_SCRIPT, editor, code)
        self.find_element(f"form[name={form_name}] [name=check]").click()

    def evaluate_in_iframe(self, expression):
        # WebKit's driver can fail to switch to a new iframe.
        return self.driver.execute_script("return frames[0].eval(arguments[0])", expression)


@pytest.fixture(scope="module", params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def page(request, site_url):
    with request.param() as driver:
        driver.set_window_size(1100, 800)
        yield SitePage(driver, site_url)


@pytest.mark.parametrize("name", get_numbered_lesson_names())
def test_controls_show_notebook_captions(page, name):
    page.open_page(name)
    for figure in run_chapter(name).figures:
        if "points" in figure.controls:  # The site omits sandboxes.
            continue
        for control, key, state in iterate_control_moves(figure):
            element = page.find_element(f"#{figure.name} [name={control}]")
            element.send_keys(Keys.HOME if key == "Home" else Keys.END)
            _, expected_caption = figure.render(**state)
            page.wait_for_text(f"#{figure.name} [role=status]", expected_caption)


@pytest.mark.parametrize("name", ["index", *get_lesson_names()])
def test_page_fits_phone_viewports(page, name):
    """The page loads in an iframe, since neither browser allows such a narrow window."""
    page.open_page("index")
    for viewport in (PORTRAIT_VIEWPORT, LANDSCAPE_VIEWPORT):
        page.driver.execute_async_script(LOAD_IFRAME_SCRIPT, f"{name}.html", viewport)
        assert page.evaluate_in_iframe(f"({FIND_OVERFLOWING_FIGURES_SCRIPT})()") == []
        assert page.evaluate_in_iframe("document.documentElement.scrollWidth") <= viewport["width"]


def test_drag_and_expanded_answer_survive_reload_and_term_opens(page):
    page.open_page(FIRST_CHAPTER)
    page.find_element(".question summary").click()
    figure = page.find_element("#two_errors")
    handle = WebDriverWait(figure, 30).until(lambda _: figure.find_element(BY_CSS, ".jr-grip"))
    webdriver.ActionChains(page.driver).drag_and_drop_by_offset(handle, 60, 0).perform()
    WebDriverWait(page.driver, 30).until(
        lambda driver: "two_errors.degree=12" in driver.current_url
    )
    page.driver.refresh()
    page.wait_for_text("#two_errors [role=status]", "Degree 12 ")
    assert page.find_element(".question details").get_property("open")
    page.find_element("[popovertarget=term-noise-floor]").click()
    assert page.find_element("#term-noise-floor").is_displayed()


@pytest.mark.parametrize("name", get_numbered_lesson_names()[1:])
def test_every_solution_and_puzzle_passes(page, name):
    page.open_page(name)
    for source in read_exercises(name):
        if CodeExercise.from_source(source).record:
            page.submit_code(source.name, source.solution)
            page.wait_for_text(f"form[name={source.name}] .verdict", "✓ Right.")
    puzzle = Puzzle(read_puzzles(name)[0].record)
    for case_number in range(1, 5):
        option_index = puzzle.options.index(puzzle.case(case_number).answer)
        page.find_element(f".puzzle [value='{option_index}']").click()
        page.find_element(".puzzle [name=check]").click()
        page.find_element(".puzzle [name=next]").click()
    assert page.find_element(".puzzle .passed").is_displayed()


def test_infinite_loop_can_be_stopped_and_draft_survives_reload(page):
    page.open_page(FIRST_CHAPTER)
    editor = page.find_element("form[name=mse] textarea")
    editor.clear()
    editor.send_keys("def mse(y, p):", Keys.ENTER, "while True:", Keys.ENTER, "pass")
    page.find_element("form[name=mse] [name=check]").click()
    page.wait_for_text("form[name=mse] .busy", "Does a loop never end?")
    page.find_element("form[name=mse] [name=stop]").click()
    page.wait_for_text("form[name=mse] .verdict", "Stopped")
    page.driver.refresh()
    draft = page.find_element("form[name=mse] textarea").get_property("value")
    assert draft == "def mse(y, p):\n    while True:\n        pass"
