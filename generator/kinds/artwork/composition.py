"""From a text's stored results to a picture: what the form of cells and the other forms share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from generator.draw.canvas import Picture
from generator.draw.controls import Controls
from generator.draw.palettes import Palette
from generator.draw.styles import STYLES
from generator.draw.tones import Tones, subject_pigments
from generator.questions.placing import Colouring, Grammar
from generator.space.passage import Passage, WordColumns, Words
from generator.space.table import Array

Lettering = Literal["level", "fitted"]


@dataclass(frozen=True)
class Look:
    """All that can change without the model."""

    style: str
    palette: Palette
    grammar: Grammar
    aspect: float
    controls: Controls
    lettering: Lettering
    smoke: bool
    drawing: int

    @property
    def flows(self) -> bool:
        """Whether the forms follow the manner or voice and avoid the edge, which tiles cannot."""
        return self.drawing > 1 and self.controls.gesture > 0 and not STYLES[self.style].needs_tiles


@dataclass
class Composition:
    """The pictures of a private text hold no more than the eye can see in them."""

    passage: Passage
    words: Words | None  # unless the form is cells and the colour is difference
    colouring: Colouring | None  # if the colour is difference
    own_pigments: Sequence[str]  # of the author's subjects, if there are any

    def paint(self, look: Look) -> Picture:
        raise NotImplementedError

    @property
    def owners(self) -> Array:
        """Each occurrence's cell, or NONE."""
        raise NotImplementedError

    @property
    def grouped(self) -> bool:
        """Whether the text is so long that cells are shared."""
        raise NotImplementedError

    @property
    def tinted(self) -> bool:
        """Whether its missed words of no subject have a borrowed colour, rather than grey."""
        return bool(self.words and not self.colouring and self.words.columns.tinted.any())

    def token_colours(self, look: Look) -> list[str]:
        raise NotImplementedError

    @property
    def parts(self) -> Array:
        """Each occurrence's share of its cell."""
        raise NotImplementedError

    def axes(self, grammar: Grammar) -> Array:
        """[occurrences, 3]: their coordinates of difference, which are zero under `subject`."""
        if not self.colouring:
            return np.zeros((len(self.passage), 3))
        return np.array(self.colouring.keep if grammar == "keep" else self.colouring.remove)

    def pigments(self, palette: Palette) -> Sequence[str]:
        return self.own_pigments or subject_pigments(palette)

    def subject_tones(self, words: WordColumns, look: Look) -> Tones:
        pigments = self.pigments(look.palette)
        return Tones.of_subjects(words, pigments, look.palette, look.drawing)

    @cached_property
    def word_cells(self) -> Array:
        """Each word's cell: that of its first token, or of the token that it shares."""
        assert self.words
        words = np.arange(len(self.words.columns.surprise))
        reached = np.maximum.accumulate(self.word_owners)  # the last word begun, at each token
        begun = reached[np.searchsorted(reached, words, side="right") - 1]
        return np.asarray(self.owners[np.searchsorted(reached, begun)])

    @cached_property
    def word_owners(self) -> Array:
        """Each occurrence's word, or NONE."""
        assert self.words
        return self.words.owners.unseal()
