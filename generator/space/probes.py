"""From a list of words to the direction that tells them from other words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from generator.errors import NokenError
from generator.space.clouds import stream
from generator.space.points import Point
from generator.space.statistics import Estimate, share
from generator.space.table import Array, Lexicon, Space, is_whole_word, unit

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression

FEWEST_WORDS = 10
OTHER_WORDS = 2000
FOLDS = 5


@dataclass(frozen=True)
class Guesses:
    """How a classifier did on words that it had not seen."""

    right: int
    guessed: int  # to be of the list
    themed: int  # that are
    total: int

    @property
    def others(self) -> int:
        return self.total - self.themed

    @property
    def estimates(self) -> dict[str, Estimate]:
        precision, recall = share(self.right, self.guessed), share(self.right, self.themed)
        return {"precision": precision, "recall": recall}


@dataclass(frozen=True)
class Probe(Point):
    """One token radius from the centroid, in the direction of a linear classifier."""

    words: tuple[str, ...]
    seed: int

    key_name = "Probe"

    @classmethod
    def of(cls, words: Iterable[str], seed: int) -> "Probe":
        return cls(tuple(sorted({word.strip() for word in words})), seed)

    def usable(self, lexicon: Lexicon) -> dict[str, int]:
        """The words that are single tokens, with their ids."""
        found = {word: lexicon.token(word) for word in self.words}
        return {word: token for word, token in found.items() if token is not None}

    def identify(self, lexicon: Lexicon) -> object:
        ids = sorted(set(self.usable(lexicon).values()))
        if len(ids) < FEWEST_WORDS:
            raise NokenError(
                f"words: only {len(ids)} of the {len(self.words)} are single tokens in this model, "
                f"in the list with “{self.words[0]}”.",
                f"A probe needs {FEWEST_WORDS}. Add short, common words.",
            )
        return ids

    def locate(self, space: Space) -> Array:
        direction = unit(_classifier().fit(*self._examples(space)).coef_[0])
        return space.centroid + space.radius * direction

    def test(self, space: Space, shuffled: bool) -> Guesses:
        """Count held-out guesses, with the true labels or, as a control, with shuffled ones."""
        from sklearn.model_selection import StratifiedKFold, cross_val_predict

        vectors, labels = self._examples(space)
        if shuffled:
            labels = stream("shuffle", self.seed).permutation(labels)
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
        guessed = cross_val_predict(_classifier(), vectors, labels, cv=folds)
        right = int((guessed & labels).sum())
        return Guesses(right, int(guessed.sum()), int(labels.sum()), len(labels))

    def _examples(self, space: Space) -> tuple[Array, Array]:
        texts = space.lexicon.texts
        themed = sorted(set(self.usable(space.lexicon).values()))
        spelt = {texts[i].strip().lower() for i in themed}
        others = [i for i, text in texts.items() if text.strip().lower() not in spelt]
        whole = [i for i in others if is_whole_word(texts[i])]
        pool = whole if len(whole) >= len(themed) else others
        ids = [*themed, *stream("others", self.seed).permutation(pool)[:OTHER_WORDS]]
        return unit(space.table[ids] - space.centroid), np.arange(len(ids)) < len(themed)


def _classifier() -> "LogisticRegression":
    from sklearn.linear_model import LogisticRegression  # a second to import, and rarely needed

    return LogisticRegression(class_weight="balanced", tol=1e-7, max_iter=2000)


def around_a_circle(points: Array) -> list[float]:
    """Evenly spaced angles, in an order that puts near points side by side."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    order = [0] if len(points) < 2 else leaves_list(linkage(points, "ward", optimal_ordering=True))
    return (2 * np.pi * np.argsort(order) / len(points)).tolist()
