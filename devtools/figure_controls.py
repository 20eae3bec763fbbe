"""Set a figure's widgets from Python, as the user would in the browser."""

from justright.live.control_values import find_value_index, is_boolean_control
from justright.live.point_sandbox import Sandbox
from justright.widgets.figure_view import FigureView


def set_control(view: FigureView, name: str, value: object) -> None:
    """Set the control `name` to `value`, which redraws the view."""
    values = view.figure.controls[name]
    if isinstance(value, Sandbox):
        values[0].rows = value.rows
    elif is_boolean_control(values):
        view.controls[name].value = value
    else:
        view.controls[name].index = find_value_index(values, value)
