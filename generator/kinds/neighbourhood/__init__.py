"""`neighbourhood`: how a definition decays as noise carries a point away from its centre."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from generator.basics import display
from generator.basics.sealed import Sealed
from generator.draw.panels import Panel
from generator.errors import NokenError
from generator.kinds.kind import Comparable, limit_definitions
from generator.kinds.named import Named, declare
from generator.kinds.neighbourhood import chance, closing, report
from generator.kinds.neighbourhood.centre import tidy_rows
from generator.kinds.neighbourhood.results import Harvest, Results
from generator.questions.likening import Liken
from generator.questions.measuring import Locate, Location, Measure
from generator.questions.writing import Define
from generator.results.lookup import Lookup, Reply
from generator.site.evidence import Group
from generator.site.sheet import Sheet
from generator.site.tables import Row
from generator.site.templating import Context
from generator.source.fields import Distance, Distances, Keywords, Points, Samples, Settings
from generator.source.settings import ExhibitSettings, SiteSettings
from generator.source.validation import suggest
from generator.space import adaptive, keywords
from generator.space.clouds import Around, Listed, Mode, Noken, Shell
from generator.space.definition import Definition, first_of_each
from generator.space.meaning import ONE_IN, radii_reached
from generator.space.neighbourhoods import Centre
from generator.space.points import Name, Point

TOKEN_NOISE = [0.1, 0.85, 1.6, 2.35, 3.1, 3.85, 4.6]
NOKEN_NOISE = [0.1, 0.35, 0.6, 0.85, 1.1, 1.35, 1.6, 1.85, 2.1]
CONTROL_SAMPLES = 10
HARVEST_ROUND = 100
MOST_CENTRES = 1000
FEWEST_ADAPTIVE, MOST_ADAPTIVE = 50, 1000  # samples
# Told apart by type, so that an error speaks of the one that was meant.
Noise = Annotated[
    Annotated[Literal["adaptive"], Tag("word")] | Annotated[Distances, Tag("sizes")],
    Discriminator(lambda given: "word" if isinstance(given, str) else "sizes"),
]


class HarvestSettings(Settings):
    radius: Distance
    count: Annotated[int, Field(ge=1, le=MOST_CENTRES)]


@dataclass(frozen=True)
class _Asked:
    """The replies about one centre."""

    location: Reply[Location]
    reference: Reply[Definition]
    control: Reply[Definition]
    levels: dict[Mode, dict[float, Reply[Definition]]]

    @property
    def name(self) -> Name:
        name = self.location.one().token
        assert name, "an author's point has one"
        return name


class Neighbourhood(Comparable[Results]):
    tokens: Annotated[Points, Field(min_length=1, max_length=MOST_CENTRES)] = []
    harvest: Annotated[list[HarvestSettings], Field(min_length=1)] = []
    harvest_limit: Samples = 2000
    noise: Noise | None = None
    samples: Samples = 100
    normalise: bool = False
    equal_distance: bool = True
    equal_angle: bool = False
    keystrings: Keywords | dict[str, Keywords] = {}
    chance_samples: Annotated[Samples, Field(ge=ONE_IN)] | None = None
    zone_samples: Samples | None = None

    follow_ups = (Define, Locate, Measure, Liken)

    @property
    def centre_count(self) -> int:
        return len(self.tokens) + sum(stratum.count for stratum in self.harvest)

    @property
    def samples_a_centre(self) -> int:
        return CONTROL_SAMPLES + self._noisy_samples

    @property
    def _noisy_samples(self) -> int:
        if self.is_adaptive:
            return self.samples if "samples" in self.model_fields_set else adaptive.SAMPLES
        return len(self._noise) * len(self._modes) * self.samples

    @property
    def is_adaptive(self) -> bool:
        return self.noise == "adaptive"

    @property
    def _noise(self) -> list[float]:
        """The sizes that all centres share."""
        published = TOKEN_NOISE if self.tokens else NOKEN_NOISE
        return self.noise if isinstance(self.noise, list) else published

    @property
    def _samples_a_size(self) -> int:
        return adaptive.SCOUTS if self.is_adaptive else self.samples

    @property
    def _modes(self) -> list[Mode]:
        if not self.normalise:
            return ["plain"]
        if self.is_adaptive:
            return ["normalised"]
        twins: dict[Mode, bool] = {"matched": self.equal_distance, "plain": self.equal_angle}
        return ["normalised", *(mode for mode, wanted in twins.items() if wanted)]

    def check(self, site: SiteSettings, used: Sequence[ExhibitSettings]) -> None:
        self.require_one_of("tokens", "harvest")
        limit_definitions(self.centre_count * self._noisy_samples)
        if self.equal_angle and not self.normalise:
            raise NokenError(
                "equal_angle: there is no normalised noise to compare with.",
                "Add `normalise = true`, or remove the key.",
            )
        if self.is_adaptive:
            self._check_adaptive()
        known = [given.called for given in self.tokens]
        for word in self.keystrings if isinstance(self.keystrings, dict) else []:
            if word.strip() not in known:
                raise NokenError(f"keystrings: `{word}` is not in `tokens`.", suggest(word, known))
        rows = {given.label: given.written for given in self.tokens if given.label}
        for given in self.tokens:
            if rows.get(given.called, given.written) != given.written:
                raise NokenError(
                    f"tokens: two points are called `{given.called}`.", "Give each its own label."
                )

    def check_comparable(self) -> None:
        if self.is_adaptive:
            raise NokenError(
                "adaptive noise has too few samples at common sizes to be compared.",
                "Give the neighbourhood a list as its `noise`, or remove that key.",
            )

    def _check_adaptive(self) -> None:
        if not FEWEST_ADAPTIVE <= self._noisy_samples <= MOST_ADAPTIVE:
            raise NokenError(
                "samples: under adaptive noise, it counts all of a centre's definitions.",
                f"Use from {FEWEST_ADAPTIVE} to {MOST_ADAPTIVE:,}.",
            )
        for key in ("equal_distance", "equal_angle"):
            if key in self.model_fields_set and getattr(self, key):
                raise NokenError(
                    f"{key}: adaptive noise has no common sizes at which to compare.",
                    'Remove the key, or `noise = "adaptive"`.',
                )

    def compute(self, lookup: Lookup) -> Results:
        harvests = self._harvest(lookup)
        own = [self._ask(lookup, given.point) for given in self.tokens]
        nokens = [Noken(Shell(h.radius, self.seed), index) for h in harvests for index in h.found]
        harvested = [self._ask(lookup, noken) for noken in nokens]

        points = [Named(given, each.name) for given, each in zip(self.tokens, own, strict=True)]
        centres = [*map(self._own_centre, points, own), *map(self._noken_centre, nokens, harvested)]
        distinct = {centre.label: centre for centre in centres}  # a token has several spellings
        results = self._against_chance(lookup, Results([*distinct.values()], points, harvests))
        if not self.is_adaptive:
            return results
        samplers = {
            centre.label: partial(self._around, lookup, point, self._modes[0])
            for centre, point in zip(
                centres, [*(x.point for x in self.tokens), *nokens], strict=True
            )
        }
        scouts = len(self._noise) * adaptive.SCOUTS
        return closing.close_in(lookup, results, samplers, self._noisy_samples - scouts)

    def panels(self, results: Results, name: str) -> list[Panel]:
        return report.pooled_panels(results, name)

    def groups(self, results: Results) -> list[Group]:
        return report.pooled_groups(results)

    def rows(self, results: Results) -> Iterator[Row]:
        for centre in results.centres:
            for mode, levels in centre.series.items():
                for level in centre.with_closer(levels):
                    yield from tidy_rows(centre, mode, level)

    def render(self, results: Results, sheet: Sheet) -> Context:
        for harvest in results.harvests:
            if harvest.short:
                found = display.plural(len(harvest.found), "different definition")
                sheet.out.notices.append(
                    f"The harvest at radius {harvest.radius:g} ended after {harvest.tried:,} "
                    f"points, with {found} of the {harvest.wanted} wanted."
                )
        declare(results.points, sheet)
        return report.render(results, sheet)

    def _against_chance(self, lookup: Lookup, bare: Results) -> Results:
        """Add what needs random points or the encoder. The report can do without either."""
        reaches = [radii_reached(centre.radius, self._noise) for centre in bare.centres]
        noisy = len(bare.centres) * len(self._noise) * self._samples_a_size
        samples = self.chance_samples or chance.samples_at_a_radius(reaches, noisy)
        asker = chance.Chance(self.define, self.seed, self._noise, samples)
        floors = partial(asker.points, centres=bare.centres)
        kept = partial(asker.meanings, centres=bare.centres)

        # Adaptive noise chooses its sizes by these, and so must wait for them.
        random = floors(lookup) if self.is_adaptive else lookup.optional("chance floors", floors)
        waits = self.is_adaptive and lookup.pinned_encoder
        meanings = kept(lookup) if waits else lookup.optional("meaning kept", kept)
        zone = None
        if any(point.is_token for point in bare.points):
            count = self.zone_samples or samples
            zone = lookup.optional("the zone’s fill", lambda own: asker.zone(own, count))
        centres = [
            replace(
                centre,
                random=asker.around(centre, random) if random else (),
                meaning=meanings[index] if meanings else None,
            )
            for index, centre in enumerate(bare.centres)
        ]
        return replace(bare, centres=centres, random=random or {}, zone=zone)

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

    def _around(
        self, lookup: Lookup, point: Point, mode: Mode, noise: float, samples: int
    ) -> Reply[Definition]:
        return self.define(lookup, Around(point, noise, mode, self.seed), samples)

    def _ask(self, lookup: Lookup, point: Point) -> _Asked:
        around = partial(self._around, lookup, point)
        return _Asked(
            location=lookup.ask(Locate(lookup.model, point)),
            reference=self.define(lookup, Listed((point,))),
            control=around("plain", 0.0, CONTROL_SAMPLES),
            levels={
                mode: {noise: around(mode, noise, self._samples_a_size) for noise in self._noise}
                for mode in self._modes
            },
        )

    def _own_centre(self, point: Named, asked: _Asked) -> Centre:
        centre = self._centre(asked, point.text, point.word, point.setting.called)
        return replace(centre, title=point.label)

    def _noken_centre(self, noken: Noken, asked: _Asked) -> Centre:
        label = f"noken {noken.index} at radius {noken.shell.radius:g}"
        centre = self._centre(asked, label, "", label)
        return replace(centre, noken=noken.index, radius=noken.shell.radius)

    def _centre(self, asked: _Asked, label: str, word: str, called: str) -> Centre:
        location, reference = asked.location.one(), asked.reference.one()
        levels = {
            mode: {noise: reply.all() for noise, reply in replies.items()}
            for mode, replies in asked.levels.items()
        }
        own = self._own_keystrings(called)
        return Centre(
            label=label,
            title=label.capitalize(),
            word=word,
            noken=None,
            embedding=location.embedding,
            radius=location.radius,
            reference=reference,
            noiseless=asked.control.all(),
            noisy=levels,
            keystrings=Sealed(own) if own else keywords.keystrings(reference, word),
        )

    def _own_keystrings(self, called: str) -> list[str]:
        if isinstance(self.keystrings, list):
            return self.keystrings
        by_name = {name.strip(): own for name, own in self.keystrings.items()}
        return by_name.get(called, [])
