"""The `justright` command, and the subcommands `open` and `progress` that start.py shares."""

import os
import sys
from argparse import Namespace
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path

from justright.atomic_files import create_file
from justright.broken_pipe import exit_on_broken_pipe
from justright.cli_parser import DEFAULT_COMMAND, CommandParser
from justright.exercises.saved_progress import format_progress_report
from justright.paths import CHAPTERS_DIRECTORY, PACKAGE_DIRECTORY
from justright.server.jupyterlab_launcher import launch_jupyterlab


@exit_on_broken_pipe()
def main(argv: list[str] | None = None) -> None:
    """Run the `justright` command. `argv` defaults to the arguments of this process."""
    if argv is None:
        argv = sys.argv[1:]
    parser = CommandParser("justright", "Work on your own copy of the Just Right chapters.")
    if argv and not argv[0].startswith("-") and not parser.has_command(argv[0]):
        argv = [DEFAULT_COMMAND, *argv]  # The form `justright DIRECTORY`.
    options = parser.parse(argv)
    replace_unencodable_output()
    run_learner_command(options)


def replace_unencodable_output() -> None:
    """Print "?" for characters outside stdout's encoding, such as ✓ in a pipe on Windows."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def run_learner_command(options: Namespace) -> None:
    """Run `open` or `progress`, with options from `CommandParser.parse`."""
    if options.command == "progress":
        print(format_progress_report(options.directory))
        return
    _prepare_directory(options.directory)
    if not options.copy_only:
        launch_jupyterlab(options.directory, options.forwarded_arguments)


def copy_chapters(directory: Path) -> tuple[list[str], list[str]]:
    """Copy the chapters that `directory` lacks, and return the copied and the existing names."""
    directory.mkdir(parents=True, exist_ok=True)
    chapter_names = sorted(path.name for path in CHAPTERS_DIRECTORY.glob("*.ipynb"))
    copied_names = []
    for name in chapter_names:
        if not os.path.lexists(directory / name):
            with suppress(FileExistsError):  # Another process created it after the check.
                create_file(directory / name, (CHAPTERS_DIRECTORY / name).read_bytes())
                copied_names.append(name)
    existing_names = [name for name in chapter_names if name not in copied_names]
    return copied_names, existing_names


def _prepare_directory(directory: Path) -> None:
    """Copy the chapters and print a summary, or exit with an error message."""
    try:
        copied_names, existing_names = copy_chapters(directory)
    except OSError as error:
        sys.exit(f"Cannot copy the chapters to {directory}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to copy the rest.")
    print(f"Your notebooks are in {directory}")
    if copied_names:
        print(f"Copied: {', '.join(copied_names)}", flush=True)
    if existing_names:
        print(f"Kept your own: {', '.join(existing_names)}", flush=True)

    shadowing_path = _find_module_shadowing_helpers(directory)
    if shadowing_path:
        sys.exit(
            f"{shadowing_path} shadows Just Right's `helpers` package, so the chapters would fail "
            "to import it. Rename your module, for example to my_helpers, and run this again."
        )


def _find_module_shadowing_helpers(directory: Path) -> Path | None:
    """Return the user's own `helpers` module. A kernel searches its notebook's directory first."""
    if directory == PACKAGE_DIRECTORY.parent:
        return None
    for path in (directory / "helpers.py", directory / "helpers" / "__init__.py"):
        if path.is_file():
            return path
    return None
