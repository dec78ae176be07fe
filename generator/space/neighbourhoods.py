"""The measures of a neighbourhood, and what they show as noise grows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Literal

import numpy as np

from generator.basics.sealed import Sealed
from generator.space import adaptive, decay, statistics
from generator.space.clouds import Mode, stream
from generator.space.definition import Definition
from generator.space.flaws import Flaw, find_flaw
from generator.space.keywords import whole_words
from generator.space.meaning import Meaning
from generator.space.statistics import Estimate
from generator.space.table import Array

Metric = Literal["meaning", "exact", "shared", "keystring", "circular"]
METRICS: dict[Metric, str] = {
    "meaning": "Meaning kept",
    "exact": "Exact matches",
    "shared": "Tokens before diverging",
    "keystring": "Holds a keystring",
    "circular": "Holds the word itself",
}
# The nearest to meaning first. Circular definitions are left out, since they may rise.
DECAYS: tuple[Metric, ...] = ("meaning", "keystring", "shared", "exact")
COUNTED: tuple[Metric, ...] = ("meaning", "exact", "keystring")  # the decays that are shares


@dataclass(frozen=True)
class Level:
    """A centre's definitions at one size of noise."""

    noise: float
    definitions: list[Definition]
    scores: dict[Metric, Array]  # of each definition
    most_shared: int

    @cached_property
    def estimates(self) -> dict[Metric, Estimate]:
        return {metric: pooled([self], metric) for metric in self.scores}

    @cached_property
    def distances(self) -> Array:
        """From the centre, in token radii."""
        return np.array([definition.distance for definition in self.definitions])

    @property
    def mean_distance(self) -> float:
        return float(self.distances.mean())


def pooled(levels: Sequence[Level], metric: Metric) -> Estimate:
    """Over the samples of several centres, so it describes those and not others like them."""
    scores = np.concatenate([level.scores[metric] for level in levels if metric in level.scores])
    if metric == "shared":
        return statistics.mean(scores, most=fmean(level.most_shared for level in levels))
    return statistics.share(int(scores.sum()), len(scores))


