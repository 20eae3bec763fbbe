"""Choose states of a figure's controls, for tests that cannot render them all."""

import random
from itertools import product

from justright.live.figure import LiveFigure

State = dict[str, object]


def get_end_states(figure: LiveFigure) -> list[State]:
    """Return the state with every control at its first value, and the one at its last."""
    first_state = {name: values[0] for name, values in figure.controls.items()}
    last_state = {name: values[-1] for name, values in figure.controls.items()}
    return [first_state, last_state]


def sample_states(figure: LiveFigure, random_count: int = 12) -> list[State]:
    """Return every combination of the controls' end values, then `random_count` seeded states."""
    rng = random.Random(figure.name)
    end_values = []
    for values in figure.controls.values():
        end_values.append([values[0], values[-1]] if len(values) > 1 else values)
    combinations = list(product(*end_values))
    for _ in range(random_count):
        combinations.append(tuple(rng.choice(values) for values in figure.controls.values()))
    return [dict(zip(figure.controls, values, strict=True)) for values in combinations]
