"""Exceptions that a notebook shows without a traceback."""


class InputError(ValueError):
    """An error that the user must correct, and that its message explains in full."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython shows instead of the traceback."""
        return str(self).splitlines()
