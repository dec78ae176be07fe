"""The words themselves, written small in their shapes, for whoever comes close."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from generator.draw.canvas import SERIF, Picture
from generator.draw.colour import shade, to_hex
from generator.draw.design import Place

LARGEST, SMALLEST = 15, 7.5  # type sizes
LETTER = 0.5  # the width of a serif letter, in em
SCRIPTS = ("LATIN", "GREEK", "CYRILLIC")  # the rasteriser's own font has these


def inscribe(picture: Picture, places: Sequence[Place], words: Sequence[str]) -> None:
    picture.canvas.begin(
        font_family=SERIF, font_style="italic", text_anchor="middle", fill_opacity=0.85
    )
    # The last patch of a mark lies on top. A mark without one of its own lies on its subject's.
    under = {patch.mark: lab for patch, lab in picture.coloured_patches()}
    for place in places:
        word, lab = words[place.mark], np.array([under.get(place.mark, picture.lab[place.mark])])
        size = min(LARGEST, 0.72 * place.width / (LETTER * max(len(word), 4)))
        if size >= SMALLEST and can_be_set(word):
            lightness = 0.33 if lab[0, 0] > 0.6 else 0.97
            (colour,) = to_hex(shade(lab, lightness - lab[:, 0], 0.45))
            x, y = place.centre
            picture.canvas.text(word, x, y + 0.28 * size, font_size=f"{size:.1f}", fill=colour)


def can_be_set(word: str) -> bool:
    return bool(word) and all(map(_is_in_font, word))


def _is_in_font(character: str) -> bool:
    return (
        character.isascii()
        or character == "’"
        or unicodedata.name(character, "").startswith(SCRIPTS)
    )
