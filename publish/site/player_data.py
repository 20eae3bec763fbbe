"""The data with which a page plays one figure: its controls, and a frame for each state."""

import json
from dataclasses import dataclass
from typing import NamedTuple, Self, TypedDict

from justright.live.control_values import format_labels
from justright.live.drag_regions import DragRegion
from justright.live.figure import LiveFigure
from publish.site.state_sampling import ControlValues, is_slider, iterate_states
from publish.site.tiles import TiledFrame


class Size(NamedTuple):
    """A width and a height, in CSS pixels."""

    width: int
    height: int


# An estimate of the area that a small phone has for panels, above the caption and the controls.
PHONE_PANEL_AREA = Size(374, 500)


class PlayerData(TypedDict):
    """The JSON that the page's script reads. Repeated values are stored once, and indexed."""

    altTexts: list[str]
    labels: list[list[str]]
    dragRegions: list[list[DragRegion]]
    # The caption, an index into `dragRegions`, and each tile's name with an index into `altTexts`.
    frames: list[tuple[str, int, list[tuple[str, int]]]]


@dataclass(frozen=True)
class Control:
    """A slider or a dropdown."""

    name: str
    is_slider: bool
    labels: list[str]
    default_index: int


@dataclass(frozen=True)
class Player:
    """A figure with its prerendered frames, in the order of `iterate_states`."""

    name: str
    controls: list[Control]
    frames: list[TiledFrame]
    default_frame: TiledFrame
    is_subsampled: bool

    @classmethod
    def from_frames(
        cls, figure: LiveFigure, sampled_controls: ControlValues, frames: list[TiledFrame]
    ) -> Self:
        """Create the player of `figure`, given a frame for each state of `sampled_controls`."""
        controls = []
        for name, values in sampled_controls.items():
            default_index = values.index(figure.defaults[name])
            controls.append(Control(name, is_slider(values), format_labels(values), default_index))
        default_frame_index = list(iterate_states(sampled_controls)).index(figure.defaults)
        return cls(
            name=figure.name,
            controls=controls,
            frames=frames,
            default_frame=frames[default_frame_index],
            is_subsampled=sampled_controls != figure.controls,
        )

    @property
    def row_size(self) -> Size:
        """The size of the panels in a single row."""
        return self._compute_grid_size(column_count=len(self.default_frame.tiles))

    @property
    def phone_size(self) -> Size:
        """The size of the grid that shows the panels largest on a phone. Ties go to fewer rows."""
        column_counts = range(len(self.default_frame.tiles), 0, -1)
        return max(map(self._compute_grid_size, column_counts), key=_compute_phone_scale)

    @property
    def longest_caption(self) -> str:
        """The caption for which the page reserves space, so that the layout never shifts."""
        return max((frame.caption for frame in self.frames), key=len)

    def to_json_data(self) -> PlayerData:
        """Return the data that the page embeds for its script."""
        regions = list(dict.fromkeys(frame.drag_regions_json for frame in self.frames))
        tiles = [tile for frame in self.frames for tile in frame.tiles]
        alt_texts = list(dict.fromkeys(tile.alt_text for tile in tiles))
        frame_entries = []
        for frame in self.frames:
            region_index = regions.index(frame.drag_regions_json)
            tile_entries = [(tile.name, alt_texts.index(tile.alt_text)) for tile in frame.tiles]
            frame_entries.append((frame.caption, region_index, tile_entries))
        return PlayerData(
            altTexts=alt_texts,
            labels=[control.labels for control in self.controls],
            dragRegions=[json.loads(text) for text in regions],
            frames=frame_entries,
        )

    def _compute_grid_size(self, column_count: int) -> Size:
        tiles = self.default_frame.tiles
        row_widths = []
        for start in range(0, len(tiles), column_count):
            row_widths.append(sum(tile.width for tile in tiles[start : start + column_count]))
        return Size(max(row_widths), len(row_widths) * tiles[0].height)


def _compute_phone_scale(size: Size) -> float:
    return min(PHONE_PANEL_AREA.width / size.width, PHONE_PANEL_AREA.height / size.height)
