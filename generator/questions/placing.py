"""Questions that place a text's tokens: on three colour axes, and on a map."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from generator.basics.sealed import Sealed
from generator.questions.predicting import Reference
from generator.questions.question import Question
from generator.space import axes
from generator.space.axes import Reading
from generator.space.layout import lay_out
from generator.space.table import Coordinates, coordinates

if TYPE_CHECKING:
    from generator.model.model import Model

Grammar = Literal["keep", "remove"]
Sites = tuple[tuple[int, int], ...]
ATLAS_SIDE = 10_000


@dataclass(frozen=True)
class Colouring:
    """Each occurrence's three coordinates, with grammar kept and removed."""

    keep: Coordinates
    remove: Coordinates


@dataclass(frozen=True, eq=False)
class Colour(Question[Colouring]):
    text: Sealed[Reading]
    basis: Sealed[Reading]  # the text to which the axes are fitted
    reference: Reference

    key_name = "Colour"
    folder = "colours"
    unit = "colouring"
    answers_in_words = False

    def answer(self, model: Model, index: int) -> Colouring:
        table, text = model.space.table, self.text.unseal()
        pieces = [i for i, spelt in model.vocabulary.texts.items() if "\ufffd" in spelt]
        basis = self.basis.unseal().without(pieces)
        ids, predicted = np.array(self.reference.ids), np.array(self.reference.predicted)
        reference = Reading(ids, predicted, np.ones(len(ids))).without(pieces)
        plain = axes.plain_axes(table, basis)
        meaning = axes.meaning_axes(model.space, basis, reference)
        return Colouring(
            keep=coordinates(axes.colour_coordinates(table, text, plain)),
            remove=coordinates(axes.colour_coordinates(table, text, meaning)),
        )


@dataclass(frozen=True, eq=False)
class LayOut(Question[Coordinates]):
    """A place in the unit square for each of some distinct occurrences, given by token ids."""

    cells: list[tuple[int, ...]]
    seed: int

    key_name = "LayOut"
    folder = "layouts"
    unit = "layout"
    aside = " (a minute more the first time)"
    repeatable = False  # umap's result depends on the machine
    answers_in_words = False

    def answer(self, model: Model, index: int) -> Coordinates:
        space = model.space
        vectors = np.array([space.table[list(ids)].mean(axis=0) for ids in self.cells])
        return coordinates(lay_out(vectors - space.centroid, self.seed))


@dataclass(frozen=True, eq=False)
class Atlas(Question[Sites]):
    """A place for every token, by id, on a square of ATLAS_SIDE."""

    key_name = "Atlas"
    folder = "layouts"
    unit = "atlas"
    repeatable = False
    answers_in_words = False

    def answer(self, model: Model, index: int) -> Sites:
        space, real = model.space, model.vocabulary.real
        places = np.full((len(space.table), 2), 0.5)
        places[real] = lay_out(space.table[real] - space.centroid.astype(np.float32), seed=0)
        return tuple((x, y) for x, y in (places * ATLAS_SIDE).round().astype(int).tolist())
