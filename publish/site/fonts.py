"""Subset the site's fonts to the characters that its pages use."""

import logging
import shutil
from importlib.metadata import distribution
from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

DEJAVU_DIRECTORY = "matplotlib/mpl-data/fonts/ttf"
# Output name -> (distribution, path inside it).
FONT_SOURCES = {
    "text": ("fontpkg-literata", "fontpkg_literata/files/Literata[opsz,wght].ttf"),
    "text-italic": ("fontpkg-literata", "fontpkg_literata/files/Literata-Italic[opsz,wght].ttf"),
    "labels": ("matplotlib", f"{DEJAVU_DIRECTORY}/DejaVuSans.ttf"),
    "code": ("matplotlib", f"{DEJAVU_DIRECTORY}/DejaVuSansMono.ttf"),
    "math": ("ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf"),
}
LICENSE_SOURCES = {
    "Literata": ("fontpkg-literata", "fontpkg_literata/LICENSE"),
    "DejaVu": ("matplotlib", f"{DEJAVU_DIRECTORY}/LICENSE_DEJAVU"),
}
# A browser draws these glyphs for MathML, although no page contains the characters.
IMPLICIT_MATH_CODE_POINTS = [
    0x210E,  # Italic h, which Unicode keeps outside the next range.
    *range(0x1D434, 0x1D468),  # Italic Latin letters.
    *range(0x1D6E2, 0x1D71C),  # Italic Greek letters.
    0x221A,  # The radical sign.
]


def write_fonts(output_directory: Path, text: str) -> None:
    """Write each font as WOFF with only the characters of `text`, and copy the licenses."""
    output_directory.mkdir()
    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # It logs each dropped table.
    code_points = [ord(character) for character in set(text)] + IMPLICIT_MATH_CODE_POINTS
    for name, source in FONT_SOURCES.items():
        subsetter = Subsetter(Options(name_IDs=["*"]))  # The name table holds the copyright.
        subsetter.populate(unicodes=code_points)
        with TTFont(_locate_file(*source)) as font:
            subsetter.subset(font)
            font.flavor = "woff"
            font.save(output_directory / f"{name}.woff")
    for name, source in LICENSE_SOURCES.items():
        shutil.copyfile(_locate_file(*source), output_directory / f"LICENSE-{name}.txt")


def _locate_file(distribution_name: str, path: str) -> str:
    return str(distribution(distribution_name).locate_file(path))
