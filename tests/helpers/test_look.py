"""The colors of the plot styles."""

from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from helpers import look

GAMMA = 2.2  # Approximates the sRGB transfer function.
# Normal vision, and full protanopia and deuteranopia from Machado, Oliveira and Fernandes (2009).
# The matrices apply to linear RGB.
COLOR_VISION_MATRICES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
]


def simulate_perceived_color(role_name, matrix):
    linear_rgb = np.array(to_rgb(getattr(look, role_name)["color"])) ** GAMMA
    return (linear_rgb @ np.transpose(matrix)).clip(0, 1) ** (1 / GAMMA)


@pytest.mark.parametrize(
    "role_names",
    ["truth fit train test", "floor bias variance test", "blue orange fit", "data held_out"],
)
def test_roles_in_one_figure_differ_under_color_blindness(role_names):
    for pair, matrix in product(combinations(role_names.split(), 2), COLOR_VISION_MATRICES):
        first_color = simulate_perceived_color(pair[0], matrix)
        second_color = simulate_perceived_color(pair[1], matrix)
        assert np.linalg.norm(first_color - second_color) > 0.25, pair
