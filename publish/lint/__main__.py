"""Lint the lessons, and exit with status 1 if any rule is violated."""

import argparse
import sys

from publish.lessons import select_lesson_names
from publish.lint.linter import lint_lesson


def main() -> None:
    """Print each violation as `FILE:LINE: RULE: MESSAGE`."""
    parser = argparse.ArgumentParser(prog="python -m publish.lint", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="prefixes such as 03; default: all lessons")
    names = select_lesson_names(parser.parse_args().lessons)
    violations = [violation for name in names for violation in lint_lesson(name)]
    for violation in violations:
        print(violation)
    sys.exit(1 if violations else 0)


if __name__ == "__main__":
    main()
