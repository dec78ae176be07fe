"""The four metrics of a neighbourhood, and what they show as noise grows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean
from typing import Any

import numpy as np

from generator.space import decay, statistics
from generator.space.definitions import Definition, matcher, shared_tokens
from generator.space.statistics import Estimate
from generator.space.table import Array

METRICS = {
    "exact": "Exact matches",
    "shared": "Tokens before diverging",
    "keystring": "Holds a keystring",
    "circular": "Holds the word itself",
}
DECAYS = ("keystring", "shared", "exact")  # circular definitions rise before they fall
Levels = dict[float, list[Definition]]  # by noise


@dataclass
class Centre:
    label: str
    word: str  # empty for a noken
    located: dict[str, Any]
    reference: Definition
    control: list[Definition]  # without noise, but batched and decoded like the rest
    levels: Levels
    matched: Levels  # plain noise, at the distances where normalised noise landed
    keystrings: list[str]

    @cached_property
    def metrics(self) -> list[str]:
        absent = {"keystring": not self.keystrings, "circular": not self.word.strip()}
        return [metric for metric in METRICS if not absent.get(metric)]

    def scores(self, metric: str, found: Sequence[Definition]) -> Array:
        if metric == "exact":
            return np.array([d["token_ids"] == self.reference["token_ids"] for d in found])
        if metric == "shared":
            return np.array([shared_tokens(d, self.reference) for d in found])
        return np.array([self._holds[metric](d["text"]) is not None for d in found])

    @cached_property
    def _holds(self) -> dict[str, Callable[[str], object]]:
        keywords = {"keystring": self.keystrings, "circular": [self.word]}
        return {metric: cache(matcher(words).search) for metric, words in keywords.items()}

    def estimate(self, metric: str, found: Sequence[Definition]) -> Estimate:
        return summarise(metric, self.scores(metric, found), [self])

    def at(self, noise: float, matched: bool = False) -> list[Definition]:
        return (self.matched if matched else self.levels).get(noise, self.control)

    @property
    def noisy(self) -> Levels:
        return {noise: found for noise, found in self.levels.items() if noise}

    @cached_property
    def half_lives(self) -> dict[str, decay.HalfLife]:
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
    def fits(self) -> dict[str, decay.Fit]:
        """For the metrics that are counts and start at 100%."""
        levels = list(self.noisy.values())
        return {
            metric: decay.fit_curves(
                list(self.noisy),
                [int(self.scores(metric, x).sum()) for x in levels],
                len(levels[0]),
            )
            for metric in ("exact", "keystring")
            if metric in self.half_lives
        }


def summarise(metric: str, scores: Array, centres: Sequence[Centre]) -> Estimate:
    if metric == "shared":
        whole = fmean(len(centre.reference["token_ids"]) for centre in centres)
        return statistics.mean(scores, most=whole)
    return statistics.share(int(scores.sum()), len(scores))


def pooled(centres: Sequence[Centre], metric: str, noise: float, matched: bool = False) -> Estimate:
    """Over the samples of all centres, so it describes these centres and not others like them."""
    scores = [
        centre.scores(metric, centre.at(noise, matched))
        for centre in centres
        if metric in centre.metrics
    ]
    return summarise(metric, np.concatenate(scores), centres)


def distances(found: Sequence[Definition]) -> Array:
    return np.array([definition["distance"] for definition in found])
