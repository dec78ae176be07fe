"""The random points that set chance, and what the encoder is asked about them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from generator.basics.sealed import Sealed
from generator.kinds.neighbourhood.results import ZoneSample
from generator.model.identity import ModelId
from generator.questions.likening import Liken, NearestWord, RankPairs, Texts
from generator.questions.measuring import Measure
from generator.results.lookup import Lookup, Reply
from generator.space.clouds import Cloud, Shell, Zone
from generator.space.definition import Definition
from generator.space.keywords import whole_words
from generator.space.meaning import ONE_IN, Aptness, Meaning, radii_reached
from generator.space.neighbourhoods import Centre

ZONE = 1.0  # the radius for which the token zone stands
BUDGET = 0.04  # random points for each noisy one
MOST_AT_A_RADIUS = 300


def samples_at_a_radius(reaches: Sequence[Sequence[float]], noisy: int) -> int:
    """A small part of the work, yet enough for every centre to tell one in a hundred."""
    affordable = int(BUDGET * noisy / len(set().union(*reaches)))
    return max(math.ceil(ONE_IN / min(map(len, reaches))), min(affordable, MOST_AT_A_RADIUS))


@dataclass(frozen=True)
class _Likened:
    """The encoder's replies about one centre."""

    reference: Definition
    random: list[Definition]
    texts: Texts
    to_meaning: Reply[tuple[float, ...]]
    to_word: Reply[tuple[float, ...]] | None

    @classmethod
    def ask(
        cls, lookup: Lookup, encoder: ModelId, centre: Centre, random: list[Definition]
    ) -> "_Likened":
        reference = centre.reference
        noisy = [d for levels in centre.noisy.values() for found in levels.values() for d in found]
        texts = tuple(dict.fromkeys(_texts([reference, *centre.noiseless, *noisy, *random])))
        to_word = None
        if word := _word(centre):
            struck = Sealed(whole_words([centre.word]).sub("", reference.wording.unseal()))
            to_word = lookup.ask(Liken(encoder, word, (reference.wording, struck, *_texts(random))))
        to_meaning = _to_meaning(lookup, centre, texts)
        return cls(reference, random, texts, to_meaning, to_word)

    def read(self) -> Meaning:
        aptness = None
        if self.to_word:
            own, struck, *others = self.to_word.one()
            aptness = Aptness(own, struck, others)
        likeness = dict(zip(self.texts, self.to_meaning.one(), strict=True))
        return Meaning(likeness, self.reference, self.random, aptness)


@dataclass(frozen=True)
class Chance:
    """They are the points of a token zone and of strata, so a study has most of them already."""

    define: Callable[[Lookup, Cloud, int], Reply[Definition]]
    seed: int
    noise: Sequence[float]
    samples: int  # at each radius

    def points(self, lookup: Lookup, centres: Sequence[Centre]) -> dict[float, list[Definition]]:
        radii = sorted({radius for each in centres for radius in self._reach(each)})
        clouds = [Zone(self.seed) if r == ZONE else Shell(r, self.seed) for r in radii]
        replies = [self.define(lookup, cloud, self.samples) for cloud in clouds]
        return {radius: reply.all() for radius, reply in zip(radii, replies, strict=True)}

    def around(self, centre: Centre, points: dict[float, list[Definition]]) -> list[Definition]:
        """A noken was harvested from the same shells, and must not be its own control."""
        return [
            definition
            for radius in self._reach(centre)
            for index, definition in enumerate(points[radius])
            if radius == ZONE or (radius, index) != (centre.radius, centre.noken)
        ]

    def meanings(self, lookup: Lookup, centres: Sequence[Centre]) -> list[Meaning]:
        encoder, points = lookup.encoder, self.points(lookup, centres)
        asked = [_Likened.ask(lookup, encoder, c, self.around(c, points)) for c in centres]
        return [each.read() for each in asked]

    def zone(self, lookup: Lookup, samples: int) -> ZoneSample:
        encoder, cloud = lookup.encoder, Zone(self.seed)
        measures = lookup.ask(Measure(lookup.model))
        words = lookup.ask(NearestWord(lookup.model, cloud, samples))
        found = self.define(lookup, cloud, samples).all()
        ranks = lookup.ask(RankPairs(encoder, _texts(words.all()), _texts(found)))
        return ZoneSample(measures.one(), found, words.all(), ranks.one())

    def _reach(self, centre: Centre) -> list[float]:
        return radii_reached(centre.radius, self.noise)


def widened(
    lookup: Lookup, centres: Sequence[Centre], further: Sequence[list[Definition]]
) -> list[Meaning | None]:
    """Each centre's meaning, once it knows some further definitions too."""
    if not any(centre.meaning for centre in centres):
        return [None] * len(centres)
    texts = [tuple(dict.fromkeys(_texts(found))) for found in further]
    replies = [_to_meaning(lookup, *pair) for pair in zip(centres, texts, strict=True)]
    return [
        centre.meaning and centre.meaning.knowing(dict(zip(own, reply.one(), strict=True)))
        for centre, own, reply in zip(centres, texts, replies, strict=True)
    ]


def _to_meaning(lookup: Lookup, centre: Centre, texts: Texts) -> Reply[tuple[float, ...]]:
    return lookup.ask(Liken(lookup.encoder, (*_word(centre), centre.reference.wording), texts))


def _word(centre: Centre) -> Texts:
    return (Sealed(centre.word.strip()),) if centre.word.strip() else ()


def _texts(definitions: Iterable[Definition]) -> Texts:
    return tuple(definition.wording for definition in definitions)
