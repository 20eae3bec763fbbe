"""The matplotlib figure that holds a drawing function's panels."""

from math import ceil
from typing import TYPE_CHECKING

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.container import Container
from matplotlib.figure import Figure
from PIL import Image

from justright.live.panel_layout import Layout

if TYPE_CHECKING:
    from justright.live.label_requests import LabelRequest

FIGURE_WIDTH = 860  # In CSS pixels.
PIXEL_RATIO = 1.5  # Image pixels per CSS pixel.
CSS_PIXELS_PER_INCH = 100
SPINE_OFFSET_POINTS = 5  # Keeps the data from covering the spines.
MAX_SINGLE_ROW_ENTRIES = 5  # A longer legend gets two rows. A heuristic for FIGURE_WIDTH.

LegendHandle = Artist | Container


class Canvas(Figure):
    """A figure with one row of panels, which fill the left `width_fraction` of its width.

    Attributes
    ----------
    panels : list of Axes
    has_direct_labels : bool
        Whether labels are written in the panels. Otherwise they form one shared legend.
    label_requests : list of LabelRequest
        The labels of the current frame that belong to no line.
    """

    def __init__(self, panel_count: int, layout: Layout, width_fraction: float = 1) -> None:
        size = (FIGURE_WIDTH / CSS_PIXELS_PER_INCH, layout.height / CSS_PIXELS_PER_INCH)
        super().__init__(size, dpi=CSS_PIXELS_PER_INCH * PIXEL_RATIO, layout="constrained")
        self.has_direct_labels = bool(layout.titles)
        self.label_requests: list[LabelRequest] = []
        layout_engine = self.get_layout_engine()
        layout_engine.set(rect=(0, 0, width_fraction, 1))  # type: ignore[union-attr, call-arg]
        self.agg = FigureCanvasAgg(self)
        grid = self.subplots(1, panel_count, squeeze=False, width_ratios=layout.widths)
        self.panels: list[Axes] = list(grid[0])
        for ax, title in zip(self.panels, layout.titles, strict=False):
            ax.set_title(title, loc="left", fontweight="bold")
        for ax in self.panels:
            ax.spines[["left", "bottom"]].set_position(("outward", SPINE_OFFSET_POINTS))
            ax.set_axisbelow(True)

    def get_legend_entries(self) -> dict[str, LegendHandle]:
        """Return the handles of the shared legend, by label."""
        entries: dict[str, LegendHandle] = {}
        if not self.has_direct_labels:
            for panel in self.panels:
                entries |= _get_unlisted_entries(panel)
        return entries

    def add_shared_legend(self) -> None:
        """Add one legend above the panels, if it has any entry."""
        entries = self.get_legend_entries()
        if not entries:
            return
        row_count = 1 if len(entries) <= MAX_SINGLE_ROW_ENTRIES else 2
        self.legend(  # type: ignore[call-overload]  # The stubs omit Container.
            entries.values(),  # type: ignore[arg-type]
            entries,
            loc="outside upper center",
            ncols=ceil(len(entries) / row_count),
            columnspacing=1.2,
            handletextpad=0.5,
        )

    def rasterize(self) -> None:
        """Lay out the figure, and draw it into its pixel buffer."""
        self.agg.draw()

    def to_image(self) -> Image.Image:
        """Return a copy of the pixel buffer."""
        pixels = self.agg.buffer_rgba()
        return Image.frombytes("RGB", self.agg.get_width_height(), pixels, "raw", "RGBX")

    def tight_layout(self, **_options: object) -> None:
        """Do nothing: matplotlib cannot combine tight layout with constrained layout."""

    def _ipython_display_(self) -> None:
        """Do nothing, so that `plt.show()` in a drawing function adds no output to the cell."""


def get_twin_axes(panel: Axes) -> list[Axes]:
    """Return `panel`, and the axes that `twinx` or `twiny` has laid over it."""
    if panel.figure is None:  # The drawing function has removed it.
        return []
    grid_cell = panel.get_subplotspec()
    return [ax for ax in panel.figure.axes if ax is panel or ax.get_subplotspec() == grid_cell]


def _get_unlisted_entries(panel: Axes) -> dict[str, LegendHandle]:
    """Return the labeled artists of a panel and its twins that no legend of theirs lists."""
    twins = get_twin_axes(panel)
    listed_labels: set[str] = set()  # One legend may have been given the lines of both twins.
    for ax in twins:
        if legend := ax.get_legend():
            listed_labels.update(text.get_text() for text in legend.get_texts())
    entries: dict[str, LegendHandle] = {}
    for ax in twins:
        if ax.get_legend():
            continue
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            if label not in listed_labels:
                entries[label] = handle
    return entries
