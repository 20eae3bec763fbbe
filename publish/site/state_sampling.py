"""Select the control values that the site renders, since each combination costs one frame.

A figure's first slider is its primary slider, and the others are secondary.
"""

import re
from collections.abc import Iterator
from itertools import product
from math import prod, sqrt
from typing import Any

from justright.live.drag_regions import AXIS_NAMES
from justright.live.figure import LiveFigure

# These limits are heuristics that trade the site's size against the smoothness of a slider.
MAX_FRAMES_PER_FIGURE = 150  # Required values can exceed it.
MIN_PRIMARY_VALUES = 12
MIN_SECONDARY_VALUES = 3
MIN_DRAGGABLE_VALUES = 5
MAX_CONTROLS_FOR_DRAGGABLE_MINIMUM = 3  # With more controls, it would cost too many frames.

SEED_SLIDER_NAME = "draw"  # A few random seeds show as much as many, so it is reduced first.
NUMBER_PATTERN = re.compile(r"\d+(?:\.\d+)?(?:e-\d+)?")

ControlValue = Any  # A dropdown accepts any object.
ControlValues = dict[str, list[ControlValue]]
Position = tuple[str, ControlValue]  # A control's name, and one of its values.


def sample_controls(
    figure: LiveFigure, required_positions: list[Position], max_frames: int = MAX_FRAMES_PER_FIGURE
) -> ControlValues:
    """Return the values to render for each control, in their original order.

    The result includes `required_positions`, each slider's endpoints and default, and the values
    of the primary slider that a caption names, even if that exceeds `max_frames`.
    """
    sampled_controls = _reduce_controls(figure, required_positions, max_frames)
    slider_names = _get_slider_names(figure)
    if not slider_names:
        return sampled_controls
    primary_name = slider_names[0]
    if sampled_controls[primary_name] != figure.controls[primary_name]:
        caption_positions = _find_caption_positions(figure, sampled_controls, primary_name)
        resampled = _reduce_controls(figure, required_positions + caption_positions, max_frames)
        sampled_controls[primary_name] = resampled[primary_name]
    return sampled_controls


def iterate_states(controls: ControlValues) -> Iterator[dict[str, ControlValue]]:
    """Yield each combination of values. The last control varies fastest."""
    for values in product(*controls.values()):
        yield dict(zip(controls, values, strict=True))


def count_states(controls: ControlValues) -> int:
    """Return the number of combinations of values."""
    return prod(len(values) for values in controls.values())


def is_slider(values: list[ControlValue]) -> bool:
    """Return whether a control with these values is a slider, and not a dropdown."""
    return all(type(value) in (int, float) for value in values)


def _reduce_controls(
    figure: LiveFigure, required_positions: list[Position], max_frames: int
) -> ControlValues:
    """Drop the lowest-ranked slider values until the figure has at most `max_frames` states."""
    slider_names = _get_slider_names(figure)
    min_counts = _get_min_value_counts(figure)
    ranked_controls: ControlValues = dict(figure.controls)
    for name in slider_names:
        required_values = _get_required_values(figure, name, required_positions)
        ranked_controls[name] = _rank_values(figure.controls[name], required_values)
        min_counts[name] = max(min_counts[name], len(required_values))

    seed_names = [name for name in slider_names if name == SEED_SLIDER_NAME]
    for group in (seed_names, slider_names[1:], slider_names[:1]):
        while count_states(ranked_controls) > max_frames:
            reducible = [name for name in group if len(ranked_controls[name]) > min_counts[name]]
            if not reducible:
                break
            # Among sliders with equally many values, the last one is reduced.
            largest = max(reversed(reducible), key=lambda name: len(ranked_controls[name]))
            ranked_controls[largest].pop()

    sampled_controls = {}
    for name, values in figure.controls.items():
        sampled_controls[name] = [value for value in values if value in ranked_controls[name]]
    return sampled_controls


def _get_slider_names(figure: LiveFigure) -> list[str]:
    return [name for name, values in figure.controls.items() if is_slider(values)]


def _get_min_value_counts(figure: LiveFigure) -> dict[str, int]:
    draggable_names = set()
    if len(figure.controls) <= MAX_CONTROLS_FOR_DRAGGABLE_MINIMUM:
        draggable_names = _get_draggable_names(figure)
    min_counts = {}
    for index, name in enumerate(_get_slider_names(figure)):
        if index == 0:
            min_counts[name] = MIN_PRIMARY_VALUES
        elif name in draggable_names:
            min_counts[name] = MIN_DRAGGABLE_VALUES
        else:
            min_counts[name] = MIN_SECONDARY_VALUES
    return min_counts


def _get_draggable_names(figure: LiveFigure) -> set[str]:
    """Return the controls that a drag in the picture moves."""
    control_names = list(figure.controls)
    draggable_names = set()
    for region in figure.frame().drag_regions:
        for axis_name in AXIS_NAMES:
            axis = region.get(axis_name)
            if axis and "control" in axis:
                draggable_names.add(control_names[axis["control"]])
    return draggable_names


def _get_required_values(
    figure: LiveFigure, name: str, required_positions: list[Position]
) -> set[float]:
    values = figure.controls[name]
    named_values = {value for value in values if (name, value) in required_positions}
    return {values[0], values[-1], figure.defaults[name]} | named_values


def _find_caption_positions(
    figure: LiveFigure, sampled_controls: ControlValues, slider_name: str
) -> list[Position]:
    """Return the slider's values that the caption names at both endpoints, such as the best K."""
    values = figure.controls[slider_name]
    other_controls = dict(sampled_controls)
    del other_controls[slider_name]
    numbers: set[str] = set()
    for state in iterate_states(other_controls):
        first_numbers = _find_caption_numbers(figure, state | {slider_name: values[0]})
        last_numbers = _find_caption_numbers(figure, state | {slider_name: values[-1]})
        numbers |= first_numbers & last_numbers
    return [(slider_name, value) for value in values if f"{value:g}" in numbers]


def _find_caption_numbers(figure: LiveFigure, state: dict[str, ControlValue]) -> set[str]:
    _, caption = figure.render(**state)
    return set(NUMBER_PATTERN.findall(caption))


def _rank_values(values: list[float], required_values: set[float]) -> list[float]:
    """Order `values` by farthest-point sampling, starting with `required_values`."""
    coordinates = _get_coordinates(values)

    def compute_distance(first: float, second: float) -> float:
        return abs(coordinates[first] - coordinates[second])

    ranked_values = [value for value in values if value in required_values]
    distances = {}  # From each unranked value to the nearest ranked value.
    for value in values:
        if value not in required_values:
            distances[value] = min(compute_distance(value, other) for other in ranked_values)
    while distances:
        farthest = max(distances, key=lambda value: distances[value])
        ranked_values.append(farthest)
        del distances[farthest]
        for value, distance in distances.items():
            distances[value] = min(distance, compute_distance(value, farthest))
    return ranked_values


def _get_coordinates(values: list[float]) -> dict[float, float]:
    """Map each value to the scale on which the samples should be evenly spaced."""
    # For a count such as K, the step from 1 to 2 changes more than the step from 99 to 100.
    if all(isinstance(value, int) and value > 0 for value in values):
        return {value: sqrt(value) for value in values}
    return {value: index for index, value in enumerate(values)}
