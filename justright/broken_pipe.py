"""Exit without a traceback when the reader of stdout, such as `head`, closes the pipe."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

BROKEN_PIPE_EXIT_CODE = 141  # What a shell reports for a process that SIGPIPE terminated.
BROKEN_PIPE_ERRNOS = (errno.EPIPE, errno.EINVAL)  # Windows reports EINVAL.


@contextmanager
def exit_on_broken_pipe() -> Iterator[None]:
    """Raise SystemExit if stdout is a closed pipe. This is also a decorator."""
    try:
        yield
    except OSError:
        _write_or_exit("\n")  # If this succeeds, the error came from another file or socket.
        raise
    finally:
        _write_or_exit("")  # A flush that fails at interpreter shutdown cannot be caught.


def _write_or_exit(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if error.errno not in BROKEN_PIPE_ERRNOS:
            raise
        # Python flushes stdout again at shutdown, so discard what remains in its buffer.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(BROKEN_PIPE_EXIT_CODE)
