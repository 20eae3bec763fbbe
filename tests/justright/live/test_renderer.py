"""For any drawing function and any order of states, a frame equals one drawn on a new canvas."""

import random
from contextlib import suppress

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import run_kernel
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from helpers.figure import declare

x = np.linspace(0.5, 4, 30)
SURFACE = x[:, None] * x


def draw_mutated_array(ax, k):
    y = x.copy()
    for _ in range(3):
        ax.plot(x, y)
        y *= 0.7 + k / 10


def draw_in_rc_context(ax, k):
    with mpl.rc_context({"lines.linewidth": 3 * k}):
        ax.plot(x, x)


def draw_with_suppressed_error(ax, k):
    with suppress(Exception):
        ax.xaxis.set_tick_params(labelcolor=f"C{k}")


def draw_with_low_print_precision(ax, k):
    np.set_printoptions(precision=0)
    ax.set_xticks(np.array([1, 2 + k / 10]))


# Each of these must take the fast path.
SUPPORTED_CALLS = {
    "line": lambda ax, k: ax.plot(x, 2 + np.sin(k * x)),
    "more lines": lambda ax, k: ax.plot(x, np.outer(x, range(1, k + 1))),
    "labeled line": lambda ax, k: ax.plot(x, x / k, label="line"),
    "labeled dashes": lambda ax, k: ax.plot(x, x, dashes=(k, 2), label="dashes"),
    "labeled format": lambda ax, k: ax.plot(x, x + 1, ["o", "s-", "r:"][k - 1], label="format"),
    "labeled markers": lambda ax, k: ax.scatter(x, x, marker="os^"[k - 1], label="points"),
    "labeled sizes": lambda ax, k: ax.scatter(x, x / 2, 30 * k, label="sizes"),
    "labeled colours": lambda ax, k: ax.scatter(x, x / 3, c=x**k, label="colours"),
    "labeled bars": lambda ax, k: ax.bar([1, 2], [1, k], color=f"C{k}", label="bars"),
    "labeled hatch": lambda ax, k: ax.fill_between(x, x, k, hatch="/" * k, label="area"),
    "labeled errors": lambda ax, k: ax.errorbar(x, x, k / 9, capsize=k, label="errors"),
    "labeled histogram": lambda ax, k: ax.hist(x / k, label="histogram"),
    "a series": lambda ax, k: ax.plot(pd.Series([1, k, 2])),
    "steps": lambda ax, k: (ax.step(x, x / k), ax.barh([1], [k]), ax.fill([1, 2, 3], [1, k, 1])),
    "reference lines": lambda ax, k: (
        ax.axhline(k),
        ax.axvspan(1, k),
        ax.vlines(x, 1, k),
        ax.hlines(k, 1, 2),
    ),
    "a patch": lambda ax, k: ax.add_patch(Circle((2, 2), k)),
    "contours": lambda ax, k: (ax.contourf(x, x, SURFACE**k), ax.contour(x, x, SURFACE, k)),
    "text": lambda ax, k: ax.text(0.4, 0.5, f"k is {k}", transform=ax.transAxes),
    "an arrow": lambda ax, k: ax.annotate("a", (2, 2), (2, 2 + k / 3), arrowprops={"width": 1}),
    "own legend": lambda ax, k: (ax.plot(x, x / k, label=f"k = {k}"), ax.legend()),
    "a title": lambda ax, k: ax.set_title(f"title {k}", color=f"C{k}"),
    "a grid": lambda ax, k: ax.grid(k > 1),
    "ticks": lambda ax, k: ax.set(xticks=[1, 2], xticklabels=["a", k]),
    "small ticks": lambda ax, k: ax.tick_params(labelsize=4 * k),
    "a log scale": lambda ax, k: ax.set(yscale="log" if k > 1 else "linear"),
    "equal scales": lambda ax, k: ax.set_aspect(k),
    "an array that changes": draw_mutated_array,
    "print options": draw_with_low_print_precision,
}
UNSUPPORTED_CALLS = {
    "autoscale": lambda ax, k: (ax.plot([0, 9]), ax.autoscale()),
    "tight limits": lambda ax, k: (ax.plot([0, 9]), ax.axis("tight")),
    "a square box": lambda ax, k: ax.set_box_aspect(1),
    "no frame": lambda ax, k: ax.set_frame_on(False),
    "no panel": lambda ax, k: ax.set_visible(False),
    "set_position": lambda ax, k: ax.set_position((0.3, 0.3, 0.3, 0.3)),
    "another size": lambda ax, k: ax.figure.set_size_inches(3, 3),
    "fewer ticks": lambda ax, k: ax.locator_params(nbins=2),
    "rotated ticks": lambda ax, k: [label.set_rotation(45) for label in ax.get_xticklabels()],
    "a grid on top": lambda ax, k: (ax.set_axisbelow(False), ax.grid(True)),
    "categorical bars": lambda ax, k: ax.bar(["a", "b"], [1, 2]),
    "a box plot": lambda ax, k: ax.boxplot([1, 2, 2]),
    "a second axis": lambda ax, k: ax.secondary_xaxis("top"),
    "a table": lambda ax, k: ax.table([["a"]]),
    "a grid by its axis": lambda ax, k: ax.xaxis.grid(True),
    "a legend": lambda ax, k: ax.legend(),
    "another label": lambda ax, k: ax.plot([1, 2], label="other"),
    "inverted axis": lambda ax, k: ax.invert_yaxis(),
    "a hidden spine": lambda ax, k: ax.spines["left"].set_visible(False),
    "no axes": lambda ax, k: ax.axis("off"),
    "a face colour": lambda ax, k: ax.set_facecolor("yellow"),
    "suptitle": lambda ax, k: ax.figure.suptitle("heading"),
    "a twin": lambda ax, k: ax.twinx().plot([5, 1]),
    "an image": lambda ax, k: ax.imshow(np.eye(3), aspect="auto"),
    "a colour bar": lambda ax, k: ax.figure.colorbar(ax.scatter([1, 2], [1, 2], c=[0, 1])),
    "a coloured label": lambda ax, k: ax.set_xlabel("x").set_color("red"),
    "a direct title": lambda ax, k: ax.title.set_text("title"),
    "an inset": lambda ax, k: ax.inset_axes((0.5, 0.5, 0.3, 0.3)).plot([1, 2]),
    "text outside": lambda ax, k: ax.text(4, 4 + k / 4, "outside"),
    "unclipped": lambda ax, k: ax.plot(x - k, x, clip_on=False, lw=9),
    "under the grid": lambda ax, k: (ax.fill_between(x, k, zorder=0), ax.grid(True)),
    "a title inside": lambda ax, k: ax.set_title("title", y=0.5),
    "a title's colour": lambda ax, k: ax.title.set(text="title", color=f"C{k}"),
    "a later colour": lambda ax, k: ax.plot(x, x, label="later")[0].set_color(f"C{k}"),
    "axes via artist": lambda ax, k: ax.plot(x, x)[0].axes.set_xlabel(k),
    "a labeled patch": lambda ax, k: ax.add_patch(Circle((2, 2), 1, hatch="/" * k, label="patch")),
    "tight layout": lambda ax, k: ax.figure.tight_layout(),
    "limits read": lambda ax, k: (ax.plot(k * x), ax.plot(ax.get_xlim(), [1, 2])),
    "labeled contours": lambda ax, k: ax.clabel(ax.contour(x, x, k * SURFACE)),
    "bar tick labels": lambda ax, k: ax.bar([1, 2], [1, 2], tick_label=["a", str(k)]),
    "log histogram": lambda ax, k: ax.hist(x, log=k > 1),
    "pandas": lambda ax, k: pd.Series(x / k).hist(ax=ax),
    "pyplot": lambda ax, k: (plt.plot(x, x / k), plt.title(k)),
    "a type check": lambda ax, k: isinstance(ax, Axes) and ax.plot(x, x / k),
    "another style": draw_in_rc_context,
    "suppressed error": draw_with_suppressed_error,
}
ALL_CALLS = SUPPORTED_CALLS | UNSUPPORTED_CALLS


