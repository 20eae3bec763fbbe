"""Request a label that belongs to no line. label_placement.py chooses its position."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.transforms import Transform
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike, NDArray

from justright.live.canvas import Canvas
from justright.live.recorder import record_call


class CoordinateSystem(Enum):
    """How the anchors of a label are interpreted."""

    DATA = auto()
    X_AXIS = auto()  # x is in data coordinates, and y is a fraction of the panel's height.

    def get_transform(self, ax: Axes) -> Transform:
        """Return the transform from these coordinates to display pixels."""
        return ax.transData if self is CoordinateSystem.DATA else ax.get_xaxis_transform()


@dataclass(frozen=True, eq=False)
class LabelRequest:
    """A text to be written at one of several candidate anchors."""

    axes: Axes
    text: str
    color: ColorType
    anchors: NDArray[np.float64]  # One (x, y) row for each candidate. Later rows are preferred.
    coordinate_system: CoordinateSystem
    preceding_line_count: int  # Orders the request among the labeled lines of `axes`.


def request_label(
    ax: Axes,
    text: str,
    x: ArrayLike,
    y: ArrayLike,
    color: ColorType,
    coordinate_system: CoordinateSystem = CoordinateSystem.DATA,
    legend_marker: str = "None",
) -> None:
    """Request `text` at one of the anchors `x`, `y`, which are broadcast against each other.

    The anchors count for autoscaling. Only a figure with `@panels` places labels. On any other
    axes, the text becomes a legend entry, whose handle is `legend_marker`.
    """
    x, y = map(np.ravel, np.broadcast_arrays(x, y))
    replay = partial(
        request_label, coordinate_system=coordinate_system, legend_marker=legend_marker
    )
    if record_call(ax, replay, text, x, y, color):
        return
    canvas = ax.figure
    if not isinstance(canvas, Canvas) or not canvas.has_direct_labels:
        # A legend lists only artists, so this entry needs a line.
        transform = coordinate_system.get_transform(ax)
        [handle] = ax.plot(x, y, linestyle="none", color=color, label=text, transform=transform)
        handle.set(marker=legend_marker, markevery=[])
        return
    anchors = _convert_units(ax, x, y)
    ax.update_datalim(anchors, updatey=coordinate_system is CoordinateSystem.DATA)
    # With None, only the limits that are automatic are updated.
    ax.autoscale(enable=None)  # type: ignore[arg-type]
    request = LabelRequest(ax, text, to_rgb(color), anchors, coordinate_system, len(ax.lines))
    canvas.label_requests.append(request)


def _convert_units(ax: Axes, x: ArrayLike, y: ArrayLike) -> NDArray[np.float64]:
    """Return (x, y) rows, with dates and categories as the numbers that `ax` uses for them."""
    columns = []
    for axis, values in (ax.xaxis, x), (ax.yaxis, y):
        axis.update_units(values)  # type: ignore[no-untyped-call]
        columns.append(axis.convert_units(values))  # type: ignore[no-untyped-call]
    return np.column_stack(columns).astype(float)
