"""A control whose value is a set of points that the user edits by hand."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import traitlets
from numpy.typing import ArrayLike, NDArray

from justright.validation import check_finite

MAX_POINTS = 200  # A heuristic: each point is a drag handle in the browser.

Rows = list[list[float]]  # For each point: its two coordinates, and its class.


class Sandbox(traitlets.HasTraits):
    """Points that the user adds, moves and removes in a figure. Pass it to `live` as a control.

    A click in the first panel adds a point, a drag moves one, and a click on one removes it.
    Fields and buttons above the figure do the same by keyboard, and reset the points. They
    reject a point outside the chart.

    The drawing function receives a sandbox, which unpacks as ``X, y``. It must set both limits
    of both axes, and handle 0 to 200 points. If the cell that creates the sandbox runs again,
    the figure shows and edits the new one.

    Parameters
    ----------
    X : array-like of shape (n,), (n, 1) or (n, 2)
        The features of the initial points.
    y : array-like of shape (n,)
        With one feature, each point's vertical coordinate. With two, its class: 0 or 1.

    Attributes
    ----------
    X : ndarray of shape (n, 1) or (n, 2)
        The current features. Any cell can read them.
    y : ndarray of shape (n,)
        The current targets.

    Raises
    ------
    ValueError
        If a shape is wrong, a value is not finite, a class is not 0 or 1, or there are more
        than 200 points.

    Examples
    --------
    >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
    >>> sandbox = Sandbox([1, 2, 3], [2, 4, 5])
    >>> @declare(points=sandbox)
    ... def playground(ax, points):
    ...     X, y = points
    ...     ax.plot(X, y, "o")
    ...     ax.set(xlim=(0, 4), ylim=(0, 6))
    ...     return f"{len(y)} points"
    >>> playground.render()[1]
    '3 points'
    >>> sandbox.y.tolist()
    [2.0, 4.0, 5.0]
    """

    rows: "traitlets.List[list[float]]" = traitlets.List()

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        features, targets = _validate_points(X, y)
        self.has_classes = features.shape[1] == 2
        columns = [features, targets]
        if not self.has_classes:
            columns.append(np.zeros_like(targets))
        self._initial_rows: Rows = np.column_stack(columns).tolist()
        super().__init__(rows=self._initial_rows)

    @property
    def X(self) -> NDArray[np.float64]:
        """The current features, with one row for each point."""
        feature_count = 2 if self.has_classes else 1
        return np.reshape(self.rows, (-1, 3))[:, :feature_count].astype(float)

    @property
    def y(self) -> NDArray[np.float64] | NDArray[np.int_]:
        """The current targets: classes with two features, and otherwise vertical coordinates."""
        rows = np.reshape(self.rows, (-1, 3))
        if self.has_classes:
            return rows[:, 2].astype(int)
        return rows[:, 1].astype(float)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        """Unpack as ``X, y``."""
        return iter((self.X, self.y))

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the points without the observers."""
        return Sandbox, tuple(self)

    def __repr__(self) -> str:
        """Return the number of points, as a static preview lists it."""
        return f"{len(self.rows)} points"

    def with_rows(self, rows: Rows) -> "Sandbox":
        """Return a sandbox of the same kind that holds `rows`."""
        other = Sandbox(self.X, self.y)
        other.rows = rows
        return other

    def reset(self) -> None:
        """Restore the initial points."""
        self.rows = self._initial_rows

    def add(self, x: float, y: float, label: int = 0) -> None:
        """Add a point at the chart coordinates `x`, `y`. Its class `label` is 0 or 1."""
        _validate_points([[x, y]], [label])
        if len(self.rows) >= MAX_POINTS:
            raise ValueError(f"A sandbox holds {MAX_POINTS} points at most. Remove one first.")
        self.rows = [*self.rows, [x, y, label]]

    def remove_nearest(self, x: float, y: float) -> None:
        """Remove the point nearest to the chart coordinates `x`, `y`, if there is any."""
        if not self.rows:
            return
        distances = [np.hypot(row[0] - x, row[1] - y) for row in self.rows]
        nearest_index = int(np.argmin(distances))
        self.rows = self.rows[:nearest_index] + self.rows[nearest_index + 1 :]


def _validate_points(X: ArrayLike, y: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    features = check_finite("X", X)
    targets = check_finite("y", y)
    if features.ndim == 1:
        features = features[:, None]
    if features.ndim != 2 or features.shape[1] not in (1, 2) or targets.shape != features.shape[:1]:
        raise ValueError(
            "A sandbox needs an X with 1 or 2 columns, and a y for each row; "
            f"got X.shape={features.shape} and y.shape={targets.shape}."
        )
    invalid_classes = np.setdiff1d(targets, [0, 1])
    if features.shape[1] == 2 and len(invalid_classes):
        raise ValueError(
            f"With 2 columns in X, each y must be the class 0 or 1; got {invalid_classes[0]:g}."
        )
    if len(targets) > MAX_POINTS:
        raise ValueError(f"X may have at most {MAX_POINTS} rows in a sandbox; got {len(targets)}.")
    return features, targets
