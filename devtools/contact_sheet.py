"""Render each figure of some lessons at its default and at both ends, for visual review."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from devtools.figure_states import get_end_states
from publish.chapter_runner import run_chapter
from publish.generated_files import OutputError, install_files
from publish.lessons import select_lesson_names

# In pixels.
CAPTION_HEIGHT = 40
CAPTION_MARGIN = 10
CAPTION_FONT_SIZE = 15


def write_contact_sheets(output_directory: Path, lessons: list[str]) -> None:
    """Write two PNG files for each figure, or exit if an edited file would be replaced."""
    with TemporaryDirectory() as temporary_directory:
        staging_directory = Path(temporary_directory, "sheets")
        staging_directory.mkdir()
        _render_sheets(staging_directory, lessons)
        try:
            install_files(staging_directory, output_directory, delete_stale=False)
        except OutputError as error:
            sys.exit(str(error))


def _render_sheets(directory: Path, lessons: list[str]) -> None:
    for name in select_lesson_names(lessons):
        for figure in run_chapter(name).figures:
            frames = [figure.render()]
            if figure.controls:
                frames += [figure.render(**state) for state in get_end_states(figure)]
            stem = f"{name[:2]}_{figure.name}"
            default_image, _ = frames[0]
            default_image.save(directory / f"{stem}.png")
            _stack_frames(frames).save(directory / f"{stem}_ends.png")


def _stack_frames(frames: list[tuple[Image.Image, str]]) -> Image.Image:
    width, image_height = frames[0][0].size
    row_height = image_height + CAPTION_HEIGHT
    sheet = Image.new("RGB", (width, row_height * len(frames)), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), CAPTION_FONT_SIZE)
    for index, (image, caption) in enumerate(frames):
        top = index * row_height
        sheet.paste(image, (0, top))
        caption_position = CAPTION_MARGIN, top + image_height + CAPTION_MARGIN
        ImageDraw.Draw(sheet).text(caption_position, caption, "black", font)
    return sheet


def main() -> None:
    """Parse the command line, and write the sheets."""
    parser = argparse.ArgumentParser(prog="python -m devtools.contact_sheet", description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("lessons", nargs="*", help="prefixes such as 03; default: all lessons")
    arguments = parser.parse_args()
    write_contact_sheets(arguments.output_directory, arguments.lessons)


if __name__ == "__main__":
    main()
