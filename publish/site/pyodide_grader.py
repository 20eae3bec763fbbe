"""Grade the code in an exercise's editor. This module runs in the browser, on Pyodide."""

import json
import linecache
from functools import cache

import numpy as np

from justright.exercises.execution import CallResult, capture_call
from justright.exercises.feedback import (
    VERDICT_COLORS,
    Feedback,
    describe_grade,
    describe_missing_function,
    describe_top_level_error,
)
from justright.exercises.grader import Grader, classify_exception
from justright.exercises.spec import ExerciseSpec, SpecKind

SUBMISSION_FILE_NAME = "your code"  # The message of a SyntaxError shows it.


def check(name: str, record: str, code: str) -> str:
    """Execute a learner's code, and grade the function that it defines. The web worker calls this.

    Parameters
    ----------
    name : str
        The name of the function that the exercise asks for.
    record : str
        Python source that defines the solution and the test inputs.
    code : str
        The content of the editor.

    Returns
    -------
    str
        A JSON object with the keys of `serialize_feedback`, and `printed`: the standard output
        of the code's top-level statements.
    """
    namespace: dict[str, object] = {
        "np": np,
        "__name__": "__main__",
        # Code that is pasted from the notebook ends with a call to the checker.
        f"check_{name}": lambda submission: None,
    }
    result = _execute_code(code, namespace)
    submission = namespace.get(name)
    if result.error is not None:
        # A function's globals identify the learner's frames in the traceback.
        user_function = eval("lambda: None", namespace)
        failure_kind = classify_exception(result.error)
        feedback = describe_top_level_error(failure_kind, result.error, user_function)
    elif not callable(submission):
        feedback = describe_missing_function(name)
    else:
        feedback = describe_grade(_get_grader(name, record).grade_submission(submission))
    return json.dumps(serialize_feedback(feedback) | {"printed": result.stdout})


def serialize_feedback(feedback: Feedback) -> dict[str, str]:
    """Return the JSON object that the page displays, and saves in the browser's storage."""
    return {
        "verdict": feedback.verdict.value,
        "advice": feedback.advice,
        "details": feedback.details,
        "colour": VERDICT_COLORS[feedback.verdict],
    }


def _execute_code(code: str, namespace: dict[str, object]) -> CallResult:
    # Tracebacks read source lines from linecache. An entry without an mtime is never invalidated.
    lines = code.splitlines(keepends=True)
    linecache.cache[SUBMISSION_FILE_NAME] = (len(code), None, lines, SUBMISSION_FILE_NAME)
    return capture_call(lambda: exec(compile(code, SUBMISSION_FILE_NAME, "exec"), namespace))


@cache
def _get_grader(name: str, record: str) -> Grader:
    return Grader(ExerciseSpec(name, SpecKind.EXERCISE, record))
