"""Render the chapters in a process pool, then write the site's pages and downloads."""

import os
from concurrent.futures import Future, ProcessPoolExecutor, wait
from multiprocessing import active_children, get_context
from pathlib import Path
from queue import Queue

from tqdm import tqdm

from publish.site.base_url import BaseUrl
from publish.site.chapters import RenderedChapter, render_chapter
from publish.site.downloads import write_downloads
from publish.site.pages import write_pages
from publish.site.runtime import write_runtime
from publish.site.staging import stage_site

PROGRESS_BAR_FORMAT = "Drawing frames {percentage:3.0f}% |{bar}| {elapsed}, about {remaining} left"
POLL_INTERVAL_SECONDS = 0.5


def build_site(
    site_directory: Path,
    lesson_names: list[str],
    base_url: BaseUrl | None,
    runtime_directory: Path | None,
) -> None:
    """Build the site, and replace the files that the previous build generated.

    Parameters
    ----------
    site_directory : Path
        The output directory. It is unchanged if the build fails.
    lesson_names : list of str
        The lessons to include.
    base_url : BaseUrl or None
        Where the site will be served.
    runtime_directory : Path or None
        The directory that holds Pyodide. With None, every exercise links to its notebook.
    """
    with stage_site(site_directory, lesson_names) as staging_directory:
        chapters = _render_chapters(staging_directory, lesson_names)
        write_site(staging_directory, chapters, base_url, runtime_directory)


def write_site(
    site_directory: Path,
    chapters: list[RenderedChapter],
    base_url: BaseUrl | None,
    runtime_directory: Path | None,
) -> None:
    """Write everything except the frames, which `render_chapter` has written."""
    runtime_bytes = 0
    if runtime_directory:
        runtime_bytes = write_runtime(site_directory / "python", runtime_directory)
    write_pages(site_directory, chapters, base_url, runtime_bytes)
    notebooks = {chapter.name: chapter.notebook for chapter in chapters}
    write_downloads(site_directory, notebooks, base_url)


def _render_chapters(site_directory: Path, lesson_names: list[str]) -> list[RenderedChapter]:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # The pool already has a process for each core.
    context = get_context("spawn")  # Forking a multithreaded process can deadlock.
    process_count = min(len(lesson_names), os.cpu_count() or 1)
    with context.Manager() as manager, ProcessPoolExecutor(process_count, context) as pool:
        progress_queue: Queue[float] = manager.Queue()
        other_processes = set(active_children())
        try:
            futures = [
                pool.submit(render_chapter, name, site_directory, progress_queue.put)
                for name in lesson_names
            ]
            _wait_with_progress_bar(futures, progress_queue)
        except BaseException:
            # Otherwise the pool would wait for chapters whose frames are about to be deleted.
            for process in set(active_children()) - other_processes:
                process.terminate()
            raise
    return [future.result() for future in futures]


def _wait_with_progress_bar(
    futures: list[Future[RenderedChapter]], progress_queue: Queue[float]
) -> None:
    """Wait for `futures`, and raise the first exception. The queue has fractions of a chapter."""
    pending = set(futures)
    with tqdm(total=len(futures), bar_format=PROGRESS_BAR_FORMAT, smoothing=0) as progress_bar:
        while pending:
            done, pending = wait(pending, timeout=POLL_INTERVAL_SECONDS)
            for future in done:
                future.result()
            increment = sum(progress_queue.get() for _ in range(progress_queue.qsize()))
            # Rounding errors must not push the bar past its total.
            progress_bar.update(min(increment, progress_bar.total - progress_bar.n))
