"""Call a learner's code, and capture its return value, exception and standard output."""

import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from io import StringIO

Function = Callable[..., object]

# Both limits are heuristics, in characters. Output beyond the first suggests an infinite loop.
MAX_OUTPUT_LENGTH = 1_000_000
MAX_REPORTED_OUTPUT_LENGTH = 500


class OutputLimitExceeded(BaseException):
    """The code printed more than `MAX_OUTPUT_LENGTH` characters.

    It derives from BaseException, so that a learner's ``except Exception`` does not catch it.
    """


@dataclass(frozen=True)
class CallResult:
    """The result of one call.

    Attributes
    ----------
    value : object
        The return value, or None if the call raised.
    error : BaseException or None
        The exception that the call raised.
    stdout : str
        The printed text, stripped and truncated to `MAX_REPORTED_OUTPUT_LENGTH`.
    """

    value: object
    error: BaseException | None
    stdout: str


class _BoundedBuffer(StringIO):
    def write(self, text: str) -> int:
        if self.tell() > MAX_OUTPUT_LENGTH:
            raise OutputLimitExceeded("It prints without end. Does a loop never stop?")
        return super().write(text)


def capture_call(callback: Callable[[], object]) -> CallResult:
    """Call `callback` with warnings suppressed. KeyboardInterrupt and SystemExit propagate."""
    value = None
    error = None
    buffer = _BoundedBuffer()
    with redirect_stdout(buffer), warnings.catch_warnings(action="ignore"):
        try:
            value = callback()
        except (Exception, OutputLimitExceeded) as raised_error:
            error = raised_error
    stdout = buffer.getvalue().strip()
    return CallResult(value, error, stdout[:MAX_REPORTED_OUTPUT_LENGTH])


def unwrap_figure(function: Function) -> Function:
    """Return the function that a live figure wraps. Return any other callable unchanged."""
    return getattr(function, "function", function)
