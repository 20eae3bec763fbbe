import warnings

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.text import Text

from helpers.figure import declare
from justright.live.fonts import as_text

x = np.linspace(0.5, 4, 30)

KOREAN_TEXT_CALLS = {
    "label": lambda ax: ax.set(xlabel="키"),
    "shared legend": lambda ax: ax.plot(x, label="키"),
    "legend": lambda ax: (ax.plot(x, label="키"), ax.legend()),
    "text": lambda ax: ax.text(1, 1, "키"),
    "categories": lambda ax: ax.bar(["키", "몸무게"], [1, 2]),
    "ticks": lambda ax: ax.set(xticks=[1], xticklabels=["키"]),
}


@pytest.mark.skipif(as_text("키") == "?", reason="No Korean font is installed.")
@pytest.mark.parametrize("text_kind", KOREAN_TEXT_CALLS)
def test_korean_text_gets_fallback_font(text_kind):
    @declare()
    def figure(ax):
        ax.set(xlim=(0, 4), ylim=(0, 4))
        KOREAN_TEXT_CALLS[text_kind](ax)

    with warnings.catch_warnings(action="error"):  # matplotlib warns of every missing glyph.
        text = next(t for t in figure.frame().canvas.findobj(Text) if t.get_text() == "키")
    fallback = font_manager.FontProperties(family=text.get_fontfamily()[-1:])
    assert font_manager.get_font(font_manager.findfont(fallback)).get_char_index(ord("키"))
