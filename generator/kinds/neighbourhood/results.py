"""What a neighbourhood's `compute` hands to its report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from generator.kinds.named import Named
from generator.questions.measuring import Measures
from generator.space.clouds import Mode
from generator.space.definition import Definition
from generator.space.neighbourhoods import DECAYS, METRICS, Centre, Level, Metric


@dataclass
class Harvest:
    radius: float
    wanted: int
    tried: int = 0
    found: list[int] = field(default_factory=list)  # indices of the shell's samples

    @property
    def short(self) -> bool:
        return len(self.found) < self.wanted


@dataclass(frozen=True)
class ZoneSample:
    """Random points of the token zone, each with the word nearest to it."""

    measures: Measures
    definitions: list[Definition]
    words: list[Definition]
    ranks: Sequence[int]  # of each definition among them all, in likeness to its word; 1 is best


@dataclass(frozen=True)
class Cohort:
    """Centres that may be pooled: the author's, or the nokens of one radius."""

    title: str  # empty if it is the only one
    centres: list[Centre]

    def levels(self, mode: Mode) -> list[tuple[Level, ...]]:
        """For each size of noise, every centre's level."""
        return list(zip(*(centre.series[mode] for centre in self.centres), strict=True))

    @property
    def curve(self) -> list[tuple[Level, ...]]:
        return list(zip(*(centre.curve for centre in self.centres), strict=True))

    def introduce(self, sentence: str) -> str:
        return f"{self.title}: {sentence[0].lower()}{sentence[1:]}" if self.title else sentence


@dataclass
class Results:
    centres: list[Centre]
    points: list[Named]  # those that the author gave
    harvests: list[Harvest]
    random: dict[float, list[Definition]] = field(default_factory=dict)  # by radius
    zone: ZoneSample | None = None

    @property
    def mode(self) -> Mode:
        return self.centres[0].mode

    @property
    def is_adaptive(self) -> bool:
        return self.centres[0].guide is not None

    @property
    def apart(self) -> list[Centre]:
        return [centre for centre in self.centres if centre.flaw]

    @property
    def pool(self) -> list[Centre]:
        """The centres behind pooled figures: those not set apart, unless that leaves none."""
        return [centre for centre in self.centres if not centre.flaw] or self.centres

    @cached_property
    def cohorts(self) -> list[Cohort]:
        """The same noise turns a near point further than a far one, so radii are never pooled."""
        radii = sorted({centre.radius for centre in self.pool})
        if not self.harvests or len({harvest.radius for harvest in self.harvests}) == 1:
            return [Cohort("", self.pool)]
        return [
            Cohort(f"Radius {radius:g}", [each for each in self.pool if each.radius == radius])
            for radius in radii
        ]

    @property
    def metrics(self) -> list[Metric]:
        """Those that every cohort has."""
        return [
            metric
            for metric in METRICS
            if all(any(metric in c.metrics for c in cohort.centres) for cohort in self.cohorts)
        ]

    @property
    def decays(self) -> list[Metric]:
        return [metric for metric in self.metrics if metric in DECAYS]

    @cached_property
    def headline(self) -> Metric:
        return self.centres[0].guide or self.nearest_to_meaning(DECAYS)

    def nearest_to_meaning(self, choices: Sequence[Metric]) -> Metric:
        """The first that most centres have."""
        return next(
            metric
            for metric in choices
            if metric in self.metrics
            and 2 * sum(metric in centre.metrics for centre in self.pool) > len(self.pool)
        )
