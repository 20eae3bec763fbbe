"""At any slider state, points outside a chart are marked, and no label is lost."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.markers import CARETDOWN, CARETLEFT, CARETRIGHT, CARETUP

from devtools.figure_states import sample_states
from helpers import Puzzle, draw_capped, draw_points, panels
from helpers.figure import declare
from publish.chapter_runner import run_chapter
from publish.lessons import get_numbered_lesson_names, read_puzzles

EDGE_MARKERS = (CARETUP, CARETDOWN, CARETLEFT, CARETRIGHT, "^")
EDGE_TOLERANCE = 0.04  # A share of the panel. Two capped lines get triangles at different heights.
VIEW = {"xlim": (0, 10), "ylim": (0, 5)}


def get_axes_coordinates(line):
    """Return the line's finite points, with (0, 0) and (1, 1) at the corners of its panel."""
    points = (line.get_transform() - line.axes.transAxes).transform(line.get_xydata())
    return points[np.isfinite(points).all(axis=1)]


def is_inside(points):
    return (np.abs(points - 0.5) <= 0.5 + 1e-9).all(axis=1)


def has_marker(line):
    return line.get_marker() not in ("None", "")


def find_unmarked_points(ax):
    """Return the points outside `ax` that have no triangle. A connected line needs only one."""
    triangles = [get_axes_coordinates(ln) for ln in ax.lines if ln.get_marker() in EDGE_MARKERS]
    triangles = np.vstack([np.empty((0, 2)), *triangles])
    triangles = triangles[is_inside(triangles)]
    unmarked = []
    for line in filter(has_marker, ax.lines):
        points = get_axes_coordinates(line)
        outside = points[~is_inside(points)]
        offsets = np.abs(outside.clip(0, 1)[:, None] - triangles)
        is_marked = (offsets <= [1e-6, EDGE_TOLERANCE]).all(axis=2).any(axis=1)
        if line.get_linestyle() == "None" or not is_marked.any():
            unmarked += outside[~is_marked].tolist()
    return unmarked


def find_missing_labels(frame):
    """Return the labels that were not placed. A drawn line that is out of view needs none."""
    missing = []
    for index, ax in enumerate(frame.canvas.panels):
        placed = {name.text for name in frame.labels if name.panel == index}
        for line in [] if ax.get_legend() else ax.lines:
            label = line.get_label()
            if not label or label.startswith("_") or label in placed:
                continue
            points = get_axes_coordinates(line)
            is_drawn = has_marker(line) or line.get_linestyle() != "None"
            if is_inside(points).any() or (len(points) and not is_drawn):
                missing.append(label)
        for request in frame.canvas.label_requests:
            is_expected = (
                request.axes is ax
                and request.text
                and np.isfinite(request.anchors).all(axis=1).any()
            )
            if is_expected and request.text not in placed:
                missing.append(request.text)
    return missing


def list_faults(frame):
    faults = [f"label {label!r}" for label in find_missing_labels(frame)]
    for index, ax in enumerate(frame.canvas.panels):
        if find_unmarked_points(ax):
            faults.append(f"unmarked points in panel {index}")
    if re.search(r"\de-(1[3-9]|[2-9]\d)", frame.caption):
        faults.append("rounding residue in the caption")
    return faults


@pytest.mark.wide
@pytest.mark.parametrize("name", get_numbered_lesson_names())
def test_no_figure_loses_a_point_or_a_label(name):
    first_states = {}
    for figure in run_chapter(name).figures:
        for state in [{}, *sample_states(figure)]:
            for fault in list_faults(figure.frame(**state)):
                first_states.setdefault(f"{figure.name}: {fault}", state)
    assert not first_states, "\n".join(map(str, first_states.items()))


@pytest.mark.wide
@pytest.mark.parametrize("name", get_numbered_lesson_names()[1:])
def test_no_puzzle_loses_a_point_or_a_label(name):
    puzzle = Puzzle(read_puzzles(name)[0].record)
    for number in range(1, 7):
        assert list_faults(puzzle.case(number).figure.frame()) == [], number


def test_faults_are_detected():
    @declare()
    @panels("Title")
    def draw_faults(ax):
        ax.plot([1, 2], [1, 9], "o")
        ax.plot(1, 6, linestyle="none", label="lost")
        ax.set(**VIEW)
        return "The error is 1.2e-28."

    assert list_faults(draw_faults.frame()) == [
        "label 'lost'",
        "unmarked points in panel 0",
        "rounding residue in the caption",
    ]


@pytest.mark.parametrize(
    ("point", "view", "expected"),
    [
        ((10, 5), VIEW, []),
        ((3, 9), VIEW, [(CARETUP, 3, 5)]),
        ((3, -1), VIEW, [(CARETDOWN, 3, 0)]),
        ((-1, 2), VIEW, [(CARETLEFT, 0, 2)]),
        ((11, 2), VIEW, [(CARETRIGHT, 10, 2)]),
        ((11, 9), VIEW, [(CARETUP, 10, 5)]),
        ((11, 2), {"xlim": (10, 0)}, [(CARETLEFT, 10, 2)]),
        ((11, 2), {"ylim": (0, 5)}, []),
    ],
)
def test_draw_points_marks_the_nearest_edge(point, view, expected):
    ax = Figure().subplots()
    draw_points(ax, *point, view)
    assert [(line.get_marker(), *line.get_xydata()[0]) for line in ax.lines[1:]] == expected


def test_point_outside_the_chart_keeps_its_label_and_a_fast_frame():
    @declare()
    @panels("Title")
    def draw_outlier(ax):
        draw_points(ax, 3, 9, VIEW, label="outlier")
        ax.set(**VIEW)

    frame = draw_outlier.frame()
    assert frame.fast
    assert [name.text for name in frame.labels] == ["outlier"]


def test_draw_capped_marks_every_unconnected_point():
    ax = Figure().subplots()
    draw_capped(ax, range(100), np.arange(100), 94.5, marker="o", linestyle="none")
    assert list(ax.lines[1].get_xdata()) == [95, 96, 97, 98, 99]
