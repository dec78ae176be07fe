"""The form `cells`: a cell for each token, which together tile the sheet."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from generator.draw.canvas import Canvas, Picture
from generator.draw.cells import Cells, plain_cells, weighted_cells
from generator.draw.colour import to_hex
from generator.draw.controls import Controls
from generator.draw.styles import STYLES
from generator.draw.tones import Tones
from generator.draw.variations import rearrange
from generator.kinds.artwork.composition import Composition, Look
from generator.space.table import Array
from generator.space.words import NONE

MOST_CELLS = 5000  # a longer text has its occurrences grouped
AREA_FLOOR = 0.3  # nats added to each surprisal, so that a certain token still has a cell
VISIBLE_STEP = 1.2  # about the least ratio of two areas that the eye tells apart


@dataclass
class TokenCells(Composition):
    places: Array  # [occurrences, 2]
    _cells: dict[tuple[bool, float, Controls], Cells] = field(default_factory=dict)

    @property
    def grouped(self) -> bool:
        return len(self.places) > MOST_CELLS

    @cached_property
    def owners(self) -> Array:
        """Grouped, a token has one cell for its misses and one for its hits."""
        if not self.grouped:
            return np.arange(len(self.places))
        missed = self.passage.reading.unseal().missed.tolist()
        keys = zip(self.passage.pieces.unseal(), missed, strict=True)
        cells: dict[object, int] = {}
        return np.array([cells.setdefault(key, len(cells)) for key in keys])

    @cached_property
    def parts(self) -> Array:
        return np.asarray(self._shares / self._cell_shares[self.owners])

    def token_colours(self, look: Look) -> list[str]:
        if self.colouring:
            return look.palette.hex(self.axes(look.grammar))
        return to_hex(self._tones(look).lab[self.owners])

    def paint(self, look: Look) -> Picture:
        style = STYLES[look.style]
        cells, tones = self._lay_out(style.weighted, look), self._tones(look)
        if self.passage.private:
            if not style.weighted:
                tones = tones.take(_by_value_among_repeats(tones, self.places[self._firsts]))
            by_place = np.lexsort(cells.sites.T)
            cells, tones = cells.take(by_place), tones.take(by_place)
        weight = look.controls.line_weight
        picture = Picture(cells, tones, look.palette, Canvas(), (), weight, look.smoke)
        style.paint(picture)
        return picture

    def _tones(self, look: Look) -> Tones:
        if self.colouring:
            sums = [np.bincount(self.owners, a * self._shares) for a in self.axes(look.grammar).T]
            axes = np.column_stack(sums) / self._cell_shares[:, None]
            return Tones.of_differences(axes, look.palette)
        assert self.words
        word = self.word_owners[self._firsts]
        columns = self.words.columns.take(word)
        subjects = np.where(word == NONE, NONE, columns.subjects)
        borrowed = np.where((word == NONE)[:, None], 0, columns.borrowed)
        columns = replace(columns, subjects=subjects, borrowed=borrowed)
        return self.subject_tones(columns, look)

    @cached_property
    def _firsts(self) -> Array:
        """Each cell's first occurrence."""
        return np.unique(self.owners, return_index=True)[1]

    @cached_property
    def _shares(self) -> Array:
        """Each occurrence's share of the picture, where area follows surprisal."""
        weights = self.passage.reading.unseal().surprisal + AREA_FLOOR
        return np.asarray(weights / weights.sum())

    @cached_property
    def _cell_shares(self) -> Array:
        return np.bincount(self.owners, self._shares)

    def _lay_out(self, weighted: bool, look: Look) -> Cells:
        aspect, controls = look.aspect, look.controls
        if (weighted, aspect, controls) not in self._cells:
            places = rearrange(self.places[self._firsts], controls.variation)
            shares = _coarsen(self._cell_shares) if self.passage.private else self._cell_shares
            shares = controls.resize(shares, controls.painted(shares, places))
            self._cells[weighted, aspect, controls] = controls.part(
                weighted_cells(places, shares, aspect) if weighted else plain_cells(places, aspect)
            )
        return self._cells[weighted, aspect, controls]


def _coarsen(shares: Array) -> Array:
    """Round areas to visible steps. From exact surprisals, the model could search out the text."""
    steps = np.round(np.log(shares) / np.log(VISIBLE_STEP))
    rounded = VISIBLE_STEP**steps
    return np.asarray(rounded / rounded.sum())


def _by_value_among_repeats(tones: Tones, places: Array) -> Array:
    """The repeats of a token form a rosette in reading order. Deal them their colours by value."""
    order = np.empty(len(places), int)
    order[np.lexsort(places.T)] = np.lexsort([*tones.lab.T, *places.T])
    return order
