"""The colour that a word takes from its company: from its theme, or from the words around it.

It changes no word's subject, size or place. The figures were set on tuning texts.
"""

from dataclasses import replace

import numpy as np

from generator.space.passage import WordColumns
from generator.space.table import Array
from generator.space.words import NONE

FROM_THEME = {1: 0.5, 2: 0.8, 3: 0.8}  # by drawing: of the colour of a word torn between subjects
NEAR, REACH = 5, 40  # in words: where a neighbour's say has fallen e times, and where it ends
FAINT = 1e-6  # the say of the whole text, which decides only where no neighbour has any


def borrow(words: WordColumns, themes: Array, drawing: int) -> WordColumns:
    """`themes` has each word's theme, or NONE. The words are in reading order."""
    only = np.eye(words.borrowed.shape[1])
    has_subject = words.subjects != NONE
    says = only[words.subjects] * (has_subject * words.surprise)[:, None]
    if not says.any():
        return words
    borrowed = only[_prevailing(says)] * ~has_subject[:, None]

    leanings = words.leanings[:, None]
    blends = (1 - leanings) * only[words.nearest] + leanings * only[words.seconds]
    for theme in np.unique(themes[themes != NONE]):
        inside = themes == theme
        blend = blends[inside].mean(axis=0)
        borrowed[inside & has_subject & (words.leanings > 0)] = FROM_THEME[drawing] * blend
        borrowed[inside & ~has_subject] = blend
    return replace(words, borrowed=borrowed)


def _prevailing(says: Array) -> Array:
    """At each word, the subject with most say around it. `says` is [words, subjects]."""
    from scipy.ndimage import convolve1d

    nearness = np.exp(-np.abs(np.arange(-REACH, REACH + 1)) / NEAR)
    heard = convolve1d(says, nearness, axis=0, mode="constant") + FAINT * says.mean(axis=0)
    return np.asarray(heard.argmax(axis=1))
