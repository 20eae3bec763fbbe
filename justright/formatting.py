"""Format numbers for captions. This module needs only the standard library."""

from math import floor, isfinite, log10

# Outside this range of magnitudes, positional notation has too many zeros to read.
MIN_POSITIONAL = 1e-5
MAX_POSITIONAL = 1e12
SCALE_WORDS = {10**9: "billion", 10**6: "million"}  # In descending order.


def short(number: float, figures: int = 3) -> str:
    """Format a number for a caption: 0.0123, 1.30, 45,600, 1.38 billion, 4.0e-14.

    Parameters
    ----------
    number : float
        The value. Only zero is written as "0".
    figures : int, default=3
        The number of significant figures. Scientific notation always has two.

    Returns
    -------
    str
        The number, in scientific notation if its magnitude is below 1e-5 or at least 1e12.

    Examples
    --------
    >>> from helpers import short
    >>> short(0.012345), short(45_612), short(1.379e9), short(4e-14)
    ('0.0123', '45,600', '1.38 billion', '4.0e-14')
    """
    if number == 0:
        return "0"
    if not isfinite(number):
        return str(number)
    rounded = float(f"{number:.{figures}g}")
    if not MIN_POSITIONAL <= abs(rounded) < MAX_POSITIONAL:
        return f"{number:.1e}"
    for scale, word in SCALE_WORDS.items():
        if abs(rounded) >= scale:
            return f"{_format_positional(rounded / scale, figures)} {word}"
    return _format_positional(rounded, figures)


def _format_positional(number: float, figures: int) -> str:
    exponent = floor(log10(abs(number)))
    decimal_count = max(0, figures - 1 - exponent)
    return f"{number:,.{decimal_count}f}"
