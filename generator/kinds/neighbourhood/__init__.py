"""`neighbourhood`: how a definition decays as noise carries a point away from its centre."""

from typing import Annotated, Any

from pydantic import Field

from generator import display
from generator.draw.panels import Panel
from generator.errors import NokenError
from generator.jobs.base import Job
from generator.jobs.define import Define
from generator.jobs.measure import Locate
from generator.kinds.base import Defining, limit_definitions, one_of
from generator.kinds.neighbourhood import report
from generator.kinds.neighbourhood.report import Harvest, Results
from generator.lab import Lab
from generator.site.sheet import Sheet
from generator.source.fields import Distance, Distances, Keywords, Samples, Settings, Words
from generator.source.settings import SiteSettings
from generator.source.validation import suggest
from generator.space import definitions
from generator.space.clouds import Around, Listed, Mode, Noken, Shell
from generator.space.neighbourhoods import Centre
from generator.space.points import Centroid, Point, Token

TOKEN_NOISE = [0.1, 0.85, 1.6, 2.35, 3.1, 3.85, 4.6]
NOKEN_NOISE = [0.1, 0.35, 0.6, 0.85, 1.1, 1.35, 1.6, 1.85, 2.1]
CONTROL_SAMPLES = 10
HARVEST_ROUND = 100
MOST_CENTRES = 1000


class Stratum(Settings):
    radius: Distance
    count: Annotated[int, Field(ge=1, le=MOST_CENTRES)]


class Neighbourhood(Defining):
    tokens: Annotated[Words, Field(min_length=1, max_length=MOST_CENTRES)] = []
    harvest: Annotated[list[Stratum], Field(min_length=1)] = []
    harvest_limit: Samples = 2000
    noise: Distances | None = None
    samples: Samples = 100
    normalise: bool = False
    equal_distance: bool = True
    keystrings: Keywords | dict[str, Keywords] = {}

    comparable = True
    follow_ups = (Define, Locate)

    @property
    def _noise(self) -> list[float]:
        return self.noise or (TOKEN_NOISE if self.tokens else NOKEN_NOISE)

    @property
    def _modes(self) -> list[Mode]:
        if not self.normalise:
            return ["plain"]
        return ["normalised", "matched"] if self.equal_distance else ["normalised"]

    @property
    def _centres(self) -> int:
        return len(self.tokens) + sum(stratum.count for stratum in self.harvest)

    @property
    def effort(self) -> float:
        return 1 + 0.3 * self._centres

    def check(self, site: SiteSettings, used: list[Any]) -> None:
        one_of(self, "tokens", "harvest")
        limit_definitions(self._centres * len(self._noise) * len(self._modes) * self.samples)
        known = [str(word).strip() for word in self.tokens]
        for word in self.keystrings if isinstance(self.keystrings, dict) else []:
            if word.strip() not in known:
                raise NokenError(f"keystrings: `{word}` is not in `tokens`.", suggest(word, known))

    def compute(self, lab: Lab) -> Results:
        harvests = self._harvest(lab)
        points: list[tuple[Point, str]] = [(Token(w), str(w)) for w in dict.fromkeys(self.tokens)]
        for harvest in harvests:
            shell = Shell(harvest.radius, self.seed)
            points += [
                (Noken(shell, i), f"noken {i} at radius {shell.radius:g}") for i in harvest.found
            ]
        answers = iter(lab.ask([job for point, _ in points for job in self._jobs(lab, point)]))
        centres: dict[str, Centre] = {}
        for _, name in points:
            (located,), (reference,), control = next(answers), next(answers), next(answers)
            levels = {mode: {noise: next(answers) for noise in self._noise} for mode in self._modes}
            word = located.get("token", {}).get("text", "")
            keystrings = self._keystrings(name) or definitions.keystrings(reference["text"], word)
            sampled, matched = levels[self._modes[0]], levels.get("matched", {})
            centres[word or name] = Centre(
                word or name, word, located, reference, control, sampled, matched, keystrings
            )
        return Results(list(centres.values()), harvests, self.normalise)

    def _jobs(self, lab: Lab, point: Point) -> list[Job]:
        control = Around(point, 0.0, "plain", self.seed)
        noisy = [
            Around(point, noise, mode, self.seed) for mode in self._modes for noise in self._noise
        ]
        return [
            Locate(lab.model, point),
            self.define(lab, Listed((point,))),
            self.define(lab, control, CONTROL_SAMPLES),
            *(self.define(lab, cloud, self.samples) for cloud in noisy),
        ]

    def _harvest(self, lab: Lab) -> list[Harvest]:
        """Sample each radius until it has given enough different definitions, or the limit."""
        harvests = [Harvest(stratum.radius, stratum.count) for stratum in self.harvest]
        later = self._jobs(lab, Centroid()) * self._centres
        while short := [h for h in harvests if h.short and h.tried < self.harvest_limit]:
            tries = min(short[0].tried + HARVEST_ROUND, self.harvest_limit)
            jobs = [self.define(lab, Shell(h.radius, self.seed), tries) for h in short]
            for harvest, found in zip(short, lab.ask(jobs, later), strict=True):
                first = {d["text"]: index for index, d in reversed(list(enumerate(found)))}
                harvest.found, harvest.tried = sorted(first.values())[: harvest.wanted], tries
        return harvests

    def _keystrings(self, word: str) -> list[str]:
        if isinstance(self.keystrings, list):
            return self.keystrings
        return next((k for name, k in self.keystrings.items() if name.strip() == word.strip()), [])

    def panels(self, results: Results, name: str) -> list[Panel]:
        return report.pooled_panels(results, name)

    def render(self, results: Results, sheet: Sheet) -> dict[str, Any]:
        for harvest in results.harvests:
            if harvest.short:
                sheet.out.notices.append(
                    f"The harvest at radius {harvest.radius:g} ended after "
                    f"{harvest.tried:,} points, "
                    f"with {display.plural(len(harvest.found), 'different definition')} of the "
                    f"{harvest.wanted} wanted."
                )
        return report.render(results, sheet)
