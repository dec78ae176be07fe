"""Questions about the embedding table alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from generator.jobs.base import Job
from generator.space.axes import gist
from generator.space.points import Point, Token
from generator.space.probes import Probe

if TYPE_CHECKING:
    from generator.model.model import Model

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Measure(Job):
    """The token radius in the model's units; the zone and a histogram in token radii."""

    folder = "measures"
    unit = "measurement"

    def answer(self, model: Model, index: int) -> Record:
        space = model.space
        counts, edges = np.histogram(space.distances / space.radius, bins=80)
        return {
            "tokens": len(space.distances),
            "width": model.vocabulary.width,
            "radius": space.radius,
            "zone": list(space.zone),
            "histogram": {"edges": edges.round(5).tolist(), "counts": counts.tolist()},
        }

    def agrees(self, stored: Record, fresh: Record) -> bool:
        """Rounding may move a token into the next bin."""
        return super().agrees(stored | {"histogram": 0}, fresh | {"histogram": 0})


@dataclass(frozen=True, eq=False)
class Locate(Job):
    """A point's vector, and its distance from the centroid."""

    point: Point

    folder = "points"
    unit = "point"
    seconds = 0.03

    @property
    def points(self) -> Sequence[Point]:
        return (self.point,)

    def answer(self, model: Model, index: int) -> Record:
        space = model.space
        vector = self.point.locate(space)
        record = {
            # The shortest decimals that read back as the same float32.
            "embedding": [float(str(value)) for value in vector.astype(np.float32)],
            "radius": round(float(np.linalg.norm(vector - space.centroid)) / space.radius, 5),
        }
        return record | ({"token": _token(model, self.point)} if type(self.point) is Token else {})


@dataclass(frozen=True, eq=False)
class Identify(Job):
    """The tokens that an author's words stand for."""

    words: tuple[Token, ...]

    folder = "points"
    unit = "word list"

    @property
    def points(self) -> Sequence[Point]:
        return self.words

    def answer(self, model: Model, index: int) -> list[Record]:
        return [_token(model, word) for word in self.words]


@dataclass(frozen=True, eq=False)
class Validate(Job):
    """A probe's usable words, its held-out scores, and the tokens in its direction."""

    probe: Probe

    folder = "probes"
    unit = "probe"
    seconds = 2

    @property
    def points(self) -> Sequence[Point]:
        return (self.probe,)

    def answer(self, model: Model, index: int) -> Record:
        usable, texts = self.probe.usable(model.vocabulary), model.vocabulary.texts
        nearest = model.space.nearest(self.probe.locate(model.space), len(usable) + 20)
        return {
            "used": list(dict.fromkeys(texts[i] for i in usable.values())),
            "nearest": [{"id": i, "text": texts[i], "cosine": round(c, 4)} for i, c in nearest],
            "skipped": [word for word in self.probe.words if word not in usable],
            "held_out": self.probe.test(model.space, shuffled=False),
            "shuffled": self.probe.test(model.space, shuffled=True),
        }


@dataclass(frozen=True, eq=False)
class Gist(Job):
    """Three colour coordinates for each of some definitions, near when their meanings are."""

    sentences: list[list[int]]
    weights: list[int]

    folder = "colours"
    unit = "colouring"

    def answer(self, model: Model, index: int) -> Any:
        space = model.space
        weights = np.sqrt(self.weights)
        return gist(space.table, space.centroid, self.sentences, weights).round(4).tolist()


def _token(model: Model, word: Token) -> Record:
    found = word.identify(model.vocabulary)
    return {"id": found, "text": model.vocabulary.texts[found]}
