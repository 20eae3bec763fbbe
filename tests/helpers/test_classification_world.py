"""ClassificationWorld against closed forms and published results."""

import re
from ast import literal_eval

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import chi2, norm
from sklearn.neighbors import KNeighborsClassifier

from devtools.reference_data import load_reference_data
from helpers import ClassificationWorld, neighbor_means

CENTERS_1D = [[-1], [1]]


def test_larger_sample_starts_with_smaller_sample():
    world = ClassificationWorld(CENTERS_1D)
    for small, large in zip(world.sample(7, seed=3), world.sample(50, seed=3), strict=True):
        assert np.array_equal(small, large[:7])
    assert not np.array_equal(world.sample(7, seed=3)[0], world.sample(7, seed=4)[0])


@pytest.mark.parametrize("feature_count", [1, 2])
@pytest.mark.parametrize("seed", range(8))
def test_errors_of_two_gaussians_match_closed_form(feature_count, seed):
    """At any scale, offset, direction and prior, for the Bayes boundary and for shifted ones."""
    rng = np.random.default_rng(seed)
    spread = 10 ** rng.uniform(-5, 5)
    prior = rng.uniform(0.05, 0.95)
    separation = rng.uniform(0.3, 4)  # In standard deviations.
    angle = seed * np.pi / 4 if seed < 4 else rng.uniform(0, np.pi)
    direction = np.array([np.cos(angle), np.sin(angle)]) if feature_count == 2 else np.ones(1)
    origin = rng.normal(size=feature_count) * 1000 * spread
    centers = [[origin], [origin + separation * spread * direction]]
    world = ClassificationWorld(centers, spread, (1 - prior, prior))

    def compute_expected_error(threshold):
        return (1 - prior) * norm.sf(threshold) + prior * norm.cdf(threshold - separation)

    def make_classifier(threshold):
        return lambda X: (X - origin) @ direction / spread > threshold

    bayes_threshold = separation / 2 + np.log((1 - prior) / prior) / separation
    assert world.exact
    assert world.bayes_error() == pytest.approx(compute_expected_error(bayes_threshold), abs=5e-5)
    for threshold in bayes_threshold, bayes_threshold + 0.01, -0.37, separation:
        error = world.error(make_classifier(threshold))
        assert error >= world.bayes_error()
        assert error == pytest.approx(compute_expected_error(threshold), abs=5e-4)


def test_three_classes_with_unequal_priors_and_distant_center():
    world = ClassificationWorld([[0, 1e6], [1.5], [3]], spread=0.8, priors=(0.2, 0.5, 0.3))
    nearby_components = [(0.1, 0), (0.5, 1.5), (0.3, 3)]

    def compute_max_density(x):
        return max(weight * norm.pdf(x, center, 0.8) for weight, center in nearby_components)

    correct_mass, _ = quad(compute_max_density, -8, 11, limit=200)
    assert world.bayes_error() == pytest.approx(0.9 - correct_mass, abs=1e-5)
    assert world.error(lambda X: np.full(len(X), 2)) == pytest.approx(0.7, abs=1e-5)
    assert world.posterior([[1e9]]).tolist() == [[1, 0, 0]]
    assert np.bincount(world.sample(50_000)[1]) / 50_000 == pytest.approx(world.priors, abs=0.01)


@pytest.mark.parametrize("feature_count", [1, 2])
@pytest.mark.parametrize(
    ("small_std", "large_std", "prior"), [(1, 2, 0.5), (0.3, 0.4, 0.6), (5, 70, 0.2)]
)
def test_errors_with_unequal_spreads_match_closed_form(feature_count, small_std, large_std, prior):
    """With a common center, the Bayes decision boundary is a circle."""
    centers = [[np.ones(feature_count)]] * 2
    world = ClassificationWorld(centers, (small_std, large_std), (prior, 1 - prior))
    log_odds = np.log(prior / (1 - prior) * (large_std / small_std) ** feature_count)
    squared_radius = 2 * log_odds / (small_std**-2 - large_std**-2)
    class_0_error = chi2.sf(squared_radius / small_std**2, feature_count)
    class_1_error = chi2.cdf(squared_radius / large_std**2, feature_count)
    expected = prior * class_0_error + (1 - prior) * class_1_error
    assert world.bayes_error() == pytest.approx(expected, abs=5e-5)
    X, y = world.sample(50_000)
    assert np.mean(world.posterior(X).argmax(axis=1) != y) == pytest.approx(expected, abs=0.006)
    circle_error = world.error(lambda X: ((X - 1) ** 2).sum(axis=1) > squared_radius)
    assert circle_error == pytest.approx(expected, abs=5e-5)


