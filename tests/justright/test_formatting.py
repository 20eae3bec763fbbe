"""Number formatting for captions."""

import numpy as np
import pytest

from helpers import short

MULTIPLIERS = {"": 1, "million": 1e6, "billion": 1e9}


def parse_number(text):
    digits, _, word = text.partition(" ")
    return float(digits.replace(",", "")) * MULTIPLIERS[word]


def test_short_preserves_every_magnitude():
    rng = np.random.default_rng(0)
    for exponent in range(-307, 308):
        number = rng.choice([-1, 1]) * rng.uniform(1, 10) * 10.0**exponent
        assert parse_number(short(number)) == pytest.approx(number, rel=0.05, abs=0)


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (0, "0"),
        (-0.0, "0"),
        (4e-14, "4.0e-14"),
        (0.01234, "0.0123"),
        (45_612, "45,600"),
        (1.38e9, "1.38 billion"),
        (np.inf, "inf"),
        (np.nan, "nan"),
    ],
)
def test_short_formats_examples(number, expected):
    assert short(number) == expected
