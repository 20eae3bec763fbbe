"""The parts of the main test suite that run again on another platform."""

from publish.lessons import PROJECT_ROOT

# Glob patterns, relative to tests/.
COLAB_PATTERNS = [
    "claims",
    "helpers/diagnosis",
    "justright/widgets/test_*picker*.py",
    "lessons/test_exercise*.py",
    "lessons/test_figure*.py",
]
HOMEWORK_PATTERN = "publish/test_homework*.py"
WINDOWS_PATTERNS = [
    "helpers/test_init*.py",
    "justright/bootstrap",
    "justright/cache",
    "justright/tables",
    "justright/test_cli*.py",
    "publish/lint",
    "publish/test_build*.py",
    "publish/test_*guide*.py",
    HOMEWORK_PATTERN,
]

# Parts of test names, for pytest's -k option.
SYMLINK_TEST = "unmanaged_venv"  # Wine 8 creates no symbolic links.
SOCKET_OPTION_TEST = "tcp_nodelay"  # Wine 8 lacks an option of websocket-client.
NBGRADER_TEST = "nbgrader_releases_grades_and_exports_the_course"


def find_test_paths(patterns):
    """Return the matching paths, relative to the project. Every pattern must match."""
    paths = []
    for pattern in patterns:
        matches = sorted((PROJECT_ROOT / "tests").glob(pattern))
        assert matches, f"No path matches tests/{pattern}."
        paths.extend(path.relative_to(PROJECT_ROOT).as_posix() for path in matches)
    return paths
