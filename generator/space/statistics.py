"""Estimates with 95% intervals."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from generator.basics import display
from generator.space.table import Array

Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    total: int  # samples
    count: int | None = None  # of them, if this is a share

    def __str__(self) -> str:
        if self.count is None:
            return f"{display.number(self.value)} (95% interval {self.interval})"
        return (
            f"{display.percent(self.value)} "
            f"({self.count:,} of {self.total:,}; 95% interval {self.interval})"
        )

    @property
    def interval(self) -> str:
        show = display.number if self.count is None else display.percent
        return f"{show(self.low).removesuffix('%')}–{show(self.high)}"

    def differs_from(self, other: "Estimate") -> bool:
        return self.low > other.high or self.high < other.low

    def as_json(self) -> dict[str, float]:
        head = {"mean": self.value} if self.count is None else {"share": self.value}
        counts = {} if self.count is None else {"count": self.count}
        return head | counts | {"total": self.total, "low": self.low, "high": self.high}


def exactly(value: float) -> Estimate:
    return Estimate(value, value, value, 1)


def share(count: int, total: int) -> Estimate:
    """Wilson's interval, which stays sensible at 0% and 100%."""
    if not total:
        return Estimate(0.0, 0.0, 1.0, 0, 0)
    middle = (count + Z**2 / 2) / (total + Z**2)
    reach = Z * math.sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    low, high = max(0.0, round(middle - reach, 5)), min(1.0, round(middle + reach, 5))
    return Estimate(count / total, low, high, total, count)


def mean(values: Array, most: float) -> Estimate:
    """The normal interval of a mean that must lie between 0 and `most`."""
    error = float(values.std(ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else 0.0
    return around(float(values.mean()), error, len(values), most)


def variety(samples: Sequence[Iterable[Hashable]]) -> Estimate:
    """How many different things the samples hold between them, with a jackknife interval."""
    sets = [set(sample) for sample in samples]
    seen = Counter(thing for things in sets for thing in things)
    alone = np.array([sum(seen[thing] == 1 for thing in things) for things in sets])
    most = sum(map(len, sets))  # if no two samples shared anything
    return around(len(seen), math.sqrt((len(sets) - 1) * alone.var()), len(sets), most)


def around(value: float, error: float, total: int, most: float) -> Estimate:
    low, high = max(0.0, value - Z * error), min(float(most), value + Z * error)
    return Estimate(value, round(low, 5), round(high, 5), total)
