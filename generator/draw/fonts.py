"""The fonts with which text is measured and drawn, on Linux. Elsewhere the libraries see to it."""

import os
import sys
from functools import cache
from pathlib import Path

import typst
import vl_convert

SETTING = "FONTCONFIG_FILE"
NO_FONTS = Path(__file__).with_name("no-fonts.conf")


@cache
def load() -> None:
    """Give vl-convert its own Liberation Sans first, and then this machine's fonts.

    Left alone, it prefers the copy that most Linux machines have. It opens that file several times
    for every letter, and a chart takes three times as long.
    """
    folders = dict.fromkeys(Path(font.path).parent for font in _installed() if font.path)
    usual = os.environ.get(SETTING)
    os.environ[SETTING] = str(NO_FONTS)  # which it reads once, at the first call
    for folder in folders:
        vl_convert.register_font_directory(str(folder))
    if usual is None:
        del os.environ[SETTING]
    else:
        os.environ[SETTING] = usual


def has(family: str) -> bool:
    return any(font.family == family for font in _installed())


@cache
def _installed() -> list[typst.FontInfo]:
    return typst.Fonts(include_embedded_fonts=False).fonts() if sys.platform == "linux" else []
