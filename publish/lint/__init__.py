"""The lesson linter. `python -m publish.lint [LESSON ...]` prints file, line and rule."""
