"""How far two samples' themes differ, beside how far chance alone would part them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generator.space.table import Array

DEALS = 1000


@dataclass(frozen=True)
class Shift:
    share: float  # of one sample's definitions, that must change theme to match the other's
    chance: float  # what 95% of random deals of the same definitions stay within

    @property
    def is_real(self) -> bool:
        return self.share > self.chance


def shift(pairs: Sequence[tuple[Array, Array]]) -> Shift:
    """The total variation distance, averaged over pairs of counts by theme."""
    random = np.random.RandomState(0)
    distances = np.zeros(DEALS + 1)  # the first is that of the data
    for ours, theirs in pairs:
        themes = np.repeat(np.arange(len(ours)), ours + theirs)
        hands = [random.permutation(themes)[: ours.sum()] for _ in range(DEALS)]
        counts = np.array([ours, *(np.bincount(hand, minlength=len(ours)) for hand in hands)])
        gaps = counts / ours.sum() - (ours + theirs - counts) / theirs.sum()
        distances += np.abs(gaps).sum(axis=1) / 2 / len(pairs)
    observed, bound = distances[0], np.quantile(distances[1:], 0.95, method="higher")
    return Shift(round(float(observed), 4), round(float(bound), 4))
