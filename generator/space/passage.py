"""A text as the model read it, in occurrences: a token each, or all the tokens of one character."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from generator.basics.sealed import Sealed
from generator.space.axes import Reading
from generator.space.manner import Manner
from generator.space.table import Array
from generator.space.voice import Voice
from generator.space.words import NONE, Spans, Theme


@dataclass(frozen=True, slots=True)
class Occurrence:
    """Of several pieces, the most surprising miss stands for all, and their surprisals add up."""

    text: str
    id: int
    pieces: tuple[int, ...]
    predicted_text: str
    predicted_id: int | None  # None if the prediction is withheld
    surprisal: float  # in nats

    @property
    def missed(self) -> bool:
        return self.id != self.predicted_id


@dataclass(frozen=True)
class Passage:
    shown: tuple[Occurrence, ...]  # what may be published: none, if the text is private
    private: bool
    pieces: Sealed[list[tuple[int, ...]]]  # the token ids of each occurrence
    reading: Sealed[Reading]
    text: Sealed[str]
    spans: Sealed[Spans]

    def __len__(self) -> int:
        return len(self.pieces.unseal())

    @property
    def foreseen(self) -> int:
        return int((~self.reading.unseal().missed).sum())


@dataclass(frozen=True, eq=False)
class WordColumns:
    """All that a picture is made of, with an entry for each word.

    Those of a private text are coarse and out of order, so that they can be drawn as they are.
    """

    surprise: Array  # from 0 to 1
    foreseen: Array
    subjects: Array  # or NONE
    nearest: Array  # the nearest subject, however poor the fit
    seconds: Array  # the next nearest
    leanings: Array  # towards that one, from 0 to a half
    borrowed: Array  # [words, subjects]: the shares of its colour that come from its company
    places: Array  # [words, 2], on the map that all texts share
    homes: Array  # [words, 2]: the middle of the nearest subject's region
    entries: Array  # the same number for each use of one word
    bands: Array
    stanzas: Array

    @property
    def tinted(self) -> Array:
        """The missed words that have no subject, and a borrowed colour."""
        return np.asarray((self.subjects == NONE) & self.borrowed.any(axis=1) & (self.surprise > 0))

    def take(self, indices: Array) -> Self:
        columns = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        return replace(self, **{name: column[indices] for name, column in columns.items()})


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    before: str  # the spaces and marks since the last word
    expected: str | None  # what the model would have written, unless it foresaw the word
    surprisal: float  # in nats
    theme: int  # or NONE


@dataclass(frozen=True)
class Words:
    """A text as whole words."""

    shown: tuple[Word, ...]  # none, if the text is private
    ending: str  # what follows the last
    themes: tuple[Theme, ...]  # none, if the text is private
    known: bool  # the model has the text by heart
    columns: WordColumns
    owners: Sealed[Array]  # the word of each occurrence, or NONE
    voice: Voice = field(default_factory=Voice)  # coarse, if the text is private
    manner: Manner | None = None  # likewise; from the third drawing on, and only in English
