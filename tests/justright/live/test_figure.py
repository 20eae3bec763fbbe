import numpy as np
import pytest

from helpers import live, panels
from helpers.figure import declare
from tests.justright.live.drawing_functions import draw_reciprocal


@pytest.mark.parametrize(
    ("controls", "message"),
    [
        ({"degree": range(3)}, "slider for 'degree', but draw_reciprocal.. has no such parameter"),
        ({"k": range(2, 5)}, "k starts at 1, which is not among"),
        ({"k": []}, "needs 1 to 10000 values, not 0"),
        ({"k": range(10**12)}, "needs 1 to 10000 values"),
        ({"k": 5}, "needs a list or range"),
        ({"k": [1, np.nan]}, "NaN"),
    ],
)
def test_live_rejects_invalid_controls(controls, message):
    with pytest.raises((TypeError, ValueError), match=message):
        live(**controls)(draw_reciprocal)


def test_live_rejects_function_without_axes():
    with pytest.raises(TypeError, match="must take the axes to draw on first"):
        live(k=[1])(lambda k=1: None)


@pytest.mark.parametrize(
    ("filename", "magic_bytes"), [("u.pdf", b"%PDF"), ("u.SVG", b"<?xml"), ("u.png", b"\x89PNG")]
)
def test_save_writes_state_with_its_labels(tmp_path, filename, magic_bytes):
    figure = declare(k=[1, 2])(lambda ax, k=1: ax.plot([0, k], label=f"slope {k}"))
    figure.save(tmp_path / filename, k=2)
    content = (tmp_path / filename).read_bytes()
    assert content.startswith(magic_bytes)
    if "SVG" in filename:
        assert b"slope 2" in content


@pytest.mark.parametrize(
    ("filename", "state", "message"),
    [
        ("u.doc", {}, r"\.pdf, \.svg or \.png"),
        ("u.pdf", {"n": 1}, "no slider"),
        ("u.SVG", {"n": 1}, "no slider"),
        ("u.png", {"n": 1}, "no slider"),
    ],
)
def test_save_rejects_invalid_arguments(tmp_path, filename, state, message):
    figure = declare(k=[1, 2])(draw_reciprocal)
    with pytest.raises((TypeError, ValueError), match=message):
        figure.save(tmp_path / filename, **state)


@pytest.mark.parametrize("twin", ["twinx", "twiny"])
def test_line_on_twin_axes_is_labeled(twin):
    def draw(ax):
        ax.plot([0, 1], label="first")
        getattr(ax, twin)().plot([1, 0], label="second")

    (legend,) = declare()(draw).frame().canvas.legends
    assert [text.get_text() for text in legend.get_texts()] == ["first", "second"]
    labels = declare()(panels("Title")(draw)).frame().labels
    assert {label.text for label in labels} == {"first", "second"}
