"""Plot errors with their range over the folds, a model's fit, and a leak."""

import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import distance_transform_edt

from helpers import look
from helpers.diagnosis import messages
from helpers.diagnosis.column_statistics import is_temporal
from helpers.diagnosis.curves import Curves
from helpers.diagnosis.dataset import Dataset, TargetArray
from helpers.diagnosis.findings import NoHeldOutPattern
from helpers.diagnosis.pattern import compare_folds
from helpers.plotting import draw_capped, fill_region
from justright.live.fonts import as_text
from justright.live.label_requests import request_label
from justright.tables.column_classification import is_text

CLASS_MARKERS = "o^sDvP"
CLASS_COLORS = [look.BLUE, look.ORANGE, look.NAVY, look.OLIVE, look.GREY, look.INK]
QUARTILE_COLORS = ["#E0C51A", "#5EB84F", "#2A788E", "#2B2560"]

MAX_POINTS = 400
MAX_CLASS_LABEL_LENGTH = 20
CURVE_RESOLUTION = 400  # Grid points for one feature.
MAP_RESOLUTION = 100  # Grid points per axis for two features.
FEATURE_MARGIN = 0.03  # Fractions of the data's range.
TARGET_MARGIN = 0.1
CLIP_FACTOR = 1e3  # Values far outside the axes are clipped, to keep the coordinates drawable.
MIN_LABEL_DEPTH = 0.8  # A region's label lies this deep inside it, relative to its deepest point.
BAR_WIDTH = 28  # In points.
BAR_LABEL_GAP = 0.015
MIN_TICK_WITH_SEPARATOR = 1e4  # A year has no thousands separator.


def draw_spread(ax: Axes, x: ArrayLike, errors: ArrayLike, top: float, **style: Any) -> None:
    """Draw the mean error over the folds, in a band from the lowest fold to the highest.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x : array-like of shape (n_points,)
        The horizontal positions, such as ``curves.sizes``.
    errors : array-like of shape (n_points, n_folds)
        The errors, such as ``curves.validation[0]``. A row that starts with NaN is skipped.
    top : float
        The upper limit of the y axis. A triangle marks a mean that exceeds it.
    **style
        Properties of the line, such as ``**look.train``. `color` is required.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from helpers import draw_spread, look
    >>> ax = Figure().subplots()
    >>> draw_spread(ax, [10, 20], [[1.0, 3.0], [1.0, 2.0]], top=4, **look.train)
    >>> ax.lines[0].get_ydata().tolist()
    [2.0, 1.5]
    """
    errors = np.asarray(errors)
    is_evaluated = ~np.isnan(errors[:, 0])
    x = np.asarray(x)[is_evaluated]
    errors = errors[is_evaluated]

    outline_x = np.append(x, x[::-1])
    outline_y = np.append(errors.min(axis=1), errors.max(axis=1)[::-1])
    outline = np.column_stack([outline_x, outline_y.clip(max=CLIP_FACTOR * top)])
    ax.add_artist(Polygon(outline, **look.band(style)))
    line_style = {"marker": "o", "markersize": 4} | style
    draw_capped(ax, x, errors.mean(axis=1), top, **line_style)


def draw_dependence(ax: Axes, curves: Curves) -> str:
    """Draw the best model's result in shuffled folds, beside its result in fair folds.

    Fair folds respect the repeated subjects or the time order in ``curves.dependence``. If that is
    None, the panel shows a message instead.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    curves : Curves
        The result of `diagnose`.

    Returns
    -------
    str
        A caption that gives both results.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from helpers import diagnose, draw_dependence, load_abalone
    >>> curves = diagnose(load_abalone()[:100], "weight_g", ["length_mm"], independent=True)
    >>> draw_dependence(Figure().subplots(), curves)
    'This diagnosis did not compare shuffled folds with fair ones.'
    """
    comparison = compare_folds(curves)
    if not comparison:
        ax.set_axis_off()
        ax.text(0.5, 0.5, messages.NO_DEPENDENCE_CAPTION, ha="center", transform=ax.transAxes)
        return messages.NO_DEPENDENCE_CAPTION

    shuffled, held_out = comparison
    for position, result, color in (1, shuffled, look.GREY), (0, held_out, look.SKY):
        if isinstance(result, NoHeldOutPattern):
            fraction = 0.0
            text = messages.NO_PATTERN_LABEL
        else:
            fraction = result.fraction
            text = f"{fraction:.0%}"
        ax.hlines(position, 0, fraction, linewidth=BAR_WIDTH, colors=color)
        ax.text(fraction + BAR_LABEL_GAP, position, text, va="center")

    groups = as_text(shuffled.groups, MAX_CLASS_LABEL_LENGTH)
    labels = [label.format(groups=groups) for label in messages.DEPENDENCE_LABELS[shuffled.kind]]
    ax.set(yticks=[1, 0], yticklabels=labels, ylim=(-0.6, 1.6))
    ax.set(xticks=[0, 0.5, 1], xticklabels=["0%", "50%", "100%"], xlim=(0, 1.1))
    ax.set(xlabel=messages.REDUCTION_AXIS_LABEL)
    return " ".join(map(messages.format_finding, comparison))


