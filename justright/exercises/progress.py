"""Store the verdicts of a running notebook, and keep its progress list up to date."""

from collections.abc import Mapping

from IPython.display import display

from justright.exercises.feedback import make_progress_bundle
from justright.exercises.spec import ExerciseSpec
from justright.exercises.verdict import Verdict


class _ProgressList:
    """The cell output that lists a chapter's verdicts."""

    def __init__(self, checker_names: Mapping[str, str], namespace: Mapping[str, object]) -> None:
        self._checker_names = checker_names
        self._namespace = namespace
        # Outside IPython, `display` returns None.
        self._display_handle = display(self._make_bundle(), raw=True, display_id=True)

    def update_output(self) -> None:
        if self._display_handle is not None:
            self._display_handle.update(self._make_bundle(), raw=True)

    def _make_bundle(self) -> dict[str, str]:
        verdicts_by_title = {}
        for title, checker_name in self._checker_names.items():
            checker = self._namespace.get(checker_name)
            verdicts_by_title[title] = getattr(checker, "verdict", Verdict.NOT_ATTEMPTED)
        return make_progress_bundle(verdicts_by_title)


# Keyed by specification, so that a verdict remains when its checker is loaded again.
_verdicts: dict[ExerciseSpec, Verdict] = {}
_latest_progress_list: _ProgressList | None = None


def get_verdict(spec: ExerciseSpec) -> Verdict:
    """Return the latest verdict on an exercise or puzzle in this process."""
    return _verdicts.get(spec, Verdict.NOT_ATTEMPTED)


def set_verdict(spec: ExerciseSpec, verdict: Verdict) -> None:
    """Store a verdict, and update the progress list if one is displayed."""
    _verdicts[spec] = verdict
    if _latest_progress_list is not None:
        _latest_progress_list.update_output()


def show_progress(checks: Mapping[str, str], notebook: Mapping[str, object]) -> None:
    """Display the verdict on each exercise, as a list that updates after every check.

    The build adds this call to the end of each chapter. Only the most recently displayed list
    is updated. Verdicts are stored in the kernel, so a restart resets them.

    Parameters
    ----------
    checks : dict of str to str
        Maps each exercise's title to the name of the variable that holds its `Exercise` or
        `Puzzle`. A variable that is not defined counts as not attempted.
    notebook : dict
        The namespace that contains those variables, usually ``globals()``.

    Returns
    -------
    None
        The list is displayed as the cell's output.

    Examples
    --------
    >>> from helpers import Exercise, show_progress
    >>> check_mse = Exercise.load("mse")
    >>> checks = {"1.1 The mean squared error": "check_mse"}

    In a notebook:

    >>> show_progress(checks, globals())  # doctest: +SKIP
    You have passed 0 of 1 exercises.
    ○ 1.1 The mean squared error
    """
    global _latest_progress_list
    _latest_progress_list = _ProgressList(checks, notebook)
