"""An artwork explained in its own words: the ends of its axes, and its clusters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.draw.palettes import Palette, ends
from generator.space.clusters import find_clusters
from generator.space.passage import Occurrence
from generator.space.table import Array, unit

PAIRS = 3
CANDIDATES = 500
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Pair:
    text: str
    predicted_text: str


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


def axis_ends(shown: Sequence[Occurrence], axes: Array, palette: Palette) -> list[AxisEnd]:
    """For each pigment, the pairs that go furthest towards it and towards no other."""
    reach, purity = ends(axes), ends(unit(axes))
    nearest = reach.argmax(axis=1)
    found = []
    for end, pigment in enumerate(palette.pigments):
        pairs: dict[str, Pair] = {}
        for i in np.argsort(-reach[:, end] * purity[:, end], kind="stable")[:CANDIDATES]:
            if nearest[i] == end and reach[i, end] > 0 and len(pairs) < PAIRS:
                pairs.setdefault(shown[i].text, Pair(shown[i].text, shown[i].predicted_text))
        axis, is_low = divmod(end, 2)
        found.append(AxisEnd(axis + 1, "-" if is_low else "+", pigment, list(pairs.values())))
    return found


def clusters(
    shown: Sequence[Occurrence], axes: Array, places: Array, palette: Palette
) -> list[WordCluster]:
    """Among distinct mispredicted words, since a word's own repeats would cluster trivially."""
    missed = [i for i, each in enumerate(shown) if each.missed and any(map(str.isalpha, each.text))]
    words = np.array([shown[i].text.strip().lower() for i in missed], object)
    names, firsts, which = np.unique(words, return_index=True, return_inverse=True)
    means = np.zeros((len(names), 3))
    np.add.at(means, which, axes[missed] / np.bincount(which)[which, None])
    return [
        WordCluster(names[found.members].tolist(), palette.hex(found.axes[None])[0], found.p)
        for found in find_clusters(places[missed][firsts], means)
    ]
