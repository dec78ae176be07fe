"""What a word is about when it stands alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import scipy

from generator.space.plain_words import PLAIN
from generator.space.senses import Senses, likeness
from generator.space.table import Array, unit
from generator.space.words import dictionary_form

Lists = Sequence[Sequence[str]]  # the words of each subject

# In deviations above the vocabulary's median word: where a subject is as likely right as wrong,
# and how much further its odds grow e times. Set by reading the words at each level.
EVEN, SLOPE = 2.7, 0.9


@dataclass(frozen=True, eq=False)
class Sorting:
    """Each array has an entry for each word."""

    nearest: Array  # the index of a subject, however poor the fit
    confidence: Array  # 0 to 1


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known of each word, whatever text it is in."""

    words: Sequence[str]
    fits: Array  # [words, subjects]
    listed: Array  # [words, subjects]

    @property
    def plain(self) -> Array:
        return np.isin(self.words, PLAIN)

    def overrule(self, fits: Array) -> Array:
        """A word that is in a list has that subject for certain, and any other plain word none."""
        # Shifting a word's fits together keeps their order, and so its nearest subject.
        return np.asarray(fits - 1000 * self.plain[:, None] + 2000 * self.listed, fits.dtype)

    def alone(self) -> Sorting:
        fits = self.overrule(self.fits)
        return Sorting(fits.argmax(axis=1), scipy.special.expit((fits.max(axis=1) - EVEN) / SLOPE))


def weigh_words(words: Sequence[str], lists: Lists, senses: Senses) -> Evidence:
    """`words` are in dictionary form."""
    listed = [list(map(dictionary_form, examples)) for examples in lists]
    senses.of([*words, *chain(*listed), *PLAIN])  # in one reading, which fills the batches
    meant = senses.of(words)
    fits = np.column_stack([fit(meant, senses.of(examples), senses) for examples in listed])
    return Evidence(words, fits, np.column_stack([np.isin(words, each) for each in listed]))


def fit(meant: Array, examples: Array, senses: Senses) -> Array:
    """How well each sense suits some examples, in deviations above the vocabulary's median word.

    The examples' mean speaks for the whole subject, and the nearest of them for its corners.
    """

    def score(vectors: Array) -> Array:
        near = vectors @ unit(examples.mean(axis=0)) + likeness(vectors, examples)
        return np.asarray(near - likeness(vectors, senses.plain))

    by_chance = score(senses.chance)
    deviation = scipy.stats.median_abs_deviation(by_chance, scale="normal")
    return np.asarray((score(meant) - np.median(by_chance)) / deviation)
