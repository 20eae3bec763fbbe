"""Keep slide mode within the window that started it.

jupyterlab-slideshow saves ``"active": true`` among the user's settings, so every window that
opens later would start as a slide show. The window that saves a setting reads it back once, and
keeps it in memory. The saved value is reset after that read.
"""

import re
from http import HTTPStatus
from pathlib import Path

from jupyterlab_server import handlers
from jupyterlab_server.settings_handler import SettingsHandler
from jupyterlab_server.settings_utils import SETTINGS_EXTENSION

PLUGIN_ID = "jupyterlab-slideshow:plugin"
ACTIVE_SETTING = re.compile(rb'("active"\s*:\s*)true')  # The file is JSON5, with comments.


class SlideshowSettingsHandler(SettingsHandler):
    """JupyterLab's settings handler, which also resets the saved slide mode."""

    def on_finish(self) -> None:
        """Reset the saved slide mode after a window has read it."""
        is_read_back = self.request.method == "GET" and self.get_status() == HTTPStatus.OK
        if is_read_back and self.path_kwargs.get("schema_name") == PLUGIN_ID:
            reset_slide_mode(Path(self.settings_dir))
        super().on_finish()


def reset_slide_mode(settings_directory: Path) -> None:
    """Set the saved slide mode to off, and keep the user's other settings."""
    path = settings_directory / (PLUGIN_ID.replace(":", "/") + SETTINGS_EXTENSION)
    if path.is_file():
        settings, replacement_count = ACTIVE_SETTING.subn(rb"\1false", path.read_bytes())
        if replacement_count:
            path.write_bytes(settings)


def install_settings_handler() -> None:
    """Make JupyterLab use `SlideshowSettingsHandler`. It has no option for that class."""
    handlers.SettingsHandler = SlideshowSettingsHandler  # type: ignore[attr-defined, misc]
