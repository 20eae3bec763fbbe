"""Write the site's HTML pages, with their script, style sheet and fonts."""

import re
import string
from dataclasses import dataclass
from html import unescape
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from jinja2 import FileSystemLoader
from nbconvert import TemplateExporter
from nbconvert.preprocessors import CoalesceStreamsPreprocessor, TagRemovePreprocessor
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from justright.exercises.verdict import Verdict
from publish.site.base_url import BaseUrl
from publish.site.chapters import RenderedChapter
from publish.site.fonts import write_fonts
from publish.site.glossary import GLOSSARY_NAME, Term, add_letter_index, add_term_buttons
from publish.site.markdown_html import normalize_html, render_markdown
from publish.site.outline import Outline, read_chapter_questions, read_outline
from publish.site.player_data import Player
from publish.site.project_archive import ARCHIVE_NAME

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
FIGURE_IMAGE_PATTERN = re.compile(r"!\[(?P<alt_text>[^\]]*)\]\(attachment:(?P<name>\w+)\.png\)")

ASSET_DIRECTORY = Path(__file__).parent / "assets"
# One file of each type, so that a slow connection loads all of it or none.
SOURCES_BY_ASSET: dict[str, list[Traversable]] = {
    "book.js": [ASSET_DIRECTORY / "book.bundle.js"],
    "book.css": [
        files("justright.widgets") / "browser" / "handles.css",
        ASSET_DIRECTORY / "book.css",
        ASSET_DIRECTORY / "player.css",
        ASSET_DIRECTORY / "tasks.css",
    ],
}


@dataclass(frozen=True)
class FigureImage:
    """An image of a figure inside a Markdown cell, such as a chapter's opening picture."""

    figure_name: str
    alt_text: str
    markdown_before: str
    markdown_after: str


def write_pages(
    site_directory: Path,
    chapters: list[RenderedChapter],
    base_url: BaseUrl | None,
    runtime_bytes: int,
) -> None:
    """Write the pages and their assets. `runtime_bytes` is 0 if the site has no Pyodide."""
    exporter = _create_exporter()
    exporter.environment.globals |= {
        "base_url": base_url,
        "runtime_megabytes": round(runtime_bytes / 1e6),
        "has_glossary": any(chapter.name == GLOSSARY_NAME for chapter in chapters),
        "archive_name": ARCHIVE_NAME,
        "correct_verdict": Verdict.CORRECT,
    }
    pages = _render_pages(exporter, chapters)
    for name, html in pages.items():
        (site_directory / f"{name}.html").write_text(html, encoding="utf-8", newline="\n")

    displayed_texts = [string.printable, *map(unescape, pages.values()), *_list_captions(chapters)]
    _write_assets(site_directory / "assets", displayed_texts)
    (site_directory / ".nojekyll").touch()  # GitHub Pages then serves the files unprocessed.


def _render_pages(exporter: TemplateExporter, chapters: list[RenderedChapter]) -> dict[str, str]:
    """Return the HTML of the index and of each chapter, by page name."""
    outlines = [read_outline(chapter.name) for chapter in chapters]
    index_html = exporter.environment.get_template("index.html.j2").render(
        outlines=outlines,
        questions=read_chapter_questions(),
        opening_players={chapter.name: _get_opening_player(chapter) for chapter in chapters},
    )
    pages = {"index": index_html}
    for index, chapter in enumerate(chapters):
        body, terms = _render_body(exporter, chapter)
        pages[chapter.name] = exporter.environment.get_template("chapter.html.j2").render(
            body=body,
            terms=terms,
            outline=outlines[index],
            previous_page=_get_outline(outlines, index - 1),
            next_page=_get_outline(outlines, index + 1),
        )
    return pages


def _get_outline(outlines: list[Outline], index: int) -> Outline | None:
    return outlines[index] if 0 <= index < len(outlines) else None


def _render_body(exporter: TemplateExporter, chapter: RenderedChapter) -> tuple[str, list[Term]]:
    """Return the HTML of the chapter's cells, and the terms that need a popover."""
    body, _ = exporter.from_notebook_node(chapter.site_notebook, {"chapter": chapter})
    if chapter.name == GLOSSARY_NAME:
        return add_letter_index(body), []
    return add_term_buttons(body, chapter.name)


def _list_captions(chapters: list[RenderedChapter]) -> list[str]:
    captions: list[str] = []
    for chapter in chapters:
        for player in chapter.players_by_name.values():
            captions.extend(frame.caption for frame in player.frames)
    return captions


def _write_assets(output_directory: Path, displayed_texts: list[str]) -> None:
    """Write the script and the style sheet, and fonts that cover their text and the pages'."""
    output_directory.mkdir()
    asset_texts = []
    for name, source_paths in SOURCES_BY_ASSET.items():
        text = "\n".join(path.read_text("utf-8") for path in source_paths)
        (output_directory / name).write_text(text, encoding="utf-8", newline="\n")
        asset_texts.append(text)
    write_fonts(output_directory / "fonts", "".join([*displayed_texts, *asset_texts]))


def _get_opening_player(chapter: RenderedChapter) -> Player | None:
    image = _find_figure_image(chapter.site_notebook.cells[0].source)
    return chapter.players_by_name[image.figure_name] if image else None


def _find_figure_image(markdown: str) -> FigureImage | None:
    match = FIGURE_IMAGE_PATTERN.search(markdown)
    if not match:
        return None
    return FigureImage(
        figure_name=match["name"],
        alt_text=match["alt_text"],
        markdown_before=markdown[: match.start()],
        markdown_after=markdown[match.end() :],
    )


def _highlight_python(code: str) -> str:
    return normalize_html(highlight(code, PythonLexer(), HtmlFormatter()))


def _create_exporter() -> TemplateExporter:
    exporter = TemplateExporter(
        template_file="cells.html.j2",
        extra_loaders=[FileSystemLoader(TEMPLATE_DIRECTORY)],
        filters={
            "render_markdown": render_markdown,
            "normalize_html": normalize_html,
            "highlight_python": _highlight_python,
            "find_figure_image": _find_figure_image,
        },
    )
    exporter.register_preprocessor(CoalesceStreamsPreprocessor, enabled=True)
    exporter.register_preprocessor(
        TagRemovePreprocessor(remove_cell_tags={"notebook-only"}),
        enabled=True,
    )
    exporter.environment.autoescape = True
    exporter.environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return exporter
