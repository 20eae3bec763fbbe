"""A live figure: a drawing function and the finite values of its controls."""

from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, signature
from pathlib import Path

from matplotlib.axes import Axes
from PIL.Image import Image

from justright.live.control_values import (
    Controls,
    ControlState,
    State,
    describe_missing_default,
    find_value_index,
    validate_values,
)
from justright.live.drag_regions import DragRequest, collect_drag_requests, create_drag_regions
from justright.live.handle_boxes import get_handle_boxes
from justright.live.panel_layout import Layout
from justright.live.point_sandbox import Sandbox
from justright.live.pyplot_state import Style
from justright.live.renderer import BoundDrawFunction, Frame, FrameRenderer

EXPORT_SUFFIXES = (".pdf", ".svg", ".png")

DrawFunction = Callable[..., object]


class LiveFigure:
    """A drawing function with its controls. `live` returns one, and shows how to use it.

    Parameters
    ----------
    function : callable
        Its leading parameters with no control and no default each receive a panel.
    controls : mapping of str to iterable
        The values of each control.
    style : mapping
        Settings for `matplotlib.rcParams`.

    Attributes
    ----------
    function : callable
        The undecorated drawing function.
    controls : dict of str to list
        The values of each control.
    defaults : dict
        The initial value of each control.

    Raises
    ------
    TypeError, ValueError
        If `controls` does not match `function`. See `live`.

    Examples
    --------
    >>> figure = LiveFigure(lambda ax, k=2: None, {"k": range(1, 4)}, style={})
    >>> figure.controls, figure.defaults
    ({'k': [1, 2, 3]}, {'k': 2})
    """

    def __init__(
        self, function: DrawFunction, controls: Mapping[str, Iterable[object]], style: Style
    ) -> None:
        self.function = function
        self.name = function.__name__
        self.style = style
        parameters = signature(function).parameters
        self.controls = self._validate_controls(parameters, controls)
        self.defaults: State = {}
        for name, declared_values in controls.items():
            self.defaults[name] = self._find_default(parameters[name], declared_values)
        self.panel_count = self._count_panels(parameters)
        self.layout: Layout = getattr(function, "layout", Layout())
        title_count = len(self.layout.titles)
        if title_count not in (0, self.panel_count):
            raise TypeError(
                f"@panels needs one title for each of the {self.panel_count} panel(s) of "
                f"{self.name}(); got {title_count}."
            )
        self._renderer = FrameRenderer(self.panel_count, self.layout, style)

    def __reduce__(self) -> tuple[object, ...]:
        """Leave the cached background out of a fingerprint."""
        return LiveFigure, (self.function, self.controls, self.style)

    def __call__(self, /, *axes: Axes, **state: object) -> object:
        """Draw on your own axes, as the undecorated function would, and return its result."""
        return self.function(*axes, **state)

    def render(self, /, **state: object) -> tuple[Image, str]:
        """Render one state of the figure.

        Parameters
        ----------
        **state
            Values for the controls. A control that is not named has its default.

        Returns
        -------
        image : PIL.Image.Image
            The rendered figure.
        caption : str
            What the drawing function returned.

        Examples
        --------
        >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
        >>> figure = declare(k=[1, 2])(lambda ax, k=1: f"k is {k}")
        >>> image, caption = figure.render(k=2)
        >>> caption
        'k is 2'
        """
        frame = self.draw(state)
        return frame.image, frame.caption

    def frame(self, /, **state: object) -> Frame:
        """Render one state of the figure, with details of how it was drawn.

        Parameters
        ----------
        **state
            Values for the controls. A control that is not named has its default.

        Returns
        -------
        Frame
            A named tuple with `image` and `caption`. Its `fast` says whether the frame met
            the conditions for a cached background, which `live` lists.

        Examples
        --------
        >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
        >>> @declare(k=[1, 2])
        ... def line(ax, k=1):
        ...     ax.plot([0, k])
        ...     ax.set(xlim=(0, 1), ylim=(0, 2))
        >>> line.frame().fast
        True
        """
        return self.draw(state)

    def save(self, path: str | Path, /, **state: object) -> None:
        """Write one state of the figure to a file, with its labels.

        Parameters
        ----------
        path : str or Path
            Its suffix selects the format: .pdf, .svg or .png.
        **state
            Values for the controls. A control that is not named has its default.

        Raises
        ------
        ValueError
            If `path` has another suffix.
        TypeError
            If a keyword is not the name of a control.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> from helpers.figure import declare  # Like `live`, but it displays nothing.
        >>> figure = declare(k=[1, 2])(lambda ax, k=1: ax.plot([0, k]))
        >>> with TemporaryDirectory() as directory:
        ...     figure.save(f"{directory}/line.svg", k=2)
        """
        path = Path(path).expanduser()
        if path.suffix.lower() not in EXPORT_SUFFIXES:
            raise ValueError(f"path must end in .pdf, .svg or .png; got {path.name!r}.")
        for name in state:
            if name not in self.controls:
                raise TypeError(f"There is no slider {name!r}. The sliders are {[*self.controls]}.")
        self._renderer.save_frame(self._bind_state(state, []), path)

    def draw(self, state: State, renderer: FrameRenderer | None = None) -> Frame:
        """Render `state`, with the figure's own renderer unless `renderer` is given."""
        drag_requests: list[DragRequest] = []

        def add_drag_regions(frame: Frame) -> Frame:
            regions = create_drag_regions(frame.canvas.panels, drag_requests, self.controls)
            if not regions:
                return frame._replace(drag_regions=regions)
            boxes = get_handle_boxes(regions, self._get_control_states(state), frame.image.size)
            return frame._replace(drag_regions=regions, handle_boxes=boxes)

        renderer = renderer or self._renderer
        return renderer.render_frame(self._bind_state(state, drag_requests), add_drag_regions)

    def get_sandbox(self) -> Sandbox | None:
        """Return the control that is a sandbox, if there is one."""
        for value in self.defaults.values():
            if isinstance(value, Sandbox):
                return value
        return None

    def _validate_controls(
        self, parameters: Mapping[str, Parameter], declared: Mapping[str, Iterable[object]]
    ) -> Controls:
        for name in declared:
            if name not in parameters:
                raise TypeError(
                    f"There is a slider for {name!r}, but {self.name}() has no such parameter. "
                    f"It takes: {', '.join(parameters)}."
                )
        controls = {name: validate_values(name, values) for name, values in declared.items()}
        sandbox_names = [name for name in controls if isinstance(controls[name][0], Sandbox)]
        if len(sandbox_names) > 1:
            raise TypeError(f"A figure can have only one sandbox; got {sandbox_names}.")
        return controls

    def _find_default(self, parameter: Parameter, declared_values: Iterable[object]) -> object:
        values = self.controls[parameter.name]
        if parameter.default is parameter.empty:
            return values[0]
        index = find_value_index(values, parameter.default)
        if index is None:
            message = describe_missing_default(parameter.name, declared_values, parameter.default)
            raise ValueError(message)
        return values[index]

    def _count_panels(self, parameters: Mapping[str, Parameter]) -> int:
        panel_names = []
        for name, parameter in parameters.items():
            if name not in self.controls and parameter.default is parameter.empty:
                panel_names.append(name)
        leading_names = list(parameters)[: len(panel_names)]
        if not panel_names or panel_names != leading_names:
            raise TypeError(
                f"{self.name}() must take the axes to draw on first, such as `ax`. Each later "
                f"parameter needs a slider or a default value. It takes: {', '.join(parameters)}."
            )
        return len(panel_names)

    def _get_control_states(self, state: State) -> list[ControlState | None]:
        control_states: list[ControlState | None] = []
        for name, values in self.controls.items():
            value = state.get(name, self.defaults[name])
            if isinstance(value, Sandbox):
                control_states.append(value.rows)
            else:
                control_states.append(find_value_index(values, value))
        return control_states

    def _bind_state(self, state: State, drag_requests: list[DragRequest]) -> BoundDrawFunction:
        """Return a function of the panels alone, which also fills `drag_requests`."""

        def draw_panels(*panels: Axes) -> str:
            with collect_drag_requests(panels, drag_requests):
                caption = self.function(*panels, **self.defaults | state)
            return "" if caption is None else str(caption)

        return draw_panels
