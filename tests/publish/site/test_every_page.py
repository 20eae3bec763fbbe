"""Every page of the site, and every exercise that it grades."""

import re
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from helpers import Exercise
from publish.chapter_runner import run_chapter
from publish.editions import Edition
from publish.guide_positions import read_guide_positions
from publish.lessons import (
    get_lesson_names,
    get_numbered_lesson_names,
    read_exercises,
    read_numbered_exercises,
    read_questions,
    read_source_cells,
)
from publish.site.chapters import find_required_positions
from publish.site.exercises import CodeExercise
from publish.site.state_sampling import MAX_FRAMES_PER_FIGURE, count_states, sample_controls
from publish.slider_positions import find_slider_positions
from tests.publish.site.utils import (
    BASE_URL,
    FIND_OVERFLOWING_FIGURES_SCRIPT,
    LANDSCAPE_VIEWPORT,
    PORTRAIT_VIEWPORT,
    RUNTIME_TIMEOUT_MS,
    build_small_site,
    iterate_control_moves,
    read_page,
)

pytestmark = pytest.mark.wide
LESSON_NAMES = get_lesson_names()
NOTEBOOK_ONLY_PATTERN = re.compile(
    r"Run All|Shift \+ Enter|upload|\bcells?\b|\bkernel\b|sandbox|\brun (this|it|them)|edit it"
    r"|picker|Mend how",
    re.IGNORECASE,
)
A4_VIEWPORT = {"width": 672, "height": 986}  # Inside the margins.
WAIT_FOR_FONTS_SCRIPT = "() => document.fonts.ready.then(() => {})"


@pytest.fixture(scope="module")
def site_directory(tmp_path_factory):
    return build_small_site(tmp_path_factory.mktemp("host") / "a course", LESSON_NAMES)


def get_interactive_figures(name):
    """Return the figures with controls, except the sandboxes, which the site omits."""
    figures = run_chapter(name).figures
    return [figure for figure in figures if figure.controls and "points" not in figure.controls]


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_sampling_keeps_endpoints_default_and_named_positions(name):
    samples = {}
    for figure in get_interactive_figures(name):
        required_positions = find_required_positions(name, figure)
        samples[figure] = sample_controls(figure, required_positions)
        guide_positions = read_guide_positions().get((name, figure.name), [])
        for control, values in figure.controls.items():
            expected = {values[0], values[-1], figure.defaults[control]}
            expected |= {value for value in values if (control, value) in guide_positions}
            assert expected <= set(samples[figure][control])
        if count_states(samples[figure]) > MAX_FRAMES_PER_FIGURE:
            minimal_sample = sample_controls(figure, required_positions, max_frames=1)
            assert samples[figure] == minimal_sample, figure.name

    lesson_text = " ".join(cell.source for cell in read_source_cells(name, edition=Edition.SITE))
    for control, value in find_slider_positions(lesson_text):
        candidates = [figure for figure in samples if value in figure.controls.get(control, [])]
        if candidates:
            assert any(value in samples[figure][control] for figure in candidates)
    if name == "02_learning_curves":  # A later section refers back to this figure.
        assert 2 in samples[run_chapter(name).one_split]["degree"]
    if name == "05_knn":
        assert samples[run_chapter(name).the_vote]["K"] == list(range(1, 13))


def test_tile_edges_cross_no_title(site_directory):
    for name in LESSON_NAMES:
        for tile in read_page(site_directory, name).select(".jr-tile:not(:last-child) img"):
            with Image.open(site_directory / tile["src"]) as image:
                right_edge = np.asarray(image.convert("L"))[:, -1]
            assert right_edge.min() > 240, (name, tile["alt"])


def test_internal_links_resolve_and_pages_are_linked_in_order(site_directory):
    pages = {f"{name}.html": read_page(site_directory, name) for name in ["index", *LESSON_NAMES]}
    for path, document in pages.items():
        for link in document.find_all("a"):
            url = urlsplit(link["href"])
            if url.scheme:
                continue
            assert (site_directory / url.path).exists(), (path, url)
            if url.fragment:
                assert pages[url.path or path].find(id=unquote(url.fragment))

    index_path, *lesson_paths = pages
    thumbnail_links = pages[index_path].select(".contents a:has(img)")
    assert [link["href"] for link in thumbnail_links] == lesson_paths[1:-1]
    next_paths = [pages[path].find("a", rel="next")["href"] for path in lesson_paths[:-1]]
    assert next_paths == lesson_paths[1:]
    previous_paths = [pages[path].find("a", rel="prev")["href"] for path in lesson_paths[1:]]
    assert previous_paths == lesson_paths[:-1]


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_page_has_the_lesson_content_and_nothing_notebook_only(site_directory, name):
    document = read_page(site_directory, name)
    formula_count = sum(cell.source.count("$$") for cell in read_source_cells(name)) / 2
    assert len(document.select(".question")) == len(read_questions(name))
    assert len(document.select(".formula")) == formula_count
    assert all(image["alt"] for image in document.find_all("img"))
    assert len(document.select(".task, .needs-notebook")) == len(read_numbered_exercises(name))
    assert document.find("a", href=BASE_URL.get_colab_url(name))
    assert document.find("a", href="glossary.html")

    for invisible_element in document.find_all(["script", "style"]):
        invisible_element.decompose()
    assert not re.search(r"= Exercise\(|@mistake|Not attempted|A saved picture", document.text)
    assert not any("$" in element.text for element in document.select(".text"))
    text = " ".join(element.text for element in document.select(".text, .output, figcaption"))
    assert not NOTEBOOK_ONLY_PATTERN.findall(text)


