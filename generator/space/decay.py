"""How a measure falls as noise grows: its half-life, and the shape of its curve."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from generator.basics import display
from generator.space.clouds import stream
from generator.space.table import Array

RESAMPLES = 1000
TAIL = 0.025  # beyond each end of an interval
DECISIVE = 4.0  # the lead in BIC that one curve needs over both others
UNDECIDED = "cannot tell"


@dataclass(frozen=True)
class HalfLife:
    """None stands for "beyond the largest noise tried", which is `limit`."""

    value: float | None
    low: float | None
    high: float | None
    limit: float
    draws: Array = field(default_factory=lambda: np.empty(0), compare=False)  # infinite if beyond

    def show(self, value: float | None) -> str:
        return self.over(self.limit) if value is None else f"{value:.2f}"

    def over(self, value: float) -> str:
        return f"over {display.number(value)}"

    def __str__(self) -> str:
        if self.low is None:
            return self.show(None)
        return f"{self.show(self.value)} ({self.show(self.low)} to {self.show(self.high)})"

    @property
    def rank(self) -> tuple[float, float]:
        value, low = (math.inf if x is None else x for x in (self.value, self.low))
        return value, low

    def outlasts(self, other: "HalfLife") -> bool:
        """Whether the 95% interval of their difference is above zero."""
        longer = np.minimum(self.draws, self.limit) > other.draws
        return bool(longer.mean() >= 1 - TAIL)

    def as_angle(self, radius: float) -> "HalfAngle":
        ends = (self.value, self.low, self.high)
        value, low, high = (None if x is None else round(turn(x, radius), 2) for x in ends)
        return HalfAngle(value, low, high, round(turn(self.limit, radius), 2))

    def as_json(self) -> dict[str, float | None]:
        return {"value": self.value, "low": self.low, "high": self.high, "limit": self.limit}


class HalfAngle(HalfLife):
    """The same in degrees, as seen from the centroid."""

    def show(self, value: float | None) -> str:
        return self.over(self.limit) if value is None else f"{value:.0f}°"

    def over(self, value: float) -> str:
        return f"over {math.floor(value)}°"


def median(lives: Sequence[HalfLife]) -> str:
    """As text, since it may be known only to lie over some value."""
    least = statistics.median(life.limit if life.value is None else life.value for life in lives)
    most = statistics.median(life.rank[0] for life in lives)
    return lives[0].over(least) if most > least else lives[0].show(least)


def half_life(
    noise: Sequence[float], levels: Sequence[Array], start: float, floor: float = 0, seed: str = ""
) -> HalfLife | None:
    """The noise at which the mean first falls halfway from `start`, without noise, to `floor`.

    Half-lives that are to be compared need different seeds.
    """
    random = stream(seed)
    means = [np.append(values.mean(), _resampled_means(values, random)) for values in levels]
    return halfway(noise, np.array(means).T, start, np.full(RESAMPLES + 1, floor))


def resampled_shares(counts: Array, total: int, random: np.random.RandomState) -> Array:
    """From Jeffreys' posterior, under which a share of none or of all is still uncertain."""
    return random.beta(counts + 0.5, total - counts + 0.5, RESAMPLES)


def _resampled_means(values: Array, random: np.random.RandomState) -> Array:
    if values.dtype == bool:
        return resampled_shares(values.sum(), len(values), random)
    kinds, counts = np.unique(values, return_counts=True)
    return random.multinomial(len(values), counts / len(values), RESAMPLES) @ kinds / len(values)


def halfway(noise: Sequence[float], means: Array, start: float, floors: Array) -> HalfLife | None:
    """`means` is [1 + RESAMPLES, levels] and `floors` is [1 + RESAMPLES], the data itself first.

    Levels are joined by straight lines, and the interval leaves out the error of that.
    """
    if start <= floors[0]:
        return None
    means = np.column_stack([np.full(len(means), float(start)), means])
    half = (start + floors) / 2
    steps, rows = np.array([0, *noise]), np.arange(len(means))
    after = (means[:, 1:] <= half[:, None]).argmax(axis=1) + 1
    above, below = means[rows, after - 1], means[rows, after]
    part = ((above - half) / np.maximum(above - below, 1e-12)).clip(0, 1)
    crossings = steps[after - 1] + part * (steps[after] - steps[after - 1])
    found = np.where(below <= half, crossings, np.inf)
    return with_interval(found[0], found[1:], max(noise))


def resampled_median(lives: Sequence[HalfLife]) -> HalfLife:
    """Of these centres, and not of others like them. They must share their largest noise."""
    own = statistics.median(life.rank[0] for life in lives)
    return with_interval(own, np.median([life.draws for life in lives], axis=0), lives[0].limit)


def with_interval(own: float, draws: Array, limit: float) -> HalfLife:
    least, most = np.quantile(draws, [TAIL, 1 - TAIL], method="nearest")
    ends = (own, min(own, least), max(own, most))
    value, low, high = (None if np.isinf(x) else round(float(x), 4) for x in ends)
    return HalfLife(value, low, high, limit, draws)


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


def turn(noise: float, radius: float) -> float:
    """The degrees by which noise turns a centre at `radius` about the centroid.

    Random noise is all but at right angles to it. Normalising changes no direction.
    """
    return math.degrees(math.atan2(noise, radius))
