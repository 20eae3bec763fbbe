"""Every figure has titles and legible labels, and fits a small screen."""

import re
from itertools import combinations, product

import pytest

from devtools.figure_states import sample_states
from publish.chapter_runner import run_chapter
from publish.lessons import get_numbered_lesson_names

pytestmark = pytest.mark.parametrize("name", get_numbered_lesson_names())
# In CSS pixels.
CONTROL_ROW_HEIGHT = 32
CAPTION_HEIGHT = 44
MAX_FIGURE_HEIGHT = 600
UNROUNDED_NUMBER_PATTERN = re.compile(r"\d{1,3}(,\d{3}){2}|\d\.\d{7}|-0\.0+\b")


def are_disjoint(first_box, second_box):
    return any(
        first_box[axis] >= second_box[axis + 2] or second_box[axis] >= first_box[axis + 2]
        for axis in (0, 1)
    )


def assert_inside_panel(label, frame):
    left, top, right, bottom = label.box
    x0, y0, x1, y1 = frame.canvas.panels[label.panel].bbox.extents
    height = frame.image.height
    assert x0 <= left < right <= x1, label.text
    assert height - y1 <= top < bottom <= height - y0, label.text


def test_figure_has_panel_titles_and_fits_a_small_screen(name):
    for figure in run_chapter(name).figures:
        assert len(figure.layout.titles) == figure.panel_count, figure.name
        row_count = (len(figure.controls) + 1) // 2
        if "points" in figure.controls:
            row_count += 1
        height = CONTROL_ROW_HEIGHT * row_count + figure.layout.height + CAPTION_HEIGHT
        assert height <= MAX_FIGURE_HEIGHT, figure.name


def test_labels_stay_in_their_panel_and_clear_of_labels_and_handles(name):
    for figure in run_chapter(name).figures:
        for state in [{}, *sample_states(figure, random_count=3)]:
            frame = figure.frame(**state)
            assert not UNROUNDED_NUMBER_PATTERN.search(frame.caption), frame.caption
            boxes = [label.box for label in frame.labels]
            for pair in [*combinations(boxes, 2), *product(boxes, frame.handle_boxes)]:
                assert are_disjoint(*pair), (figure.name, state)
            for label in frame.labels:
                assert_inside_panel(label, frame)


def test_default_state_places_every_label(name):
    for figure in run_chapter(name).figures:
        frame = figure.frame()
        expected = set()
        for index, ax in enumerate(frame.canvas.panels):
            for line in [] if ax.get_legend() else ax.lines:
                text = line.get_label()
                if text and not text.startswith("_") and len(line.get_xydata()):
                    expected.add((index, text))
        for request in frame.canvas.label_requests:
            if request.text and len(request.anchors):
                expected.add((frame.canvas.panels.index(request.axes), request.text))
        assert {(label.panel, label.text) for label in frame.labels} == expected, figure.name


def test_plane_of_two_features_has_equal_scales(name):
    for figure in run_chapter(name).figures:
        for ax in figure.frame().canvas.panels:
            if (ax.get_xlabel(), ax.get_ylabel()) == ("x₁", "x₂"):
                assert ax.get_aspect() == 1, figure.name
