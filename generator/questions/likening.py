"""Questions behind meaning kept: how like a word or a definition other definitions are."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from generator.basics.sealed import Sealed
from generator.questions.encoding import Encoded, unsealed
from generator.questions.question import Question
from generator.space.clouds import Cloud
from generator.space.definition import Definition
from generator.space.table import is_whole_word, unit

if TYPE_CHECKING:
    from generator.model.encoder import Encoder
    from generator.model.model import Model

Texts = tuple[Sealed[str], ...]
TOGETHER = 20  # questions


@dataclass(frozen=True, eq=False)
class Liken(Encoded[tuple[float, ...]]):
    """Each text's cosine to the mean direction of the `meant` ones."""

    meant: Texts
    texts: Texts

    key_name = "Liken"

    @property
    def pool(self) -> Hashable:
        return self.key_name

    def answer_all(
        self, model: Encoder, asked: Sequence[tuple[Liken, int]]
    ) -> Iterator[tuple[float, ...]]:
        """Reading the texts of several questions at once fills the encoder's batches."""
        for start in range(0, len(asked), TOGETHER):
            some = asked[start : start + TOGETHER]
            model.encode([text.unseal() for each, _ in some for text in each.meant + each.texts])
            yield from (question.answer(model, index) for question, index in some)

    def answer(self, model: Encoder, index: int) -> tuple[float, ...]:
        direction = unit(model.encode(unsealed(self.meant)).mean(axis=0))
        cosines = model.encode(unsealed(self.texts)) @ direction
        return tuple((cosines.astype(float).round(3) + 0).tolist())


@dataclass(frozen=True, eq=False)
class RankPairs(Encoded[tuple[int, ...]]):
    """For each word, how many of the texts are at least as like it as its own one is."""

    words: Texts
    texts: Texts

    key_name = "RankPairs"

    def answer(self, model: Encoder, index: int) -> tuple[int, ...]:
        texts = model.encode(unsealed(self.texts))
        ranks = []
        for own, word in enumerate(model.encode(unsealed(self.words))):
            cosines = texts @ word
            ranks.append(int((cosines >= cosines[own] - 1e-6).sum()))  # equal texts must tie
        return tuple(ranks)

    def agrees(self, stored: tuple[int, ...], fresh: tuple[int, ...]) -> bool:
        """Rounding may swap two texts, and either may be one that many points share."""
        return bool(np.abs(np.subtract(stored, fresh)).mean() <= 1 + len(stored) / 1000)


@dataclass(frozen=True, eq=False)
class NearestWord(Question[Definition]):
    """The whole word most nearly in each point's direction from the centroid.

    It comes as a definition of one token, since the gate must screen it like one.
    """

    cloud: Cloud
    samples: int = field(default=1, compare=False)

    key_name = "NearestWord"
    folder = "points"
    unit = "nearest word"
    block = 100

    @property
    def count(self) -> int:
        return self.samples

    def answer_all(
        self, model: Model, asked: Sequence[tuple[NearestWord, int]]
    ) -> Iterator[Definition]:
        space, real, texts = model.space, model.vocabulary.real, model.vocabulary.texts
        is_word = np.array([is_whole_word(texts[i]) for i in real])
        among = np.flatnonzero(is_word) if is_word.any() else np.arange(len(real))
        ids, lengths = real[among], np.maximum(space.distances[among], 1e-12)
        points = (question.cloud.sample(space, index) for question, index in asked)
        while batch := list(islice(points, self.block)):
            offsets = (np.array(batch) - space.centroid).astype(np.float32)  # [points, width]
            along = (space.table @ offsets.T)[ids] - space.centroid @ offsets.T  # [words, points]
            for point, token in zip(batch, ids[(along.T / lengths).argmax(axis=1)], strict=True):
                distance = float(np.linalg.norm(point - space.table[token])) / space.radius
                text = texts[token]
                yield Definition(text, (int(token),), (len(text),), round(distance, 5))
