"""What a word means to the model: a unit vector that depends on the word alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from generator.space.plain_words import PLAIN
from generator.space.table import Array, is_whole_word, unit

SAMPLE = 1200  # words of the vocabulary that stand for chance
SHRINKAGE = 0.3  # of the mean variance, added to each so that whitening does not amplify noise
NEAREST = 3
TOO_PLAIN = 0.4  # a word so like the plain ones is grammar, or in a language that the model lacks


@dataclass(frozen=True, eq=False)
class Senses:
    """The model's states, whitened: raw ones mostly tell how common a word is, and its class."""

    states: Callable[[Sequence[str]], Array]  # [words, width], from the model
    vocabulary: Iterable[str]  # each token's text, in order of id
    _known: dict[str, Array] = field(default_factory=dict)

    def of(self, words: Sequence[str]) -> Array:
        """[words, width]"""
        if new := [word for word in dict.fromkeys(words) if word not in self._known]:
            self._known.update(zip(new, self._whiten(self.states(new)), strict=True))
        return np.reshape([self._known[word] for word in words], (-1, len(self._whitening)))

    def are_telling(self, words: Sequence[str]) -> Array:
        """False for numbers, plain words and those very like them."""
        spelt = np.array([any(map(str.isalpha, word)) for word in words], bool)
        plainness = likeness(self.of(words), self.plain)
        return np.asarray(spelt & ~np.isin(words, PLAIN) & (plainness < TOO_PLAIN))

    @cached_property
    def chance(self) -> Array:
        """The senses of an even sample of the vocabulary's words."""
        return self._whiten(self._sample)

    @cached_property
    def plain(self) -> Array:
        return self.of(PLAIN)

    @cached_property
    def _sample(self) -> Array:
        words = [
            text[1:]
            for text in self.vocabulary
            if is_whole_word(text) and text.islower() and len(text) > 4
        ]
        step = max(1, len(words) // SAMPLE)
        return self.states(words[::step] if len(words) >= len(PLAIN) else [*words, *PLAIN])

    @cached_property
    def _whitening(self) -> Array:
        variances, axes = np.linalg.eigh(np.cov(self._sample.T))
        return np.asarray(axes / np.sqrt(variances + SHRINKAGE * variances.mean()))

    def _whiten(self, states: Array) -> Array:
        return unit((states - self._sample.mean(axis=0)) @ self._whitening)


def likeness(senses: Array, examples: Array) -> Array:
    """[senses]: the mean cosine to the nearest few examples."""
    return np.asarray(np.sort(senses @ examples.T, axis=1)[:, -NEAREST:].mean(axis=1))
