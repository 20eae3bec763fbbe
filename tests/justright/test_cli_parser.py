"""The parser that `justright` and start.py share."""

from pathlib import Path

import pytest

from justright.cli_parser import CommandParser


@pytest.fixture
def parser():
    return CommandParser("program", "Description.", default_directory=Path("default"))


@pytest.mark.parametrize(
    ("arguments", "command", "directory_name"),
    [
        ("", "open", "default"),
        ("open work", "open", "work"),
        ("progress", "progress", "default"),
        ("progress work", "progress", "work"),
        ("progress --notebook-dir work", "progress", "work"),
    ],
)
def test_directory_argument_overrides_default(parser, arguments, command, directory_name):
    options = parser.parse(arguments.split())
    assert options.command == command
    assert options.directory == Path(directory_name).resolve()


def test_two_directories_are_a_usage_error(parser, capsys):
    with pytest.raises(SystemExit) as exit_info:
        parser.parse(["open", "first", "--notebook-dir", "second"])
    assert exit_info.value.code == 2
    assert "got first and second" in capsys.readouterr().err
