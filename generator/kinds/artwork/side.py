"""One half of a diptych. Both halves are laid out from the words of both, so they coincide."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import shapely

from generator.draw.canvas import own_patches
from generator.draw.colour import from_hex, to_hex
from generator.draw.controls import Controls
from generator.draw.design import Design, Marks, Patch, figure
from generator.draw.forms import grouping
from generator.draw.palettes import Palette
from generator.draw.shapes import disturb, room, soften
from generator.draw.styles import STYLES
from generator.draw.tones import Tones
from generator.kinds.artwork import key
from generator.kinds.artwork.composition import Look
from generator.kinds.artwork.placard import describe, guide
from generator.kinds.artwork.word_marks import WordMarks
from generator.kinds.draft import Side
from generator.kinds.placard import KeyEntry, Placard, Reading, Wording
from generator.space.drafts import SHARED, Merged
from generator.space.passage import Words
from generator.space.table import Array
from generator.space.words import NONE

if TYPE_CHECKING:
    from generator.kinds.artwork import Artwork

RECEDED = 0.26  # of the way from the ground to a shared word's colour
LEAST_SURPRISE = 0.42  # that a changed word is drawn with, so that it can be seen
SLATE = 0.3  # from the neutral towards the ink, for a changed word that has no subject


def paint_side(
    art: Artwork, work: WordMarks, merged: Merged | None, draft: int, look: Look
) -> Side:
    if not merged:
        picture = work.paint(look)
        return Side(picture, describe(art, work, picture, look), [True] * len(work.words.shown))
    words = _untinted(merged.words)
    shared = work.passage, words, None, work.own_pigments, work.form, work.inscribed
    marks, places = SideMarks(*shared, drafts=merged.drafts, own=draft), merged.places[draft]
    picture, changed = marks.paint(look), (merged.drafts[places] != SHARED).tolist()
    readings = []
    for index, word in enumerate(work.words.shown):
        cell, surprise = int(marks.word_cells[places[index]]), work.words.columns.surprise[index]
        colour = picture.colours[cell] if changed[index] else None
        readings.append(Reading(word.text, word.before, word.expected, surprise, colour, cell))
    placard = Placard(
        story="",  # the diptych tells it, of both
        guide=guide(art, marks, look),
        key=_key(art, marks, look.palette),
        wordings=[Wording(readings, work.words.ending, art.language)],
        author=art.author,
        date=art.date,
        controls=look.controls,
    )
    return Side(picture, placard, changed)


def _untinted(words: Words) -> Words:
    """Words of no subject stay grey here, or slate if they changed, so that changes stand out."""
    columns = words.columns
    borrowed = np.where((columns.subjects == NONE)[:, None], 0, columns.borrowed)
    return replace(words, columns=replace(columns, borrowed=borrowed))


def _key(art: Artwork, marks: SideMarks, palette: Palette) -> list[KeyEntry]:
    """The subjects of the words that changed."""
    columns = marks.words.columns
    surprise = np.where(marks.drafts == SHARED, 0, columns.surprise.clip(LEAST_SURPRISE))
    changed = replace(marks.words, columns=replace(columns, surprise=surprise))
    subjects = key.subjects(changed, art.subject_names, marks.pigments(palette))
    entries = [KeyEntry(subject.colour, subject.name, subject.words) for subject in subjects]
    return [*entries, KeyEntry(to_hex(_slate(palette)[None])[0], "of no subject")]


def _slate(palette: Palette) -> Array:
    return np.asarray(palette.neutral + SLATE * (from_hex(palette.ink)[0] - palette.neutral))


@dataclass
class SideMarks(WordMarks):
    drafts: Array = field(kw_only=True)  # the one that each word belongs to, or SHARED
    own: int = field(kw_only=True)

    @cached_property
    def word_cells(self) -> Array:
        """In a long text too, no mark stands for both what changed and what did not."""
        return grouping.groups(self.form.group(self._each_word), self.drafts)

    @cached_property
    def _each_word(self) -> Marks:
        columns, changed = self.words.columns, self.drafts != SHARED
        raised = replace(
            columns,
            surprise=np.where(changed, columns.surprise.clip(LEAST_SURPRISE), columns.surprise),
            foreseen=columns.foreseen & ~changed,
        )
        return grouping.weigh(raised, self.words.known)

    def _of_marks(self, column: Array) -> Array:
        return np.asarray(column[np.unique(self.word_cells, return_index=True)[1]])

    def _compose(self, aspect: float, controls: Controls, flows: bool) -> Design:
        """All recedes but its own changes. An outline keeps the place of each of the other's."""
        design, drafts = super()._compose(aspect, controls, flows), self._of_marks(self.drafts)
        own = own_patches(design.patches, design.outlines)
        changes = {mark: own.get(mark) for mark in np.flatnonzero(drafts != SHARED).tolist()}
        ground = [
            replace(patch, tint=patch.tint * (2 if patch.role == "thread" else 1) * RECEDED)
            for patch in design.patches
            if patch.mark is None or changes.get(patch.mark) is not patch
        ]
        empty, full = [], []
        for mark in sorted(changes, key=lambda mark: -design.outlines.areas[mark]):
            outline = design.outlines.shapes[mark]
            patch = changes[mark] or figure(_pebble(outline), mark, self._marks)
            if drafts[mark] == self.own:
                full.append(replace(patch, tint=1))
            else:
                empty.append(Patch(patch.shape.boundary, "thread", tint=0.9, width=1))
        return replace(design, patches=[*ground, *empty, *full])

    def _tones(self, look: Look) -> Tones:
        tones, palette = super()._tones(look), look.palette
        drafts = self._of_marks(self.drafts)
        plain = (drafts != SHARED) & ~self._marks.loud
        lab = np.where(plain[:, None], _slate(palette), tones.lab)
        if STYLES[look.style].needs_tiles:  # which have no patches to be tinted
            (ground,) = from_hex(palette.ground)
            tints = np.select([drafts == self.own, drafts == SHARED], [1, RECEDED])
            lab = ground + tints[:, None] * (lab - ground)
        return replace(tones, lab=lab)

    def _labels(self) -> list[str]:
        is_own = self._of_marks(self.drafts) == self.own
        return [label if own else "" for label, own in zip(super()._labels(), is_own, strict=True)]


def _pebble(outline: shapely.Geometry) -> shapely.Geometry:
    """For a word that the form paints only as a part of something larger."""
    radius = room(outline)
    return disturb(soften(outline, 0.1 * radius, radius), 0.06 * radius, 2.5 * radius)
