"""From a text's stored results to the cells of its picture."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from generator.draw.canvas import Canvas, Picture
from generator.draw.cells import Cells, plain_cells, weighted_cells
from generator.draw.palettes import Palette
from generator.draw.styles import STYLES
from generator.questions.placing import Colouring, Grammar
from generator.space.passage import Passage
from generator.space.table import Array

MOST_CELLS = 5000  # a longer text has its occurrences grouped
AREA_FLOOR = 0.3  # nats added to each surprisal, so that a certain token still has a cell
VISIBLE_STEP = 1.2  # about the least ratio of two areas that the eye tells apart


@dataclass
class Composition:
    """The pictures of a private text hold no more than the eye can see in them."""

    passage: Passage
    colouring: Colouring
    places: Array  # [occurrences, 2]
    _cells: dict[tuple[bool, float], Cells] = field(default_factory=dict)

    @property
    def grouped(self) -> bool:
        return len(self.places) > MOST_CELLS

    def axes(self, grammar: Grammar) -> Array:
        """[occurrences, 3]: their colour coordinates."""
        return np.array(self.colouring.keep if grammar == "keep" else self.colouring.remove)

    @cached_property
    def owners(self) -> Array:
        """Each occurrence's cell. Grouped, a token has one for its misses and one for its hits."""
        if not self.grouped:
            return np.arange(len(self.places))
        missed = self.passage.reading.unseal().missed.tolist()
        keys = zip(self.passage.pieces.unseal(), missed, strict=True)
        cells: dict[object, int] = {}
        return np.array([cells.setdefault(key, len(cells)) for key in keys])

    @cached_property
    def firsts(self) -> Array:
        """Each cell's first occurrence."""
        return np.unique(self.owners, return_index=True)[1]

    @cached_property
    def parts(self) -> Array:
        """Each occurrence's share of its cell."""
        return np.asarray(self._shares / self._cell_shares[self.owners])

    def paint(self, style: str, palette: Palette, grammar: Grammar, aspect: float) -> Picture:
        sums = [np.bincount(self.owners, axis * self._shares) for axis in self.axes(grammar).T]
        axes = np.column_stack(sums) / self._cell_shares[:, None]
        cells = self._lay_out(STYLES[style].weighted, aspect)
        if self.passage.private:
            if not STYLES[style].weighted:
                axes = _sort_repeats(axes, self.places[self.firsts])
            by_place = np.lexsort(cells.sites.T)
            cells, axes = cells.take(by_place), axes[by_place]
        picture = Picture(cells, axes, palette, Canvas())
        STYLES[style].paint(picture)
        return picture

    @cached_property
    def _shares(self) -> Array:
        """Each occurrence's share of the picture, where area follows surprisal."""
        weights = self.passage.reading.unseal().surprisal + AREA_FLOOR
        return np.asarray(weights / weights.sum())

    @cached_property
    def _cell_shares(self) -> Array:
        return np.bincount(self.owners, self._shares)

    def _lay_out(self, weighted: bool, aspect: float) -> Cells:
        if (weighted, aspect) not in self._cells:
            places = self.places[self.firsts]
            shares = _coarsen(self._cell_shares) if self.passage.private else self._cell_shares
            self._cells[weighted, aspect] = (
                weighted_cells(places, shares, aspect) if weighted else plain_cells(places, aspect)
            )
        return self._cells[weighted, aspect]


def _coarsen(shares: Array) -> Array:
    """Round areas to visible steps. From exact surprisals, the model could search out the text."""
    steps = np.round(np.log(shares) / np.log(VISIBLE_STEP))
    rounded = VISIBLE_STEP**steps
    return np.asarray(rounded / rounded.sum())


def _sort_repeats(axes: Array, places: Array) -> Array:
    """The repeats of a token form a rosette in reading order. Deal them their colours by value."""
    dealt = np.empty_like(axes)
    dealt[np.lexsort(places.T)] = axes[np.lexsort([*axes.T, *places.T])]
    return dealt
