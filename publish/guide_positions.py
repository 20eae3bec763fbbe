"""Read the figures and slider positions that the teacher's guide names.

The guide names a figure as [`two_errors`](../notebooks/01_polynomial_overfitting.ipynb). Each
slider position belongs to the figure that was named last.
"""

import re

from publish.lessons import PROJECT_ROOT
from publish.slider_positions import SliderPosition, find_slider_positions

GUIDE_PATH = PROJECT_ROOT / "docs" / "teaching.md"
FIGURE_LINK_PATTERN = re.compile(r"\[`(\w+)`\]\(\.\./notebooks/(\w+)\.ipynb\)")


def read_guide_positions() -> dict[tuple[str, str], list[SliderPosition]]:
    """Return the slider positions in the guide, keyed by lesson name and figure name."""
    # After the introduction, the parts repeat: figure name, lesson name, following text.
    _, *parts = FIGURE_LINK_PATTERN.split(GUIDE_PATH.read_text(encoding="utf-8"))
    positions: dict[tuple[str, str], list[SliderPosition]] = {}
    for start in range(0, len(parts), 3):
        figure_name, lesson_name, text = parts[start : start + 3]
        positions.setdefault((lesson_name, figure_name), []).extend(find_slider_positions(text))
    return positions