def compose_figure(steps, force_slow_path=False):
    """Return a figure that makes each call of `steps`, at the values of k listed with it."""

    @declare(k=[1, 2, 3])
    def figure(ax, k):
        if force_slow_path:
            ax.get_xlim()
        ax.set(xlim=(0.5, 4), ylim=(0.5, 4))
        with np.printoptions():
            for name, k_values in steps:
                if k in k_values:
                    ALL_CALLS[name](ax, k)

    return figure


def assert_frames_match_slow_path(steps, order):
    """Assert that each frame has the same pixels as a full draw, and return the frames."""
    figure = compose_figure(steps)
    expected = {k: compose_figure(steps, force_slow_path=True).frame(k=k) for k in set(order)}
    frames = [figure.frame(k=k) for k in order]
    for k, frame in zip(order, frames, strict=True):
        assert not expected[k].fast and frame.image == expected[k].image, (steps, k)
    return frames


@pytest.mark.parametrize("name", SUPPORTED_CALLS)
def test_supported_call_takes_fast_path(name):
    assert all(frame.fast for frame in assert_frames_match_slow_path([(name, [1, 2])], [1, 2, 1]))


@pytest.mark.filterwarnings("ignore:No artists with labels")
@pytest.mark.parametrize("name", UNSUPPORTED_CALLS)
def test_unsupported_call_is_correct_and_does_not_affect_later_frames(name):
    assert_frames_match_slow_path([("line", [1, 2]), (name, [2])], [1, 2, 1])


