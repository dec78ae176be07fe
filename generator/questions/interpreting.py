"""Questions about a text's whole words: where they are, what they are about, and their themes.

Each answer imports its own method, so that reading stored answers needs none of their libraries.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, cast

import numpy as np

from generator.basics.keys import digest
from generator.questions.question import Question
from generator.space.passage import WordColumns
from generator.space.table import Array, Coordinates, coordinates
from generator.space.words import NONE, Bounds, SplitText, Theme

if TYPE_CHECKING:
    from generator.model.model import Model
    from generator.model.pretrained import Pretrained

TITLE_PROMPT, TITLE_LENGTH = "A typical definition of '{}' is", 24
CONFIDENT = 0.5  # that a word is about its nearest subject
KNOWN_SURPRISE = 0.6  # credited to the words of a known text, which would otherwise have no shapes
# Allowances in checking: for a figure; for the words on a knife's edge; and the least overlap
# of a theme with itself.
ROUNDING, NEAR_TIES, SHARED = 0.025, 0.02, 0.6
HALF_PRECISION = 6  # times the first two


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

    @property
    def in_context(self) -> bool:
        return bool(self.needs)

    def columns(self, split: SplitText) -> WordColumns:
        """For each use of a word in the text."""
        entries = split.entries
        nearest = np.array(self.nearest)[entries]
        if self.in_context:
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
            borrowed=np.zeros((len(entries), len(self.homes))),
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
    checked_plainly = False

    @cached_property
    def key(self) -> str:
        return digest([super().key, "in context"]) if self.in_context else super().key

    def answer(self, model: Model, index: int) -> Sorted:
        from generator.space.context import sort_in_context
        from generator.space.sorting import weigh_words

        evidence = weigh_words(self.words, self.subjects, model.senses)
        sorting, shading = evidence.alone(), None
        if self.in_context:
            sorting, shading = sort_in_context(evidence, model.senses)
        word_map = model.word_map(self.subjects)
        places = word_map.place(model.senses.of(self.words), sorting.nearest)
        found = Sorted(
            nearest=tuple(sorting.nearest.tolist()),
            confidence=_hundredths(sorting.confidence),
            places=coordinates(places),
            homes=coordinates(word_map.centres),
        )
        if not shading:
            return found
        return replace(
            found,
            needs=_hundredths(shading.needs),
            seconds=tuple(shading.seconds.tolist()),
            leanings=_hundredths(shading.leanings),
        )

    def agrees(self, stored: Sorted, fresh: Sorted) -> bool:
        """The map is left out: it is found by searches that rounding can send another way."""
        slack = 1 if self.model.dtype == "float32" else HALF_PRECISION
        differs = np.not_equal(stored.nearest, fresh.nearest)
        for name in ("confidence", "needs", "leanings") if self.in_context else ("confidence",):
            gaps = np.subtract(getattr(stored, name), getattr(fresh, name))
            differs |= np.abs(gaps) > slack * ROUNDING
        return bool(differs.mean() <= slack * NEAR_TIES)


def _hundredths(values: Array) -> tuple[float, ...]:
    return tuple(values.astype(float).round(2).tolist())


@dataclass(frozen=True, eq=False)
class FindThemes(Question[tuple[Theme, ...]]):
    words: tuple[str, ...]  # in dictionary form
    ink: tuple[float, ...]  # the total surprise of each
    drawing: int = field(default=1, compare=False)

    key_name = "FindThemes"
    folder = "themes"
    unit = "legend"
    checked_plainly = False

    @cached_property
    def key(self) -> str:
        more = {2: "untitled too", 3: "with fringes"}.get(self.drawing)
        return digest([super().key, more]) if more else super().key

    def answer(self, model: Model, index: int) -> tuple[Theme, ...]:
        from generator.space.themes import add_fringes, find_themes

        ink, define = np.array(self.ink), partial(_define, model)
        themes = find_themes(self.words, ink, model.senses, define, strictly=self.drawing > 1)
        return tuple(add_fringes(themes, self.words, model.senses) if self.drawing > 2 else themes)

    def is_repeated(self, model: Pretrained, index: int, item: object) -> bool:
        """Each theme must be found again, with a title that the model offers or that fits it.

        Asking for the same list would fail on a near-tie, and on the choices of earlier releases.
        """
        from generator.space import themes

        (stored,), reader = self.load([item]), cast("Model", model)
        groups = themes.find_groups(self.words, np.array(self.ink), reader.senses)
        found = [{self.words[i] for i in group} for group in groups]
        offers = themes.offer_titles([theme.words for theme in stored], partial(_define, reader))
        for theme, offered in zip(stored, offers, strict=True):
            own = set(theme.words)
            if not any(len(own & other) >= SHARED * len(own | other) for other in found):
                return False
            if not theme.title or themes.tidy(theme.title) in offered:
                continue
            if themes.title_fit(theme.title, theme.words, reader.senses) < themes.FIT - ROUNDING:
                return False
        return True


def _define(model: Model, groups: list[list[str]]) -> list[str]:
    from generator.space.themes import direction

    space, vocabulary = model.space, model.vocabulary
    new = [group for group in map(tuple, groups) if group not in model.titles]
    tokens = ([vocabulary.encode(f" {word}") for word in group] for group in new)
    directions = (direction(ids, space.table, space.centroid) for ids in tokens)
    points = (space.centroid + space.radius * each for each in directions)
    for group, ids in zip(new, model.define(TITLE_PROMPT, TITLE_LENGTH, points), strict=True):
        model.titles[group] = vocabulary.spell(ids)[0]
    return [model.titles[tuple(group)] for group in groups]
