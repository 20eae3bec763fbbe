"""Locate the built chapters: inside an installed wheel, or in the notebooks/ of a clone."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
IS_CLONE = not (PACKAGE_DIRECTORY / "chapters").is_dir()
CHAPTERS_DIRECTORY = (
    PACKAGE_DIRECTORY.parent / "notebooks" if IS_CLONE else PACKAGE_DIRECTORY / "chapters"
)
