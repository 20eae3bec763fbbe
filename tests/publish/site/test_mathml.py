"""The conversion of LaTeX."""

import pytest

from publish.site.mathml import render_display_formula


def test_unknown_latex_command_raises():
    with pytest.raises(ValueError, match="nonsense"):
        render_display_formula(r"a = \nonsense{b}")
