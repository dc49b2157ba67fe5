"""Fonts for whatever script a solver is named in."""

from contextlib import suppress

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_USUAL = "DejaVu Sans"


def families_for(text: str) -> list[str]:
    """The usual one, and then installed ones until every letter has one."""
    families = [_USUAL]
    missing = {ord(letter) for letter in text if letter.isprintable()}
    missing -= FT2Font(font_manager.findfont(_USUAL)).get_charmap().keys()
    # Asking the system finds fonts that were installed after matplotlib listed them.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path)):
        with suppress(RuntimeError, OSError, NotImplementedError):  # one that cannot be drawn with
            font = FT2Font(path)
            if font.scalable and (held := missing & font.get_charmap().keys()):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                missing -= held
        if not missing:
            break
    return families
