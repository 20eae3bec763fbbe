"""The argument parser of `justright` and start.py, which adds its own subcommands.

This module needs only the standard library, so that start.py can parse before it installs.
"""

import re
import tomllib
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from justright.paths import IS_CLONE, PACKAGE_DIRECTORY

DEFAULT_COMMAND = "open"
DEFAULT_DIRECTORY = Path("my-notebooks")
HELP_OPTIONS = ("-h", "--help")
JUPYTER_OPTION_WITH_VALUE = re.compile(
    r"--(port|port-retries|ip|browser|config|log-level|\w+\.\w+)"
)


class _ArgumentParser(ArgumentParser):
    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)  # argparse would suppress BrokenPipeError.


class CommandParser:
    """An argparse parser with the subcommands `open` (the default) and `progress`.

    Parameters
    ----------
    program : str
        The name of the program in usage messages.
    description : str
        The first paragraph of `--help`.
    default_directory : Path
        The notebook directory if the command line names none.
    """

    def __init__(
        self, program: str, description: str, default_directory: Path = DEFAULT_DIRECTORY
    ) -> None:
        self._default_directory = default_directory
        self._parser = _ArgumentParser(
            prog=program, description=description, formatter_class=RawDescriptionHelpFormatter
        )
        self._subparsers = self._parser.add_subparsers(title="commands", metavar="COMMAND")
        open_parser = self._add_open_command()
        self._add_progress_command()
        self._parser.epilog = (
            f"`{program} COMMAND --help` describes a command. "
            f"The default is {DEFAULT_COMMAND}:\n\n{open_parser.format_usage()}"
        )

    def add_command(
        self, name: str, summary: str, forwards_to: str | None = None
    ) -> ArgumentParser:
        """Add a subcommand. `forwards_to` names the program that receives unknown arguments."""
        parser = self._subparsers.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        parser.set_defaults(command=name, forwards_to=forwards_to)
        if forwards_to:
            parser.epilog = f"Other arguments are passed to {forwards_to}."
        return parser

    def has_command(self, name: str) -> bool:
        """Return whether `name` is a subcommand."""
        return name in self._subparsers.choices

    def parse(self, argv: list[str]) -> Namespace:
        """Parse a command line, or exit after `--help`, `--version` or a usage error.

        The result has the options of the subcommand, and its name as `command`. If the
        subcommand forwards arguments, they are in `forwarded_arguments`.
        """
        if not argv or (argv[0].startswith("-") and argv[0] not in HELP_OPTIONS):
            argv = [DEFAULT_COMMAND, *argv]
        command, *arguments = argv
        if not self.has_command(command):
            self._parser.parse_args([command])  # Exits with the help, or with "invalid choice".

        # The subparser is called directly: argparse cannot intermix options and positional
        # arguments through the parent parser.
        parser = self._subparsers.choices[command]
        if command == "open":
            arguments = _join_jupyter_option_values(arguments)
        if parser.get_default("forwards_to"):
            options, forwarded_arguments = parser.parse_known_args(arguments)
            options.forwarded_arguments = forwarded_arguments
        else:
            options = parser.parse_intermixed_args(arguments)
        if "notebook_dir" in options:
            options.directory = self._resolve_directory(parser, options)
        return options

    def _add_open_command(self) -> ArgumentParser:
        parser = self.add_command(
            "open", "Copy the missing chapters, and open JupyterLab.", forwards_to="JupyterLab"
        )
        parser.description = (
            "Copy the chapters that DIRECTORY lacks, and open JupyterLab there. "
            "To get a fresh copy of a chapter, rename yours and run this again."
        )
        _add_directory_arguments(parser)
        parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
        parser.add_argument("--version", action="version", version=f"justright {_get_version()}")
        return parser

    def _add_progress_command(self) -> None:
        parser = self.add_command("progress", "List the exercises that you have passed.")
        _add_directory_arguments(parser)

    def _resolve_directory(self, parser: ArgumentParser, options: Namespace) -> Path:
        if options.directory and options.notebook_dir:
            parser.error(
                "give DIRECTORY or --notebook-dir, not both; "
                f"got {options.directory} and {options.notebook_dir}"
            )
        directory = options.directory or options.notebook_dir or self._default_directory
        return Path(directory).expanduser().resolve()


def _add_directory_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "directory",
        nargs="?",
        metavar="DIRECTORY",
        help=f"the directory of your notebooks (default: {DEFAULT_DIRECTORY})",
    )
    parser.add_argument(
        "--notebook-dir",
        "--ServerApp.root_dir",
        metavar="DIRECTORY",
        help="Jupyter's names for DIRECTORY",
    )


def _join_jupyter_option_values(arguments: list[str]) -> list[str]:
    """Rewrite `--port 9000` as `--port=9000`, so that 9000 is not parsed as DIRECTORY."""
    joined_arguments: list[str] = []
    for argument in arguments:
        if joined_arguments and JUPYTER_OPTION_WITH_VALUE.fullmatch(joined_arguments[-1]):
            joined_arguments[-1] += f"={argument}"
        else:
            joined_arguments.append(argument)
    return joined_arguments


def _get_version() -> str:
    if not IS_CLONE:
        return version("justright")
    pyproject = tomllib.loads((PACKAGE_DIRECTORY.parent / "pyproject.toml").read_text("utf-8"))
    return str(pyproject["project"]["version"])
