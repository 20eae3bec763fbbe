"""Decide which exercise a cell belongs to, identically in the kernel and in a saved notebook."""

import re


def find_called_checkers(source: str) -> set[str]:
    """Find the checkers that a cell calls.

    Parameters
    ----------
    source : str
        The code of the cell. It is not parsed, since it may have a syntax error.

    Returns
    -------
    set of str
        The called names that start with ``check_``.
    """
    return set(re.findall(r"\b(check_\w+) *\(", source))
