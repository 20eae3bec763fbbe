"""Run a drawing function on proxies for its panels, and record the calls that it makes.

A proxy supports only the calls listed here, whose effects are fully known. Any other access,
even a query such as `ax.get_xlim()`, invalidates the recording.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import isfinite
from numbers import Real
from operator import attrgetter, methodcaller
from typing import Any, NoReturn

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Transform

from justright.live.pyplot_state import redirect_pyplot

# Methods that add artists, each with the number of its leading arguments that are only data.
DATA_METHODS = {
    "add_artist": 1,
    "add_patch": 1,
    "annotate": 3,
    "axhline": 1,
    "axhspan": 2,
    "axvline": 1,
    "axvspan": 2,
    "bar": 2,
    "barh": 2,
    "contour": 3,
    "contourf": 3,
    "errorbar": 2,
    "fill": 2,
    "fill_between": 3,
    "fill_betweenx": 3,
    "hist": 1,
    "hlines": 3,
    "legend": 0,
    "plot": 2,
    "scatter": 2,
    "step": 2,
    "text": 3,
    "vlines": 3,
}
UNSUPPORTED_DATA_KEYWORDS = {"log", "tick_label", "data"}  # These can change the background too.

# Methods that change only the background.
BACKGROUND_METHODS = {
    "grid",
    "set_aspect",
    "set_axis_off",
    "set_facecolor",
    "set_title",
    "set_xlabel",
    "set_xlim",
    "set_xscale",
    "set_xticklabels",
    "set_xticks",
    "set_ylabel",
    "set_ylim",
    "set_yscale",
    "set_yticklabels",
    "set_yticks",
    "tick_params",
}
# With these keywords, the background cannot overlap the data.
SUPPORTED_BACKGROUND_KEYWORDS = {
    "alpha",
    "axis",
    "color",
    "fontfamily",
    "fontsize",
    "fontweight",
    "ha",
    "labels",
    "labelsize",
    "length",
    "linestyle",
    "linewidth",
    "loc",
    "minor",
    "rotation",
    "which",
}
SINGLE_ARGUMENT_METHODS = {"set_aspect", "set_title"}  # A second one would bypass that list.
COPYABLE_DTYPE_KINDS = "biufU"  # Booleans, integers, floats and strings.


class UnsupportedDrawingError(Exception):
    """The drawing function has done something that cannot be recorded or blitted."""


@dataclass(frozen=True)
class TransformReference:
    """A placeholder for one of a panel's transforms, such as `ax.transAxes`."""

    panel_index: int
    resolve: Callable[[Axes], Transform]


@dataclass(frozen=True)
class Call:
    """A call on one panel. `method` is a name in `Axes`, or a function that takes the axes."""

    panel_index: int
    method: str | Callable[..., None]
    args: tuple[Any, ...]
    kwargs: dict[str, object]

    def replay(self, panels: Sequence[Axes]) -> None:
        """Make the call on real axes."""
        kwargs = dict(self.kwargs)
        for name, value in self.kwargs.items():
            if isinstance(value, TransformReference):
                kwargs[name] = value.resolve(panels[value.panel_index])
        ax = panels[self.panel_index]
        if isinstance(self.method, str):
            getattr(ax, self.method)(*self.args, **kwargs)
        else:
            self.method(ax, *self.args, **kwargs)

    def serialize_without_data(self) -> str:
        """Return an exact description of the call that omits the numbers that it draws."""
        data_count = DATA_METHODS.get(str(self.method), 0)
        leading_strings = [value for value in self.args[:data_count] if isinstance(value, str)]
        style_arguments = [*leading_strings, *self.args[data_count:]]
        return _serialize([self.panel_index, self.method, style_arguments, self.kwargs])


@dataclass
class Recording:
    """Everything that one run of a drawing function did."""

    rc_params: dict[str, object]
    background_calls: list[Call] = field(default_factory=list)
    data_calls: list[Call] = field(default_factory=list)
    caption: str = ""
    is_valid: bool = True

    def invalidate(self) -> NoReturn:
        """Stop the drawing function. The flag is set too, since the function may catch errors."""
        self.is_valid = False
        raise UnsupportedDrawingError

    def check_rc_params(self) -> None:
        """Invalidate the recording if matplotlib's settings have changed since it started."""
        if not dict.__eq__(mpl.rcParams, self.rc_params):
            self.invalidate()


def record_drawing(draw: Callable[..., str], panel_count: int) -> Recording | None:
    """Record `draw`. Return None if it fails, makes an unsupported call, or autoscales an axis."""
    # dict's own methods skip the validation in RcParams, which is slow.
    recording = Recording(dict(dict.items(mpl.rcParams)))
    proxies = [_AxesProxy(recording, index) for index in range(panel_count)]
    with suppress(Exception), redirect_pyplot(_AccessGuard(recording)):
        recording.caption = draw(*proxies)
        recording.check_rc_params()
        has_fixed_limits = all(_has_fixed_limits(recording, index) for index in range(panel_count))
        if recording.is_valid and has_fixed_limits:
            return recording
    return None


