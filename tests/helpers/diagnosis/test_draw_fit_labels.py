"""The axis labels, ticks and captions of `draw_fit` for a user's own table."""

import numpy as np
import pytest

from helpers import diagnose, draw_fit
from helpers.figure import declare
from tests.justright.tables.homes import COLUMN_NAMES, make_homes

TARGET = COLUMN_NAMES[2]


def render_fit(table, features):
    """Return the canvas, and the (image, caption) of the simplest and the most flexible fit."""
    curves = diagnose(table, TARGET, features)
    figure = declare(s=curves.settings)(lambda ax, s: draw_fit(ax, curves, s))
    # matplotlib warns about each missing glyph, and a warning fails the test.
    frames = [figure.render(s=setting) for setting in (curves.settings[0], curves.settings[-1])]
    return figure.frame().canvas, frames


@pytest.mark.parametrize("features", [COLUMN_NAMES[:1], COLUMN_NAMES[:2]])
@pytest.mark.parametrize("is_categorical", [False, True])
def test_draw_fit_renders_column_names_as_plain_text(features, is_categorical):
    table = make_homes()
    if is_categorical:
        table[TARGET] = np.random.default_rng(0).choice(["_a", "$x$", "큰 집"], len(table))
    canvas, (simple_frame, flexible_frame) = render_fit(table, features)
    assert simple_frame[0] != flexible_frame[0]
    assert "trained on 60 rows" in simple_frame[1]
    assert canvas.panels[0].get_xlabel().endswith(" <b>m²</b>")
    if len(features) == 2:
        assert canvas.panels[0].get_ylabel() == r"\$\frac{a\$ or \$b\$"
        assert len(canvas.legends[0].texts) == (3 if is_categorical else 4)


@pytest.mark.parametrize("features", [COLUMN_NAMES[:1], COLUMN_NAMES[:2]])
@pytest.mark.parametrize(("scale", "shift"), [(1e7, 0), (1e-7, 0), (1, 1e9)])
def test_draw_fit_tick_labels_have_no_offset(features, scale, shift):
    canvas, _ = render_fit(make_homes() * scale + shift, features)
    (ax,) = canvas.panels
    for axis in ax.xaxis, ax.yaxis:
        values = [float(label.get_text().replace(",", "")) for label in axis.get_ticklabels()]
        assert values == pytest.approx(axis.get_ticklocs(), rel=0, abs=scale / 1e3)
        assert len(values) > 1
        assert not axis.get_offset_text().get_text()


def test_draw_fit_caption_reports_too_many_features():
    table = make_homes().assign(more=np.arange(60) / 7)
    _, frames = render_fit(table, [*COLUMN_NAMES[:2], "more"])
    assert "no picture of this fit" in frames[0][1]
