"""Format an exception with the line of the user's code that raised it."""

from traceback import FrameSummary, extract_tb, format_exception_only, walk_tb

from justright.errors import InputError


def format_user_exception(error: BaseException, function: object) -> str:
    """Return the error message, and the innermost line from the notebook defining `function`."""
    if isinstance(error, InputError):
        return str(error)
    message = "".join(format_exception_only(error)).strip()
    frame = _find_innermost_frame(error, getattr(function, "__globals__", None))
    if frame is None:
        return message
    return f"{message}\nin {frame.name}(), at line {frame.lineno}:  {frame.line}"


def _find_innermost_frame(error: BaseException, namespace: object) -> FrameSummary | None:
    """Return the last frame of the traceback whose globals are `namespace`."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    innermost_summary = None
    for frame, summary in zip(frames, extract_tb(error.__traceback__), strict=True):
        if frame.f_globals is namespace:
            innermost_summary = summary
    return innermost_summary
