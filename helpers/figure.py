"""The `live` decorator, and the matplotlib style that all figures of the series share."""

from collections.abc import Callable, Iterable

from justright.live.figure import DrawFunction, LiveFigure

STYLE = {  # For `matplotlib.rcParams`. A setting that the user has changed keeps the user's value.
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "xtick.minor.size": 0,
    "legend.frameon": False,
}


def live(**controls: Iterable[object]) -> Callable[[DrawFunction], LiveFigure]:
    """Display the decorated function as a figure, with one control for each list of values.

    The function's leading parameters with no control and no default each receive a matplotlib
    `Axes`, side by side. A parameter's default is the initial value of its control, and may
    differ from one of the values by rounding error. The return value is the caption and the
    saved image's alt text, and is shown as plain text. The function may be called twice for one
    frame, and for states that nobody has chosen, so it should do nothing but draw.

    Parameters
    ----------
    **controls : list, range, array or Sandbox
        For a parameter of the function, its 1 to 10,000 values. Numbers make a slider, strings
        a drop-down menu, and ``[False, True]`` a check box. The function receives each value
        unchanged, `None` too. A tuple lists values: for the interval ``(1, 10)`` of
        `ipywidgets.interact`, write ``range(1, 11)``. With no controls, the figure is static.

    Returns
    -------
    callable
        A decorator that displays the figure, and returns it as a `LiveFigure`.
        ``figure.render(degree=5)`` returns a Pillow image and its caption,
        ``figure.save("u.pdf", degree=5)`` writes a file, and ``figure(ax, degree=5)`` draws
        on your own axes.

    Raises
    ------
    TypeError
        If a control has no parameter or is not a list of values, if the function does not take
        its axes first, or if there are two sandboxes.
    ValueError
        If a control has no values, too many or NaN, or a default is not among the values.

    Notes
    -----
    An error in the function is shown under the figure, with the line that raised it. If the
    environment variable ``JUSTRIGHT_STRICT`` is set, it is raised instead.

    Draw on the axes that the function receives. `plt.plot` and other pyplot calls draw on the
    last panel, and `plt.subplots` is an error. Each ``label=``, also on ``ax.twinx()``, becomes
    an entry in one legend above the panels, unless its panel calls ``ax.legend()``, or the
    figure has `panels`. Your own `rcParams` override the style of the series. A glyph that
    your font lacks comes from another installed font, except in text with a ``$formula$``.

    Any matplotlib call gives a correct image. A frame is about 15 times faster, and
    ``figure.frame().fast`` is True, when all of this holds:

    - Both limits of both axes are set, on a linear or log scale. Limits, ticks, axis labels,
      titles and the legend stay the same from frame to frame.
    - The function uses only `ax.set` and the methods listed in `justright.live.recorder`, with
      numbers as data. It does not query the axes, or use what those methods return.
    - Everything drawn stays inside its panel, above the grid.

    Examples
    --------
    >>> import contextlib, io
    >>> with contextlib.redirect_stdout(io.StringIO()):  # Not needed in a notebook.
    ...     @live(slope=range(1, 6))
    ...     def line(ax, slope=2):
    ...         ax.plot([0, 1], [0, slope], label="fit")
    ...         ax.set(xlim=(0, 1), ylim=(0, 5), xlabel="x", ylabel="y")
    ...         return f"The slope is {slope}."
    >>> image, caption = line.render(slope=4)
    >>> caption
    'The slope is 4.'
    """
    from justright.widgets.display import show_figure  # Widgets load only when a figure is shown.

    create_figure = declare(**controls)
    return lambda function: show_figure(create_figure(function))


def declare(**controls: Iterable[object]) -> Callable[[DrawFunction], LiveFigure]:
    """Create a figure as `live` does, without displaying it.

    Parameters
    ----------
    **controls : list, range, array or Sandbox
        For a parameter of the decorated function, its values. See `live`.

    Returns
    -------
    callable
        A decorator that returns a `LiveFigure`.

    Raises
    ------
    TypeError, ValueError
        If the controls do not match the function. See `live`.

    Examples
    --------
    >>> @declare(slope=range(1, 6))
    ... def line(ax, slope=2):
    ...     ax.plot([0, 1], [0, slope])
    >>> line.defaults
    {'slope': 2}
    """
    return lambda function: LiveFigure(function, controls, STYLE)
