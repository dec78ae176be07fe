"""Questions about a text's whole words: where they are, what they are about, and their themes.

Each answer imports its own method, so that reading stored answers needs none of their libraries.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from generator.basics.keys import digest
from generator.questions.question import Question
from generator.space.passage import WordColumns
from generator.space.table import Array, Coordinates, coordinates
from generator.space.words import NONE, Bounds, SplitText, Theme

if TYPE_CHECKING:
    from generator.model.model import Model

TITLE_PROMPT, TITLE_LENGTH = "A typical definition of '{}' is", 24
CONFIDENT = 0.5  # that a word is about its nearest subject
KNOWN_SURPRISE = 0.6  # credited to the words of a known text, which would otherwise have no shapes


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
    # In context only: the surprise that gives it its subject, and how far it leans to a second.
    needs: tuple[float, ...] = ()
    seconds: tuple[int, ...] = ()
    leanings: tuple[float, ...] = ()

    def columns(self, split: SplitText) -> WordColumns:
        """For each use of a word in the text."""
        entries = split.entries
        nearest = np.array(self.nearest)[entries]
        if self.needs:
            surprise = np.maximum(split.surprise, KNOWN_SURPRISE if split.known else 0)
            has_subject = surprise >= np.array(self.needs)[entries]
        else:
            has_subject = np.array(self.confidence)[entries] >= CONFIDENT
        return WordColumns(
            surprise=split.surprise,
            foreseen=split.foreseen,
            subjects=np.where(has_subject, nearest, NONE),
            nearest=nearest,
            seconds=np.array(self.seconds or self.nearest)[entries],
            leanings=np.array(self.leanings or [0.0] * len(self.nearest))[entries],
            places=np.array(self.places)[entries],
            homes=np.array(self.homes)[nearest],
            entries=entries,
            bands=split.bands,
            stanzas=split.stanzas,
        )


@dataclass(frozen=True, eq=False)
class SortWords(Question[Sorted]):
    words: tuple[str, ...]  # in dictionary form
    subjects: tuple[tuple[str, ...], ...]  # the words of each
    in_context: bool = field(default=False, compare=False)

    key_name = "SortWords"
    folder = "subjects"
    unit = "sorting"
    repeatable = False  # the map is found by searches that rounding can send another way

    @cached_property
    def key(self) -> str:
        return digest([super().key, "in context"]) if self.in_context else super().key

    def answer(self, model: Model, index: int) -> Sorted:
        from generator.space.context import sort_in_context
        from generator.space.sorting import weigh_words
        from generator.space.word_map import find_regions, place_words

        evidence = weigh_words(self.words, self.subjects, model.senses)
        sorting, shading = evidence.alone(), None
        if self.in_context:
            sorting, shading = sort_in_context(evidence, model.senses)
        regions = find_regions(self.subjects, model.senses)
        places = place_words(self.words, sorting, self.subjects, regions, model.senses)
        found = Sorted(
            nearest=tuple(sorting.nearest.tolist()),
            confidence=_hundredths(sorting.confidence),
            places=coordinates(places),
            homes=coordinates(regions.centres),
        )
        if not shading:
            return found
        return replace(
            found,
            needs=_hundredths(shading.needs),
            seconds=tuple(shading.seconds.tolist()),
            leanings=_hundredths(shading.leanings),
        )


def _hundredths(values: Array) -> tuple[float, ...]:
    return tuple(values.astype(float).round(2).tolist())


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
