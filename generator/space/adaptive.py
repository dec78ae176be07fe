"""Adaptive noise: where to sample next, and the half-life that such samples give.

Few samples stand at any one size of noise, so they are read through a curve, which falls as a
logistic function of log noise. A posterior does not depend on how its samples were placed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.space import decay
from generator.space.table import Array

SAMPLES = 175  # for each centre, unless the author says otherwise
SCOUTS = 3  # at each published size of noise
ROUND = 22  # samples, all at one size
RUNGS_AN_OCTAVE = 12  # the sizes that a round may have; none is a published one
LEAST_NOISE = 0.01
ASIDE = 0.15  # in log noise. Rounds fall on each side of the crossing in turn, to show the slope.
STEP = 0.015  # between the log half-lives that are weighed
STEEPNESS = np.geomspace(0.7, 25, 14)
USUAL_STEEPNESS, STEEPNESS_SPREAD = 1.5, 1.0  # of its log-normal prior
LAPSE = 0.02  # of the fall, that the curve leaves at each end, so that one stray cannot bend it


@dataclass(frozen=True)
class Tally:
    """How many definitions pass at each size of noise."""

    noise: Sequence[float]
    passed: Sequence[int]
    totals: Sequence[int]
    start: float  # the share that pass without noise, which must be above the floor
    floor: float  # and by chance

    @cached_property
    def _logs(self) -> Array:
        """The log half-lives that are weighed, some of them past the largest noise."""
        return np.arange(math.log(LEAST_NOISE), math.log(4 * max(self.noise)), STEP)

    @cached_property
    def _cumulative(self) -> Array:
        """The posterior probability up to the end of each one's step."""
        beyond = np.log(self.noise) - self._logs[:, None, None]  # [half-lives, 1, sizes]
        left = 1 / (1 + np.exp(STEEPNESS[:, None] * beyond))  # [half-lives, steepnesses, sizes]
        shares = self.floor + (self.start - self.floor) * (LAPSE + (1 - 2 * LAPSE) * left)
        failed = np.subtract(self.totals, self.passed)
        scores = np.log(shares) @ np.asarray(self.passed) + np.log1p(-shares) @ failed
        scores -= (np.log(STEEPNESS / USUAL_STEEPNESS) / STEEPNESS_SPREAD) ** 2 / 2
        weights = np.exp(scores - scores.max()).sum(axis=1)
        return np.asarray(np.cumsum(weights) / weights.sum())

    def quantiles(self, shares: Array) -> Array:
        """Of the half-life."""
        return np.asarray(np.exp(np.interp(shares, self._cumulative, self._logs + STEP / 2)))


def next_noise(tally: Tally, rounds_done: int) -> float:
    [likeliest] = tally.quantiles(np.array([0.5]))
    aim = likeliest * math.exp(ASIDE if rounds_done % 2 else -ASIDE)
    highest = math.floor(RUNGS_AN_OCTAVE * math.log2(max(tally.noise)) + 1e-9)
    rung = min(round(RUNGS_AN_OCTAVE * math.log2(aim)), highest)
    return float(f"{2 ** (rung / RUNGS_AN_OCTAVE):.3g}")


def rounds(samples: int) -> list[int]:
    """The size of each. More samples only add rounds, or fill up the last."""
    return [min(ROUND, samples - done) for done in range(0, samples, ROUND)]


def half_life(
    tallies: Sequence[Tally], chosen: Array | int, random: np.random.RandomState
) -> decay.HalfLife:
    """`chosen` picks the tally of the data itself, and then that of each of the RESAMPLES."""
    limit = max(tallies[0].noise)
    shares = np.append(0.5, (random.permutation(decay.RESAMPLES) + 0.5) / decay.RESAMPLES)
    found = np.array([tally.quantiles(shares) for tally in tallies])[chosen, range(len(shares))]
    found[found > limit] = np.inf
    return decay.with_interval(found[0], found[1:], limit)
