"""The four metrics of a neighbourhood, and what they show as noise grows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Literal

import numpy as np

from generator.basics.sealed import Sealed
from generator.space import decay, statistics
from generator.space.definition import Definition
from generator.space.keywords import matcher
from generator.space.statistics import Estimate
from generator.space.table import Array

Metric = Literal["exact", "shared", "keystring", "circular"]
METRICS: dict[Metric, str] = {
    "exact": "Exact matches",
    "shared": "Tokens before diverging",
    "keystring": "Holds a keystring",
    "circular": "Holds the word itself",
}
DECAYS: tuple[Metric, ...] = ("keystring", "shared", "exact")  # circular ones rise, then fall
Levels = dict[float, list[Definition]]  # by noise


@dataclass
class Centre:
    label: str  # for data files
    title: str  # for pages
    word: str  # empty unless the centre is a word or a phrase
    noken: int | None  # its number among the points tried at its radius, if it was harvested
    embedding: Sequence[float]
    radius: float
    reference: Definition
    control: list[Definition]  # without noise, but batched and decoded like the rest
    levels: Levels
    matched: Levels  # plain noise, at the distances where normalised noise landed
    keystrings: Sealed[list[str]]  # they may be the words of a withheld reference

    @property
    def shown_keystrings(self) -> list[str]:
        return [] if self.reference.withheld else self.keystrings.unseal()

    @cached_property
    def metrics(self) -> list[Metric]:
        absent = {"keystring": not self.keystrings.unseal(), "circular": not self.word.strip()}
        return [metric for metric in METRICS if not absent.get(metric)]

    def scores(self, metric: Metric, found: Sequence[Definition]) -> Array:
        if metric == "exact":
            return np.array([definition.equals(self.reference) for definition in found])
        if metric == "shared":
            return np.array([definition.shared_tokens(self.reference) for definition in found])
        return np.array([definition.holds(self._patterns[metric]) for definition in found])

    @cached_property
    def _patterns(self) -> dict[Metric, re.Pattern[str]]:
        return {"keystring": matcher(self.keystrings.unseal()), "circular": matcher([self.word])}

    def estimates(self, found: Sequence[Definition]) -> dict[Metric, Estimate]:
        return {m: _summarise(m, self.scores(m, found), [self]) for m in self.metrics}

    def at(self, noise: float, matched: bool = False) -> list[Definition]:
        return (self.matched if matched else self.levels).get(noise, self.control)

    @property
    def noisy(self) -> Levels:
        return {noise: found for noise, found in self.levels.items() if noise}

    @cached_property
    def half_lives(self) -> dict[Metric, decay.HalfLife]:
        found = {
            metric: decay.half_life(
                list(self.noisy),
                [self.scores(metric, level) for level in self.noisy.values()],
                float(self.scores(metric, self.control).mean()),
            )
            for metric in DECAYS
            if metric in self.metrics and self.noisy
        }
        return {metric: life for metric, life in found.items() if life}

    @cached_property
    def fits(self) -> dict[Metric, decay.Fit]:
        """For the metrics that are counts and start at 100%."""
        counted: tuple[Metric, ...] = ("exact", "keystring")
        levels = list(self.noisy.values())
        return {
            metric: decay.fit_curves(
                list(self.noisy),
                [int(self.scores(metric, level).sum()) for level in levels],
                len(levels[0]),
            )
            for metric in counted
            if metric in self.half_lives
        }


def _summarise(metric: Metric, scores: Array, centres: Sequence[Centre]) -> Estimate:
    if metric == "shared":
        return statistics.mean(scores, most=fmean(centre.reference.length for centre in centres))
    return statistics.share(int(scores.sum()), len(scores))


def pooled(
    centres: Sequence[Centre], metric: Metric, noise: float, matched: bool = False
) -> Estimate:
    """Over the samples of all centres, so it describes these centres and not others like them."""
    scores = [
        centre.scores(metric, centre.at(noise, matched))
        for centre in centres
        if metric in centre.metrics
    ]
    return _summarise(metric, np.concatenate(scores), centres)


def distances(found: Sequence[Definition]) -> Array:
    return np.array([definition.distance for definition in found])