@dataclass(eq=False)
class Centre:
    label: str  # for data files
    title: str  # for pages
    word: str  # empty unless the centre is a word or a phrase
    noken: int | None  # its number among the points tried at its radius, if it was harvested
    embedding: Sequence[float]
    radius: float
    reference: Definition
    noiseless: list[Definition]  # batched and decoded like the rest
    noisy: dict[Mode, dict[float, list[Definition]]]  # by noise; the exhibit's own mode is first
    keystrings: Sealed[list[str]]  # they may be the words of a withheld reference
    random: Sequence[Definition] = ()  # of the points that set chance, if those are stored
    meaning: Meaning | None = None
    guide: Metric | None = None  # under adaptive noise, the measure whose crossing is sought
    closer: dict[float, list[Definition]] = field(default_factory=dict)  # and its further levels

    @property
    def shown_keystrings(self) -> list[str]:
        return [] if self.reference.withheld else self.keystrings.unseal()

    @property
    def mode(self) -> Mode:
        return next(iter(self.noisy))

    @cached_property
    def flaw(self) -> Flaw | None:
        return find_flaw(self.reference, self.word, self.meaning)

    @cached_property
    def metrics(self) -> list[Metric]:
        needs = {
            "meaning": self.meaning,
            "keystring": self.keystrings.unseal(),
            "circular": self.word.strip(),
        }
        return [metric for metric in METRICS if needs.get(metric, True)]

    @cached_property
    def control(self) -> Level:
        return self._level(0.0, self.noiseless)

    @cached_property
    def series(self) -> dict[Mode, list[Level]]:
        return {
            mode: [self._level(noise, found) for noise, found in levels.items()]
            for mode, levels in self.noisy.items()
        }

    @property
    def levels(self) -> list[Level]:
        return self.series[self.mode]

    @property
    def curve(self) -> list[Level]:
        """The levels, after the control unless they have one of their own without noise."""
        return list({level.noise: level for level in [self.control, *self.levels]}.values())

    @cached_property
    def closer_levels(self) -> list[Level]:
        return [self._level(noise, found) for noise, found in self.closer.items()]

    def with_closer(self, levels: list[Level]) -> list[Level]:
        """Levels that all centres share, with those that adaptive noise chose for this one."""
        return sorted([*levels, *self.closer_levels], key=lambda level: level.noise)

    @property
    def tally(self) -> adaptive.Tally | None:
        """Of its guide, if it has one that can fall."""
        metric = self.guide
        if self.flaw or metric is None or metric not in self.metrics:
            return None
        start, floor = self.control.estimates[metric].value, self.floors.get(metric, 0)
        levels = self.with_closer(self.levels)
        passed = [int(level.scores[metric].sum()) for level in levels]
        totals = [len(level.definitions) for level in levels]
        noise = [level.noise for level in levels]
        return adaptive.Tally(noise, passed, totals, start, floor) if start > floor else None

    @cached_property
    def floors(self) -> dict[Metric, float]:
        """The shares that random points reach."""
        floors: dict[Metric, float] = {"meaning": self.meaning.chance} if self.meaning else {}
        if self.random and "keystring" in self.metrics:
            floors["keystring"] = float(self.random_keystrings.mean())
        return floors

    @cached_property
    def random_keystrings(self) -> Array:
        """Whether each random point's definition holds one."""
        return self._scores("keystring", self.random)

    @cached_property
    def half_lives(self) -> dict[Metric, decay.HalfLife]:
        if self.guide:
            tally = self.tally
            return {self.guide: self._adaptive_half_life(tally)} if tally else {}
        found = {metric: self.half_life(metric, self.mode) for metric in DECAYS}
        return {metric: life for metric, life in found.items() if life}

    def half_life(self, metric: Metric, mode: Mode) -> decay.HalfLife | None:
        """A matched point is a plain one whose noise is its distance."""
        levels = {
            level.mean_distance if mode == "matched" else level.noise: level
            for level in self.series[mode]
            if level.noise
        }
        if self.flaw or metric not in self.metrics or not levels:
            return None
        start, seed = self.control.estimates[metric].value, f"{self.label} {metric} {mode}"
        if self.meaning and metric == "meaning":
            found = {noise: level.definitions for noise, level in levels.items()}
            return self.meaning.half_life(found, start, seed)
        scores = [level.scores[metric] for level in levels.values()]
        return decay.half_life(list(levels), scores, start, self.floors.get(metric, 0), seed)

    def _adaptive_half_life(self, tally: adaptive.Tally) -> decay.HalfLife:
        if not self.meaning or self.guide != "meaning":
            return adaptive.half_life([tally], 0, stream(self.label))
        found = {level.noise: level.definitions for level in self.with_closer(self.levels)}
        return self.meaning.adaptive_half_life(found, tally.start, self.label)

    def counts(self, metric: Metric) -> Array:
        """At each level that has noise."""
        return np.array([level.scores[metric].sum() for level in self.levels if level.noise])

    @cached_property
    def fits(self) -> dict[Metric, decay.Fit]:
        noise = [level.noise for level in self.levels if level.noise]
        total = len(self.levels[0].definitions)
        return {
            metric: decay.fit_curves(noise, self.counts(metric).tolist(), total)
            for metric in COUNTED
            if metric in self.half_lives and not self.guide
        }

    def _level(self, noise: float, found: list[Definition]) -> Level:
        scores = {metric: self._scores(metric, found) for metric in self.metrics}
        return Level(noise, found, scores, self.reference.length)

    def _scores(self, metric: Metric, found: Sequence[Definition]) -> Array:
        if self.meaning and metric == "meaning":
            return self.meaning.keeps(found)
        if metric == "exact":
            return np.array([definition.equals(self.reference) for definition in found])
        if metric == "shared":
            return np.array([definition.shared_tokens(self.reference) for definition in found])
        return np.array([definition.holds(self._patterns[metric]) for definition in found])

    @cached_property
    def _patterns(self) -> dict[Metric, re.Pattern[str]]:
        keystrings = whole_words(self.keystrings.unseal())
        return {"keystring": keystrings, "circular": whole_words([self.word])}