@pytest.mark.filterwarnings("ignore")  # Random combinations trigger matplotlib's warnings.
@pytest.mark.parametrize("seed", range(30))
@pytest.mark.wide
def test_random_call_sequence_matches_slow_path(seed):
    rng = random.Random(seed)
    names = rng.sample(list(SUPPORTED_CALLS), rng.randint(2, 6)) + rng.sample(
        list(UNSUPPORTED_CALLS), seed % 3 // 2
    )
    rng.shuffle(names)
    steps = [(name, rng.choice([[1, 2, 3], [1, 2, 3], [1, 3], [2]])) for name in names]
    assert_frames_match_slow_path(steps, [1, 2, 3, 1, rng.choice([2, 3])])


def test_frames_that_differ_only_in_their_data_share_a_background():
    figure = compose_figure([("labeled line", [1, 2]), ("text", [1, 2]), ("a patch", [2])])
    assert figure.frame(k=1).canvas is figure.frame(k=2).canvas


AUTOSCALING_CALLS = {
    "automatic": lambda ax: None,
    "one end": lambda ax: ax.set_ylim(bottom=0),
    "one end, by set": lambda ax: ax.set(ylim=(0, None)),
    "read back": lambda ax: ax.set_ylim(0, ax.get_ylim()[1]),
    "frozen": lambda ax: ax.set_ylim(auto=False),
    "tight": lambda ax: ax.axis("tight"),
}


@pytest.mark.parametrize("limits", AUTOSCALING_CALLS)
def test_autoscaled_limits_follow_the_data(limits):
    create_figure = declare(height=[1, 100])

    def draw(ax, height):
        ax.plot([0, height])
        ax.set_xlim(0, 1)
        AUTOSCALING_CALLS[limits](ax)

    figure = create_figure(draw)
    figure.render(height=100)
    assert figure.render(height=1)[0].tobytes() == create_figure(draw).render(height=1)[0].tobytes()


def test_changed_rc_params_override_the_style():
    figure = compose_figure([("a title", [1])])
    before = figure.frame()
    with mpl.rc_context({"font.family": "DejaVu Serif", "font.size": 14}):
        after = figure.frame()
    label = after.canvas.panels[0].xaxis.label
    assert (label.get_fontname(), label.get_fontsize()) == ("DejaVu Serif", 14)
    assert after.image != before.image == figure.frame().image


def test_pyplot_draws_on_panel_and_not_on_cell_figure():
    cell_figure = plt.figure()
    try:
        frame = compose_figure([("pyplot", [1])]).frame()
        assert len(frame.canvas.panels[0].lines) == 1 and not cell_figure.axes
        assert plt.gcf() is cell_figure and len(plt.get_fignums()) == 1
    finally:
        plt.close(cell_figure)


@pytest.mark.parametrize("create_figure", [plt.subplots, lambda: pd.DataFrame({"a": x}).plot()])
def test_nested_figure_raises_error_with_suggestion(create_figure):
    with pytest.raises(TypeError, match=r"ax.plot\(...\), or table.plot\(ax=ax\)"):
        declare()(lambda ax: create_figure()).render()
    assert not plt.get_fignums()


@pytest.mark.parametrize("body", ["pd.Series([0, 1]).plot(ax=ax)", "plt.title('t'); plt.show()"])
def test_later_pyplot_cells_still_show(body):
    cells = [
        "import pandas as pd, matplotlib.pyplot as plt\nfrom helpers import live",
        f"@live()\ndef f(ax): {body}",
        "_ = plt.plot([1, 2])",
    ]
    messages = []
    with run_kernel() as kernel:
        for cell in cells:
            kernel.execute_interactive(cell, output_hook=messages.append)
    contents = [message["content"] for message in messages]
    bundles = [content["data"] for content in contents if "data" in content]
    assert ["image/png" in bundle for bundle in bundles] == [True, True]
