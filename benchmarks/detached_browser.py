"""A Chromium process from which Playwright can disconnect during a measurement.

Playwright copies every message that a page receives. In a drag, that takes CPU time which a
learner's browser would spend on frames.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from devtools.chromium import CHROMIUM_ARGUMENTS, CHROMIUM_PATH


@contextmanager
def start_detached_chromium() -> Iterator[str]:
    """Start Chromium, and yield the URL of its debugging endpoint."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile_directory:
        command = [
            CHROMIUM_PATH or "chromium",
            "--headless",
            "--window-size=1366,900",
            "--remote-debugging-port=0",
            f"--user-data-dir={profile_directory}",
            *CHROMIUM_ARGUMENTS,
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium does not start as root without it.
        with subprocess.Popen([*command, "about:blank"], stderr=subprocess.DEVNULL) as process:
            try:
                port = _wait_for_debugging_port(Path(profile_directory), process)
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()


@contextmanager
def connect_to_page(endpoint_url: str) -> Iterator[Page]:
    """Yield the browser's only page. It stays open after the connection ends."""
    with sync_playwright() as playwright:
        (page,) = playwright.chromium.connect_over_cdp(endpoint_url).contexts[0].pages
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave without saving?"
        yield page


def _wait_for_debugging_port(profile_directory: Path, process: subprocess.Popen[bytes]) -> str:
    port_file = profile_directory / "DevToolsActivePort"
    while not (port_file.exists() and port_file.read_text()):
        if process.poll() is not None:
            raise RuntimeError(f"Chromium exited with code {process.returncode}.")
        time.sleep(0.1)
    return port_file.read_text().split()[0]
