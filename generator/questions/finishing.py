"""A point's likeliest finished definitions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from generator.questions.writing import Prompted
from generator.space import endings
from generator.space.definition import Definition
from generator.space.endings import Found
from generator.space.points import Point
from generator.space.table import Array

if TYPE_CHECKING:
    from generator.model.model import Model
    from generator.model.vocabulary import Vocabulary

OF_EACH_LENGTH = 8  # definitions that are kept
WIDENING = 10  # of the beam, in the second search


@dataclass(frozen=True)
class Ending:
    definition: Definition  # without its closing token
    words: int
    p: float
    reach: tuple[float, ...]  # the cumulative probability at each token


@dataclass(frozen=True)
class Endings:
    found: tuple[Ending, ...]  # likeliest first
    bound: float  # no definition that the search missed is likelier

    @property
    def is_proven(self) -> bool:
        return bool(self.found) and self.found[0].p >= self.bound

    @property
    def mass(self) -> float:
        return sum(ending.p for ending in self.found)

    def by_length(self) -> dict[int, list[Ending]]:
        """By their numbers of words, fewest first."""
        lengths = sorted({ending.words for ending in self.found})
        return {words: [each for each in self.found if each.words == words] for words in lengths}


@dataclass(frozen=True, eq=False)
class Finish(Prompted[Endings]):
    point: Point
    beam: int
    fewest_words: int

    key_name = "Finish"
    folder = "endings"
    unit = "ranking"

    @property
    def points(self) -> Sequence[Point]:
        return (self.point,)

    def closers(self, vocabulary: Vocabulary) -> Array:
        """The ids of the tokens that close a definition."""
        closes = endings.closer(self.prompt).match
        marks = {token for token, text in vocabulary.texts.items() if closes(text)}
        return np.array(sorted(marks | vocabulary.end_ids), int)

    def answer(self, model: Model, index: int) -> Endings:
        """A narrow search finds good ones; a wide one then follows whatever might beat the best."""
        vocabulary, vector = model.vocabulary, self.point.locate(model.space)
        closers = self.closers(vocabulary)
        barred = vocabulary.stops.copy()
        barred[closers] = True
        barred[[token for token, text in vocabulary.texts.items() if "\n" in text]] = True

        def search(beam: int, floor: float) -> Found:
            branches = model.branches(self.prompt, self.length, vector)
            expand = partial(branches.forks, closers=closers, barred=barred)
            return endings.search(expand, beam, self.length, floor)

        narrow = search(self.beam, 0.0)
        first = self._keep(narrow, vocabulary)
        if first.is_proven or not first.found:
            return first
        wide = search(WIDENING * self.beam, first.found[0].p)
        return self._keep(Found(narrow.finished + wide.finished, wide.bound), vocabulary)

    def _keep(self, found: Found, vocabulary: Vocabulary) -> Endings:
        finished = sorted(found.finished, key=lambda pair: -pair[1])
        texts = vocabulary.decode([list(stem.path) for stem, _ in finished])
        kept: dict[str, Ending] = {}  # by wording: other tokens may spell the same again
        lengths = Counter[int]()
        for (stem, probability), text in zip(finished, texts, strict=True):
            words = endings.count_words(text)
            is_wanted = words >= self.fewest_words and lengths[words] < OF_EACH_LENGTH
            if is_wanted and text.strip() not in kept:
                lengths[words] += 1
                widths = vocabulary.spell(list(stem.path))[1]
                definition = Definition(text, stem.path, tuple(widths), 0.0)
                reach = tuple(map(_rounded, stem.reach))
                kept[text.strip()] = Ending(definition, words, _rounded(probability), reach)
        return Endings(tuple(kept.values()), _rounded(found.bound))


def _rounded(probability: float) -> float:
    return float(f"{probability:.6g}")