@pytest.mark.browser
@pytest.mark.parametrize("name", LESSON_NAMES)
def test_controls_show_notebook_captions_without_layout_shift(page, site_directory, name):
    page.goto(f"{site_directory.as_uri()}/{name}.html")
    figures = get_interactive_figures(name)
    expect(page.locator(".player")).to_have_count(len(figures))
    page.evaluate(WAIT_FOR_FONTS_SCRIPT)
    initial_height = page.evaluate("document.body.scrollHeight")
    for figure in figures:
        player = page.locator(f"#{figure.name}")
        for index, (control, key, state) in enumerate(iterate_control_moves(figure)):
            player.locator(f"[name={control}]").press(key)
            expect(player.locator(".value").nth(index)).to_have_text(str(state[control]))
            _, expected_caption = figure.render(**state)
            expect(player.get_by_role("status")).to_have_text(expected_caption)
            assert page.evaluate("document.body.scrollHeight") == initial_height, figure.name


@pytest.mark.browser
@pytest.mark.parametrize("name", ["index", *LESSON_NAMES])
def test_page_is_small_and_accessible_and_fits_phone_and_paper(page, site_url, name):
    page.goto(f"{site_url}/{name}.html")
    page.evaluate(WAIT_FOR_FONTS_SCRIPT)
    sizes = page.evaluate("performance.getEntries().map((entry) => entry.encodedBodySize ?? 0)")
    assert 50_000 < sum(sizes) < 1_000_000  # The rest of 1.5 MB is for the full list of frames.
    assert page.evaluate("[...document.fonts].every((font) => font.status !== 'error')")

    page.locator("details").evaluate_all("(all) => all.forEach((details) => details.open = true)")
    for viewport in (PORTRAIT_VIEWPORT, LANDSCAPE_VIEWPORT):
        page.set_viewport_size(viewport)
        assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
        assert page.evaluate(FIND_OVERFLOWING_FIGURES_SCRIPT) == []

    for color_scheme in ("light", "dark"):
        page.emulate_media(color_scheme=color_scheme)
        results = Axe().run(page)
        impacts = {violation["impact"] for violation in results.response["violations"]}
        assert not impacts & {"serious", "critical"}, results.generate_report()

    page.emulate_media(media="print")
    page.set_viewport_size(A4_VIEWPORT)
    all_fit_script = "(all) => all.every((element) => element.scrollWidth <= element.clientWidth)"
    assert page.locator(".table, body").evaluate_all(all_fit_script)


def make_wrong_solution(source):
    return (
        f"{source.solution}\nright = {source.name}\n"
        f"def {source.name}(*inputs): return 2 * np.array(right(*inputs)) + 1"
    )


@pytest.mark.browser
@pytest.mark.parametrize("name", get_numbered_lesson_names()[1:])
def test_editor_feedback_matches_the_notebook(page, site_url, name):
    page.goto(f"{site_url}/{name}.html")
    sources = [source for source in read_exercises(name) if CodeExercise.from_source(source).record]
    expect(page.locator(".editor")).to_have_count(len(sources))
    for source in sources:
        form = page.locator(f"form[name={source.name}]")
        exercise = Exercise(source.name, source.record)
        for code in (source.stub, make_wrong_solution(source), source.solution):
            namespace = {}
            exec(f"import numpy as np\n{code}", namespace)
            verdict, advice, details = exercise.judge(namespace[source.name])
            form.get_by_role("textbox").fill(code)
            form.get_by_role("button", name="Check").click()
            summary = form.locator(".verdict p")
            expect(summary).to_have_text(f"{verdict} {advice}", timeout=RUNTIME_TIMEOUT_MS)
            expect(form.locator(".verdict pre")).to_have_text(details)
