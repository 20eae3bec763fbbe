"""Draw a recording's data over a cached background, which holds the ticks, titles and legend."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.container import Container
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL.Image import Image

from justright.live.canvas import Canvas, LegendHandle
from justright.live.fonts import add_fallback_fonts
from justright.live.recorder import Recording, UnsupportedDrawingError

GRID_ZORDER = 0.5  # matplotlib's value for `set_axisbelow(True)`.
EMPTY_MARGIN_POINTS = 4  # The background is empty this far around a panel, up to its spines.
POINTS_PER_INCH = 72


class BlitRenderer:
    """A canvas with a cached background, which holds the data of one recording at a time.

    Its methods raise `UnsupportedDrawingError` if the result could differ from a full draw.
    """

    def __init__(self, canvas: Canvas, recording: Recording) -> None:
        self.canvas = canvas
        self._background_key = _get_background_key(recording)
        for call in recording.background_calls:
            call.replay(canvas.panels)
        self._background_artists: set[Artist] = set()
        for ax in canvas.panels:
            # The limits are fixed, so the slow update of the data limits is skipped.
            vars(ax).update(add_line=ax.add_artist, add_patch=ax.add_artist)
            self._background_artists.update(ax.get_children())
        self._replace_data(recording)
        self._legend_key = self._get_legend_key(recording)
        canvas.add_shared_legend()
        add_fallback_fonts(canvas)
        self._background = self._capture_background()

    def load_recording(self, recording: Recording) -> bool:
        """Replace the data. Return False if `recording` needs another background."""
        if _get_background_key(recording) != self._background_key:
            return False
        self._replace_data(recording)
        return self._get_legend_key(recording) == self._legend_key

    def render_image(self) -> Image:
        """Restore the background, and draw the data over it."""
        self.canvas.agg.restore_region(self._background)
        for ax in self.canvas.panels:
            for artist in sorted(self._get_data_artists(ax), key=Artist.get_zorder):
                if isinstance(artist, Text | Legend):
                    add_fallback_fonts(artist)
                if artist.get_zorder() <= GRID_ZORDER or _extends_outside_panel(artist, ax):
                    raise UnsupportedDrawingError
                if not artist.get_animated():
                    ax.draw_artist(artist)
        return self.canvas.to_image()

    def _capture_background(self) -> object:
        """Draw the canvas with its data hidden, freeze its layout, and return its pixels."""
        canvas = self.canvas
        visible_artists: list[Artist] = []
        for ax in canvas.panels:
            visible_artists += filter(Artist.get_visible, self._get_data_artists(ax))
        for artist in visible_artists:
            artist.set_visible(False)
        canvas.rasterize()
        canvas.set_layout_engine("none")
        background = canvas.agg.copy_from_bbox(canvas.bbox)
        for artist in visible_artists:
            artist.set_visible(True)
        return background

    def _replace_data(self, recording: Recording) -> None:
        panels = self.canvas.panels
        self.canvas.label_requests.clear()
        for ax in panels:
            for artist in self._get_data_artists(ax):
                artist.remove()
            ax.containers.clear()
            ax.set_prop_cycle(None)  # type: ignore[call-overload]  # Older stubs omit None.
        for call in recording.data_calls:
            call.replay(panels)
        if any(ax.xaxis.have_units() or ax.yaxis.have_units() for ax in panels):
            raise UnsupportedDrawingError  # Dates or categories in the data have changed the ticks.

    def _get_legend_key(self, recording: Recording) -> list[str]:
        """Return everything that determines the shared legend, once the data is in place."""
        if self.canvas.has_direct_labels:
            return []
        key = []
        for call in recording.data_calls:
            if call.kwargs.get("label") is not None:
                key.append(call.serialize_without_data())
        # A call without a color takes the next of the cycle, so it depends on earlier calls.
        for label, handle in self.canvas.get_legend_entries().items():
            key.append(f"{label}: {_get_colors(handle)}")
        return key

    def _get_data_artists(self, ax: Axes) -> list[Artist]:
        return [artist for artist in ax.get_children() if artist not in self._background_artists]


def _get_background_key(recording: Recording) -> tuple[dict[str, object], list[str]]:
    """Return everything that determines the background, except for the legend."""
    calls = [call.serialize_without_data() for call in recording.background_calls]
    return recording.rc_params, calls


def _get_colors(handle: LegendHandle) -> list[object]:
    artist = handle.get_children()[0] if isinstance(handle, Container) else handle
    colors = []
    for getter_name in "get_color", "get_facecolor", "get_edgecolor":
        if hasattr(artist, getter_name):
            color = getattr(artist, getter_name)()
            colors.append(color.tolist() if hasattr(color, "tolist") else color)
    return colors


def _extends_outside_panel(artist: Artist, ax: Axes) -> bool:
    """Return whether `artist` could change the layout, or overlap the background's text."""
    if artist.get_clip_on() and artist.get_clip_box() is not None:
        return False
    box = artist.get_tightbbox()
    if box is None or not box.width + box.height > 0:  # An empty box may have a size of NaN.
        return False
    margin = 0.0
    if not artist.get_in_layout():
        margin = EMPTY_MARGIN_POINTS * ax.figure.dpi / POINTS_PER_INCH
    corners = box.corners()
    return ax.bbox.padded(margin).count_contains(corners) < len(corners)
