"""Questions about a text: its tokens, the model's predictions, and their colours and places."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from generator.errors import NokenError
from generator.jobs.base import Job
from generator.space import axes
from generator.space.axes import Reading
from generator.space.clouds import stream
from generator.space.layout import lay_out

if TYPE_CHECKING:
    from generator.model.model import Model

WINDOW, CONTEXT = 1024, 256
REFERENCE_SHAPE = (64, 96)  # texts, and tokens in each
Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Tokenise(Job):
    """Token ids, and cells: runs of tokens that begin and end with whole characters.

    Cell i begins at token `firsts[i]` and at character `starts[i]`, and runs to the next cell, so
    the cells join to the text even where the tokenizer drops or rewrites characters.
    """

    text: str

    folder = "texts"
    unit = "text"

    def check(self, model: Model) -> None:
        if not model.vocabulary.encode(self.text[:1000] + self.text[-1000:]):
            raise NokenError(f"text: {self.model.name} finds no tokens in it.", "Add some words.")

    def answer(self, model: Model, index: int) -> Record:
        ids, spans = model.vocabulary.split(self.text)
        firsts, starts, reached = [0], [0], 0
        for position, (start, end) in enumerate(spans):
            if start >= reached > starts[-1] and reached < len(self.text):
                firsts.append(position)
                starts.append(reached)
            reached = max(reached, end)
        window = min(WINDOW, model.vocabulary.context)
        return {"ids": ids, "firsts": firsts, "starts": starts, "window": window}


def windows(tokens: int, window: int) -> list[tuple[int, int, int]]:
    """Each window's first token read, first token predicted, and end. A start token precedes it."""
    context = min(CONTEXT, window // 2)
    bounds = [0, *range(window - 1, tokens, window - 1 - context), tokens]
    return [(max(0, start - context), start, stop) for start, stop in pairwise(bounds)]


@dataclass(frozen=True, eq=False)
class Predict(Job):
    """One answer for each window."""

    ids: list[int]
    window: int

    folder = "predictions"
    unit = "window"
    block = 4

    @property
    def count(self) -> int:
        return len(windows(len(self.ids), self.window))

    @property
    def tokens(self) -> float:
        return 1.3 * min(len(self.ids), self.window)

    def answer(self, model: Model, index: int) -> Record:
        first, start, stop = windows(len(self.ids), self.window)[index]
        predicted, surprisal = model.predict(self.ids[first:stop], stop - start)
        return {
            "predicted": predicted.tolist(),
            "texts": [model.vocabulary.texts[i] for i in predicted.tolist()],
            "surprisal": np.abs(surprisal.astype(float)).round(4).tolist(),
        }


@dataclass(frozen=True, eq=False)
class Improvise(Job):
    """Text sampled from the model itself: what any text would show, without a corpus."""

    folder = "references"
    unit = "reference sample"

    @property
    def tokens(self) -> float:
        return 1.6 * REFERENCE_SHAPE[0] * REFERENCE_SHAPE[1]

    def answer(self, model: Model, index: int) -> Record:
        chances = stream("reference").random_sample(REFERENCE_SHAPE)
        ids, predicted = model.improvise(chances[:, : model.vocabulary.context - 1])
        return {"ids": ids.ravel().tolist(), "predicted": predicted.ravel().tolist()}


@dataclass(frozen=True, eq=False)
class Colour(Job):
    """Each cell's three coordinates, with grammar kept and removed, on the axes of `basis`."""

    text: Reading
    basis: Reading
    reference: Record

    folder = "colours"
    unit = "colouring"
    seconds = 0.5

    def answer(self, model: Model, index: int) -> Record:
        table, texts = model.space.table, model.vocabulary.texts
        pieces = [i for i, text in texts.items() if "\ufffd" in text]
        basis = self.basis.without(pieces)
        ids, predicted = np.array(self.reference["ids"]), np.array(self.reference["predicted"])
        reference = Reading(ids, predicted, np.ones(len(ids))).without(pieces)
        found = {
            "keep": axes.plain_axes(table, basis),
            "remove": axes.meaning_axes(model.space, basis, reference),
        }
        return {
            grammar: (axes.colour_coordinates(table, self.text, matrix).round(4) + 0).tolist()
            for grammar, matrix in found.items()
        }


@dataclass(frozen=True, eq=False)
class LayOut(Job):
    """A place for each of some distinct cells, given as their token ids."""

    cells: list[tuple[int, ...]]
    seed: int

    folder = "layouts"
    unit = "layout"
    aside = " (a minute more the first time)"
    repeatable = False  # umap's result depends on the machine
    seconds = 4

    def answer(self, model: Model, index: int) -> Any:
        space = model.space
        vectors = np.array([space.table[list(ids)].mean(axis=0) for ids in self.cells])
        return lay_out(vectors - space.centroid, self.seed).round(4).tolist()


@dataclass(frozen=True, eq=False)
class Atlas(Job):
    """A place for every token, by id, in ten-thousandths of the map."""

    folder = "layouts"
    unit = "atlas"
    repeatable = False
    seconds = 100

    def answer(self, model: Model, index: int) -> Any:
        space, real = model.space, model.vocabulary.real
        places = np.full((len(space.table), 2), 0.5)
        places[real] = lay_out(space.table[real] - space.centroid.astype(np.float32), seed=0)
        return (places * 10_000).round().astype(int).tolist()
