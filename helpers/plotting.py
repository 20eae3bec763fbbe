"""The few shapes that plain matplotlib draws slowly, or only with many lines of code.

None of these functions queries its axes, since that would disable a live figure's fast path.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from contourpy import ContourGenerator, contour_generator
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import CARETDOWN, CARETLEFT, CARETRIGHT, CARETUP
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import gaussian_filter

from helpers import look
from justright.live.drag_regions import ValuePositions, drag
from justright.live.label_requests import CoordinateSystem, request_label
from justright.validation import get_predictions

DECISION_THRESHOLD = 0.5 + 1e-9  # A tied vote goes to class 0.

# The other constants are heuristics for how a chart looks.
CURVE_POINT_COUNT = 400
# Beside a point at 1e40, rounding would bend the visible part of a line. So lines are clipped at
# these multiples of the chart's scale.
CURVE_CLIP_FACTOR = 1e4
CAP_CLIP_FACTOR = 1e3
MAX_CAP_MARKERS = 30  # More triangles along one line would merge into a band.
NEAR_BEST_RATIO = 1.1  # `draw_best` does not shade an error up to this multiple of the lowest.
SHADE_EXTENT_FACTOR = 100  # Takes a shaded span past the edge of a chart, on a log scale too.
SHADE_LABEL_HEIGHT = 0.93  # A fraction of the panel's height.
REGION_ZORDER = 0.6  # Just above the grid.
BOUNDARY_BLUR_SIGMA = 1.3  # In grid steps.

FloatArray = NDArray[np.float64]


def draw_curve(
    ax: Axes, model: object, X: ArrayLike, span: tuple[float, float] = (-3, 3), **style: Any
) -> None:
    """Draw the predictions of a model with one feature as a curve.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    model : fitted estimator or callable
        An object with `predict(X)`, or a function of an `X` with one column.
    X : array-like of shape (n,) or (n, 1)
        The training inputs. The curve is evaluated at these too, so that it skips no spike.
    span : pair of float, default=(-3, 3)
        The interval of x to cover.
    **style
        Keywords for `ax.plot`, which override `look.fit`.

    Raises
    ------
    TypeError
        If `model` has no `predict` and is not callable.
    ValueError
        If the predictions have the wrong length, or contain NaN.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> draw_curve(ax, np.sin, X=[0.5, 1.5], span=(0, 2), label="fit")
    """
    training_x = np.ravel(X)
    x = np.union1d(np.linspace(*span, CURVE_POINT_COUNT), training_x)
    y = get_predictions(model, x[:, None])
    scale = np.abs(y[np.isin(x, training_x)]).max() or 1.0
    limit = CURVE_CLIP_FACTOR * scale
    ax.plot(x, y.clip(-limit, limit), **look.fit | style)


def draw_many(ax: Axes, x: ArrayLike, curves: ArrayLike, **style: Any) -> None:
    """Draw many faint curves. They form one line with gaps, which is faster than many lines.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x : array-like of shape (n_points,)
        The x values that all curves share.
    curves : array-like of shape (n_curves, n_points)
        One row of y values for each curve.
    **style
        Keywords for `ax.plot`, which override `look.faint`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> draw_many(ax, [0, 1, 2], [[0, 1, 4], [1, 1, 3]])
    >>> len(ax.lines)
    1
    """
    curves = np.asarray(curves, dtype=float)
    # matplotlib breaks a line at NaN.
    joined_y = np.pad(curves, [(0, 0), (0, 1)], constant_values=np.nan).ravel()
    joined_x = np.resize(np.append(x, np.nan), joined_y.size)
    ax.plot(joined_x, joined_y, **look.faint | style)


def draw_capped(ax: Axes, x: ArrayLike, y: ArrayLike, top: float, **style: Any) -> None:
    """Draw a line, with a small triangle wherever it is too high for the chart.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, y : array-like of shape (n,)
        The points of the line.
    top : float
        The upper limit of the chart, and the height of the triangles.
    **style
        Keywords for `ax.plot`. A connected line gets at most 30 triangles. With
        ``linestyle="none"``, every point above `top` gets one.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> draw_capped(ax, [1, 2, 3], [1, 2, 50], top=5, color="red")
    >>> ax.lines[-1].get_xydata().tolist()
    [[3.0, 5.0]]
    """
    x = np.asarray(x)
    y = np.asarray(y)
    lines = ax.plot(x, y.clip(max=CAP_CLIP_FACTOR * top), **style)
    marker_x = x[y > top]
    if not len(marker_x):
        return
    if style.get("linestyle") != "none":
        stride = 1 + len(x) // MAX_CAP_MARKERS
        marker_x = marker_x[::stride]
    color = style.get("color") or lines[0].get_color()
    markers = Line2D(marker_x, np.full(len(marker_x), top), color=color, clip_on=False)
    markers.set(marker="^", markersize=5, linestyle="none", in_layout=False)
    ax.add_artist(markers)


def draw_points(
    ax: Axes, x: ArrayLike, y: ArrayLike, view: Mapping[str, Any], **style: Any
) -> None:
    """Draw points, with a triangle at the edge of the chart for each point outside it.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, y : array-like
        The coordinates: numbers, flat arrays or single columns.
    view : mapping
        The keywords that the figure passes to `ax.set`. Only `xlim` and `ylim` are read, and
        an axis without one is not checked. Querying `ax` instead would disable fast frames.
    **style
        Keywords for `ax.plot`, which override `look.data`. If every point is outside the
        chart, `label` names a triangle.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> draw_points(ax, [1, 2], [3, 99], {"xlim": (0, 5), "ylim": (0, 10)})
    >>> ax.lines[-1].get_xydata().tolist()
    [[2.0, 10.0]]
    """
    x = np.ravel(x)
    y = np.ravel(y)
    x_limits = view.get("xlim", (-np.inf, np.inf))
    y_limits = view.get("ylim", (-np.inf, np.inf))
    edge_x = x.clip(min(x_limits), max(x_limits))
    edge_y = y.clip(min(y_limits), max(y_limits))
    # Positive towards the right and the top, also on an inverted axis.
    x_excess = (x - edge_x) * np.sign(x_limits[1] - x_limits[0])
    y_excess = (y - edge_y) * np.sign(y_limits[1] - y_limits[0])
    masks = {
        CARETUP: y_excess > 0,
        CARETDOWN: y_excess < 0,
        CARETRIGHT: (y_excess == 0) & (x_excess > 0),
        CARETLEFT: (y_excess == 0) & (x_excess < 0),
    }

    style = look.data | style
    is_outside = np.any(list(masks.values()), axis=0)
    edge_label = None
    if len(x) and is_outside.all():
        edge_label = style.pop("label", None)
    ax.plot(x, y, **style)
    edge_style: look.Look = {"linestyle": "none", "markersize": 8, "markeredgewidth": 0}
    edge_style |= {"color": style["color"], "zorder": 3}
    for marker, mask in masks.items():
        if mask.any():
            ax.plot(edge_x[mask], edge_y[mask], marker=marker, label=edge_label, **edge_style)
            edge_label = None


def mark(ax: Axes, words: str, x: ArrayLike, y: ArrayLike, color: ColorType = look.INK) -> None:
    """Write a label at a position, or at the emptiest of several. It needs `@panels`.

    The label moves a little to avoid lines, other labels and drag handles. It is omitted if all
    its positions are outside the chart. Without `@panels`, and on your own axes, it is only a
    legend entry.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    words : str
        The text. If it is empty, or starts with an underscore, nothing is written.
    x, y : float or array-like of shape (n,)
        The candidate positions in data coordinates, broadcast against each other. Of equally
        empty positions, the last is preferred.
    color : color, default=look.INK
        The color of the text. A pale one is darkened.

    Examples
    --------
    >>> from helpers import panels
    >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
    >>> @declare()
    ... @panels("Learning curve")
    ... def curve(ax):
    ...     ax.plot([1, 2, 5], [4, 2, 2])
    ...     mark(ax, "plateau", [3, 4], 2.3)
    >>> [label.text for label in curve.frame().labels]
    ['plateau']
    """
    text = "" if words is None else str(words)
    request_label(ax, text, x, y, color)


def draw_bar(ax: Axes, slider: str, at: float, x_at: ValuePositions | None = None) -> None:
    """Draw a gray vertical bar at a slider's current value. Dragging it moves the slider.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    slider : str
        The name of the slider.
    at : float
        The x coordinate of the bar.
    x_at : callable or sequence of float, optional
        The x coordinate of each of the slider's values, as for `drag`.

    Raises
    ------
    ValueError
        When the frame is rendered, if there is no such slider, or a value has no coordinate.

    Examples
    --------
    >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
    >>> @declare(degree=range(1, 4))
    ... def errors(ax, degree=2):
    ...     ax.plot([1, 2, 3], [5, 2, 4])
    ...     draw_bar(ax, "degree", degree)
    >>> len(errors.frame().drag_regions)
    1
    """
    ax.axvline(at, **look.now)
    drag(ax, x=slider, x_at=x_at)


def draw_best(
    ax: Axes, x: ArrayLike, errors: ArrayLike, flexible: Literal["left", "right"] = "right"
) -> None:
    """Circle the lowest error, and shade each side on which the error is over 10% higher.

    The labels are "best", "too simple" and "too flexible". With `@panels` they are written in
    the panel. Otherwise they are legend entries.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x : array-like of shape (n,)
        The values of the hyperparameter, in any order.
    errors : array-like of shape (n,)
        The error at each value.
    flexible : {"right", "left"}, default="right"
        The side of the more flexible models: "right" for large `x`, and "left" for small `x`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> draw_best(ax, [1, 2, 3], [5, 2, 4])
    >>> ax.get_legend_handles_labels()[1]
    ['best', 'too simple', 'too flexible']
    """
    if flexible not in ("left", "right"):
        raise ValueError(f'flexible must be "left" or "right"; got {flexible!r}.')
    errors = np.asarray(errors)[np.argsort(x)]
    x = np.sort(x)
    ax.plot(x[errors.argmin()], errors.min(), **look.best, label="best")

    near_best_indices = np.flatnonzero(errors <= NEAR_BEST_RATIO * errors.min())
    first_index = near_best_indices[0]
    last_index = near_best_indices[-1]
    if x[0] > 0:
        left_edge = x[0] / SHADE_EXTENT_FACTOR
        right_edge = x[-1] * SHADE_EXTENT_FACTOR
    else:
        left_edge = x[0] - np.ptp(x)
        right_edge = x[-1] + np.ptp(x)
    sides = [("too simple", look.NAVY), ("too flexible", look.RED)]
    if flexible != "right":
        sides.reverse()
    left_side, right_side = sides
    _shade_side(ax, x[:first_index], x[first_index], left_edge, *left_side)
    _shade_side(ax, x[:last_index:-1], x[last_index], right_edge, *right_side)


def _shade_side(
    ax: Axes, shaded_x: FloatArray, near_best_x: float, outer_edge: float, text: str, color: str
) -> None:
    """Shade and label the values `shaded_x`, which are ordered from `outer_edge` inwards."""
    if not len(shaded_x):
        return
    inner_edge = (shaded_x[-1] + near_best_x) / 2
    ax.axvspan(outer_edge, inner_edge, color=color, alpha=0.07, linewidth=0)
    request_label(ax, text, shaded_x[::-1], SHADE_LABEL_HEIGHT, color, CoordinateSystem.X_AXIS)


def draw_classes(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    names: Sequence[str | None] = ("blue", "orange"),
    view: Mapping[str, Any] | None = None,
    **style: Any,
) -> None:
    """Draw points with two features: class 0 as blue circles, and class 1 as orange triangles.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    X : array-like of shape (n, 2)
        The points.
    y : array-like of shape (n,)
        Their classes, 0 or 1.
    names : pair of str or None, default=("blue", "orange")
        The label of each class.
    view : mapping, optional
        The chart's `xlim` and `ylim`. Points outside them are marked, as by `draw_points`.
    **style
        Keywords for `ax.plot`, for both classes.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> draw_classes(ax, [[0, 0], [1, 1]], [0, 1], names=("well", "ill"))
    >>> ax.get_legend_handles_labels()[1]
    ['well', 'ill']
    """
    for class_index, class_style in enumerate([look.blue, look.orange]):
        x1, x2 = np.asarray(X)[np.asarray(y) == class_index].T
        draw_points(ax, x1, x2, view or {}, **class_style | style, label=names[class_index])


def mesh(xlim: tuple[float, float], ylim: tuple[float, float], steps: int = 100) -> FloatArray:
    """Return a regular grid of points that covers a rectangle.

    Parameters
    ----------
    xlim, ylim : pair of float
        The limits of the first and the second feature.
    steps : int, default=100
        The number of points along each side.

    Returns
    -------
    ndarray of shape (steps * steps, 2)
        One row for each point. The first feature varies fastest.

    Examples
    --------
    >>> mesh((0, 1), (0, 2), steps=2).tolist()
    [[0.0, 0.0], [1.0, 0.0], [0.0, 2.0], [1.0, 2.0]]
    """
    x, y = np.meshgrid(np.linspace(*xlim, steps), np.linspace(*ylim, steps))
    return np.column_stack([x.ravel(), y.ravel()])


def draw_boundary(ax: Axes, grid: FloatArray, chance: ArrayLike, **style: Any) -> None:
    """Draw the decision boundary: the line on which the probability of class 1 is one half.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    grid : ndarray of shape (n, 2)
        The points that `mesh` returns.
    chance : array-like of shape (n,)
        The probability of class 1 at each point. With booleans, the boundary is smoothed.
    **style
        Keywords for `ax.plot`, which override `look.fit`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> grid = mesh((0, 1), (0, 1), steps=20)
    >>> draw_boundary(ax, grid, grid[:, 0] > grid[:, 1], label="boundary")
    """
    (points,) = _create_contour_generator(grid, chance).lines(DECISION_THRESHOLD)[0]
    x, y = np.empty((2, 0)) if points is None else np.transpose(points)
    ax.plot(x, y, **look.fit | style)


def draw_regions(ax: Axes, grid: FloatArray, chance: ArrayLike, sure: Iterable[float] = ()) -> None:
    """Fill the decision regions: pale orange for class 1, and pale blue for class 0.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    grid : ndarray of shape (n, 2)
        The points that `mesh` returns.
    chance : array-like of shape (n,)
        The probability of class 1 at each point. Class 1 needs more than one half. With
        booleans, the edge of the regions is smoothed.
    sure : iterable of float, default=()
        The color deepens where a class's probability exceeds each of these levels.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()  # In a `live` function, use the axes that it receives.
    >>> grid = mesh((0, 1), (0, 1), steps=20)
    >>> draw_regions(ax, grid, grid[:, 0], sure=[0.75, 0.9])
    """
    probabilities = np.asarray(chance)
    width, height = grid[-1] - grid[0]
    style: look.Look = {"linewidth": 0, "zorder": REGION_ZORDER, "antialiased": False}
    ax.add_artist(Rectangle(grid[0], width, height, facecolor=look.PALE_BLUE, **style))
    fill_region(ax, grid, probabilities, facecolor=look.PALE_ORANGE, **style)
    for level in sure:
        for values, color in (probabilities, look.ORANGE), (1 - probabilities, look.BLUE):
            shifted_values = values - level + 0.5  # Above one half where `values` exceed `level`.
            fill_region(ax, grid, shifted_values, facecolor=color, alpha=0.17, **style)


def fill_region(ax: Axes, grid: FloatArray, probabilities: ArrayLike, **style: Any) -> None:
    """Fill the region in which `probabilities`, given on a `mesh`, are above one half."""
    generator = _create_contour_generator(grid, probabilities)
    points_by_chunk, codes_by_chunk, *_ = generator.filled(DECISION_THRESHOLD, np.inf)
    if points_by_chunk[0] is not None:
        path = Path(points_by_chunk[0], codes_by_chunk[0])
        ax.add_artist(PathPatch(path, **{"antialiased": False} | style))


def _create_contour_generator(grid: FloatArray, probabilities: ArrayLike) -> ContourGenerator:
    side_length = round(len(grid) ** 0.5)
    shape = (side_length, side_length)
    x = grid[:, 0].reshape(shape)
    y = grid[:, 1].reshape(shape)
    z = np.reshape(probabilities, shape)
    if z.dtype == bool:
        z = _smooth_mask(z)
    return contour_generator(x, y, z, line_type="ChunkCombinedNan", fill_type="ChunkCombinedCode")


def _smooth_mask(mask: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Blur a mask's jagged edge, but keep every grid point on its own side of one half."""
    values = mask.astype("float32")
    blurred: NDArray[np.float32] = gaussian_filter(
        values, BOUNDARY_BLUR_SIGMA, mode="nearest", truncate=2.5
    )
    return np.where(mask, blurred.clip(min=0.501), blurred.clip(max=0.499))
