"""Matplotlib styles, one for each role that a line or a marker has in the figures.

Each role is a dictionary of keyword arguments: `ax.plot(x, y, **look.truth)`. No two roles that
share a figure differ by color alone.

The colors are the constants `PURPLE`, `INK` (near black), `GREY`, `BLUE`, `ORANGE`, `PALE_BLUE`,
`PALE_ORANGE`, `TEAL`, `RED`, `OLIVE`, `NAVY` and `SKY`. `band(role)` gives the style of a
translucent area in the color of a role.

Attributes
----------
truth : dict
    The true function, or the Bayes decision boundary: short purple dashes.
floor : dict
    The irreducible error, or the Bayes error rate: long, thin purple dashes.
data : dict
    Training points: grey circles.
held_out : dict
    Validation or test points: blue squares.
blue, orange : dict
    Points of class 0, as blue circles, and of class 1, as orange triangles.
blue_curve, orange_curve : dict
    A curve that belongs to class 0 (thin) or class 1 (thick), such as its density.
ring : dict
    A highlighted point: a black ring.
fit : dict
    A fitted model: a black line.
faint : dict
    One of many fitted models: a thin, translucent line.
train : dict
    The training error: a dotted green line.
test : dict
    The test error: a thick red line.
estimate : dict
    A validation or cross-validation error: blue squares on a thin line.
best : dict
    The minimum of an error curve: a larger black ring.
bias, variance : dict
    The squared bias, as a navy line with squares, and the variance, as a yellow line with diamonds.
references : list of dict
    The errors of two reference models: dash-dotted lines in yellow and in black.
now : dict
    The current value of a slider: a wide, translucent grey line.
query : dict
    A query point, or the current value of two sliders: a black cross.
pile : dict
    A histogram, for `fill_between`: a grey area with steps.
tiles : list of dict
    The cells of a heat map of test errors: four squares, from pale (low) to dark red (high).

Examples
--------
>>> from matplotlib.figure import Figure
>>> from helpers import look
>>> ax = Figure().subplots()
>>> lines = ax.plot([0, 1], [0, 1], **look.truth)
>>> thick_lines = ax.plot([0, 1], [1, 0], **look.fit | {"linewidth": 4})
"""

from typing import Any

Look = dict[str, Any]  # Keyword arguments of a matplotlib artist.

PURPLE = "#9B30B5"
INK = "#111111"
GREY = "#7A7A7A"
BLUE = "#1F6FC4"
ORANGE = "#EE9400"
PALE_BLUE = "#D9E9F9"
PALE_ORANGE = "#FDEBC8"
TEAL = "#20B2A0"
RED = "#C8321E"
OLIVE = "#C9B21C"
NAVY = "#23236E"
SKY = "#0B84D6"

_TILE_COLORS = ("#FDE3DA", "#F5A58C", "#DB5A40", "#8A1A0C")
_MARKERS_ONLY: Look = {"linestyle": "none", "markeredgecolor": "white", "markeredgewidth": 0.4}

# Whatever is known only in a simulation is purple and dashed.
truth: Look = {"color": PURPLE, "linestyle": (0, (4, 2)), "linewidth": 2, "zorder": 2.4}
floor: Look = truth | {"linestyle": (0, (7, 2)), "linewidth": 1.3}

data: Look = _MARKERS_ONLY | {"color": GREY, "marker": "o", "markersize": 6.5, "zorder": 2.3}
held_out: Look = data | {"color": SKY, "marker": "s", "markersize": 6}
blue: Look = data | {"color": BLUE}
orange: Look = data | {"color": ORANGE, "marker": "^", "markersize": 7.5, "markeredgecolor": INK}
blue_curve: Look = {"color": BLUE, "linewidth": 1.8}
orange_curve: Look = {"color": ORANGE, "linewidth": 3.5}
ring: Look = data | {
    "markerfacecolor": "none",
    "markeredgecolor": INK,
    "markeredgewidth": 1.2,
    "markersize": 11,
}

fit: Look = {"color": INK, "linewidth": 2}
faint: Look = {"color": INK, "linewidth": 0.8, "alpha": 0.35}

train: Look = {"color": TEAL, "linewidth": 2.2, "linestyle": (0, (1.2, 0.8))}
test: Look = {"color": RED, "linewidth": 2.2}
estimate: Look = held_out | {"linestyle": "-", "linewidth": 1.2}
best: Look = ring | {"color": INK, "markersize": 12, "zorder": 3}
bias: Look = {"color": NAVY, "linewidth": 1.4, "marker": "s", "markersize": 4}
variance: Look = {"color": OLIVE, "linewidth": 1.4, "marker": "D", "markersize": 4}
references: list[Look] = [
    {"color": OLIVE, "linewidth": 1.6, "linestyle": "-."},
    {"color": INK, "linewidth": 1.2, "linestyle": (0, (3, 1, 1, 1, 1, 1))},
]

now: Look = {"color": GREY, "linewidth": 5, "alpha": 0.3, "zorder": 1.5}
query: Look = _MARKERS_ONLY | {"color": INK, "marker": "X", "markersize": 11, "zorder": 3}

pile: Look = {"color": GREY, "alpha": 0.6, "linewidth": 0, "step": "mid"}
tiles: list[Look] = [
    _MARKERS_ONLY | {"color": color, "marker": "s", "markersize": 14} for color in _TILE_COLORS
]


def band(line: Look) -> Look:
    """Return the style of a translucent area in the color of a line.

    Parameters
    ----------
    line : dict
        A role, such as `look.test`.

    Returns
    -------
    dict
        Keyword arguments for `ax.fill_between`.

    Examples
    --------
    >>> from helpers import look
    >>> look.band(look.test)["color"] == look.RED
    True
    """
    return {"color": line["color"], "alpha": 0.25, "linewidth": 0}
