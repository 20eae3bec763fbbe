"""Compute where the browser draws its drag handles, so that labels can avoid them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from justright.live.canvas import PIXEL_RATIO
from justright.live.control_values import ControlState
from justright.live.drag_regions import AXIS_NAMES, DragRegion

# What the style sheet draws around a handle's position: left, top, right and bottom, in CSS pixels.
BAR_EXTENT = (-16, -12, 16, 11)
RING_EXTENT = (-17, -24, 33, 17)  # With its arrows.
POINT_EXTENT = (-9, -9, 9, 9)


def get_handle_boxes(
    regions: Sequence[DragRegion],
    control_states: Sequence[ControlState | None],
    image_size: tuple[int, int],
) -> NDArray[np.float64]:
    """Return the left, top, right and bottom of each drag handle, in image pixels.

    A control's state is None if `render` was given a value that it lacks. It then has no handle.
    """
    boxes = [np.empty((0, 4))]
    for region in regions:
        if "sandboxIndex" in region:
            rows = np.asarray(control_states[region["sandboxIndex"]], dtype=float).reshape(-1, 3)
            positions = _get_point_positions(region, rows)
            extent = POINT_EXTENT
        else:
            positions = _get_slider_positions(region, control_states)
            extent = RING_EXTENT if "y" in region else BAR_EXTENT
        centers = positions.clip(region["box"][:2], region["box"][2:]) * image_size
        boxes.append(np.tile(centers, 2) + np.multiply(extent, PIXEL_RATIO))
    return np.vstack(boxes)


def _get_point_positions(region: DragRegion, rows: NDArray[np.float64]) -> NDArray[np.float64]:
    columns = []
    for axis, coordinates in zip(AXIS_NAMES, rows.T, strict=False):
        distances = np.abs(np.subtract.outer(coordinates, region[axis]["values"]))
        columns.append(np.take(region[axis]["positions"], distances.argmin(axis=1)))
    return np.column_stack(columns)


def _get_slider_positions(
    region: DragRegion, control_states: Sequence[ControlState | None]
) -> NDArray[np.float64]:
    left, _, _, bottom = region["box"]
    position = {"x": left, "y": bottom}
    for axis in AXIS_NAMES:
        if axis not in region:
            continue
        drag_axis = region[axis]
        index = control_states[drag_axis["control"]] if "control" in drag_axis else 0
        if not isinstance(index, int):
            return np.empty((0, 2))
        position[axis] = drag_axis["positions"][index]
    return np.array([[position["x"], position["y"]]])
