"""Meaning kept: whether a definition is nearer to a centre's meaning than chance would put it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generator.basics.sealed import Sealed
from generator.space import adaptive, decay
from generator.space.clouds import stream
from generator.space.definition import Definition
from generator.space.table import Array

ONE_IN = 100  # random points, which may pass the bar
CEILING = 0.85  # of the way from a typical random point's likeness to the centre's own
LADDER = [0.05, *(step * 10.0**power for power in range(-1, 7) for step in (1, 2, 5))]


def radii_reached(radius: float, noise: Sequence[float]) -> list[float]:
    """Where plain noise carries a centre, rounded to the radii that strata sample by default.

    What the void says changes with radius, so these are where chance must be measured.
    """
    reached = (max(math.hypot(radius, size), LADDER[0]) for size in (0, *noise))
    return sorted({min(LADDER, key=lambda rung: abs(math.log(rung / at))) for at in reached})


def places_above_bar(others: int) -> int:
    """How many of the best places count, when one definition is ranked among `others`."""
    return max(1, (others + 1) // ONE_IN)


@dataclass(frozen=True)
class Aptness:
    """How like a word, on its own, some definitions are."""

    own: float
    struck: float  # its own, with the word struck out
    random: Sequence[float]


@dataclass(frozen=True)
class Meaning:
    """A *likeness* is the cosine of a definition's direction in the encoder to the centre's."""

    by_wording: Mapping[Sealed[str], float]
    reference: Definition
    random: Sequence[Definition]
    aptness: Aptness | None  # if the centre has a word

    def likeness(self, found: Sequence[Definition]) -> Array:
        return np.array([self.by_wording[definition.wording] for definition in found])

    def knowing(self, further: Mapping[Sealed[str], float]) -> "Meaning":
        """A likeness that it has already stays, or rounding could undo an earlier choice."""
        return replace(self, by_wording={**further, **self.by_wording})

    def keeps(self, found: Sequence[Definition]) -> Array:
        return self.likeness(found) > self.bar

    @property
    def own(self) -> float:
        return self.by_wording[self.reference.wording]

    @cached_property
    def bar(self) -> float:
        return float(self._bar_at(np.array(places_above_bar(len(self.random)))))

    @cached_property
    def chance(self) -> float:
        """That a further random point would pass the bar."""
        return float(self._chance_at(np.array(self.bar)))

    def half_life(
        self, levels: Mapping[float, Sequence[Definition]], start: float, seed: str
    ) -> decay.HalfLife | None:
        """Its interval allows for the bar's uncertainty, as well as that of each level."""
        random = stream(seed)
        bars, means = self._redrawn_bars(random), []
        for found in levels.values():
            counts = _above(np.sort(self.likeness(found)), bars)
            shares = decay.resampled_shares(counts[1:], len(found), random)
            means.append(np.append(counts[0] / len(found), shares))
        return decay.halfway(list(levels), np.array(means).T, start, self._chance_at(bars))

    def adaptive_half_life(
        self, levels: Mapping[float, Sequence[Definition]], start: float, seed: str
    ) -> decay.HalfLife:
        random = stream(seed)
        bars, chosen = np.unique(self._redrawn_bars(random), return_inverse=True)
        passed = np.array([_above(np.sort(self.likeness(each)), bars) for each in levels.values()])
        totals = [len(found) for found in levels.values()]
        tallies = [
            adaptive.Tally(list(levels), counts, totals, start, floor)
            for counts, floor in zip(passed.T.tolist(), self._chance_at(bars), strict=True)
        ]
        return adaptive.half_life(tallies, chosen, random)

    def _redrawn_bars(self, random: np.random.RandomState) -> Array:
        """The bar, and then where it would fall had other random points been drawn to set it."""
        count = len(self.random)
        places = places_above_bar(count)
        redrawn = np.ceil(count * random.beta(places, count + 1 - places, decay.RESAMPLES))
        return np.append(self.bar, self._bar_at(redrawn.astype(int)))

    @cached_property
    def _rising(self) -> Array:
        return np.sort(self.likeness(self.random))

    def _bar_at(self, places: Array) -> Array:
        """The ceiling lets the centre's own words count, even if the void often says them too."""
        typical = float(np.median(self._rising))
        ceiling = round(typical + CEILING * (self.own - typical), 3)
        return np.minimum(self._rising[-places], ceiling)

    def _chance_at(self, bars: Array) -> Array:
        return (_above(self._rising, bars) + 1) / (len(self.random) + 1)


def _above(rising: Array, bars: Array) -> Array:
    return len(rising) - np.searchsorted(rising, bars, side="right")
