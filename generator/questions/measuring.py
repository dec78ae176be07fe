"""Questions about the embedding table alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from generator.basics.sealed import Sealed
from generator.questions.question import Question
from generator.space.axes import gist
from generator.space.points import Name, Point, Row, Written
from generator.space.probes import Guesses, Probe
from generator.space.table import Coordinates, coordinates

if TYPE_CHECKING:
    from generator.model.model import Model

BINS = 80
NEAREST_STRANGERS = 20  # tokens listed beyond the number of a probe's own


@dataclass(frozen=True)
class Histogram:
    edges: tuple[float, ...]
    counts: tuple[int, ...]


@dataclass(frozen=True)
class Measures:
    tokens: int
    width: int
    radius: float  # the token radius, in the model's units
    zone: tuple[float, float]  # in token radii
    histogram: Histogram  # of the tokens' distances from the centroid, in token radii


@dataclass(frozen=True, eq=False)
class Measure(Question[Measures]):
    key_name = "Measure"
    folder = "measures"
    unit = "measurement"
    answers_in_words = False

    def answer(self, model: Model, index: int) -> Measures:
        space = model.space
        counts, edges = np.histogram(space.distances / space.radius, BINS)
        histogram = Histogram(tuple(edges.round(5).tolist()), tuple(counts.tolist()))
        tokens, width = len(space.distances), model.vocabulary.width
        return Measures(tokens, width, space.radius, space.zone, histogram)

    def agrees(self, stored: Measures, fresh: Measures) -> bool:
        """Rounding may move a token into the next bin."""
        return super().agrees(stored, replace(fresh, histogram=stored.histogram))


@dataclass(frozen=True)
class Location:
    embedding: tuple[float, ...]
    radius: float  # from the centroid, in token radii
    token: Name | None = None  # if an author wrote the point


@dataclass(frozen=True, eq=False)
class Locate(Question[Location]):
    point: Point

    key_name = "Locate"
    folder = "points"
    unit = "point"
    answers_in_words = False

    @property
    def points(self) -> Sequence[Point]:
        return (self.point,)

    def answer(self, model: Model, index: int) -> Location:
        vector = self.point.locate(model.space)
        # The shortest decimals that read back as the same float32.
        embedding = tuple(float(str(value)) for value in vector.astype(np.float32))
        name = self.point.name(model.space)
        return Location(embedding, round(model.space.radius_of(vector), 5), name)


@dataclass(frozen=True, eq=False)
class Identify(Question[tuple[Name, ...]]):
    words: tuple[Written | Row, ...]

    key_name = "Identify"
    folder = "points"
    unit = "word list"
    answers_in_words = False

    @property
    def points(self) -> Sequence[Point]:
        return self.words

    def answer(self, model: Model, index: int) -> tuple[Name, ...]:
        return tuple(point.name(model.space) for point in self.words)


@dataclass(frozen=True)
class NearToken:
    id: int
    text: str
    cosine: float  # of the two directions from the centroid


@dataclass(frozen=True)
class ProbeScores:
    used: tuple[str, ...]  # the tokens of the words that are single tokens
    nearest: tuple[NearToken, ...]
    skipped: tuple[str, ...]
    held_out: Guesses
    shuffled: Guesses


@dataclass(frozen=True, eq=False)
class ScoreProbe(Question[ProbeScores]):
    probe: Probe

    key_name = "Validate"
    folder = "probes"
    unit = "probe"

    @property
    def points(self) -> Sequence[Point]:
        return (self.probe,)

    def answer(self, model: Model, index: int) -> ProbeScores:
        space, texts = model.space, model.vocabulary.texts
        usable = self.probe.usable(model.vocabulary)
        nearest = space.nearest(self.probe.locate(space), len(usable) + NEAREST_STRANGERS)
        return ProbeScores(
            used=tuple(dict.fromkeys(texts[token] for token in usable.values())),
            nearest=tuple(NearToken(i, texts[i], round(cosine, 4)) for i, cosine in nearest),
            skipped=tuple(word for word in self.probe.words if word not in usable),
            held_out=self.probe.test(space, shuffled=False),
            shuffled=self.probe.test(space, shuffled=True),
        )


@dataclass(frozen=True, eq=False)
class Gist(Question[Coordinates]):
    """Three colour coordinates for each of some definitions, near when their meanings are."""

    sentences: list[Sealed[tuple[int, ...]]]
    weights: list[int]

    key_name = "Gist"
    folder = "colours"
    unit = "colouring"
    answers_in_words = False

    def answer(self, model: Model, index: int) -> Coordinates:
        space, sentences = model.space, [list(ids.unseal()) for ids in self.sentences]
        return coordinates(gist(space.table, space.centroid, sentences, np.sqrt(self.weights)))
