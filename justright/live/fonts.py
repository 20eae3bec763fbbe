"""Find fallback fonts, so that a figure can show text in any script."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

REGULAR_FONT_WEIGHT = 400  # As in CSS.


def as_text(name: object, max_length: int = 32) -> str:
    r"""Make a name safe to draw: one short line that matplotlib never parses as a formula.

    Parameters
    ----------
    name : object
        A column name, a class label or any other value. It is converted with `str`.
    max_length : int, default=32
        A longer name is truncated to this many characters, the last of which is "…".

    Returns
    -------
    str
        The name, with each run of whitespace as one space and each "$" escaped. A character
        that no installed font has becomes "?".

    Examples
    --------
    >>> print(as_text("price\nin $"))
    price in \$
    >>> as_text("flipper_length_mm", 8)
    'flipper…'
    """
    text = " ".join(str(name).split())
    if len(text) > max_length:
        text = text[: max_length - 1] + "…"
    text = "".join(character if _is_drawable(character) else "?" for character in text)
    return text.replace("$", r"\$")


def add_fallback_fonts(artist: Artist) -> None:
    """Give each text in `artist` further fonts, for the glyphs that its own font lacks."""
    for axis in artist.findobj(Axis):
        if axis.have_units():
            axis.get_ticklabels()  # Creates the tick labels of a categorical axis.
    for text in artist.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily(_get_required_families(text))


@contextmanager
def ignore_missing_glyphs() -> Iterator[None]:
    """Suppress the warning from text that is measured before `add_fallback_fonts` has run."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")
        yield


def _is_drawable(character: str) -> bool:
    return character.isascii() or _find_font_family(character) is not None


def _get_required_families(text: Text) -> list[str]:
    font_path = font_manager.findfont(text.get_fontproperties())
    families = list(text.get_fontfamily())
    for character in text.get_text():
        if character.isprintable() and not _has_glyph(font_path, character):
            family = _find_font_family(character)
            if family:
                families.append(family)
    return list(dict.fromkeys(families))


@cache
def _has_glyph(font_path: str, character: str) -> bool:
    return bool(FT2Font(font_path).get_char_index(ord(character)))


@cache
def _find_font_family(character: str) -> str | None:
    """Return the name of a regular font that has a glyph for `character`."""
    for font_path in _list_font_paths():
        with suppress(RuntimeError, OSError):  # A corrupt font, or a color bitmap font.
            if _has_glyph(font_path, character) and (family := _register_font(font_path)):
                return family
    return None


@cache
def _list_font_paths() -> list[str]:
    """Return the system's fonts. matplotlib's cache lacks those installed after its first run."""
    paths = font_manager.findSystemFonts()
    # East Asian sans-serif fonts are named "Gothic".
    paths.sort(key=lambda path: ("gothic" not in path.lower(), len(path), path))
    return [font_manager.findfont("DejaVu Sans"), *paths]


@cache
def _register_font(font_path: str) -> str | None:
    """Add a font to matplotlib and return its name, or return None if it is unsuitable."""
    entry = font_manager.ttfFontProperty(FT2Font(font_path))
    has_only_placeholders = "lastresort" in entry.name.lower().replace(" ", "")
    if entry.weight != REGULAR_FONT_WEIGHT or has_only_placeholders:
        return None
    font_manager.fontManager.addfont(font_path)
    return entry.name
