"""The splitting of frames into one image for each panel."""

import json

import numpy as np
from PIL import Image

from helpers import drag, panels
from helpers.figure import declare
from publish.chapter_runner import run_chapter
from publish.site.state_sampling import iterate_states
from publish.site.tiles import render_frames
from tests.publish.site.utils import FIRST_CHAPTER, sample_two_values


def read_tile(directory, tile):
    with Image.open(directory / f"{tile.name}.webp") as image:
        return np.asarray(image, int)


def test_tiles_reassemble_to_the_notebook_image(tmp_path):
    figure = run_chapter(FIRST_CHAPTER).two_errors
    controls = sample_two_values(figure)
    frames = list(render_frames(figure, controls, tmp_path))
    for state, frame in zip(iterate_states(controls), frames, strict=True):
        expected_image, expected_caption = figure.render(**state)
        left, right = (read_tile(tmp_path, tile) for tile in frame.tiles)
        difference = np.hstack([left, right]) - np.asarray(expected_image)
        assert frame.caption == expected_caption
        assert (np.abs(difference) > 40).mean() < 1e-4
        assert left[:, -1].min() == right[:, 0].min() == 255, "A tile's edge crosses a label."


def test_figure_with_a_shared_legend_is_one_whole_tile(tmp_path):
    @declare(k=[1, 2])
    def figure(left, right, k):
        left.plot([0, k], label="slope" if k == 2 else None)
        drag(right, x="k")

    frames = render_frames(figure, figure.controls, tmp_path)
    for k, frame in zip([1, 2], frames, strict=True):
        (tile,) = frame.tiles
        difference = read_tile(tmp_path, tile) - np.asarray(figure.render(k=k)[0])
        assert (np.abs(difference) > 40).mean() < 1e-4
        (region,) = json.loads(frame.drag_regions_json)
        assert region["panel"] == 0
        assert region["box"][0] > 0.5


def test_alternatives_to_a_shared_legend_are_rendered(tmp_path):
    @declare()
    def with_panel_legend(ax):
        ax.plot([0, 1], label="slope")
        ax.legend()

    @declare()
    @panels("A line")
    def with_direct_label(ax):
        ax.plot([0, 1], label="slope")

    for figure in (with_panel_legend, with_direct_label):
        (frame,) = render_frames(figure, {}, tmp_path)
        assert len(frame.tiles) == 1
