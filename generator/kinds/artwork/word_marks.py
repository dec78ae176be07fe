"""The forms that draw whole words."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from generator.draw import inscriptions, lettering
from generator.draw.canvas import Canvas, Picture
from generator.draw.colour import to_hex
from generator.draw.controls import Controls
from generator.draw.design import Design, Marks
from generator.draw.forms import Form, grouping
from generator.draw.styles import STYLES
from generator.draw.tones import Tones
from generator.draw.variations import rearrange
from generator.kinds.artwork.composition import Composition, Look
from generator.space.passage import Words
from generator.space.table import Array
from generator.space.words import NONE


@dataclass
class WordMarks(Composition):
    words: Words
    form: Form
    inscribed: bool
    _designs: dict[tuple[float, Controls, bool], Design] = field(default_factory=dict)

    @cached_property
    def word_cells(self) -> Array:
        """Each word's mark."""
        cells = self.form.group(self._each_word)
        if not self.passage.private or self.form.in_order:
            return cells
        # The order of marks in a file must tell nothing that their places do not.
        marks = grouping.merge(self._each_word, cells)
        by_place = np.lexsort([marks.ink, *marks.places.T])
        return np.asarray(np.argsort(by_place)[cells])

    @property
    def grouped(self) -> bool:
        return len(self._marks) < len(self.word_cells)

    @cached_property
    def owners(self) -> Array:
        return np.where(self.word_owners == NONE, NONE, self.word_cells[self.word_owners])

    @cached_property
    def parts(self) -> Array:
        """The tokens of a word share its ink equally."""
        word = self.word_owners
        tokens = np.bincount(word[word != NONE], minlength=len(self.word_cells))
        shares = self._each_word.ink / self._marks.ink[self.word_cells] / np.maximum(tokens, 1)
        return np.where(word == NONE, 0, shares[word])

    def caption(self, look: Look) -> str:
        if look.flows and self.form.describe_voice:
            is_turned = bool(look.controls.variation) or not 0.5 < look.aspect < 2
            traits = (self.words.manner or self.words.voice).times(look.controls.gesture)
            return self.form.describe_voice(traits, is_turned)
        return self.form.caption

    def token_colours(self, look: Look) -> list[str]:
        lab = np.vstack([self._tones(look).lab, look.palette.neutral])
        return to_hex(lab[self.owners])  # NONE takes the last

    def paint(self, look: Look) -> Picture:
        layout = look.aspect, look.controls, look.flows
        if layout not in self._designs:
            self._designs[layout] = self._compose(*layout)
        design, style = self._designs[layout], STYLES[look.style]
        cells = design.tiles if design.tiles and style.needs_tiles else design.outlines
        tones, weight = self._tones(look), look.controls.line_weight
        picture = Picture(cells, tones, look.palette, Canvas(), design.patches, weight, look.smoke)
        style.paint(picture)
        if self.inscribed and style.takes_words and self.words.shown:
            if look.lettering == "fitted":
                lettering.inscribe(picture, design.places, self._labels(), look.drawing)
            else:
                inscriptions.inscribe(picture, design.places, self._labels())
        return picture

    def _compose(self, aspect: float, controls: Controls, flows: bool) -> Design:
        marks, painted = self._marks, np.empty(len(self._marks), bool)
        for part in (marks.loud, ~marks.loud):  # or only the grey would thin out
            painted[part] = controls.painted(marks.ink[part], marks.places[part])
        ink = (1 - controls.paper) * controls.resize(marks.ink, painted)
        subjects = np.where(painted, marks.subjects, NONE)
        places, homes = (rearrange(xy, controls.variation) for xy in (marks.places, marks.homes))
        marks = replace(marks, ink=ink, subjects=subjects, places=places, homes=homes)
        marks = replace(marks, gesture=controls.gesture, variation=controls.variation)
        marks = replace(marks, flows=flows, voice=self.words.voice, manner=self.words.manner)
        design = self.form.compose(marks, aspect)
        patches = [each for each in design.patches if each.mark is None or painted[each.mark]]
        return replace(design, patches=patches)

    @cached_property
    def _each_word(self) -> Marks:
        return grouping.weigh(self.words.columns, self.words.known)

    @cached_property
    def _marks(self) -> Marks:
        marks = grouping.merge(self._each_word, self.word_cells)
        if self.passage.private and not self.form.in_order:
            return replace(marks, bands=0 * marks.bands, stanzas=0 * marks.stanzas)
        return marks

    def _tones(self, look: Look) -> Tones:
        if not self.colouring:
            return self.subject_tones(self._marks, look)
        # A mark has the difference of its most surprising token.
        reading, axes = self.passage.reading.unseal(), np.zeros((len(self._marks), 3))
        missed = np.flatnonzero(reading.missed & (self.owners != NONE))
        mildest_first = missed[np.argsort(reading.surprisal[missed], kind="stable")]
        axes[self.owners[mildest_first]] = self.axes(look.grammar)[mildest_first]
        return Tones.of_differences(axes, look.palette)

    def _labels(self) -> list[str]:
        """Each mark's word, or nothing if it stands for different ones."""
        entries, labels = self.words.columns.entries, [""] * len(self._marks)
        for word, cell in zip(self.words.shown, self.word_cells.tolist(), strict=True):
            labels[cell] = word.text
        for cell in np.unique(self.word_cells[entries != self._marks.entries[self.word_cells]]):
            labels[cell] = ""
        return labels
