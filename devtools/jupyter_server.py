"""Start a private JupyterLab server on loopback."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from devtools.latency_proxy import start_latency_proxy

LabSettings = Mapping[str, Mapping[str, object]]  # By plugin id.

NOTEBOOK_PLUGIN = "@jupyterlab/notebook-extension:tracker"
BASE_SETTINGS: LabSettings = {
    NOTEBOOK_PLUGIN: {"windowingMode": "none"},  # Cells outside the viewport stay in the DOM.
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}
DEFAULT_WINDOWING_SETTINGS: LabSettings = {NOTEBOOK_PLUGIN: {}}
STARTUP_TIMEOUT_SECONDS = 90
SHUTDOWN_TIMEOUT_SECONDS = 60
POLL_INTERVAL_SECONDS = 0.05


@dataclass(frozen=True)
class UrlFactory:
    """Makes the URLs of one server."""

    port: int
    token: str

    def __call__(self, file_name: str | None = None, latency_ms: float = 0) -> str:
        """Return a URL that opens `file_name` in a new workspace, with added round-trip time."""
        path = f"lab/workspaces/{secrets.token_hex(3)}/tree/{file_name}" if file_name else ""
        port = start_latency_proxy(self.port, latency_ms) if latency_ms else self.port
        return f"http://127.0.0.1:{port}/{path}?token={self.token}"


@contextmanager
def start_jupyterlab(
    root_directory: str | Path,
    settings: LabSettings | None = None,
    program: Sequence[str] = (sys.executable, "-m", "justright"),
) -> Iterator[UrlFactory]:
    """Serve `root_directory` with `program`, and yield a function that makes its URLs."""
    port = _find_free_port()
    token = secrets.token_hex(16)
    options = [
        "--no-browser",
        "--allow-root",
        f"--port={port}",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    with TemporaryDirectory() as config_directory:
        _write_settings(Path(config_directory), {**BASE_SETTINGS, **(settings or {})})
        server = subprocess.Popen(
            [*program, str(root_directory), *options],
            env=_make_environment(config_directory, token),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            _wait_for_port(port, server)
            try:
                yield UrlFactory(port, token)
            finally:
                _request_shutdown(port, token, server)
        finally:
            server.terminate()
            server.wait()


def _find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _write_settings(config_directory: Path, settings: LabSettings) -> None:
    for plugin_id, values in settings.items():
        path = config_directory / (plugin_id.replace(":", "/") + ".jupyterlab-settings")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


def _make_environment(config_directory: str, token: str) -> dict[str, str]:
    environment = os.environ | {
        "JUPYTERLAB_SETTINGS_DIR": config_directory,
        "JUPYTERLAB_WORKSPACES_DIR": f"{config_directory}/workspaces",
        "JUPYTER_DATA_DIR": config_directory,
        "JUPYTER_TOKEN": token,
    }
    environment.pop("JUSTRIGHT_STRICT", None)  # Figures show their errors, as for a learner.
    return environment


def _wait_for_port(port: int, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(POLL_INTERVAL_SECONDS)
    raise RuntimeError(f"JupyterLab did not open port {port}; exit code: {server.poll()}.")


def _request_shutdown(port: int, token: str, server: subprocess.Popen[bytes]) -> None:
    """On Windows, `terminate` would leave the kernels running, which locks their directory."""
    connection = HTTPConnection("127.0.0.1", port)
    with closing(connection), suppress(OSError, subprocess.TimeoutExpired):
        connection.request("POST", "/api/shutdown", headers={"Authorization": f"token {token}"})
        server.wait(SHUTDOWN_TIMEOUT_SECONDS)
