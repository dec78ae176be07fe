"""Where a text's words and sentences begin, in any script. The only importer of ICU."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from icu4py.breakers import SentenceBreaker, WordBreaker

from generator.space.table import Array
from generator.space.words import Bounds

LOCALE = "en@ss=standard"  # every script is split by its own rules, and "Mr." ends no sentence
LONE_BREAK = re.compile(r"(?<!\n)\n(?![^\S\n]*\n)")


def find_words(text: str) -> Bounds:
    """In a text with no words at all, such as a row of marks, whatever is not space counts."""
    pieces = list(WordBreaker(text, LOCALE))
    edges = _edges(pieces)
    wanted = np.array([any(map(_makes_a_word, piece)) for piece in pieces])
    if not wanted.any():
        wanted = np.array([not piece.isspace() for piece in pieces])
    starts, ends = edges[:-1][wanted], edges[1:][wanted]
    # ICU ends a sentence at every line break, but in verse a sentence runs on.
    sentence_edges = _edges(SentenceBreaker(LONE_BREAK.sub(" ", text), LOCALE))
    sentences = np.searchsorted(sentence_edges, starts, side="right")
    return Bounds(tuple(starts.tolist()), tuple(ends.tolist()), tuple(sentences.tolist()))


def _makes_a_word(character: str) -> bool:
    is_symbol = unicodedata.category(character) == "So"
    return character.isalnum() or (is_symbol and unicodedata.east_asian_width(character) == "W")


def _edges(pieces: Iterable[str]) -> Array:
    """ICU's own offsets count UTF-16 units, and drift after an emoji."""
    return np.cumsum([0, *map(len, pieces)])