def test_bayes_error_is_an_estimate_above_two_features():
    world = ClassificationWorld([[np.zeros(4)], [np.ones(4)]])
    assert not world.exact
    assert world.bayes_error() == pytest.approx(norm.cdf(-1), abs=2e-3)


def test_bayes_error_is_recomputed_after_attribute_changes():
    world = ClassificationWorld(CENTERS_1D)
    world.bayes_error()
    world.spread = 2
    assert world.bayes_error() == pytest.approx(norm.cdf(-0.5), abs=1e-5)


def test_errors_match_published_esl_mixture():
    means = load_reference_data("mixture_means")
    training_set = load_reference_data("mixture_train").to_numpy()
    X = training_set[:, :2]
    y = training_set[:, 2]
    centers = [group[["x1", "x2"]] for _, group in means.groupby("y")]
    world = ClassificationWorld(centers, 0.2**0.5)
    errors = [world.error(KNeighborsClassifier(k).fit(X, y)) for k in (1, 7, 15)]
    assert world.bayes_error() == pytest.approx(0.20762, abs=2e-4)
    assert errors == pytest.approx([0.2922, 0.2221, 0.2499], abs=2e-3)
    vote_fractions = neighbor_means(X, y, X, 15)
    assert np.mean((vote_fractions[:, 14] > 0.5) != y) == 0.155


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda: ClassificationWorld(CENTERS_1D, priors=(0.5, 0.6)), "priors must .* sum to 1"),
        (lambda: ClassificationWorld(CENTERS_1D, priors=(1.5, -0.5)), "must be non-negative"),
        (lambda: ClassificationWorld(CENTERS_1D, priors=(1,)), "priors .* each of the 2 classes"),
        (lambda: ClassificationWorld(CENTERS_1D, spread=0), "spread must be positive"),
        (lambda: ClassificationWorld(CENTERS_1D, spread=[1, 2, 3]), "spread .* each of the 2"),
        (lambda: ClassificationWorld([[0]]), "at least 2 classes"),
        (lambda: ClassificationWorld([[0], []]), r"centers\[1\] must have at least 1 center"),
        (lambda: ClassificationWorld([[(0, 0)], [(1, 1, 1)]]), r"centers\[1\] must have shape"),
        (lambda: ClassificationWorld(CENTERS_1D).posterior([[np.nan]]), "X .* NaN"),
        (lambda: ClassificationWorld(CENTERS_1D).error(lambda X: X), "labels from 0 to 1"),
    ],
)
def test_invalid_input_names_the_cause(invalid_call, message):
    with pytest.raises(ValueError, match=message):
        invalid_call()


@pytest.mark.parametrize(
    "centers",
    [
        [(0, 0), (2, 2)],
        [(0, 1, 2), (3, 4, 5), (6, 7, 8)],
        [[0, 0], [2, 1]],
        np.array([[0.5, 1], [2, 3]]),
    ],
)
def test_ambiguous_centers_warn_and_suggest_both_forms(centers):
    with pytest.warns(UserWarning, match="centers is read as 1 feature") as caught:
        ClassificationWorld(centers)
    assert caught[0].filename == __file__
    suggestions = re.findall(r"centers=(\[.*?\]\])", str(caught[0].message))
    worlds = [ClassificationWorld(literal_eval(text)) for text in suggestions]
    assert [world.sample(5)[0].shape[1] for world in worlds] == [len(centers[0]), 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "centers", [[-1, 1], np.array([-1, 1]), [[-1], [1]], [[-2, 2], [-1, 1]], [(0, 4), (2,)]]
)
def test_one_feature_centers_do_not_warn(centers):
    assert ClassificationWorld(centers).sample(5)[0].shape == (5, 1)
