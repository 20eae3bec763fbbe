"""Isolate a figure's rendering from matplotlib's global state, which cells use too."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import matplotlib as mpl
from matplotlib._pylab_helpers import Gcf  # pyplot's registry of figures, as backends use it.
from matplotlib.backend_bases import FigureManagerBase

Style = Mapping[str, object]  # Values for `matplotlib.rcParams`.


@contextmanager
def apply_style(style: Style) -> Iterator[None]:
    """Temporarily apply each setting of `style` that the user has left at its default."""
    # Some versions of matplotlib type the keys as literals.
    overrides: dict[Any, object] = dict(style)
    for name in list(overrides):
        if mpl.rcParams[name] != mpl.rcParamsDefault[name]:
            del overrides[name]
    is_interactive = mpl.is_interactive()
    try:
        with mpl.rc_context(overrides):
            try:
                yield
            finally:
                is_interactive = mpl.is_interactive()
    finally:
        # The first use of pyplot enables this. If it were reverted, no later cell would show plots.
        mpl.interactive(is_interactive)


@contextmanager
def redirect_pyplot(backend_canvas: object) -> Iterator[None]:
    """Temporarily make the figure of `backend_canvas` the only one that pyplot and pandas see.

    Raises
    ------
    TypeError
        If the block creates axes in another pyplot figure.
    """
    saved_managers = Gcf.figs.copy()
    manager = cast(FigureManagerBase, _HeadlessManager(backend_canvas))
    Gcf.figs.clear()
    Gcf.figs[manager.num] = manager  # type: ignore[index]
    try:
        yield
        other_managers = [other for other in Gcf.figs.values() if other is not manager]
        if any(other.canvas.figure.axes for other in other_managers):
            raise TypeError(
                "The drawing function creates its own figure, which would not be displayed. "
                "Remove plt.figure or plt.subplots, and draw on the axes that it receives: "
                "ax.plot(...), or table.plot(ax=ax)."
            )
    finally:
        Gcf.figs.pop(_HeadlessManager.num, None)
        Gcf.destroy_all()
        Gcf.figs.update(saved_managers)


class _HeadlessManager:
    """The part of a figure manager that pyplot uses, without a window."""

    num = 0
    _cidgcf = None

    def __init__(self, canvas: object) -> None:
        self.canvas = canvas

    def show(self) -> None:
        pass

    def destroy(self) -> None:
        pass