def record_call(ax: object, function: Callable[..., None], *args: object) -> bool:
    """If `ax` is a proxy, record `function(ax, *args)` as a data call, and return True.

    `function` must change nothing in the background.
    """
    if not isinstance(ax, _AxesProxy):
        return False
    ax._recording.data_calls.append(ax._create_call(function, args, {}))
    return True


class _AccessGuard:
    """Replaces a real object, and invalidates the recording if it is used in any way."""

    _recording: Recording

    def __init__(self, recording: Recording) -> None:
        vars(self)["_recording"] = recording  # Bypasses __setattr__.

    def _invalidate(self, *_args: object) -> Any:
        self._recording.invalidate()

    def __getattr__(self, name: str) -> Any:
        self._recording.invalidate()

    __setattr__ = __getitem__ = __iter__ = __len__ = __repr__ = _invalidate
    __class__ = property(_invalidate)  # type: ignore[assignment]  # isinstance() reads it.


class _AxesProxy(_AccessGuard):
    """Replaces one panel, and records the supported calls."""

    _panel_index: int

    def __init__(self, recording: Recording, panel_index: int) -> None:
        super().__init__(recording)
        vars(self)["_panel_index"] = panel_index

    def __getattr__(self, name: str) -> Any:
        if name == "transAxes":
            return TransformReference(self._panel_index, attrgetter(name))
        if name in ("get_xaxis_transform", "get_yaxis_transform"):
            return lambda: TransformReference(self._panel_index, methodcaller(name))
        if name in DATA_METHODS:
            return partial(self._record_data_call, name)
        if name in BACKGROUND_METHODS:
            return partial(self._record_background_call, name)
        return self._recording.invalidate()

    def set(self, **properties: object) -> _AccessGuard:
        for name, value in properties.items():
            getattr(self, f"set_{name}")(value)
        return _AccessGuard(self._recording)

    def _record_data_call(self, method: str, /, *args: object, **kwargs: object) -> _AccessGuard:
        if kwargs.keys() & UNSUPPORTED_DATA_KEYWORDS:
            self._recording.invalidate()
        self._recording.data_calls.append(self._create_call(method, args, kwargs))
        return _AccessGuard(self._recording)

    def _record_background_call(
        self, method: str, /, *args: object, **kwargs: object
    ) -> _AccessGuard:
        if kwargs.keys() - SUPPORTED_BACKGROUND_KEYWORDS:
            self._recording.invalidate()
        if method in SINGLE_ARGUMENT_METHODS and len(args) > 1:
            self._recording.invalidate()
        self._recording.background_calls.append(self._create_call(method, args, kwargs))
        return _AccessGuard(self._recording)

    def _create_call(
        self, method: str | Callable[..., None], args: tuple[object, ...], kwargs: dict[str, object]
    ) -> Call:
        self._recording.check_rc_params()
        copied_args = _copy_argument(args, self._recording)
        copied_kwargs = _copy_argument(kwargs, self._recording)
        return Call(self._panel_index, method, copied_args, copied_kwargs)


def _has_fixed_limits(recording: Recording, panel_index: int) -> bool:
    """Return whether the last limits of each axis are two numbers that its scale can show."""
    last_arguments = {}
    for call in recording.background_calls:
        if call.panel_index == panel_index:
            last_arguments[call.method] = call.args
    for axis in "xy":
        (scale,) = last_arguments.get(f"set_{axis}scale", ("linear",))
        arguments = last_arguments.get(f"set_{axis}lim", ())
        limits = list(arguments[0] if len(arguments) == 1 else arguments)
        if len(limits) != 2 or not all(map(_is_finite_number, limits)):
            return False
        if scale not in ("linear", "log"):
            return False
        if scale == "log" and min(limits) <= 0:
            return False
    return True


def _is_finite_number(value: object) -> bool:
    return isinstance(value, Real) and isfinite(value)


def _copy_argument(value: Any, recording: Recording) -> Any:
    """Copy `value`, which the function may mutate before the replay, or invalidate `recording`."""
    value_type = type(value)
    if value is None or value_type in (str, int, float, bool, range, TransformReference):
        return value
    if value_type in (list, tuple):
        return value_type(_copy_argument(item, recording) for item in value)
    if value_type is dict:
        return {key: _copy_argument(item, recording) for key, item in value.items()}
    is_numpy = value_type is np.ndarray or issubclass(value_type, np.generic)
    is_array = is_numpy or value_type.__name__ == "Series"
    if is_array and value.dtype.kind in COPYABLE_DTYPE_KINDS:
        return value.copy()
    if value_type.__module__.startswith("matplotlib.") and issubclass(value_type, Patch | Line2D):
        is_unused = value.axes is None and not value.is_transform_set()
        if is_unused and not value.get_label():
            return value
    return recording.invalidate()


def _serialize(value: Any) -> str:
    """Return `value` as text. Unlike `repr`, this neither rounds nor abbreviates an array."""
    if isinstance(value, dict):
        return f"dict{_serialize(list(value.items()))}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(_serialize, value))
        return f"{type(value).__name__}({items})"
    if hasattr(value, "dtype"):
        return f"{value.dtype}{value.tolist()!r}"
    return repr(value)
