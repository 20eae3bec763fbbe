"""The HTML of a chapter's page."""

from helpers.figure import declare
from publish.site.chapters import render_chapter
from publish.site.pages import write_pages
from publish.site.player_data import Player
from publish.site.tiles import render_frames
from tests.publish.site.utils import START_PAGE, read_page, sample_two_values


def test_write_pages_escapes_captions(tmp_path, monkeypatch):
    monkeypatch.setattr("publish.site.pages.write_fonts", lambda directory, text: None)  # Slow.
    caption = '</script><b>"$1 & $2"</b>'

    @declare(k=[1, 2])
    def first_figure(ax, k):
        return caption

    chapter = render_chapter(START_PAGE, tmp_path, sampler=sample_two_values)
    frames = list(render_frames(first_figure, first_figure.controls, tmp_path))
    (players,) = filter(None, chapter.players_by_cell.values())
    players[0] = Player.from_frames(first_figure, first_figure.controls, frames)
    write_pages(tmp_path, [chapter], base_url=None, runtime_bytes=0)
    figure_element = read_page(tmp_path, START_PAGE).find_all("figure")[-1]
    assert figure_element.find(role="status").text == caption
    assert not figure_element.find("b")
