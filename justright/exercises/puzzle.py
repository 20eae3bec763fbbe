"""The checker of a "what would you do?" puzzle: a sequence of multiple-choice cases."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from IPython.display import display

from justright.exercises.checker import Checker
from justright.exercises.comparison import is_close, matches_any
from justright.exercises.feedback import (
    Feedback,
    describe_invalid_answers,
    describe_puzzle_grade,
    describe_unanswered_puzzle,
    format_case_prompt,
)
from justright.exercises.grades import PuzzleGrade
from justright.exercises.spec import ExerciseSpec, SpecKind
from justright.exercises.spec_files import load_spec
from justright.live.figure import LiveFigure
from justright.widgets.static_preview import make_preview_bundle

REQUIRED_STREAK = 4  # The consecutive correct answers that pass. docs/editing.md documents it.
MAX_ANSWER_REPEATS = 2  # Less than REQUIRED_STREAK, so repeating one option never passes.
CASE_CACHE_SIZE = 12  # The site draws this many cases, and then grades each of them.


class Case(NamedTuple):
    """One case of a puzzle, as a record's `make_case` returns it.

    Attributes
    ----------
    answer : str
        The correct option.
    figure : LiveFigure
        The evidence: a figure with no controls, whose caption gives the facts.
    truth : str
        The explanation that the learner sees after answering.
    """

    answer: str
    figure: LiveFigure
    truth: str


class Puzzle(Checker):
    """A checker for an unlimited sequence of generated multiple-choice cases.

    Call it with a list of the answers so far. It displays the verdict on the last answer, and
    then the next case. Four consecutive correct answers pass, and a later incorrect answer does
    not cancel the pass.

    Use `Puzzle.load` for a puzzle in the chapters, and the constructor for your own.

    Parameters
    ----------
    record : str
        Python source, which runs in its own namespace and needs its own imports. It defines
        `options`, a list of three or more strings, and ``make_case(rng, answer)``, which returns
        ``Case(answer, figure, truth)``: the correct option, a live figure with no controls, and
        the explanation that follows an answer.
    seed : int, default=0
        Determines the sequence of cases.
    name : str, default="puzzle"
        The name of its specification.

    Attributes
    ----------
    options : list of str
        The valid answers.
    verdict : Verdict
        The verdict on the whole puzzle, as `show_progress` lists it.
    spec : ExerciseSpec
        The name and the record.

    Raises
    ------
    KeyError
        If `record` does not define `options` or `make_case`.

    Examples
    --------
    >>> from helpers import Puzzle
    >>> check_slope = Puzzle('''
    ... from helpers.figure import declare as live
    ...
    ... options = ["falling", "flat", "rising"]
    ...
    ... def make_case(rng, answer):
    ...     slope = options.index(answer) - 1
    ...
    ...     @live()
    ...     def evidence(ax):
    ...         ax.plot([0, 1], [0, slope])
    ...         return "A straight line."
    ...
    ...     return Case(answer, evidence, f"The slope is {slope}.")
    ... ''')
    >>> answers = [check_slope.case(number).answer for number in (1, 2, 3, 4)]
    >>> print(check_slope.judge(answers).verdict)
    ✓ Right.

    In a notebook, ``check_slope([])`` displays the first case.
    """

    def __init__(self, record: str, seed: int = 0, *, name: str = "puzzle") -> None:
        super().__init__(ExerciseSpec(name, SpecKind.PUZZLE, record))
        namespace: dict[str, Any] = {"Case": Case}
        exec(record, namespace)
        self.options: list[str] = namespace["options"]
        if len(set(self.options)) < 2:  # With one, no sequence of answers could avoid repeats.
            raise ValueError(f"options must have at least 2 different values; got {self.options}.")
        self._make_case: Callable[[np.random.Generator, str], Case] = namespace["make_case"]
        self._seed = seed
        self._get_cached_case = lru_cache(CASE_CACHE_SIZE)(self._generate_case)

    @staticmethod
    def load(name: str) -> "Puzzle":
        """Load the checker of a puzzle in the chapters.

        Parameters
        ----------
        name : str
            The lesson's name without its number, followed by "_puzzle", such as "knn_puzzle".

        Returns
        -------
        Puzzle
            The checker. Repeated calls return the same instance.

        Raises
        ------
        ValueError
            If no puzzle has this name, or if its specification file is invalid.

        Examples
        --------
        >>> from helpers import Puzzle
        >>> Puzzle.load("knn_puzzle").options
        ['raise', 'lower', 'standardize']
        """
        return _get_puzzle(load_spec(name, SpecKind.PUZZLE))

    def __call__(self, answers: Sequence[str]) -> None:
        """Display the feedback and the next case, and update the progress list.

        Parameters
        ----------
        answers : list of str
            One of `options` for each case so far. An empty list displays the first case.
        """
        self._report_feedback(self.judge(answers))
        if self._are_valid_answers(answers):
            self._display_case(len(answers) + 1)

    def case(self, number: int) -> Case:
        """Return one case. The same record, seed and number always give the same case.

        Parameters
        ----------
        number : int
            The position of the case in the sequence, from 1.

        Returns
        -------
        Case
            A named tuple of the correct `answer`, the `figure`, and the explanation, `truth`.

        Examples
        --------
        >>> from helpers import Puzzle
        >>> Puzzle.load("polynomial_overfitting_puzzle").case(1).answer
        'raise'
        """
        return self._get_cached_case(number)

    def judge(self, answers: Sequence[str]) -> Feedback:
        """Grade a list of answers, without displaying or storing the result.

        Parameters
        ----------
        answers : list of str
            One of `options`, in any letter case, for each case so far. Any other value gets the
            verdict "✗ Not yet.".

        Returns
        -------
        Feedback
            A named tuple of three strings: `verdict`, `advice` on the last answer, and empty
            `details`. Before a pass, `verdict` is "○ Not attempted.", "→ Keep going." or
            "✗ Not yet.". From then on, it is "✓ Right." or "✗ Not this time.".

        Examples
        --------
        >>> from helpers import Puzzle
        >>> print(Puzzle.load("polynomial_overfitting_puzzle").judge(["raise"]).verdict)
        → Keep going.
        """
        if not self._are_valid_answers(answers):
            return describe_invalid_answers(self.options)
        if not answers:
            return describe_unanswered_puzzle(REQUIRED_STREAK)
        return describe_puzzle_grade(self._grade_answers(answers))

    def _are_valid_answers(self, answers: object) -> bool:
        if not isinstance(answers, list | tuple):
            return False
        return all(matches_any(answer, self.options) for answer in answers)

    def _grade_answers(self, answers: Sequence[str]) -> PuzzleGrade:
        expected_answers = self._generate_answers(len(answers))
        streak = 0
        has_passed = False
        for answer, expected in zip(answers, expected_answers, strict=True):
            streak = streak + 1 if is_close(answer, expected) else 0
            if streak >= REQUIRED_STREAK:
                has_passed = True
        last_case = self.case(len(answers))
        return PuzzleGrade(
            case_number=len(answers),
            expected_answer=last_case.answer,
            explanation=last_case.truth,
            streak=streak,
            required_streak=REQUIRED_STREAK,
            has_passed=has_passed,
        )

    def _generate_answers(self, case_count: int) -> list[str]:
        """Return the correct options of the first `case_count` cases."""
        # Saved answers depend on this sequence, so the format of the seed must never change.
        options_key = ", ".join(f'"{option}"' for option in self.options)
        rng = np.random.default_rng([self._seed, 0, *options_key.encode()])
        answers: list[str] = []
        while len(answers) < case_count:
            option = self.options[rng.integers(len(self.options))]
            repeat_count = answers[-MAX_ANSWER_REPEATS:].count(option)
            if repeat_count < MAX_ANSWER_REPEATS:
                answers.append(option)
        return answers

    def _generate_case(self, number: int) -> Case:
        rng = np.random.default_rng([self._seed, number])
        answer = self._generate_answers(number)[-1]
        return self._make_case(rng, answer)

    def _display_case(self, number: int) -> None:
        figure = self.case(number).figure
        image, caption = figure.render()
        prompt = format_case_prompt(number, caption, self.options)
        bundle = make_preview_bundle(figure, image, prompt)
        display(bundle, raw=True)


@cache
def _get_puzzle(spec: ExerciseSpec) -> Puzzle:
    """Reuse the instance and its cached cases: a puzzle's cell loads it again for each answer."""
    return Puzzle(spec.record, name=spec.name)
