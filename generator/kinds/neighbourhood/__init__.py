"""`neighbourhood`: how a definition decays as noise carries a point away from its centre."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from generator.basics import display
from generator.basics.sealed import Sealed
from generator.draw.panels import Panel
from generator.errors import NokenError
from generator.kinds.kind import Comparable, limit_definitions
from generator.kinds.neighbourhood import report
from generator.kinds.neighbourhood.report import Harvest, Results
from generator.questions.measuring import Locate, Location
from generator.questions.writing import Define
from generator.results.lookup import Lookup, Reply
from generator.site.sheet import Sheet
from generator.site.templating import Context
from generator.source.fields import Distance, Distances, Keywords, Samples, Settings, Words
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.source.validation import suggest
from generator.space import keywords
from generator.space.clouds import Around, Listed, Mode, Noken, Shell
from generator.space.definition import Definition, first_of_each
from generator.space.neighbourhoods import Centre
from generator.space.points import Point, Token

TOKEN_NOISE = [0.1, 0.85, 1.6, 2.35, 3.1, 3.85, 4.6]
NOKEN_NOISE = [0.1, 0.35, 0.6, 0.85, 1.1, 1.35, 1.6, 1.85, 2.1]
CONTROL_SAMPLES = 10
HARVEST_ROUND = 100
MOST_CENTRES = 1000


class HarvestSettings(Settings):
    radius: Distance
    count: Annotated[int, Field(ge=1, le=MOST_CENTRES)]


@dataclass(frozen=True)
class _Asked:
    """The replies about one centre."""

    point: Point
    name: str  # as the author wrote it
    location: Reply[Location]
    reference: Reply[Definition]
    control: Reply[Definition]
    levels: dict[Mode, dict[float, Reply[Definition]]]


class Neighbourhood(Comparable[Results]):
    tokens: Annotated[Words, Field(min_length=1, max_length=MOST_CENTRES)] = []
    harvest: Annotated[list[HarvestSettings], Field(min_length=1)] = []
    harvest_limit: Samples = 2000
    noise: Distances | None = None
    samples: Samples = 100
    normalise: bool = False
    equal_distance: bool = True
    keystrings: Keywords | dict[str, Keywords] = {}

    follow_ups = (Define, Locate)

    @property
    def centre_count(self) -> int:
        return len(self.tokens) + sum(stratum.count for stratum in self.harvest)

    @property
    def definitions_a_centre(self) -> int:
        return 1 + CONTROL_SAMPLES + self._noisy_samples

    @property
    def _noisy_samples(self) -> int:
        return len(self._noise) * len(self._modes) * self.samples

    @property
    def _noise(self) -> list[float]:
        return self.noise or (TOKEN_NOISE if self.tokens else NOKEN_NOISE)

    @property
    def _modes(self) -> list[Mode]:
        if not self.normalise:
            return ["plain"]
        return ["normalised", "matched"] if self.equal_distance else ["normalised"]

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        self.require_one_of("tokens", "harvest")
        limit_definitions(self.centre_count * self._noisy_samples)
        known = [str(word).strip() for word in self.tokens]
        for word in self.keystrings if isinstance(self.keystrings, dict) else []:
            if word.strip() not in known:
                raise NokenError(f"keystrings: `{word}` is not in `tokens`.", suggest(word, known))

    def compute(self, lookup: Lookup) -> Results:
        harvests = self._harvest(lookup)
        asked = [self._ask(lookup, Token(word), str(word)) for word in dict.fromkeys(self.tokens)]
        for harvest in harvests:
            for index in harvest.found:
                noken = Noken(Shell(harvest.radius, self.seed), index)
                asked.append(
                    self._ask(lookup, noken, f"noken {index} at radius {harvest.radius:g}")
                )
        # Two spellings of one token are one centre.
        centres = {centre.label: centre for centre in map(self._centre, asked)}
        return Results(list(centres.values()), harvests, self.normalise)

    def panels(self, results: Results, name: str) -> list[Panel]:
        return report.pooled_panels(results, name)

    def render(self, results: Results, sheet: Sheet) -> Context:
        for harvest in results.harvests:
            if harvest.short:
                found = display.plural(len(harvest.found), "different definition")
                sheet.out.notices.append(
                    f"The harvest at radius {harvest.radius:g} ended after {harvest.tried:,} "
                    f"points, with {found} of the {harvest.wanted} wanted."
                )
        return report.render(results, sheet)

    def _harvest(self, lookup: Lookup) -> list[Harvest]:
        """Sample each radius until it has given enough different definitions, or the limit."""
        harvests = [Harvest(stratum.radius, stratum.count) for stratum in self.harvest]
        while short := [
            each for each in harvests if each.short and each.tried < self.harvest_limit
        ]:
            tries = min(short[0].tried + HARVEST_ROUND, self.harvest_limit)
            replies = [self.define(lookup, Shell(each.radius, self.seed), tries) for each in short]
            for harvest, reply in zip(short, replies, strict=True):
                harvest.found = list(first_of_each(reply.all()).values())[: harvest.wanted]
                harvest.tried = tries
        return harvests

    def _ask(self, lookup: Lookup, point: Point, name: str) -> _Asked:
        def around(noise: float, mode: Mode, samples: int) -> Reply[Definition]:
            return self.define(lookup, Around(point, noise, mode, self.seed), samples)

        return _Asked(
            point,
            name,
            location=lookup.ask(Locate(lookup.model, point)),
            reference=self.define(lookup, Listed((point,))),
            control=around(0.0, "plain", CONTROL_SAMPLES),
            levels={
                mode: {noise: around(noise, mode, self.samples) for noise in self._noise}
                for mode in self._modes
            },
        )

    def _centre(self, asked: _Asked) -> Centre:
        location, reference = asked.location.one(), asked.reference.one()
        word = location.token.text if location.token else ""
        levels = {
            mode: {noise: reply.all() for noise, reply in replies.items()}
            for mode, replies in asked.levels.items()
        }
        own = self._own_keystrings(asked.name)
        return Centre(
            label=word or asked.name,
            word=word,
            noken=asked.point.index if isinstance(asked.point, Noken) else None,
            embedding=location.embedding,
            radius=location.radius,
            reference=reference,
            control=asked.control.all(),
            levels=levels[self._modes[0]],
            matched=levels.get("matched", {}),
            keystrings=Sealed(own) if own else keywords.keystrings(reference, word),
        )

    def _own_keystrings(self, name: str) -> list[str]:
        if isinstance(self.keystrings, list):
            return self.keystrings
        by_word = {word.strip(): own for word, own in self.keystrings.items()}
        return by_word.get(name.strip(), [])
