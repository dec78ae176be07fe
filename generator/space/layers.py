"""Where the mix of themes changes, along a row of samples."""

import math
from functools import cache

import numpy as np

from generator.space.table import Array


def divide(counts: Array) -> list[range]:
    """Runs of the rows of [samples, themes], each of one mix: those with the least BIC."""
    price = (counts.shape[1] - 1) * math.log(counts.sum())  # of one more mix

    @cache
    def best(stop: int) -> tuple[float, list[range]]:
        if not stop:
            return 0.0, []
        costs = [best(start)[0] + _deviance(counts[start:stop]) + price for start in range(stop)]
        start = int(np.argmin(costs))
        return costs[start], [*best(start)[1], range(start, stop)]

    return best(len(counts))[1]


def _deviance(counts: Array) -> float:
    pooled = counts.sum(axis=0)
    seen = pooled[pooled > 0]
    return float(-2 * seen @ np.log(seen / seen.sum()))
