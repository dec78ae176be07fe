"""The colours of a picture's cells, by either of the two ways of colouring."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.draw.colour import from_hex, to_hex
from generator.draw.palettes import PALETTES, REVIVAL, Palette, blend, ends, strength
from generator.space.passage import WordColumns
from generator.space.table import Array, unit

# The general subjects' own pigments, in the order of `source/subjects.py`.
NATURAL = [
    *("#21508a", "#eab53e", "#63864a", "#a9713a", "#e5a190", "#dd6a35"),
    *("#b3304a", "#6d5590", "#74251f", "#262a35", "#2d8380", "#8ab4cf"),
]
# The nearest to those that stay 0.1 apart in Oklab for each kind of colour-blind eye.
SIGNAL = [
    *("#143b76", "#ffc44e", "#4e8976", "#b16200", "#d89d89", "#ff7627"),
    *("#b1143b", "#894eb1", "#761400", "#00273b", "#146262", "#89b1d8"),
]
PALE, DEEP = 0.62, 0.6  # the strength of the mildest miss, and the surprise at which it is whole
TINTS = (0.35, 0.7)  # the same two strengths, for a word whose colour is all borrowed
KIN = 0.55  # how far the second subject of a palette's pigment goes towards its natural one
APART = 0.13  # the least difference of lightness between the two, and between each and the ground


@dataclass(frozen=True)
class Tones:
    lab: Array  # [cells, 3], in Oklab
    strength: Array  # from 0, for the neutral, to 1
    pens: list[str]  # the pigment nearest to each, or the neutral
    axes: Array  # [cells, 3]: the coordinates of a difference

    @classmethod
    def of_differences(cls, axes: Array, palette: Palette) -> "Tones":
        force = strength(axes)
        pens = _pens(palette.pigments, ends(axes).argmax(axis=1), force, palette)
        return cls(palette.mix(axes), force, pens, axes)

    @classmethod
    def of_subjects(
        cls, words: WordColumns, pigments: Sequence[str], palette: Palette, drawing: int
    ) -> "Tones":
        """A word with no surprise is neutral, as is one with no subject and no borrowed colour."""
        subjects, surprise, only = words.subjects, words.surprise, np.eye(len(pigments))
        pure = from_hex(*pigments)
        # Opposite hues would mix to a grey, which is the colour of the foreseen.
        opposed = (
            -(unit(pure[subjects, 1:]) * unit(pure[words.seconds, 1:])).sum(axis=1).clip(max=0)
        )
        leanings = words.leanings * (1 - 0.25 * opposed)
        parts = only[subjects] + leanings[:, None] * (only[words.seconds] - only[subjects])
        parts = (1 - words.borrowed.sum(axis=1, keepdims=True)) * parts + words.borrowed
        mixed = blend(parts, pure, REVIVAL[drawing])
        force = np.interp(surprise, [0, DEEP], [PALE, 1]) * (subjects >= 0) * (surprise > 0)
        force = np.where(words.tinted, np.interp(surprise, [0, DEEP], TINTS), force)
        chief = np.where(words.tinted, words.borrowed.argmax(axis=1), subjects)
        lab = palette.neutral + force[:, None] * (mixed - palette.neutral)
        return cls(lab, force, _pens(pigments, chief, force, palette), np.zeros_like(lab))

    def followed_by(self, other: "Tones") -> "Tones":
        return Tones(
            np.vstack([self.lab, other.lab]),
            np.append(self.strength, other.strength),
            self.pens + other.pens,
            np.vstack([self.axes, other.axes]),
        )

    def take(self, order: Array) -> "Tones":
        pens = [self.pens[index] for index in order]
        return Tones(self.lab[order], self.strength[order], pens, self.axes[order])


def subject_pigments(palette: Palette) -> list[str]:
    """Each of a palette's six goes to the subject nearest in colour, and has a kin for another."""
    from scipy.optimize import linear_sum_assignment

    if palette == PALETTES["atelier"]:
        return NATURAL
    if palette == PALETTES["signal"]:
        return SIGNAL
    own, natural = from_hex(*palette.pigments), from_hex(*NATURAL)
    gaps = np.linalg.norm((natural[:, None] - own) * [0.6, 1, 1], axis=2)  # hue counts for more
    subjects, slots = linear_sum_assignment(np.hstack([gaps, KIN * gaps]))
    pigments, ground = own[slots % len(own)], from_hex(palette.ground)[0, 0]
    for subject in subjects[slots >= len(own)]:
        parent = pigments[subject].copy()
        kin = parent + KIN * (natural[subject] - parent)
        away = APART if kin[0] > parent[0] else -APART
        if abs(kin[0] - parent[0]) < APART:
            kin[0] = parent[0] + away
        if abs(kin[0] - ground) < APART:
            kin[0] = parent[0] - away
        pigments[subject] = kin
    return to_hex(pigments)


def _pens(pigments: Sequence[str], nearest: Array, force: Array, palette: Palette) -> list[str]:
    neutral = palette.neutral_hex
    return [pigments[i] if used else neutral for i, used in zip(nearest, force > 0, strict=True)]
