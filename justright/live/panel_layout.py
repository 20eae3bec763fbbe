"""The size of a figure, and the titles and widths of its panels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

DEFAULT_HEIGHT = 340  # In CSS pixels, for a figure without `@panels`.
MIN_HEIGHT = 100
MAX_HEIGHT = 2000

FunctionT = TypeVar("FunctionT", bound=Callable[..., object])


class Layout(NamedTuple):
    """The arguments of `panels`. A figure with `titles` has direct labels in place of a legend."""

    titles: Sequence[str] = ()
    height: int = DEFAULT_HEIGHT
    widths: Sequence[float] | None = None


def panels(
    *titles: str, height: int = 380, widths: Sequence[float] | None = None
) -> Callable[[FunctionT], FunctionT]:
    """Give each panel of a figure a title, and label its lines directly. Write it below `@live`.

    Such a figure has no shared legend. The `label` of each `ax.plot`, `ax.axhline` or
    `ax.axvline` is written beside its line, in its color, where the image is emptiest. Labels
    never overlap or leave their panel, and they avoid drag handles. They may change from frame
    to frame at no cost. On a panel that calls `ax.legend()`, the legend labels the lines instead.

    Parameters
    ----------
    *titles : str
        One title for each panel, from left to right.
    height : int, default=380
        The height of the figure in pixels, from 100 to 2,000.
    widths : sequence of float, optional
        The relative width of each panel. By default, all are equal.

    Returns
    -------
    callable
        A decorator, which returns the drawing function with the layout attached.

    Raises
    ------
    ValueError
        If `height` is out of range.
    TypeError
        If the decorator is written above `@live`.

    Examples
    --------
    >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
    >>> @declare(slope=[1, 2])
    ... @panels("Rising", "Falling", height=300, widths=(1, 1.2))
    ... def two_lines(left, right, slope=1):
    ...     left.plot([0, slope], label="up")
    ...     right.plot([slope, 0], label="down")
    >>> [label.text for label in two_lines.frame().labels]
    ['up', 'down']
    """
    if not MIN_HEIGHT <= height <= MAX_HEIGHT:
        raise ValueError(
            f"height must be from {MIN_HEIGHT} to {MAX_HEIGHT:,} pixels; got height={height}."
        )

    def attach_layout(function: FunctionT) -> FunctionT:
        if hasattr(function, "controls"):
            raise TypeError("@panels must decorate the function: write it below @live, not above.")
        function.layout = Layout(titles, height, widths)  # type: ignore[attr-defined]
        return function

    return attach_layout
