"""Nodes and weights for numerical integration. See docs/exact-numbers.md.

The sizes and tolerances are heuristics, which the tests check against closed forms.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import NDArray

from justright.validation import FloatArray

# The Gauss-Legendre rule with n nodes is exact for polynomials of degree below 2n.
GLOBAL_NODE_COUNT = 256
PANEL_NODE_COUNT = 8
PANEL_COUNT = 1024
MAX_BISECTION_DEPTH = 24
MAX_ROUGH_PANEL_COUNT = 2 * PANEL_COUNT  # Limits the cost if f is rough everywhere.

RANGE_TOLERANCE = 1e-11  # Relative to max(f) - min(f).
MAGNITUDE_TOLERANCE = 1e-14  # Relative to max(|f|), to allow for rounding error in f.
SMOOTHNESS_TOLERANCE_DIVISOR = 100  # The test that accepts the global rule is stricter.
ROUGHNESS_TOLERANCE_FACTOR = 10  # The test that bisects a panel is looser.
PROBE_FREQUENCY = 200  # In radians over the unit interval.

# The integral of f² counts as divergent if nodes with a negligible weight hold this fraction.
NEGLIGIBLE_WEIGHT = 1e-9
MAX_SINGULAR_FRACTION = 1e-3

# In standard deviations. A normal distribution in 2D has less than 4e-6 of its mass beyond it.
LATTICE_RADIUS = 5
LATTICE_STEPS_PER_STD = {1: 1000, 2: 16}  # By number of features.
MAX_LATTICE_REFINEMENT = 4
# In radians. No horizontal, vertical or diagonal decision boundary then follows a lattice row.
LATTICE_ANGLE = 0.5536


class QuadratureRule(NamedTuple):
    """Nodes and weights such that `weights @ g(nodes)` approximates an integral of g."""

    nodes: FloatArray
    weights: FloatArray


def _make_composite_rule(base_rule: QuadratureRule, edges: FloatArray) -> QuadratureRule:
    """Repeat a rule for [-1, 1] on each panel between consecutive `edges`."""
    widths = np.diff(edges)[:, None]
    nodes = edges[:-1, None] + widths * (base_rule.nodes + 1) / 2
    weights = widths * base_rule.weights / 2
    return QuadratureRule(nodes.ravel(), weights.ravel())


_PANEL_RULE = QuadratureRule(*leggauss(PANEL_NODE_COUNT))
_UNIFORM_EDGES = np.linspace(0, 1, PANEL_COUNT + 1, dtype=float)
_COMPOSITE_RULE = _make_composite_rule(_PANEL_RULE, _UNIFORM_EDGES)
_GLOBAL_RULE = _make_composite_rule(
    QuadratureRule(*leggauss(GLOBAL_NODE_COUNT)), np.array([0.0, 1.0])
)

# Weights for the integral of f(t) cos(PROBE_FREQUENCY t).
_GLOBAL_PROBE = _GLOBAL_RULE.weights * np.cos(PROBE_FREQUENCY * _GLOBAL_RULE.nodes)
_COMPOSITE_PROBE = _COMPOSITE_RULE.weights * np.cos(PROBE_FREQUENCY * _COMPOSITE_RULE.nodes)

# The eighth finite difference is zero for a polynomial of degree 7. Its stencil avoids round
# numbers, where f may have a removable singularity.
_STENCIL_OFFSETS = np.linspace(1e-5, 1 - 2e-5, 9)
_STENCIL_COEFFICIENTS = np.diff(np.eye(9), 8)[:, 0]


def make_quadrature_rule(
    f: Callable[[FloatArray], FloatArray], is_polynomial_fit: bool
) -> QuadratureRule:
    """Return a rule for the integral of (fit - f)² over the unit interval.

    A smooth `f` with a polynomial fit of degree below GLOBAL_NODE_COUNT / 2 gets one global
    Gauss-Legendre rule. Anything else gets a composite rule, refined where `f` is not smooth.
    """
    global_values = f(_GLOBAL_RULE.nodes)
    composite_values = f(_COMPOSITE_RULE.nodes)
    tolerance = RANGE_TOLERANCE * np.ptp(composite_values)
    tolerance += MAGNITUDE_TOLERANCE * np.abs(composite_values).max()

    if is_polynomial_fit:
        # The two rules disagree on an oscillatory integral if f has a jump, a kink or a spike.
        disagreement = abs(_GLOBAL_PROBE @ global_values - _COMPOSITE_PROBE @ composite_values)
        if disagreement <= tolerance / SMOOTHNESS_TOLERANCE_DIVISOR:
            return _GLOBAL_RULE

    midpoints_by_depth = _bisect_rough_panels(f, ROUGHNESS_TOLERANCE_FACTOR * tolerance)
    if not midpoints_by_depth:
        return _COMPOSITE_RULE
    edges = np.sort(np.concatenate([_UNIFORM_EDGES, *midpoints_by_depth]))
    rule = _make_composite_rule(_PANEL_RULE, edges)
    values = f(rule.nodes)
    if len(midpoints_by_depth) == MAX_BISECTION_DEPTH:
        _check_square_integrable(values, rule.weights)
    return rule


def _bisect_rough_panels(
    f: Callable[[FloatArray], FloatArray], tolerance: float
) -> list[FloatArray]:
    """Bisect the panels in which `f` is not smooth, and return the new edges of each depth."""
    midpoints_by_depth = []
    starts = _UNIFORM_EDGES[:-1]
    width = 1 / PANEL_COUNT
    for _ in range(MAX_BISECTION_DEPTH):
        stencils = starts[:, None] + width * _STENCIL_OFFSETS
        roughness = np.abs(f(stencils).reshape(stencils.shape) @ _STENCIL_COEFFICIENTS)
        rough_starts = starts[roughness * width > tolerance]
        if not 0 < len(rough_starts) <= MAX_ROUGH_PANEL_COUNT:
            break
        width /= 2
        midpoints = rough_starts + width
        midpoints_by_depth.append(midpoints)
        starts = np.append(rough_starts, midpoints)
    return midpoints_by_depth


def _check_square_integrable(values: FloatArray, weights: FloatArray) -> None:
    """Raise ValueError if the integral of f² is concentrated in the narrowest panels."""
    terms = weights * values**2
    if terms[weights < NEGLIGIBLE_WEIGHT].sum() > MAX_SINGULAR_FRACTION * terms.sum():
        raise ValueError(
            "f has a singularity within span, so the expected error is infinite. "
            "Choose a span on which f is bounded."
        )


def make_lattice(centers: FloatArray, std: float, refinement: float) -> FloatArray:
    """Return the points of a regular lattice that lie within LATTICE_RADIUS `std` of a center.

    `centers` has one or two columns. `refinement` divides the step of the lattice.
    """
    feature_count = centers.shape[1]
    refinement = min(refinement, MAX_LATTICE_REFINEMENT)
    steps_per_std = round(refinement * LATTICE_STEPS_PER_STD[feature_count])
    step = std / steps_per_std
    rotation = _make_lattice_rotation(feature_count)
    center_cells = np.round((centers - centers[0]) @ rotation.T / step)
    offsets = _make_ball_offsets(LATTICE_RADIUS * steps_per_std, feature_count)

    # Each cell is encoded as a complex number: np.unique is far faster on scalars than on rows.
    encoding = np.array([1, 1j][:feature_count])
    encoded_cells = np.unique(np.add.outer(center_cells @ encoding, offsets @ encoding))
    cells = np.column_stack([encoded_cells.real, encoded_cells.imag][:feature_count])
    points: FloatArray = centers[0] + step * (cells + 0.5) @ rotation
    return points


def _make_lattice_rotation(feature_count: int) -> FloatArray:
    if feature_count == 1:
        return np.eye(1)
    cosine = np.cos(LATTICE_ANGLE)
    sine = np.sin(LATTICE_ANGLE)
    return np.array([[cosine, sine], [-sine, cosine]])


def _make_ball_offsets(radius: int, feature_count: int) -> NDArray[np.int_]:
    """Return the integer vectors whose norm is at most `radius`, one in each row."""
    cube_shape = [2 * radius + 1] * feature_count
    cube = np.indices(cube_shape).reshape(feature_count, -1).T - radius
    ball: NDArray[np.int_] = cube[(cube**2).sum(axis=1) <= radius**2]
    return ball
