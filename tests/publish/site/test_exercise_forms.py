"""The forms that grade exercises and puzzles in a chapter's page."""

import json
import random

import pytest
from playwright.sync_api import expect

from helpers import Puzzle
from publish.lessons import read_exercises, read_puzzles
from tests.publish.site.utils import FIRST_CHAPTER, RUNTIME_TIMEOUT_MS

pytestmark = pytest.mark.browser
SOLUTION = read_exercises(FIRST_CHAPTER)[0].solution
# Submitted code -> a part of its feedback. The last entry passes the exercise.
EXPECTED_FEEDBACK = {
    "def mse(y, p):\n    return np.sum((y - p) ** 2)": "That is the sum of the squared",
    "def mse(y, p):\n    return nope": "at line 2:  return nope",
    "def mse(y, p)\n    return 1": "SyntaxError",
    "print('<b>한글</b>')": "no function called mse. Keep the line that defines it.",
    "print('<i>한글</i>')\n1 / 0": "<i>한글</i>",
    "while True: print('a' * 999)": "It prints without end.",
    "import sklearn": "No module named 'sklearn'",
    "def mse(y, p):\n\treturn\u00a0np.mean((y − p) ^ 2)": "Write ** for a power",
    f"{SOLUTION}\ncheck_mse(mse)": "✓ Right.",
}


def submit_code(page, code):
    form = page.locator("form[name=mse]")
    form.get_by_role("textbox").fill(code)
    form.get_by_role("button", name="Check").click()
    return form


def test_runtime_loads_on_demand_grades_code_and_can_be_stopped(page, site_url):
    requested_urls = []
    page.on("request", lambda request: requested_urls.append(request.url))
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    assert not any("/python/" in url for url in requested_urls)
    form = submit_code(page, "def mse(y, p):\n    while True: pass")
    expect(form.get_by_role("progressbar")).to_be_visible()
    expect(form.locator(".busy")).to_contain_text(
        "Does a loop never end?", timeout=RUNTIME_TIMEOUT_MS
    )
    form.get_by_role("button", name="Stop").click()
    verdict = form.locator(".verdict")
    expect(verdict).to_contain_text("Stopped")
    for code, expected_text in EXPECTED_FEEDBACK.items():
        submit_code(page, code)
        expect(verdict).to_contain_text(expected_text, timeout=RUNTIME_TIMEOUT_MS)

    page.reload()
    expect(verdict).to_contain_text("✓ Right.")
    form.get_by_role("textbox").fill("# a draft")
    page.reload()
    expect(form.get_by_role("textbox")).to_have_value("# a draft")
    expect(form.get_by_text("Passed")).to_be_visible()
    expect(verdict).not_to_contain_text("Right")


def test_failed_runtime_download_is_reported(page, site_url):
    page.context.route("**/python_stdlib.zip", lambda route: route.abort())
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    expect(submit_code(page, SOLUTION).locator(".verdict")).to_contain_text("did not load")


def test_check_from_file_url_suggests_an_http_server(page, site_directory):
    page.goto(f"{site_directory.as_uri()}/{FIRST_CHAPTER}.html")
    expect(submit_code(page, SOLUTION).locator(".verdict")).to_contain_text("python -m http.server")


def test_editor_indents_and_escape_releases_the_focus(page, site_url):
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    form = page.locator("form[name=mse]")
    form.get_by_role("textbox").fill("")
    page.keyboard.type("def f():\nif 1:\na\n")
    for key in "Tab", "Escape", "Tab":
        page.keyboard.press(key)
    expect(form.get_by_role("textbox")).to_have_value(f"def f():\n    if 1:\n        a\n{' ' * 12}")
    expect(form.get_by_role("button", name="Check")).to_be_focused()


def test_puzzle_feedback_matches_the_notebook_across_a_reload(page, site_directory):
    page.goto(f"{site_directory.as_uri()}/{FIRST_CHAPTER}.html")
    form = page.locator(".puzzle")
    puzzle = Puzzle(read_puzzles(FIRST_CHAPTER)[0].record)
    cases = [puzzle.case(number) for number in range(1, 1 + form.locator(".case").count())]
    random_answers = random.Random(0).choices(puzzle.options, k=len(cases))
    correct_answers = [case.answer for case in cases]
    for answers in (random_answers, correct_answers):
        for case_number, (case, answer) in enumerate(zip(cases, answers, strict=True), start=1):
            if case_number == 3:
                page.reload()
            expect(form.locator("figcaption:visible")).to_contain_text(case.figure.render()[1])
            form.get_by_label(answer).check()
            form.get_by_role("button", name="Check").click()
            expected_feedback = " ".join(puzzle.judge(answers[:case_number]))
            expect(form.locator(".verdict")).to_have_text(expected_feedback)
            button_name = "Next" if case_number < len(cases) else "Start"
            form.get_by_role("button", name=button_name).click()
    expect(form.get_by_text("✓ Passed")).to_be_visible()


