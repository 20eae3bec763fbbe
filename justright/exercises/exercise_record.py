"""Execute an exercise's record: the Python source that defines its solution and test inputs."""

from collections.abc import Callable
from copy import deepcopy
from inspect import signature
from typing import Any

import numpy as np

from justright.exercises.execution import CallResult, Function, capture_call

Inputs = tuple[object, ...]  # The positional arguments of one call.

# docs/editing.md documents both values, and released assignments depend on them.
DEFAULT_GENERATED_INPUT_COUNT = 40
MAX_INPUT_SIZE = 10


class Advice(str):
    """A message that a record's `observe` returns to reject a submission without comparison."""


class ExerciseRecord:
    """The definitions in a record, which runs in its own namespace.

    Parameters
    ----------
    source : str
        Python source. docs/editing.md lists the names that it may define.

    Attributes
    ----------
    namespace : dict
        The record's global variables.
    mistakes : dict
        The message of each function that is decorated with ``@mistake(message)``.
    """

    def __init__(self, source: str) -> None:
        self.mistakes: dict[Function, str] = {}
        self.namespace: dict[str, Any] = {"Advice": Advice, "mistake": self._register_mistake}
        exec(source, self.namespace)

    def _register_mistake(self, message: str) -> Callable[[Function], Function]:
        def register_function(function: Function) -> Function:
            self.mistakes[function] = message
            return function

        return register_function

    @property
    def examples(self) -> list[Inputs]:
        """The inputs that the record lists explicitly."""
        examples: list[Inputs] = self.namespace["examples"]
        return examples

    def generate_inputs(self, seed: int) -> list[Inputs]:
        """Generate random inputs with the record's `invent`, if it defines one.

        The size increases from 1 to `MAX_INPUT_SIZE`, so the first input that fails is small.
        """
        if "invent" not in self.namespace:
            return []
        generate = self.namespace["invent"]
        input_count = self.namespace.get("tries", DEFAULT_GENERATED_INPUT_COUNT)
        rng = np.random.default_rng(seed)
        sizes = [1 + MAX_INPUT_SIZE * index // input_count for index in range(input_count)]
        return [generate(rng, size) for size in sizes]

    def run_function(self, function: Function, inputs: Inputs) -> CallResult:
        """Call `function` on `inputs`, through the record's `observe` if it defines one."""

        def call_function() -> object:
            arguments = deepcopy(inputs)  # The function may mutate its arguments.
            if "observe" in self.namespace:
                return self.namespace["observe"](function, *arguments)
            return function(*arguments)

        return capture_call(call_function)

    def compute_alternative_answers(self, inputs: Inputs) -> list[object]:
        """Return the values that the record's `also_right` accepts besides the solution's."""
        if "also_right" not in self.namespace:
            return []
        return list(self.namespace["also_right"](*inputs))

    def get_input_names(self, function: Function) -> list[str]:
        """Return the names of the parameters that receive the inputs when `function` is run."""
        if "observe" in self.namespace:
            # The first parameter of `observe` receives the function.
            return list(signature(self.namespace["observe"]).parameters)[1:]
        return list(signature(function).parameters)
