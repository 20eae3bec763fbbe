"""The base class of `Exercise` and `Puzzle`, which connects a checker to the notebook."""

from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

from justright.exercises.checker_calls import find_called_checkers
from justright.exercises.feedback import Feedback, make_feedback_bundle
from justright.exercises.progress import get_verdict, set_verdict
from justright.exercises.spec import ExerciseSpec
from justright.exercises.verdict import Verdict, get_progress_verdict

_specs_checked_in_current_cell: set[ExerciseSpec] = set()


class Checker:
    """Displays the feedback on one exercise or puzzle, and stores its verdict.

    Parameters
    ----------
    spec : ExerciseSpec
        The exercise or puzzle.
    """

    def __init__(self, spec: ExerciseSpec) -> None:
        self.spec = spec
        _register_cell_error_hook()

    @property
    def verdict(self) -> Verdict:
        """The verdict that the progress list shows."""
        return get_verdict(self.spec)

    def _report_feedback(self, feedback: Feedback) -> None:
        """Display `feedback` under the current cell, and update the progress list."""
        display(make_feedback_bundle(feedback), raw=True)
        _specs_checked_in_current_cell.add(self.spec)
        set_verdict(self.spec, get_progress_verdict(feedback.verdict))


def _register_cell_error_hook() -> None:
    shell = get_ipython()
    if shell is not None and _record_cell_error not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _record_cell_error)


def _record_cell_error(result: ExecutionResult | None) -> None:
    """Store INCORRECT for each checker whose cell raised before the checker gave a verdict."""
    checked_specs = set(_specs_checked_in_current_cell)
    _specs_checked_in_current_cell.clear()
    if result is None or result.info is None or result.success:
        return
    for name in find_called_checkers(result.info.raw_cell):
        checker = get_ipython().user_ns.get(name)
        if isinstance(checker, Checker) and checker.spec not in checked_specs:
            set_verdict(checker.spec, Verdict.INCORRECT)