def draw_fit(ax: Axes, curves: Curves, setting: object) -> str:
    """Draw a model that is fitted to all the rows: a curve for one feature, or a map for two.

    At most 400 rows are drawn. With a text feature, over two features or over six classes, the
    panel shows a message instead. The first call fits every setting, and later calls reuse those.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    curves : Curves
        The result of `diagnose`.
    setting : int, float or str
        One of ``curves.settings``.

    Returns
    -------
    str
        A caption that names the table, the setting and the number of rows.

    Raises
    ------
    ValueError
        If `setting` was not evaluated.

    Examples
    --------
    >>> import pandas as pd
    >>> from matplotlib.figure import Figure
    >>> from helpers import diagnose, draw_fit
    >>> table = pd.DataFrame({"x": range(40), "y": [x**2 for x in range(40)]})
    >>> draw_fit(Figure().subplots(), diagnose(table, "y", ["x"], cv=2), setting=2)
    "The table: 'y' from 'x'. The fit at degree = 2, trained on 40 rows."
    """
    dataset = curves.problem
    if not _is_drawable(dataset):
        ax.set_axis_off()
        ax.text(0.5, 0.5, messages.NO_PLOT_REASON, ha="center", transform=ax.transAxes)
        return messages.NO_PLOT_CAPTION.format(title=curves.title)

    grid, predictions_by_setting = _predict_on_grid(curves)
    predictions = predictions_by_setting[curves.place_of(setting)]
    row_count = len(dataset.y)
    point_indices = np.random.default_rng(0).permutation(row_count)[:MAX_POINTS]

    # The y axis shows the second feature, or the target if there is only one feature.
    column_names = [*dataset.features.columns, dataset.target]
    ax.set(
        xlabel=_format_column_label(dataset.rows[column_names[0]]),
        ylabel=_format_column_label(dataset.rows[column_names[1]]),
    )
    _set_axis_range(ax, "x", grid[0, 0], grid[-1, 0])
    if grid.shape[1] == 1:
        _draw_curve(ax, dataset, point_indices, grid, predictions)
    else:
        _draw_prediction_regions(ax, dataset, point_indices, grid, predictions)

    caption = messages.FIT_CAPTION.format(
        title=curves.title, parameter=curves.dial, setting=setting, row_count=row_count
    )
    if row_count <= MAX_POINTS:
        return caption
    return " ".join([caption, messages.SAMPLED_POINTS_CAPTION.format(point_count=MAX_POINTS)])


def _is_drawable(dataset: Dataset) -> bool:
    if dataset.X.shape[1] > 2 or len(dataset.classes) > len(CLASS_MARKERS):
        return False
    return not any(is_text(column) for _, column in dataset.features.items())


@lru_cache(maxsize=4)
def _predict_on_grid(curves: Curves) -> tuple[NDArray[np.float64], Mapping[int, TargetArray]]:
    """Return grid points that span the features, and each setting's predictions at them."""
    minima = np.nanmin(curves.X, axis=0)
    maxima = np.nanmax(curves.X, axis=0)
    resolution = CURVE_RESOLUTION if len(minima) == 1 else MAP_RESOLUTION
    fractions = np.linspace(-FEATURE_MARGIN, 1 + FEATURE_MARGIN, resolution)
    axis_values = [low + (high - low) * fractions for low, high in zip(minima, maxima, strict=True)]
    grid = np.column_stack([values.ravel() for values in np.meshgrid(*axis_values)])
    with warnings.catch_warnings(action="ignore"):  # `Curves.notes` already reports them.
        return grid, curves.evaluation.evaluator.predict_from_all_rows(grid)


