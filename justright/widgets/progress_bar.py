"""A progress bar that is plain HTML, and leaves no output in a saved notebook."""

from collections.abc import Iterator, Sequence
from time import monotonic
from typing import TypeVar

from justright.widgets.outputs import EMPTY_BUNDLE, create_output

UPDATE_INTERVAL_SECONDS = 0.2  # A heuristic: each update is a message to the browser.

StepT = TypeVar("StepT")


def progress_bar(steps: Sequence[StepT]) -> Iterator[StepT]:
    """Iterate over `steps` under a progress bar, which disappears at the end.

    The work runs in the cell, so Kernel → Interrupt Kernel stops it. Pass this function to
    `diagnose` as `progress`, or use it as you would use `tqdm`.

    Parameters
    ----------
    steps : sequence
        The items. It must have a length.

    Yields
    ------
    object
        Each item of `steps`, in order.

    Examples
    --------
    >>> import contextlib, io
    >>> with contextlib.redirect_stdout(io.StringIO()):  # Not needed in a notebook.
    ...     squares = [n**2 for n in progress_bar(range(4))]
    >>> squares
    [0, 1, 4, 9]
    """
    handle = create_output(EMPTY_BUNDLE)
    next_update_time = float("-inf")
    try:
        for completed_count, step in enumerate(steps):
            if handle and monotonic() > next_update_time:
                handle.update(_make_progress_bundle(completed_count, len(steps)), raw=True)
                next_update_time = monotonic() + UPDATE_INTERVAL_SECONDS
            yield step
    finally:
        if handle:  # It is None outside a notebook.
            handle.update(EMPTY_BUNDLE, raw=True)


def _make_progress_bundle(completed_count: int, step_count: int) -> dict[str, str]:
    text = f"Step {completed_count + 1} of {step_count}. To stop: Kernel → Interrupt Kernel."
    bar = f'<progress value="{completed_count}" max="{step_count}"></progress>'
    return {"text/html": f"<label>{bar} {text}</label>", "text/plain": text}
