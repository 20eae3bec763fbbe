"""A saved chapter in VS Code, which ignores `source_hidden`. There is no kernel here.

It needs code-server on PATH, so it runs only when named: pytest tests/platforms/test_vscode.py
conda-forge has a package of that name. Screenshots are saved in pytest's temporary directory.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect

from publish.lessons import NOTEBOOKS_DIRECTORY, read_exercises

CODE_SERVER = shutil.which("code-server")
pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not CODE_SERVER, reason="code-server is not on PATH."),
]
CHAPTER = "01_polynomial_overfitting"
TIMEOUT_SECONDS = 120
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.editorAssociations": {"*.ipynb": "jupyter-notebook"},
    "chat.disableAIFeatures": True,
    "extensions.ignoreRecommendations": True,
    "extensions.autoCheckUpdates": False,
}
expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


def wait_for_base_url(server, log_path):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        match = re.search(r"listening on (http://127\.0\.0\.1:\d+)", log_path.read_text("utf-8"))
        if match:
            return match[1]
        time.sleep(0.2)
    pytest.fail(f"code-server did not start:\n{log_path.read_text('utf-8')}")


@pytest.fixture
def base_url(tmp_path):
    """Serve a directory that holds only the chapter."""
    workspace = tmp_path / "workspace"
    workspace.mkdir()
    shutil.copy(NOTEBOOKS_DIRECTORY / f"{CHAPTER}.ipynb", workspace)
    settings_path = tmp_path / "data" / "User" / "settings.json"
    settings_path.parent.mkdir(parents=True)
    settings_path.write_text(json.dumps(SETTINGS))
    command = [
        CODE_SERVER,
        "--bind-addr=127.0.0.1:0",
        "--auth=none",
        "--disable-telemetry",
        "--disable-update-check",
        "--disable-workspace-trust",
        f"--config={tmp_path / 'config.yaml'}",
        f"--user-data-dir={tmp_path / 'data'}",
        f"--extensions-dir={tmp_path / 'extensions'}",
        workspace,
    ]
    # An empty gallery keeps it from contacting the extension marketplace.
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "EXTENSIONS_GALLERY": "{}"}
    # It needs the Node.js installed beside it. On an older one, no notebook opens.
    environment["PATH"] = os.pathsep.join([os.path.dirname(CODE_SERVER), os.environ["PATH"]])
    log_path = tmp_path / "server.log"
    with log_path.open("wb") as log:
        server = subprocess.Popen(
            command, env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield wait_for_base_url(server, log_path)
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)  # The group includes the extension host.
        server.wait()


def scroll_to(page, locator):
    """Page down until `locator` is in the upper half: VS Code renders only cells near the view."""
    for _ in range(150):
        box = locator.bounding_box() if locator.count() else None
        if box and 0 < box["y"] < page.viewport_size["height"] / 2:
            return
        page.mouse.move(365, 500)
        page.mouse.wheel(0, 300)
        page.wait_for_timeout(200)
    pytest.fail(f"Scrolling did not reach {locator}.")


def test_exercise_shows_its_stub_and_hides_its_solution(browser, base_url, tmp_path):
    page = browser.new_page(viewport={"width": 1400, "height": 1400})
    page.set_default_timeout(TIMEOUT_SECONDS * 1000)
    page.goto(base_url)
    chapter_item = page.get_by_role("treeitem", name=CHAPTER)
    expect(chapter_item).to_be_visible()
    page.wait_for_timeout(15_000)  # Before its extensions have loaded, it opens the file as JSON.
    chapter_item.dblclick()
    webview = page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(webview.get_by_role("heading", level=1)).to_be_visible()
    page.screenshot(path=tmp_path / "title.png")

    prompt = webview.get_by_role("heading", name="Exercise 1.1")
    scroll_to(page, prompt)
    stub = page.locator(".code-cell-row", has_text="check_mse(mse)")
    expect(stub).to_contain_text(re.compile(r"def\smse.*return\s\.\.\..*Exercise\.load", re.DOTALL))
    help_cell = webview.locator(".preview", has_text="def mse(")
    details = help_cell.locator("details")
    exercise = read_exercises(CHAPTER)[0]
    expect(details).to_have_count(len(exercise.hints) + 1)
    page.screenshot(path=tmp_path / "exercise.png")

    tops = [element.bounding_box()["y"] for element in (prompt, stub, details.first)]
    assert tops == sorted(tops)
    expect(details).to_have_text(["Hint 1", "Hint 2", "Solution"], use_inner_text=True)
    visible_code = " ".join(page.locator(".view-lines").all_inner_texts())
    assert "predictions" in visible_code
    assert "np.mean((y" not in visible_code
    assert "@mistake" not in visible_code

    details.last.locator("summary").click()
    expect(details.last.locator("pre, code").first).to_be_visible()
    expect(details.last).to_contain_text(exercise.solution.splitlines()[-1], use_inner_text=True)
    page.screenshot(path=tmp_path / "solution.png")
