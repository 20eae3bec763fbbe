"""The `site` command: resolve its options, run the build, and print a summary."""

import signal
import sys
from pathlib import Path
from subprocess import CalledProcessError

from publish.generated_files import OutputError, read_manifest
from publish.lessons import PROJECT_ROOT, select_lesson_names
from publish.site.base_url import BaseUrl, find_base_url
from publish.site.builder import build_site
from publish.site.runtime import download_runtime
from publish.site.staging import choose_output_directory

SITE_DIRECTORY = PROJECT_ROOT / "site"


def run_site_command(lessons: list[str], address: str | None) -> None:
    """Build the site in `SITE_DIRECTORY`.

    Parameters
    ----------
    lessons : list of str
        Prefixes of the lessons to build, such as "03". An empty list selects every lesson.
    address : str or None
        The base URL of the site. With None, it is derived from the git remote.

    Raises
    ------
    ValueError
        If `address` is invalid (an `InputError`), or a lesson has content that the site
        cannot show.
    SystemExit
        If no lesson matches, a download fails, a user's file would be lost, or the build is
        interrupted.
    """
    lesson_names = select_lesson_names(lessons)
    base_url = find_base_url(address)
    try:
        runtime_directory = download_runtime()
    except CalledProcessError:
        sys.exit("The download of Pyodide or numpy failed. The first build needs the internet.")

    output_directory = choose_output_directory(SITE_DIRECTORY, lesson_names)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl-C.
    try:
        build_site(output_directory, lesson_names, base_url, runtime_directory)
    except OutputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(f"The build of {output_directory} was interrupted.")
    _print_summary(output_directory, base_url, has_runtime=runtime_directory is not None)


def _print_summary(output_directory: Path, base_url: BaseUrl | None, has_runtime: bool) -> None:
    if output_directory != SITE_DIRECTORY:
        print(
            "site/ holds the other lessons too, "
            f"so this partial build is in {output_directory.name}/."
        )
    sizes = [(output_directory / path).stat().st_size for path in read_manifest(output_directory)]
    index_path = output_directory / "index.html"
    print(f"Open {index_path} ({len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB).")
    if base_url:
        print(f"Its notebooks install Just Right from {base_url.url}, so publish it there.")
    else:
        print("Its notebooks need the project's download. With --address, they would run alone.")
    if not has_runtime:
        print("Its exercises link to the notebooks. To check them in the page, install npm.")
