"""Render a figure's frames, and save each as tiles: one WebP image for each panel.

Tiles form a row on a wide screen and wrap on a phone, so one set of files serves both. A tile's
name is a hash of its pixels, so a panel that a slider does not change is stored once.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from matplotlib.axes import Axes
from PIL.Image import Image, Quantize

from justright.live.canvas import FIGURE_WIDTH, PIXEL_RATIO, Canvas
from justright.live.drag_regions import AXIS_NAMES, DragRegion
from justright.live.figure import LiveFigure
from justright.live.pyplot_state import apply_style
from justright.live.renderer import FrameRenderer
from publish.site.state_sampling import ControlValues, iterate_states

# These four values are heuristics.
MAX_PANEL_WIDTH = 540  # In CSS pixels. Scaled to a phone's width, its labels are still legible.
PANEL_MARGIN = 4  # Image pixels between a tile's left edge and its panel's labels.
PALETTE_SIZE = 128  # With fewer colors, pale regions can merge.
WHITE_THRESHOLD = 250  # A palette level above this becomes 255.

TILE_NAME_LENGTH = 12  # Hexadecimal digits.
COORDINATE_DECIMALS = 4

Box = tuple[int, int, int, int]  # Left, top, right and bottom, in image pixels.


@dataclass(frozen=True)
class Tile:
    """The saved image of one panel. Its size is in CSS pixels."""

    name: str
    width: int
    height: int
    alt_text: str


@dataclass(frozen=True)
class TiledFrame:
    """One state of a figure."""

    caption: str
    tiles: tuple[Tile, ...]
    drag_regions_json: str  # A string is hashable, so that equal regions can be stored once.


@dataclass(frozen=True)
class _PanelCrop:
    box: Box
    alt_text: str


def render_frames(
    figure: LiveFigure, controls: ControlValues, output_directory: Path
) -> Iterator[TiledFrame]:
    """Yield a frame for each state of `controls`, and write its tiles to `output_directory`."""
    # A figure without `@panels` may have a legend that spans its panels, so it is one tile.
    is_split = bool(figure.layout.titles)
    width = min(FIGURE_WIDTH, figure.panel_count * MAX_PANEL_WIDTH) if is_split else FIGURE_WIDTH
    renderer = FrameRenderer(figure.panel_count, figure.layout, figure.style, width / FIGURE_WIDTH)
    canvas = None
    crops: list[_PanelCrop] = []
    for state in iterate_states(controls):
        frame = figure.draw(state, renderer)
        if frame.canvas is not canvas:  # A new canvas can have other labels, which move the panels.
            canvas = frame.canvas
            with apply_style(figure.style):  # The font size determines the ticks.
                crops = (
                    _compute_panel_crops(canvas, width)
                    if is_split
                    else [_compute_whole_crop(canvas)]
                )

        tiles = tuple(_save_tile(frame.image, crop, output_directory) for crop in crops)
        regions = []
        for region in frame.drag_regions:
            sampled_region = _subsample_region(region, figure.controls, controls)
            if not is_split:
                sampled_region["panel"] = 0
            tile_box = crops[sampled_region["panel"]].box
            regions.append(_convert_region_to_tile(sampled_region, frame.image.size, tile_box))
        yield TiledFrame(frame.caption, tiles, json.dumps(regions))


def _compute_whole_crop(canvas: Canvas) -> _PanelCrop:
    width, height = map(round, canvas.bbox.size)
    return _PanelCrop((0, 0, width, height), ". ".join(map(_make_alt_text, canvas.panels)))


def _compute_panel_crops(canvas: Canvas, width: int) -> list[_PanelCrop]:
    """Divide the left `width` CSS pixels of `canvas` among its panels."""
    height = round(canvas.bbox.height)
    edges = [0]
    for ax in canvas.panels[1:]:
        bounds = ax.get_tightbbox() or ax.bbox
        edges.append(int(bounds.x0) - PANEL_MARGIN)
    edges.append(round(width * PIXEL_RATIO))
    return [
        _PanelCrop((left, 0, right, height), _make_alt_text(ax))
        for ax, (left, right) in zip(canvas.panels, pairwise(edges), strict=True)
    ]


def _make_alt_text(ax: Axes) -> str:
    x_label = ax.get_xlabel()
    y_label = ax.get_ylabel()
    if x_label and y_label:
        description = f"Chart of {y_label} against {x_label}"
    elif x_label or y_label:
        description = f"Chart of {x_label or y_label}"
    else:
        description = "Picture"
    title = ax.get_title("left") or ax.get_title()
    return f"{title}: {description}" if title else description


def _subsample_region(
    region: DragRegion, all_controls: ControlValues, sampled_controls: ControlValues
) -> DragRegion:
    """Return `region` with handle coordinates for only the sampled values."""
    sampled_region = region.copy()
    for axis_name in AXIS_NAMES:
        axis = region.get(axis_name)
        if axis and "control" in axis:
            name = list(all_controls)[axis["control"]]
            indices = [all_controls[name].index(value) for value in sampled_controls[name]]
            sampled_region[axis_name] = axis | {
                "positions": [axis["positions"][index] for index in indices]
            }
    return sampled_region


def _convert_region_to_tile(
    region: DragRegion, image_size: tuple[int, int], tile_box: Box
) -> DragRegion:
    """Convert the coordinates of `region` from fractions of the image to fractions of a tile."""

    def convert_fraction(fraction: float, dimension: int) -> float:
        start = tile_box[dimension]
        end = tile_box[dimension + 2]
        pixel = fraction * image_size[dimension]
        return round((pixel - start) / (end - start), COORDINATE_DECIMALS)

    tile_region = region.copy()
    tile_region["box"] = [
        convert_fraction(edge, dimension)
        for edge, dimension in zip(region["box"], (0, 1, 0, 1), strict=True)
    ]
    for dimension, axis_name in enumerate(AXIS_NAMES):
        axis = region.get(axis_name)
        if axis:
            fractions = [convert_fraction(fraction, dimension) for fraction in axis["positions"]]
            tile_region[axis_name] = axis | {"positions": fractions}
    return tile_region


def _save_tile(frame_image: Image, crop: _PanelCrop, output_directory: Path) -> Tile:
    image = frame_image.crop(crop.box)
    name = sha256(image.tobytes()).hexdigest()[:TILE_NAME_LENGTH]
    path = output_directory / f"{name}.webp"
    if not path.exists():
        # With a palette, lossless WebP is smaller than lossy WebP, and lines stay sharp. In
        # lossless mode, `method` and `quality` set only the compression effort.
        _quantize_image(image).save(path, lossless=True, method=1, quality=30)
    width = round(image.width / PIXEL_RATIO)
    height = round(image.height / PIXEL_RATIO)
    return Tile(name, width, height, crop.alt_text)


def _quantize_image(image: Image) -> Image:
    quantized = image.quantize(PALETTE_SIZE, Quantize.FASTOCTREE)
    # Quantization averages the background to off-white, which would show against the page.
    palette = quantized.getpalette() or []
    quantized.putpalette([255 if level > WHITE_THRESHOLD else level for level in palette])
    return quantized
