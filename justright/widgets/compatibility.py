"""Widgets that work when the kernel and the browser have different versions of ipywidgets.

Once a figure has been shown, Colab pairs version 7 in the kernel with an early version 8 in the
browser.
"""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import traitlets


class Slider(widgets.SelectionSlider):  # type: ignore[misc]
    """A selection slider that accepts an index with rounding error."""

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Round the index: an early version 8 sends values such as 9.000000000000002."""
        if "index" in sync_data:
            sync_data = sync_data | {"index": round(sync_data["index"])}
        super().set_state(sync_data)


class FileUpload(widgets.FileUpload):  # type: ignore[misc]
    """An upload button that accepts the messages of both versions."""

    # Version 7 would drop a `value` from the browser. No file is ever sent back to the browser.
    value: Any = traitlets.Any(()).tag(sync=True, echo_update=False, to_json=lambda *_: [])

    def add_upload_listener(self, receive: Callable[[bytes, str], None]) -> None:
        """Call `receive` with the content and the name of each uploaded file."""

        def handle_upload(change: traitlets.Bunch) -> None:
            files = change.new
            if isinstance(files, dict):  # From version 7 in the browser.
                files = [{"name": name, **file} for name, file in files.items()]
            for file in files:
                receive(bytes(file["content"]), file["name"])
            self.value = ()  # So that the same file can be sent again.

        self.observe(handle_upload, "value")


class Accordion(widgets.Accordion):  # type: ignore[misc]
    """An accordion with one section, whose title both versions display."""

    titles = traitlets.Tuple().tag(sync=True)  # Without it, version 8 in the browser draws nothing.

    def __init__(self, title: str, content: widgets.Widget, **options: object) -> None:
        super().__init__([content], titles=(title,), **options)
        self.set_title(0, title)
