"""Run a chapter, and render the frames of its figures and puzzles: the slow part of the build."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from justright.live.figure import LiveFigure
from publish.build import execute_lesson
from publish.chapter_runner import run_chapter
from publish.editions import Edition
from publish.exercises import PuzzleSource
from publish.guide_positions import read_guide_positions
from publish.lessons import (
    NOTEBOOKS_DIRECTORY,
    get_cell_tags,
    read_numbered_exercises,
    read_source_cells,
)
from publish.notebook_layout import make_notebook
from publish.site.exercises import PUZZLE_CASE_COUNT, CodeExercise, PuzzleExercise
from publish.site.player_data import Player
from publish.site.state_sampling import ControlValues, Position, count_states, sample_controls
from publish.site.tiles import render_frames
from publish.slider_positions import find_slider_positions

Sampler = Callable[[LiveFigure, list[Position]], ControlValues]
ProgressCallback = Callable[[float], object]


@dataclass(frozen=True)
class RenderedChapter:
    """The input of a chapter's page and of its downloadable notebook."""

    name: str
    notebook: NotebookNode
    site_notebook: NotebookNode  # The site's edition, with the outputs of `notebook`.
    players_by_cell: dict[str, list[Player]]
    exercises_by_cell: dict[str, CodeExercise | PuzzleExercise]

    @property
    def players_by_name(self) -> dict[str, Player]:
        """The player of each figure, by the name of its function."""
        return {
            player.name: player for players in self.players_by_cell.values() for player in players
        }


def render_chapter(
    name: str,
    site_directory: Path,
    report_progress: ProgressCallback = lambda fraction: None,
    sampler: Sampler = sample_controls,
    case_count: int = PUZZLE_CASE_COUNT,
) -> RenderedChapter:
    """Run a lesson, and write its frames to `site_directory`/frames/`name`.

    Parameters
    ----------
    name : str
        The name of the lesson.
    site_directory : Path
        The root of the site.
    report_progress : callable
        Called after each frame, with that frame's fraction of the chapter.
    sampler : callable
        Selects the control values to render, given a figure and its required positions.
    case_count : int
        The number of cases to render for a puzzle.
    """
    frame_directory = site_directory / "frames" / name
    frame_directory.mkdir(parents=True)
    site_notebook = make_notebook(name, Edition.SITE)
    notebook = _load_executed_notebook(name)
    outputs_by_cell = {cell.id: cell.get("outputs") for cell in notebook.cells}
    notebook_figures_by_cell = run_chapter(name).figures_by_cell

    code_cells = [cell for cell in site_notebook.cells if cell.cell_type == "code"]
    figures_by_cell = {}
    for cell in code_cells:
        if cell.id not in outputs_by_cell or cell.id not in notebook_figures_by_cell:
            raise RuntimeError(
                f"lessons/{name}.md has a code cell that only the site's edition contains, "
                "or the file changed during the build."
            )
        cell.outputs = outputs_by_cell[cell.id]
        figures_by_cell[cell.id] = notebook_figures_by_cell[cell.id]

    players_by_cell = _render_players(
        name, figures_by_cell, frame_directory, sampler, report_progress
    )
    exercises_by_cell = _prepare_exercises(name, code_cells, frame_directory, case_count)
    return RenderedChapter(name, notebook, site_notebook, players_by_cell, exercises_by_cell)


def find_required_positions(lesson_name: str, figure: LiveFigure) -> list[Position]:
    """Return the positions of `figure` that the teaching guide or the lesson's text names.

    A section refers to the figures that it defines. If it names a position that none of those
    has, it also refers to every figure that has that position.
    """
    required_positions = list(read_guide_positions().get((lesson_name, figure.name), []))
    cells = read_source_cells(lesson_name, edition=Edition.SITE)
    lesson_text = "\n".join(cell.source for cell in cells)
    chapter_figures = run_chapter(lesson_name).figures
    for section in lesson_text.split("\n## "):
        section_figures = [other for other in chapter_figures if f"\ndef {other.name}(" in section]
        positions = find_slider_positions(section)
        unmatched_positions = [
            position
            for position in positions
            if not any(_has_position(other, position) for other in section_figures)
        ]
        is_referenced = any(_has_position(figure, position) for position in unmatched_positions)
        if figure in section_figures or is_referenced:
            required_positions += positions
    return required_positions


def _has_position(figure: LiveFigure, position: Position) -> bool:
    control_name, value = position
    return value in figure.controls.get(control_name, [])


def _render_players(
    lesson_name: str,
    figures_by_cell: dict[str, list[LiveFigure]],
    frame_directory: Path,
    sampler: Sampler,
    report_progress: ProgressCallback,
) -> dict[str, list[Player]]:
    sampled_controls = {}
    for figures in figures_by_cell.values():
        for figure in figures:
            sampled_controls[figure] = sampler(figure, find_required_positions(lesson_name, figure))
    frame_count = sum(count_states(controls) for controls in sampled_controls.values())
    if frame_count == 0:
        report_progress(1)

    def render_player(figure: LiveFigure) -> Player:
        if figure.get_sandbox() is not None:
            raise ValueError(f"A sandbox needs a kernel. Put {figure.name} inside <notebook>.")
        frames = []
        for frame in render_frames(figure, sampled_controls[figure], frame_directory):
            frames.append(frame)
            report_progress(1 / frame_count)
        return Player.from_frames(figure, sampled_controls[figure], frames)

    return {
        cell_id: [render_player(figure) for figure in figures]
        for cell_id, figures in figures_by_cell.items()
    }


def _prepare_exercises(
    lesson_name: str, code_cells: list[NotebookNode], frame_directory: Path, case_count: int
) -> dict[str, CodeExercise | PuzzleExercise]:
    stub_cells = [cell for cell in code_cells if "exercise" in get_cell_tags(cell)]
    sources = read_numbered_exercises(lesson_name, Edition.SITE).values()
    exercises: dict[str, CodeExercise | PuzzleExercise] = {}
    for cell, source in zip(stub_cells, sources, strict=True):
        if isinstance(source, PuzzleSource):
            exercises[cell.id] = PuzzleExercise.from_source(source, frame_directory, case_count)
        else:
            exercises[cell.id] = CodeExercise.from_source(source)
    return exercises


def _load_executed_notebook(name: str) -> NotebookNode:
    """Read the built notebook, or execute the lesson if it has changed since that build."""
    path = NOTEBOOKS_DIRECTORY / f"{name}.ipynb"
    if path.exists():
        saved_notebook: NotebookNode = nbformat.read(path, as_version=4)
        if _get_cell_signatures(saved_notebook) == _get_cell_signatures(make_notebook(name)):
            return saved_notebook
    return execute_lesson(name)


def _get_cell_signatures(notebook: NotebookNode) -> list[tuple[str, NotebookNode]]:
    """Return each cell's source and metadata."""
    return [(cell.source, cell.metadata) for cell in notebook.cells]
