"""`mark` and `draw_best` request labels without adding lines, wherever labels are placed."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from helpers import draw_best, mark, panels
from helpers.figure import declare

LIMITS = {"xlim": (0, 4), "ylim": (0, 6)}


def create_labeled_figure(draw, **controls):
    return declare(**controls)(panels("Title")(draw))


def get_label_texts(frame):
    return [label.text for label in frame.labels]


@pytest.mark.parametrize("is_fast", [True, False])
def test_requests_add_no_lines(is_fast):
    def draw(ax):
        if not is_fast:
            ax.get_xlim()
        mark(ax, "note", 1, 1)
        draw_best(ax, [1, 2, 3], [5, 2, 4])
        ax.set(**LIMITS)

    frame = create_labeled_figure(draw).frame()
    assert frame.fast == is_fast
    assert get_label_texts(frame) == ["note", "best", "too simple", "too flexible"]
    assert [line.get_label() for line in frame.canvas.panels[0].lines] == ["best"]


def test_request_renders_like_a_users_invisible_line():
    def draw(ax, use_mark):
        ax.plot(2, 3, "o", label="before")
        if use_mark:
            mark(ax, "note", 2, 3, "red")
            mark(ax, "autoscaled", [8, 9], 7, "red")
        else:
            ax.plot(2, 3, linestyle="none", color="red", label="note")
            ax.plot([8, 9], [7, 7], linestyle="none", color="red", label="autoscaled")
        ax.plot(2, 3, "o", label="after")

    figure = create_labeled_figure(draw, use_mark=[False, True])
    assert figure.render(use_mark=True) == figure.render(use_mark=False)


def test_request_does_not_persist_to_the_next_frame():
    def draw(ax, k):
        mark(ax, f"k = {k}", k, k)
        ax.set(**LIMITS)

    figure = create_labeled_figure(draw, k=[1, 2])
    first = figure.frame(k=1)
    second = figure.frame(k=2)
    assert second.canvas is first.canvas
    assert get_label_texts(second) == ["k = 2"]


@pytest.mark.parametrize("x", ["category", np.datetime64("2020-01-01")])
def test_request_on_twin_axes_converts_units(x):
    frame = create_labeled_figure(lambda ax: mark(ax.twinx(), "note", x, 1)).frame()
    assert get_label_texts(frame) == ["note"]


def test_request_is_placed_on_a_panel_with_a_legend():
    def draw(ax):
        ax.plot([0, 4], label="line")
        mark(ax, "note", 0.5, 1)
        ax.legend()

    assert get_label_texts(create_labeled_figure(draw).frame()) == ["note"]


def test_request_without_panels_is_a_legend_entry():
    def draw(ax, k):
        mark(ax, f"k = {k}", 1, 1)
        ax.set(**LIMITS)

    figure = declare(k=[1, 2])(draw)
    for k in 1, 2:
        (legend,) = figure.frame(k=k).canvas.legends
        assert [text.get_text() for text in legend.get_texts()] == [f"k = {k}"]


def test_request_on_a_users_axes_is_a_legend_entry():
    ax = Figure().subplots()
    draw_best(ax, [1, 2, 3], [5, 2, 4])
    assert ax.get_legend_handles_labels()[1] == ["best", "too simple", "too flexible"]
