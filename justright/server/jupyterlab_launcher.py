"""Run JupyterLab in this process, with the settings that the chapters need."""

import os
import sys
import sysconfig
from pathlib import Path

FIRST_CHAPTER = "00_start_here.ipynb"
# Tornado's default of 10 MB would silently drop a larger upload to a TablePicker.
MAX_WEBSOCKET_MESSAGE_BYTES = 300_000_000
SERVER_SETTINGS = {
    "kernel_websocket_connection_class": "justright.server.websocket_connection.NoDelayConnection",
    "tornado_settings": {"websocket_max_message_size": MAX_WEBSOCKET_MESSAGE_BYTES},
}


def launch_jupyterlab(root_directory: Path, arguments: list[str]) -> None:
    """Serve `root_directory` until the server stops. `arguments` are JupyterLab's options."""
    # These imports are slow, and `progress` and `--copy-only` do not need them.
    from jupyterlab.labapp import LabApp

    from justright.server.slideshow_settings import install_settings_handler

    install_settings_handler()
    # This environment's python3 kernel, and its pip for `!pip`, take precedence over any other.
    _prepend_to_search_path("JUPYTER_PATH", str(Path(sys.prefix, "share", "jupyter")))
    _prepend_to_search_path("PATH", sysconfig.get_path("scripts"))
    LabApp.serverapp_config = LabApp.serverapp_config | SERVER_SETTINGS
    default_arguments = [
        f"--ServerApp.root_dir={root_directory}",
        f"--LabApp.default_url=/lab/tree/{FIRST_CHAPTER}",
    ]
    LabApp.launch_instance([*default_arguments, *arguments])  # type: ignore[no-untyped-call]


def _prepend_to_search_path(variable_name: str, directory: str) -> None:
    search_path = os.environ.get(variable_name)
    os.environ[variable_name] = directory + os.pathsep + search_path if search_path else directory
