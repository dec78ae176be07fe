"""How a measure falls as noise grows: its half-life, and the shape of its curve."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from generator.basics import display
from generator.space.table import Array

RESAMPLES = 1000
DECISIVE = 4.0  # the lead in BIC that one curve needs over both others
UNDECIDED = "cannot tell"


@dataclass(frozen=True)
class HalfLife:
    """None stands for "beyond the largest noise tried", which is `limit`."""

    value: float | None
    low: float | None
    high: float | None
    limit: float

    def show(self, value: float | None) -> str:
        return f"over {display.number(self.limit)}" if value is None else f"{value:.2f}"

    def __str__(self) -> str:
        if self.low is None:
            return self.show(None)
        return f"{self.show(self.value)} ({self.show(self.low)} to {self.show(self.high)})"

    @property
    def rank(self) -> tuple[float, float]:
        return self.value or math.inf, self.low or math.inf


def median(lives: Sequence[HalfLife]) -> str:
    """As text, since it may be known only to lie over some value."""
    ranked = sorted(lives, key=lambda life: life.rank)
    middle = ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1]  # one value, or two
    least = fmean(life.limit if life.value is None else life.value for life in middle)
    return f"over {display.number(least)}" if middle[-1].value is None else f"{least:.2f}"


def half_life(noise: Sequence[float], levels: Sequence[Array], start: float) -> HalfLife | None:
    """The noise at which the mean first falls to half of `start`, its value without noise.

    Levels are joined by straight lines. The interval comes from resampling within each level, so
    it leaves out the error of that interpolation.
    """
    if start <= 0:
        return None
    random = np.random.RandomState(0)
    means = np.full((RESAMPLES + 1, len(levels) + 1), float(start))  # row 0 is the data itself
    for column, values in enumerate(levels, 1):
        kinds, counts = np.unique(values, return_counts=True)
        drawn = random.multinomial(len(values), counts / len(values), RESAMPLES)
        means[:, column] = np.vstack([counts, drawn]) @ kinds / len(values)
    steps, rows = np.array([0, *noise]), np.arange(len(means))
    after = (means <= start / 2).argmax(axis=1)  # 0 where it never halves
    above, below = means[rows, after - 1], means[rows, after]
    part = (above - start / 2) / np.maximum(above - below, 1e-12)
    found = np.where(after > 0, steps[after - 1] + part * (steps[after] - steps[after - 1]), np.inf)
    low, high = np.sort(found[1:])[[RESAMPLES // 40, -RESAMPLES // 40]]
    value, low, high = (None if np.isinf(x) else round(float(x), 4) for x in (found[0], low, high))
    return HalfLife(value, low, high, max(noise))


# Each curve is 1 without noise, and takes noise in units of a scale and then a shape.
CURVES: dict[str, tuple[Callable[[Array, Array], Array], int]] = {
    "power law": (lambda r, shape: (1 + (2 ** (1 / shape) - 1) * r) ** -shape, 3),
    "exponential": (lambda r, shape: 2.0**-r, 2),
    "logistic": (
        lambda r, shape: (1 + np.exp(-shape)) / (1 + np.exp(np.minimum(shape * (r - 1), 50))),
        3,
    ),
}


@dataclass(frozen=True)
class Fit:
    preferred: str  # a curve's name, or UNDECIDED
    bic: dict[str, float]


def fit_curves(noise: Sequence[float], counts: Sequence[int], total: int) -> Fit:
    """Fit each curve, above a free floor, to binomial counts, and compare them by BIC.

    Counts that scatter more than binomial ones would flatter the best curve, so every deviance is
    divided by the best one's excess over its degrees of freedom.
    """
    if len(noise) < 4:
        return Fit(UNDECIDED, {})
    x, k = np.array(noise), np.array(counts)
    deviances = {name: _least_deviance(curve, x, k, total) for name, (curve, _) in CURVES.items()}
    scatter = max(1.0, min(deviances.values()) / (len(x) - 3))
    bic = {
        name: round(deviances[name] / scatter + parameters * math.log(total * len(x)), 1)
        for name, (_, parameters) in CURVES.items()
    }
    best, second = sorted(bic, key=bic.__getitem__)[:2]
    halves = k.min() <= total / 2  # a curve that has hardly begun to fall has no shape yet
    return Fit(best if halves and bic[second] - bic[best] >= DECISIVE else UNDECIDED, bic)


def _least_deviance(
    curve: Callable[[Array, Array], Array], x: Array, counts: Array, total: int
) -> float:
    """Search a grid that closes in on its best point: surer than gradients on these flat ridges."""

    def likelihood(p: Array) -> Array:
        p = p.clip(1e-9, 1 - 1e-9)
        return np.asarray((counts * np.log(p) + (total - counts) * np.log1p(-p)).sum(axis=-1))

    # Log scale, log shape, and the floor's square root.
    lowest = np.array([math.log(x.min() / 30), -2.5, 0.0])
    highest = np.array([math.log(x.max() * 30), 4.0, 1.0])
    middle, reach = (lowest + highest) / 2, (highest - lowest) / 2
    for points in (13, *[5] * 16):
        axes = np.linspace(middle - reach, middle + reach, points).clip(lowest, highest).T
        scale, shape, floor = (axis[..., None] for axis in np.ix_(*axes))
        scores = likelihood(floor**2 + (1 - floor**2) * curve(x / np.exp(scale), np.exp(shape)))
        best = np.unravel_index(scores.argmax(), scores.shape)
        middle, reach = axes[range(3), best], reach * (0.35 if points > 5 else 0.72)
    return float(2 * (likelihood(counts / total) - scores.max()))


def normalised_distance(noise: float, radius: float) -> float:
    """Where normalised noise lands from a centre at `radius`, if it is at right angles to it."""
    return radius * math.sqrt(2 - 2 * radius / math.hypot(radius, noise)) if radius else 0.0
