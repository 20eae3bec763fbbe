"""Map positions in a panel to the values of one or two controls, for dragging in the browser.

A position in a `DragRegion` is a fraction of the image's width or height, from its top left.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from justright.live.control_values import Controls
from justright.live.point_sandbox import Sandbox

SANDBOX_GRID_SIZE = 401  # The positions on each axis to which a dragged point snaps.
MAX_FRACTION = 9  # Far outside the image. It keeps infinite positions out of the JSON.
FRACTION_DECIMALS = 5
SIGNIFICANT_DIGITS = 6

AxisName = Literal["x", "y"]
AXIS_NAMES: tuple[AxisName, AxisName] = ("x", "y")
ValuePositions = Callable[[Any], float] | Sequence[float] | NDArray[Any]


class DragAxis(TypedDict):
    """One axis of a drag region, as the browser receives it."""

    positions: list[float]  # One for each value, or the handle's one fixed position.
    control: NotRequired[int]  # The index of the control that this axis sets.
    values: NotRequired[list[float]]  # For a sandbox: the data coordinate at each position.


class DragRegion(TypedDict):
    """A draggable panel, as the browser receives it."""

    panel: int
    box: list[float]  # Left, top, right and bottom.
    x: NotRequired[DragAxis]
    y: NotRequired[DragAxis]
    sandboxIndex: NotRequired[int]  # The index of the control that is a sandbox.


class DragRequest(NamedTuple):
    """The arguments of one call of `drag`, as (x, y) pairs."""

    panel_index: int
    targets: tuple[str | float | None, str | float | None]
    positions: tuple[ValuePositions | None, ValuePositions | None]


_active_frame: ContextVar[tuple[Sequence[Axes], list[DragRequest]]] = ContextVar("active_frame")


def drag(
    ax: Axes,
    x: str | float | None = None,
    y: str | float | None = None,
    x_at: ValuePositions | None = None,
    y_at: ValuePositions | None = None,
) -> None:
    """Let the user set one or two sliders by dragging in a panel. Call it in a `live` function.

    Dragging with a mouse, pen or finger sets the sliders to their nearest values. A finger must
    start on the handle; elsewhere it scrolls the page. The handle is a bar if only `x` is given,
    and otherwise a ring. On axes that are not a panel of a live figure, the call has no effect.

    Parameters
    ----------
    ax : Axes
        The panel.
    x, y : str or float, optional
        The name of the slider that this axis sets, or the handle's fixed coordinate on this
        axis. At least one must be a name.
    x_at, y_at : callable or sequence of float, optional
        The coordinate of each of the slider's values: a function of the value, or a list with
        one entry for each value. By default, each value is its own coordinate.

    Raises
    ------
    TypeError
        When the frame is rendered, if neither `x` nor `y` is a name.
    ValueError
        When the frame is rendered, if there is no such slider, or a value has no coordinate.

    Examples
    --------
    >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
    >>> @declare(K=[1, 2, 4], height=[0, 0.5, 1])
    ... def point(ax, K=2, height=0.5):
    ...     ax.plot(1 / K, height, "o")
    ...     ax.set(xlim=(0, 1), ylim=(0, 1))
    ...     drag(ax, x="K", y="height", x_at=lambda K: 1 / K)
    >>> len(point.frame().drag_regions)
    1
    """
    panels, requests = _active_frame.get(((), []))
    for panel_index, panel in enumerate(panels):
        if panel is ax:
            requests.append(DragRequest(panel_index, (x, y), (x_at, y_at)))


@contextmanager
def collect_drag_requests(panels: Sequence[Axes], requests: list[DragRequest]) -> Iterator[None]:
    """Replace the content of `requests` with the block's calls of `drag` on `panels`."""
    requests.clear()
    token = _active_frame.set((panels, requests))
    try:
        yield
    finally:
        _active_frame.reset(token)


def create_drag_regions(
    panels: Sequence[Axes], requests: Iterable[DragRequest], controls: Controls
) -> list[DragRegion]:
    """Return a region for each request, and one in the first panel for a sandbox."""
    regions = []
    for request in requests:
        regions.append(_create_slider_region(panels[request.panel_index], request, controls))
    for control_index, values in enumerate(controls.values()):
        if isinstance(values[0], Sandbox):
            regions.append(_create_sandbox_region(panels[0], control_index))
    return regions


def _create_slider_region(ax: Axes, request: DragRequest, controls: Controls) -> DragRegion:
    if not any(isinstance(target, str) for target in request.targets):
        x, y = request.targets
        raise TypeError(
            f'x or y must be the name of a slider, as in drag(ax, x="degree"); got x={x}, y={y}.'
        )
    region = DragRegion(panel=request.panel_index, box=_get_panel_box(ax))
    for axis, target, positions in zip(AXIS_NAMES, request.targets, request.positions, strict=True):
        if isinstance(target, str):
            coordinates = _get_value_coordinates(target, axis, positions, controls)
            control_index = list(controls).index(target)
            region[axis] = DragAxis(
                control=control_index, positions=_to_fractions(ax, axis, coordinates)
            )
        elif target is not None:
            region[axis] = DragAxis(positions=_to_fractions(ax, axis, [target]))
    return region


def _get_value_coordinates(
    name: str, axis: AxisName, positions: ValuePositions | None, controls: Controls
) -> ArrayLike:
    """Return the data coordinate of each value of the slider `name`."""
    if name not in controls:
        raise ValueError(f"There is no slider {name!r} to drag. The sliders are {[*controls]}.")
    values = controls[name]
    if positions is None:
        coordinates = np.asarray(values)
    elif callable(positions):
        coordinates = np.asarray([positions(value) for value in values])
    else:
        coordinates = np.asarray(positions)
    if len(coordinates) != len(values) or coordinates.dtype.kind not in "biuf":
        raise ValueError(
            f"To drag {name!r}, {axis}_at must give a number for each of its {len(values)} "
            f"values; got {len(coordinates)} of dtype {coordinates.dtype}."
        )
    return coordinates


def _create_sandbox_region(ax: Axes, control_index: int) -> DragRegion:
    region = DragRegion(panel=0, box=_get_panel_box(ax))
    fractions = np.linspace(0, 1, SANDBOX_GRID_SIZE)
    diagonal = (ax.transAxes - ax.transData).transform(np.column_stack([fractions, fractions]))
    for axis, coordinates in zip(AXIS_NAMES, diagonal.T, strict=True):
        values = _round_significant(coordinates)
        region[axis] = DragAxis(values=values, positions=_to_fractions(ax, axis, coordinates))
    region["sandboxIndex"] = control_index
    return region


def _get_panel_box(ax: Axes) -> list[float]:
    left, bottom, right, top = ax.get_position().extents
    return _round_significant([left, 1 - top, right, 1 - bottom])


def _to_fractions(ax: Axes, axis: AxisName, coordinates: ArrayLike) -> list[float]:
    """Convert data coordinates along `axis` to fractions of the image."""
    column = AXIS_NAMES.index(axis)
    points = np.tile([ax.get_xlim()[0], ax.get_ylim()[0]], (np.size(coordinates), 1))
    points[:, column] = coordinates
    fractions = ax.transData.transform(points)[:, column] / ax.figure.bbox.size[column]
    if axis == "y":
        fractions = 1 - fractions
    fractions = np.nan_to_num(fractions).clip(-MAX_FRACTION, MAX_FRACTION)
    rounded: list[float] = fractions.round(FRACTION_DECIMALS).tolist()
    return rounded


def _round_significant(values: Iterable[float]) -> list[float]:
    return [float(f"{value:.{SIGNIFICANT_DIGITS}g}") for value in values]