def store_progress(page, form_name, progress):
    """Write an entry under the key that release 83951c2 uses, and reload the page."""
    key = f"justright:/a%20course/{FIRST_CHAPTER}:{form_name}"
    page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, json.dumps(progress)])
    page.reload()


def submit_option(form, option):
    form.get_by_label(option).check()
    form.get_by_role("button", name="Check").click()


def test_wrong_answer_after_a_pass_is_not_shown_as_correct(page, site_url):
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    form = page.locator(".puzzle")
    for option in "raise", "raise", "keep", "lower":
        submit_option(form, option)
        expect(form.locator(".verdict")).to_contain_text("Yes: case")
        form.get_by_role("button", name="Next case").click()
    submit_option(form, "keep")
    for _ in "before reload", "after reload":
        expect(form.locator(".verdict")).to_contain_text("✗ Not this time. No: case 5")
        expect(form.get_by_text("✓ Passed earlier")).to_be_visible()
        page.reload()


@pytest.mark.parametrize("gesture", ["tap", "click", "Enter"])
@pytest.mark.parametrize(("state_index", "case_number"), [(0, 1), (12, 5)], ids=["first", "last"])
def test_double_activation_keeps_the_puzzle_verdict(
    page, site_url, gesture, state_index, case_number
):
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    store_progress(page, "judgement", {"stage": state_index})
    form = page.locator(".puzzle")
    form.get_by_label("raise").check()
    button = form.get_by_role("button", name="Check")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        if gesture == "Enter":
            page.keyboard.press("Enter")
        else:
            activate = page.touchscreen.tap if gesture == "tap" else page.mouse.click
            activate(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(form.locator(".verdict")).to_contain_text(f"case {case_number} is")
    expect(form.locator("figcaption:visible")).to_contain_text(f"Case {case_number}.")


@pytest.mark.parametrize(
    ("progress", "option", "expected_text"),
    [
        ({"stage": 5}, "keep", "Right in a row: 2 of the 4"),
        ({"stage": 9}, "lower", "Yes: case 4"),
        ({"stage": 12, "passed": True}, "keep", "✗ Not this time. No: case 5"),
        ({"stage": 18, "passed": True}, None, "✓ Right. Yes: case 5"),
        ({"stage": 19, "passed": True}, None, "✗ Not this time. No: case 5"),
    ],
)
def test_released_puzzle_progress_is_restored(page, site_url, progress, option, expected_text):
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    store_progress(page, "judgement", progress)
    form = page.locator(".puzzle")
    if option:
        submit_option(form, option)
    expect(form.locator(".verdict")).to_contain_text(expected_text)
    expect(form.locator(".passed")).to_be_visible(visible="✗" in expected_text)


def test_released_verdict_is_restored_and_an_edit_removes_it(page, site_url):
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    result = {"verdict": "✓ Right.", "advice": "Your answer passes all 43 checks."}
    store_progress(page, "mse", {"code": SOLUTION, "said": result, "passed": True})
    form = page.locator("form[name=mse]")
    expect(form.get_by_role("textbox")).to_have_value(SOLUTION)
    expect(form.locator(".verdict")).to_contain_text("✓ Right.")
    form.get_by_role("textbox").press("x")
    expect(form.locator(".verdict")).to_have_text("")
    expect(form.get_by_text("✓ Passed earlier")).to_be_visible()


def test_verdict_on_code_that_has_since_changed_is_not_shown_as_current(page, site_url):
    page.goto(f"{site_url}/{FIRST_CHAPTER}.html")
    form = submit_code(page, SOLUTION)
    form.get_by_role("textbox").press("x")  # Python is still loading.
    expect(form.get_by_text("✓ Passed earlier")).to_be_visible(timeout=RUNTIME_TIMEOUT_MS)
    expect(form.locator(".verdict")).to_have_text("")

    submit_code(page, "def mse(y, p):\n    return 0")
    expect(form.locator(".verdict")).to_contain_text("✗ Not yet.")
    form.get_by_role("textbox").press("1")
    expect(form.locator(".verdict b")).to_have_text("Before your edit:")
    expect(form.locator(".verdict pre")).to_contain_text("came back: 0")
