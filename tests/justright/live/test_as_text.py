"""`as_text`, which makes a user's column name safe to draw."""

from contextlib import suppress

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from helpers import as_text


def has_system_font_for(character):
    for path in font_manager.findSystemFonts():
        with suppress(RuntimeError):  # macOS has fonts that FreeType cannot open.
            if "emoji" not in path.lower() and FT2Font(path).get_char_index(ord(character)) > 0:
                return True
    return False


def test_as_text_keeps_korean_only_if_font_is_installed():
    assert as_text("집") == ("집" if has_system_font_for("집") else "?")


def test_as_text_replaces_newline_and_missing_glyph_and_truncates():
    assert as_text("a\n\U0010fffd" + "b" * 99) == "a ?" + "b" * 28 + "…"
