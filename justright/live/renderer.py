"""Render a drawing function as frames, each of which depends only on that run of the function.

The slow path gives the function a new canvas, and lets matplotlib draw it. It is always correct.

Ticks, titles and the legend are most of that work. So the fast path records the function's calls
(recorder.py), reuses the background while the calls that determine it stay the same, and draws
only the data (blitting.py). Anything that those two do not support takes the slow path.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from justright.live.blitting import BlitRenderer
from justright.live.canvas import Canvas
from justright.live.drag_regions import DragRegion
from justright.live.fonts import add_fallback_fonts, ignore_missing_glyphs
from justright.live.label_placement import place_labels
from justright.live.label_rendering import Label, add_label_artists, paste_labels
from justright.live.panel_layout import Layout
from justright.live.pyplot_state import Style, apply_style, redirect_pyplot
from justright.live.recorder import Recording, record_drawing

EXPORT_DPI = 300  # The usual resolution for print.

BoundDrawFunction = Callable[..., str]  # Takes one Axes for each panel, and returns the caption.


class Frame(NamedTuple):
    """One rendered state of a figure.

    Attributes
    ----------
    image : PIL.Image.Image
    caption : str
    canvas : Canvas
        The matplotlib figure. Frames with the same background share it, so the next frame
        replaces its data.
    fast : bool
        Whether the frame took the fast path.
    labels : sequence of Label
        The direct labels, with their positions.
    drag_regions : sequence of DragRegion
    handle_boxes : ndarray of shape (n_handles, 4)
        The image pixels that the browser's drag handles cover.
    """

    image: Image
    caption: str
    canvas: Canvas
    fast: bool
    labels: Sequence[Label] = ()
    drag_regions: Sequence[DragRegion] = ()
    handle_boxes: NDArray[np.float64] = np.empty((0, 4))


class FrameRenderer:
    """Renders the frames of one figure, whose panels fill the left `width_fraction` of it."""

    def __init__(
        self, panel_count: int, layout: Layout, style: Style, width_fraction: float = 1
    ) -> None:
        self._create_canvas = partial(Canvas, panel_count, layout, width_fraction)
        self._panel_count = panel_count
        self._style = style
        self._blit_renderer: BlitRenderer | None = None

    def render_frame(
        self, draw: BoundDrawFunction, add_drag_regions: Callable[[Frame], Frame]
    ) -> Frame:
        """Render `draw`. Drag regions are added before the labels, which avoid their handles."""
        with apply_style(self._style):
            recording = record_drawing(draw, self._panel_count)
            if recording:
                # A real error recurs on the slow path, with the user's line in its traceback.
                with suppress(Exception):
                    frame = self._render_fast(recording)
                    return _add_labels(add_drag_regions(frame))
            frame = self._render_slow(draw)
            return _add_labels(add_drag_regions(frame))

    def save_frame(self, draw: BoundDrawFunction, path: Path) -> None:
        """Render `draw` to a file, in the format that its suffix names."""
        with apply_style(self._style):
            frame = _add_labels(self._render_slow(draw))
            frame.canvas.set_layout_engine("none")
            add_label_artists(frame.canvas, frame.labels)
            frame.canvas.savefig(path, dpi=EXPORT_DPI)

    def _render_slow(self, draw: BoundDrawFunction) -> Frame:
        canvas = self._create_canvas()
        with redirect_pyplot(canvas.agg), ignore_missing_glyphs():
            caption = draw(*canvas.panels)
        canvas.add_shared_legend()
        add_fallback_fonts(canvas)
        canvas.rasterize()
        return Frame(canvas.to_image(), caption, canvas, fast=False)

    def _render_fast(self, recording: Recording) -> Frame:
        blit_renderer = self._blit_renderer
        self._blit_renderer = None  # After an error or an interrupt, it must not be reused.
        if blit_renderer is None or not blit_renderer.load_recording(recording):
            blit_renderer = BlitRenderer(self._create_canvas(), recording)
        image = blit_renderer.render_image()
        self._blit_renderer = blit_renderer
        return Frame(image, recording.caption, blit_renderer.canvas, fast=True)


def _add_labels(frame: Frame) -> Frame:
    if not frame.canvas.has_direct_labels:
        return frame
    labels = place_labels(frame.image, frame.canvas, frame.handle_boxes)
    paste_labels(frame.image, labels, frame.canvas.dpi)
    return frame._replace(labels=labels)
