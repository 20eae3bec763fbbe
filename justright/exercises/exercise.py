"""The checker of a coding exercise in a notebook."""

from typing import Self

from justright.exercises.checker import Checker
from justright.exercises.execution import Function
from justright.exercises.feedback import Feedback, describe_grade
from justright.exercises.grader import Grader
from justright.exercises.spec import ExerciseSpec, SpecKind
from justright.exercises.spec_files import load_spec


class Exercise(Checker):
    """A checker that tests a learner's function against a reference solution.

    Call it with the function to display the verdict under the cell. The function is tested on
    the record's examples, and then on generated inputs. It must return what the solution
    returns: numbers in any container, or a string in any letter case.

    Use `Exercise.load` for an exercise in the chapters, and the constructor for your own.

    Parameters
    ----------
    name : str
        The name of the solution in `record`.
    record : str
        Python source, which runs in its own namespace and needs its own imports. It defines the
        solution, and `examples`, a list of argument tuples. It may also define:

        - ``invent(rng, size)``, which returns one more argument tuple. `size` grows from 1 to 10.
        - ``tries``, the number of calls to `invent`. The default is 40.
        - Functions decorated with ``@mistake(message)``. A submission that behaves as one of
          them on every input gets its message.
        - ``also_right(*inputs)``, which returns a list of other correct values.
        - ``observe(function, *inputs)``, which calls the function and returns the value to
          compare, or ``Advice(message)`` to reject the function.

    Attributes
    ----------
    solution : callable
        The reference solution.
    verdict : Verdict
        The verdict of the latest call, as `show_progress` lists it.
    spec : ExerciseSpec
        The name and the record.
    grader : Grader
        Returns the result of a check as data.

    Raises
    ------
    KeyError
        If `record` does not define `name` or `examples`.

    Examples
    --------
    >>> from helpers import Exercise
    >>> check_double = Exercise("double", '''
    ... def double(x):
    ...     return 2 * x
    ...
    ... examples = [(1,), (2,), (-3,)]
    ...
    ... @mistake("That is the square.")
    ... def squared(x):
    ...     return x**2
    ... ''')
    >>> check_double.judge(lambda x: x * x).advice
    'That is the square.'

    In a notebook, call the checker:

    >>> check_double(lambda x: x + x)  # doctest: +SKIP
    ✓ Right. Your answer passes all 3 checks.
    """

    def __init__(self, name: str, record: str) -> None:
        super().__init__(ExerciseSpec(name, SpecKind.EXERCISE, record))
        self.grader = Grader(self.spec)
        self.solution = self.grader.solution

    @classmethod
    def load(cls, name: str) -> Self:
        """Load the checker of an exercise in the chapters.

        Parameters
        ----------
        name : str
            The name of the function that the exercise asks for, such as "mse".

        Returns
        -------
        Exercise
            The checker. Its specification comes from the clone or the installed package, so
            the notebook may be in any directory.

        Raises
        ------
        ValueError
            If no exercise has this name, or if its specification file is invalid.

        Examples
        --------
        >>> from helpers import Exercise
        >>> check_mse = Exercise.load("mse")
        >>> print(check_mse.judge(lambda y, predictions: ((y - predictions) ** 2).mean()).verdict)
        ✓ Right.
        """
        spec = load_spec(name, SpecKind.EXERCISE)
        return cls(spec.name, spec.record)

    def __call__(self, submission: Function) -> None:
        """Test a function, display the feedback, and update the progress list.

        Parameters
        ----------
        submission : callable
            The learner's function itself, as in ``check_mse(mse)``.
        """
        self._report_feedback(self.judge(submission))

    def judge(self, submission: Function) -> Feedback:
        """Test a function, without displaying or storing the result.

        Parameters
        ----------
        submission : callable
            The learner's function. An exception that it raises is reported in the feedback.

        Returns
        -------
        Feedback
            A named tuple of three strings: `verdict`, `advice`, and the `details` of the first
            failed input. `verdict` is "✓ Right.", "✗ Not yet." or "○ Not attempted.".

        Raises
        ------
        RuntimeError
            If the record's solution raises on a test input.

        Examples
        --------
        >>> from helpers import Exercise
        >>> check_double = Exercise("double", "double = lambda x: 2 * x; examples = [(3,)]")
        >>> verdict, advice, details = check_double.judge(lambda x: x + 2)
        >>> print(verdict)
        ✗ Not yet.
        >>> details.splitlines()
        ['x = 3', '', 'came back: 5', 'expected:  6']
        """
        return describe_grade(self.grader.grade_submission(submission))
