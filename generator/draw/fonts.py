"""The fonts with which vl-convert measures and draws text."""

import os
import sys
from functools import cache
from pathlib import Path

import vl_convert

SETTING = "FONTCONFIG_FILE"
NO_FONTS = Path(__file__).with_name("no-fonts.conf")


@cache
def load() -> None:
    """Its own Liberation Sans first, and then this machine's fonts. Call it before any other use.

    Left alone, it prefers the copy that most Linux machines have. It opens that file several times
    for every letter, and a chart takes three times as long.
    """
    if sys.platform != "linux":
        return
    import typst

    installed = typst.Fonts(include_embedded_fonts=False).fonts()
    usual = os.environ.get(SETTING)
    os.environ[SETTING] = str(NO_FONTS)  # which it reads once, at the first call
    for folder in dict.fromkeys(Path(font.path).parent for font in installed if font.path):
        vl_convert.register_font_directory(str(folder))
    if usual is None:
        del os.environ[SETTING]
    else:
        os.environ[SETTING] = usual
