"""From a text's stored results to the cells of its picture."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from generator.draw.canvas import Canvas, Picture
from generator.draw.cells import Cells, plain_cells, weighted_cells
from generator.draw.palettes import Palette
from generator.draw.styles import STYLES
from generator.site.evidence import WITHHELD, Withhold
from generator.space.axes import Reading
from generator.space.table import Array

MOST_CELLS = 5000  # a longer text has its occurrences grouped
CONTEXT = 6  # occurrences before or after another that count as its context
AREA_FLOOR = 0.3  # nats added to each surprisal, so that a certain token still has a cell
VISIBLE_STEP = 1.2  # about the least ratio of two areas that the eye tells apart


@dataclass(frozen=True)
class Passage:
    """A text as occurrences: a token each, or all the tokens that make up one character."""

    texts: list[str]
    pieces: list[tuple[int, ...]]
    predicted_texts: list[str]  # WITHHELD for a prediction that may not be shown
    reading: Reading

    @classmethod
    def join(cls, text: str, split: dict[str, Any], windows: list[dict[str, Any]]) -> "Passage":
        """Of several pieces, the most surprising miss stands for all; their surprisals add up."""
        ids = np.array(split["ids"])
        predicted, surprisal = (
            np.concatenate([w[k] for w in windows]) for k in ("predicted", "surprisal")
        )
        guesses = [guess for window in windows for guess in window["texts"]]
        spans = list(pairwise([*split["firsts"], len(ids)]))
        rank = surprisal + 1000 * (ids != predicted)
        chief = [a if b - a == 1 else a + int(rank[a:b].argmax()) for a, b in spans]
        return cls(
            [text[a:b] for a, b in pairwise([*split["starts"], len(text)])],
            [tuple(split["ids"][a:b]) for a, b in spans],
            [guesses[i] for i in chief],
            Reading(
                ids[chief], predicted[chief], np.add.reduceat(surprisal, split["firsts"]).round(4)
            ),
        )

    def without(self, withhold: Withhold) -> "Passage":
        """The author's own words stay, even where the model foresaw them."""
        guesses = list(self.predicted_texts)
        for i in np.flatnonzero(self.missed).tolist():
            if withhold.completes("".join(self.texts[max(0, i - CONTEXT) : i]), guesses[i]):
                guesses[i] = WITHHELD
        return replace(self, predicted_texts=guesses)

    @property
    def missed(self) -> Array:
        return np.asarray(self.reading.actual != self.reading.predicted)


@dataclass
class Composition:
    passage: Passage
    axes: dict[str, Array]  # [occurrences, 3], by `grammar`
    places: Array  # [occurrences, 2]
    private: bool = False  # then its pictures hold no more than the eye can see in them
    _cells: dict[tuple[bool, float], Cells] = field(default_factory=dict)

    @property
    def grouped(self) -> bool:
        return len(self.places) > MOST_CELLS

    @cached_property
    def owners(self) -> Array:
        """Each occurrence's cell. Grouped, a token has one for its misses and one for its hits."""
        if not self.grouped:
            return np.arange(len(self.places))
        cells: dict[object, int] = {}
        keys = zip(self.passage.pieces, self.passage.missed.tolist(), strict=True)
        return np.array([cells.setdefault(key, len(cells)) for key in keys])

    @cached_property
    def firsts(self) -> Array:
        """Each cell's first occurrence."""
        return np.unique(self.owners, return_index=True)[1]

    @cached_property
    def targets(self) -> Array:
        """Each occurrence's share of the picture, where area follows surprisal."""
        weights = self.passage.reading.surprisal + AREA_FLOOR
        return np.asarray(weights / weights.sum())

    def cells(self, weighted: bool, aspect: float) -> Cells:
        if (weighted, aspect) not in self._cells:
            places, shares = self.places[self.firsts], np.bincount(self.owners, self.targets)
            if self.private:
                shares = _coarsen(shares)
            self._cells[weighted, aspect] = (
                weighted_cells(places, shares, aspect) if weighted else plain_cells(places, aspect)
            )
        return self._cells[weighted, aspect]

    def paint(self, style: str, palette: Palette, grammar: str, aspect: float) -> Picture:
        sums = [np.bincount(self.owners, axis * self.targets) for axis in self.axes[grammar].T]
        axes = np.column_stack(sums) / np.bincount(self.owners, self.targets)[:, None]
        cells = self.cells(STYLES[style].weighted, aspect)
        if self.private:
            if not STYLES[style].weighted:
                axes = _sort_repeats(axes, self.places[self.firsts])
            by_place = np.lexsort(cells.sites.T)
            cells, axes = cells.take(by_place), axes[by_place]
        picture = Picture(cells, axes, palette, Canvas())
        STYLES[style].paint(picture)
        return picture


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
