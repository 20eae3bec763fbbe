"""Write the ZIP archive of the whole project."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hatchling.builders.sdist import SdistBuilder

from publish.lessons import NOTEBOOKS_DIRECTORY, PROJECT_ROOT, get_lesson_names
from publish.specs import SPEC_DIRECTORY, collect_specs

ARCHIVE_NAME = "just-right.zip"
ARCHIVE_ROOT = Path("just-right")  # The top-level directory inside the archive.
WORLD_READABLE_FILE_MODE = 0o100644


def write_project_archive(archive_path: Path) -> None:
    """Archive the files that pyproject.toml lists for the source distribution. It needs no git."""
    lesson_names = get_lesson_names()
    # The site's notebooks come from the lessons, which may be newer than the built specifications.
    spec_directory = SPEC_DIRECTORY.relative_to(NOTEBOOKS_DIRECTORY.parent)
    specs = {spec_directory / f"{spec.name}.toml": spec for spec in collect_specs(lesson_names)}
    with ZipFile(archive_path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path, spec in specs.items():
            entry = ZipInfo((ARCHIVE_ROOT / path).as_posix())
            entry.external_attr = WORLD_READABLE_FILE_MODE << 16  # The default mode is 0o600.
            archive.writestr(entry, spec.to_toml(), ZIP_DEFLATED)
        for path in sorted(_list_source_paths(lesson_names) - specs.keys()):
            archive.write(PROJECT_ROOT / path, ARCHIVE_ROOT / path)


def _list_source_paths(lesson_names: list[str]) -> set[Path]:
    """Return the source distribution's paths, without a user's notebooks such as Untitled.ipynb."""
    included_files = SdistBuilder(str(PROJECT_ROOT)).recurse_included_files()
    paths = {Path(file.relative_path) for file in included_files}
    return {path for path in paths if path.suffix != ".ipynb" or path.stem in lesson_names}
