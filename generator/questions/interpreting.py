"""Questions about a text's whole words: where they are, what they are about, and their themes.

Each answer imports its own method, so that reading stored answers needs none of their libraries.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from generator.questions.question import Question
from generator.space.table import Coordinates, coordinates
from generator.space.words import Bounds, Theme

if TYPE_CHECKING:
    from generator.model.model import Model

TITLE_PROMPT, TITLE_LENGTH = "A typical definition of '{}' is", 24


@dataclass(frozen=True, eq=False)
class FindWords(Question[Bounds]):
    """It is stored, since another release of ICU may cut a text otherwise."""

    text: str

    key_name = "FindWords"
    folder = "words"
    unit = "division"
    repeatable = False

    def answer(self, model: Model, index: int) -> Bounds:
        from generator.space.boundaries import find_words

        return find_words(self.text)


@dataclass(frozen=True)
class Sorted:
    """For each word: its nearest subject, the odds that it is about that, and its place."""

    nearest: tuple[int, ...]
    confidence: tuple[float, ...]
    places: Coordinates
    homes: Coordinates  # for each subject, the middle of its region


@dataclass(frozen=True, eq=False)
class SortWords(Question[Sorted]):
    words: tuple[str, ...]  # in dictionary form
    subjects: tuple[tuple[str, ...], ...]  # the words of each

    key_name = "SortWords"
    folder = "subjects"
    unit = "sorting"
    repeatable = False  # the map is found by searches that rounding can send another way

    def answer(self, model: Model, index: int) -> Sorted:
        from generator.space.sorting import sort_words
        from generator.space.word_map import find_regions, place_words

        sorting = sort_words(self.words, self.subjects, model.senses)
        regions = find_regions(self.subjects, model.senses)
        places = place_words(self.words, sorting, self.subjects, regions, model.senses)
        return Sorted(
            nearest=tuple(sorting.nearest.tolist()),
            confidence=tuple(sorting.confidence.astype(float).round(2).tolist()),
            places=coordinates(places),
            homes=coordinates(regions.centres),
        )


@dataclass(frozen=True, eq=False)
class FindThemes(Question[tuple[Theme, ...]]):
    words: tuple[str, ...]  # in dictionary form
    ink: tuple[float, ...]  # the total surprise of each

    key_name = "FindThemes"
    folder = "themes"
    unit = "legend"
    repeatable = False

    def answer(self, model: Model, index: int) -> tuple[Theme, ...]:
        from generator.space.themes import direction, find_themes

        space, vocabulary = model.space, model.vocabulary

        def define(groups: list[list[str]]) -> list[str]:
            tokens = ([vocabulary.encode(f" {word}") for word in group] for group in groups)
            directions = (direction(ids, space.table, space.centroid) for ids in tokens)
            points = (space.centroid + space.radius * each for each in directions)
            written = model.define(TITLE_PROMPT, TITLE_LENGTH, points)
            return [vocabulary.spell(ids)[0] for ids in written]

        return tuple(find_themes(self.words, np.array(self.ink), model.senses, define))