def _draw_curve(
    ax: Axes,
    dataset: Dataset,
    point_indices: NDArray[np.intp],
    grid: NDArray[np.float64],
    predictions: TargetArray,
) -> None:
    y = dataset.y
    margin = TARGET_MARGIN * np.ptp(y)
    clip_distance = CLIP_FACTOR * margin
    predictions = predictions.clip(y.mean() - clip_distance, y.mean() + clip_distance)
    ax.plot(dataset.X[point_indices], y[point_indices], **look.data, label=messages.DATA_LABEL)
    ax.plot(grid, predictions, **look.fit, zorder=3, label=messages.FIT_LABEL)
    _set_axis_range(ax, "y", y.min() - margin, y.max() + margin)
    if dataset.is_classification:
        ax.set_yticks(range(len(dataset.classes)), _format_class_labels(dataset))


def _draw_prediction_regions(
    ax: Axes,
    dataset: Dataset,
    point_indices: NDArray[np.intp],
    grid: NDArray[np.float64],
    predictions: TargetArray,
) -> None:
    """Colour the points and the plane by class, or by the quartile of a numeric target."""
    X = dataset.X[point_indices]
    point_categories = dataset.y[point_indices]
    grid_categories: NDArray[np.float64 | np.intp] = predictions
    if dataset.is_classification:
        labels = _format_class_labels(dataset)
        colors = CLASS_COLORS
    else:
        lower_bounds = np.unique(np.quantile(dataset.y, [0, 0.25, 0.5, 0.75]))
        point_categories = np.digitize(point_categories, lower_bounds[1:])
        grid_categories = np.digitize(predictions, lower_bounds[1:])
        labels = [_format_quartile_label(bound) for bound in lower_bounds]
        colors = QUARTILE_COLORS

    for index, label in enumerate(labels):
        in_region = grid_categories == index
        points = X[point_categories == index]
        point_style: look.Look = look.data | {
            "color": colors[index],
            "marker": CLASS_MARKERS[index],
        }
        fill_region(ax, grid, in_region, **look.band(point_style))
        ax.plot(*points.T, **point_style)
        label_positions = _find_interior_points(grid, in_region) if in_region.any() else points
        # Matplotlib hides a label that starts with an underscore, unless a space precedes it.
        label_x, label_y = label_positions.T
        marker = CLASS_MARKERS[index]
        request_label(ax, f" {label}", label_x, label_y, colors[index], legend_marker=marker)

    _set_axis_range(ax, "y", grid[0, 1], grid[-1, 1])
    target_label = _format_column_label(dataset.rows[dataset.target])
    ax.set_title(messages.COLOR_TITLE.format(target=target_label), loc="right")


def _find_interior_points(
    grid: NDArray[np.float64], in_region: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Return the grid points that are farthest from the region's boundary and the axes' edges."""
    padded_mask = np.pad(in_region.reshape(MAP_RESOLUTION, MAP_RESOLUTION), 1)
    depths = distance_transform_edt(padded_mask)[1:-1, 1:-1].ravel()
    return grid[np.flatnonzero(depths > MIN_LABEL_DEPTH * depths.max())]


def _set_axis_range(ax: Axes, axis: Literal["x", "y"], low: float, high: float) -> None:
    """Set the limits, with tick labels in full instead of an offset or a factor such as 1e7."""
    candidates = MaxNLocator(7, steps=[1, 2, 5]).tick_values(low, high)
    ticks = [tick for tick in candidates if low <= tick <= high]
    labels = [_format_tick(tick) for tick in ticks]
    ax.set(**{f"{axis}ticks": ticks, f"{axis}ticklabels": labels, f"{axis}lim": (low, high)})


def _format_tick(value: float) -> str:
    return f"{value:,.12g}" if abs(value) >= MIN_TICK_WITH_SEPARATOR else f"{value:.12g}"


def _format_column_label(column: pd.Series) -> str:
    name = as_text(column.name)
    return messages.DATE_AXIS_LABEL.format(column=name) if is_temporal(column) else name


def _format_class_labels(dataset: Dataset) -> list[str]:
    return [as_text(name, MAX_CLASS_LABEL_LENGTH) for name in dataset.classes]


def _format_quartile_label(lower_bound: float) -> str:
    rounded_bound = float(f"{lower_bound:.4g}")
    return messages.QUARTILE_LABEL.format(lower_bound=rounded_bound)
