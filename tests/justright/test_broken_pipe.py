"""Commands whose stdout is a pipe with no reader, as after `head` exits."""

import os
import subprocess
import sys

import pytest

import start
from justright.broken_pipe import exit_on_broken_pipe

RUN_START_SCRIPT = """
import sys, start
start.ensure_environment = lambda *_: sys.executable
sys.exit(start.main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("arguments", "is_buffered"),
    [
        ("--help", True),
        ("--help", False),
        ("progress notebooks", True),
        ("progress notebooks", False),
        ("open --version", True),
        ("homework --help", True),
        ("site --help", True),
        ("build 00", True),
        ("bench numerics", True),
    ],
)
def test_command_exits_silently(arguments, is_buffered):
    environment = os.environ | {"PYTHONUNBUFFERED": "" if is_buffered else "1"}
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor, "wb") as pipe:
        result = subprocess.run(
            [sys.executable, "-c", RUN_START_SCRIPT, *arguments.split()],
            stdout=pipe,
            stderr=subprocess.PIPE,
            cwd=start.PROJECT_ROOT,
            env=environment,
        )
    assert (result.returncode, result.stderr) == (141, b"")


def test_broken_pipe_other_than_stdout_propagates():
    with pytest.raises(BrokenPipeError), exit_on_broken_pipe():
        raise BrokenPipeError
