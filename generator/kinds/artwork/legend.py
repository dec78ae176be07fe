"""An artwork explained in its own words: the ends of its axes, and its clusters."""

from typing import Any

import numpy as np

from generator.draw.palettes import Palette, ends
from generator.kinds.artwork.composition import Composition
from generator.space.clusters import find_clusters
from generator.space.table import Array, unit

PAIRS = 3


def axis_ends(work: Composition, axes: Array, palette: Palette) -> list[dict[str, Any]]:
    """For each pigment, the pairs that go furthest towards it and towards no other."""
    passage, reach = work.passage, ends(axes)
    nearest, purity = reach.argmax(axis=1), ends(unit(axes))
    found = []
    for end, pigment in enumerate(palette.pigments):
        pairs: dict[str, str] = {}
        for i in np.argsort(-reach[:, end] * purity[:, end], kind="stable")[:500]:
            if nearest[i] == end and reach[i, end] > 0 and len(pairs) < PAIRS:
                pairs.setdefault(passage.texts[i], passage.predicted_texts[i])
        listed = [{"text": text, "predicted_text": guess} for text, guess in pairs.items()]
        found.append(
            {"axis": end // 2 + 1, "sign": "+-"[end % 2], "colour": pigment, "pairs": listed}
        )
    return found


def clusters(work: Composition, axes: Array, palette: Palette) -> list[dict[str, Any]]:
    """Among distinct mispredicted words, since a word's own repeats would cluster trivially."""
    passage = work.passage
    missed = [i for i in np.flatnonzero(passage.missed) if any(map(str.isalpha, passage.texts[i]))]
    words = np.array([passage.texts[i].strip().lower() for i in missed], object)
    names, firsts, which = np.unique(words, return_index=True, return_inverse=True)
    means = np.zeros((len(names), 3))
    np.add.at(means, which, axes[missed] / np.bincount(which)[which, None])
    return [
        {
            "words": names[found.members].tolist(),
            "colour": palette.hex(found.axes[None])[0],
            "p": found.p,
        }
        for found in find_clusters(work.places[missed][firsts], means)
    ]
