"""The image of a figure that is saved with the notebook."""

from base64 import b64encode
from html import escape
from io import BytesIO

from PIL.Image import Image, Quantize

from justright.escaping import escape_html
from justright.live.canvas import FIGURE_WIDTH
from justright.live.control_values import format_label
from justright.live.figure import LiveFigure
from justright.widgets.outputs import display_bundle, format_static_html

OUTDATED_NOTICE = (
    "This picture is out of date: code that it uses has been edited. Choose Run → Run All Cells."
)
# Inline, since a saved notebook has no style sheet of ours.
NOTICE_STYLE = "border-left: 5px solid #EE9400; background: #EE940026; padding: 6px 12px; margin: 0"


def encode_image(image: Image, image_format: str, **options: object) -> bytes:
    """Return the content of an image file. `options` are those of Pillow's `save`."""
    buffer = BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def make_preview_bundle(
    figure: LiveFigure, image: Image | None, caption: str, is_outdated: bool = False
) -> dict[str, str]:
    """Return the MIME bundle that shows a frame without a kernel."""
    bundle = {"text/plain": caption}
    body = ""
    if is_outdated:
        bundle["text/plain"] = f"{OUTDATED_NOTICE}\n{caption}"
        body += f'<p role="alert" style="{NOTICE_STYLE}">{OUTDATED_NOTICE}</p>'
    if image:
        quantized = image.quantize(method=Quantize.MAXCOVERAGE)
        png = b64encode(encode_image(quantized, "png")).decode()
        bundle["image/png"] = png  # For viewers that drop HTML.
        url = f"data:image/png;base64,{png}"
        body += f'<img src="{url}" width="{FIGURE_WIDTH}" alt="{escape(caption)}">'
    body += f"<p>{escape_html(caption)}</p>"
    if not figure.controls:
        return bundle | {"text/html": f'<div class="jr-picture">{body}</div>'}
    settings = [f"{name} = {format_label(value)}" for name, value in figure.defaults.items()]
    state = escape_html(", ".join(settings))
    body += f"<p><small>A saved picture, at {state}. Run the notebook to get sliders.</small></p>"
    return bundle | {"text/html": format_static_html(figure.name, body)}


class StaticPreview:
    """The cell output with a figure's static image. It is replaced when the figure changes."""

    def __init__(self, figure: LiveFigure, image: Image | None, caption: str) -> None:
        self._figure = figure
        self._content = (image, caption, False)
        self._handle = display_bundle(make_preview_bundle(figure, image, caption), figure.name)

    def update(self, image: Image | None, caption: str, is_outdated: bool) -> None:
        """Replace the output, unless it already shows this content."""
        content = (image, caption, is_outdated)
        if content != self._content:
            self._content = content
            if self._handle:
                self._handle.update(make_preview_bundle(self._figure, *content), raw=True)

    def set_outdated(self, is_outdated: bool) -> None:
        """Add or remove the notice that the image no longer matches the notebook's code."""
        image, caption, _ = self._content
        self.update(image, caption, is_outdated)
