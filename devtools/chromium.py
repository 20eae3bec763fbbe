"""Find and launch headless Chromium."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

CHROMIUM_ARGUMENTS = [  # They keep it from making requests of its own.
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def _find_chromium() -> str | None:
    candidates = ["chromium", "chromium-browser", "google-chrome"]
    # macOS and Windows do not put a browser on PATH.
    candidates.append("/Applications/Chromium.app/Contents/MacOS/Chromium")
    candidates.append("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
    for variable in "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA":
        if variable in os.environ:
            candidates.append(rf"{os.environ[variable]}\Google\Chrome\Application\chrome.exe")
    return next(filter(None, map(shutil.which, candidates)), None)


CHROMIUM_PATH = _find_chromium()


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Yield a browser that Playwright controls."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=CHROMIUM_ARGUMENTS)
        yield browser
        browser.close()
