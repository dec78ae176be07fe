"""An artwork explained in its own words: the ends of its axes, and its clusters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from generator.basics.sealed import WITHHELD
from generator.draw.palettes import Palette, ends
from generator.source.subjects import SUBJECTS
from generator.space.clusters import find_clusters
from generator.space.passage import Occurrence
from generator.space.plain_words import PLAIN
from generator.space.table import Array, unit
from generator.space.words import dictionary_form

PAIRS = 3
CANDIDATES = 500
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Pair:
    text: str
    predicted_text: str  # or nothing, if it may be a fragment


@dataclass(frozen=True)
class AxisEnd:
    axis: int  # from 1
    sign: str
    colour: str
    pairs: list[Pair]


@dataclass(frozen=True)
class WordCluster:
    words: list[str]
    colour: str
    p: float

    @property
    def could_be_chance(self) -> bool:
        return self.p > SIGNIFICANT


def words_of(shown: Sequence[Occurrence]) -> list[str]:
    """The whole word of which each token is a part, or nothing for a space or a mark."""
    from generator.space.boundaries import find_words

    text = "".join(each.text for each in shown)
    bounds, ends = find_words(text), np.cumsum([len(each.text) for each in shown])
    last_begun = np.searchsorted(bounds.starts, ends) - 1
    return [
        text[bounds.starts[word] : bounds.ends[word]]
        if word >= 0 and bounds.ends[word] > end - len(each.text)
        else ""
        for each, end, word in zip(shown, ends.tolist(), last_begun.tolist(), strict=True)
    ]


def axis_ends(shown: Sequence[Occurrence], axes: Array, palette: Palette) -> list[AxisEnd]:
    """For each pigment, the words and marks that go furthest towards it and towards no other."""
    reach, purity = ends(axes), ends(unit(axes))
    nearest, words = reach.argmax(axis=1), words_of(shown)
    known = {*map(dictionary_form, words), *PLAIN, *chain(*SUBJECTS.values())}
    found = []
    for end, pigment in enumerate(palette.pigments):
        pairs: dict[str, Pair] = {}
        for i in np.argsort(-reach[:, end] * purity[:, end], kind="stable")[:CANDIDATES]:
            if nearest[i] == end and reach[i, end] > 0 and len(pairs) < PAIRS:
                pair = _pair(shown[i], words[i], known)
                pairs.setdefault(pair.text.strip(), pair)
        axis, is_low = divmod(end, 2)
        found.append(AxisEnd(axis + 1, "-" if is_low else "+", pigment, list(pairs.values())))
    return found


def _pair(token: Occurrence, word: str, known: Collection[str]) -> Pair:
    """A guess is one token, and may be a fragment. It is given if it is a known word or a mark."""
    if word and word != token.text.strip():
        return Pair(word, "")
    guess = token.predicted_text
    is_mark = not any(map(str.isalnum, guess)) and "\N{REPLACEMENT CHARACTER}" not in guess
    # Without its space, a guess may be the end of the word before.
    stands_alone = guess.startswith(" ") or not token.text.startswith(" ")
    is_word = stands_alone and dictionary_form(guess.strip()) in known and guess.strip().isalpha()
    return Pair(token.text, guess if is_mark or is_word or guess == WITHHELD else "")


def clusters(
    shown: Sequence[Occurrence], axes: Array, places: Array, palette: Palette
) -> list[WordCluster]:
    """Among distinct mispredicted words, since a word's own repeats would cluster trivially.

    Plain words are left out: they lie together for their grammar.
    """
    words = np.array([dictionary_form(word) for word in words_of(shown)], object)
    plain = set(PLAIN)
    missed = [
        i
        for i, (each, word) in enumerate(zip(shown, words, strict=True))
        if each.missed and word not in plain and any(map(str.isalpha, word))
    ]
    names, firsts, which = np.unique(words[missed], return_index=True, return_inverse=True)
    means = np.zeros((len(names), 3))
    np.add.at(means, which, axes[missed] / np.bincount(which)[which, None])
    return [
        WordCluster(names[found.members].tolist(), palette.hex(found.axes[None])[0], found.p)
        for found in find_clusters(places[missed][firsts], means)
    ]
