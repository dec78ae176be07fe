"""Adaptive noise beside the published grid, on made-up curves whose half-lives are known."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.harness import header, row
from generator.space import adaptive, decay

GRID = [0.1, 0.85, 1.6, 2.35, 3.1, 3.85, 4.6]
GRID_SAMPLES = 100
FLOOR = 0.01
HALF_LIVES = (0.4, 3.0)  # each trial has one from this range
# What is left of the fall at a noise of r half-lives. Only the first is of the method's own form.
SHAPES: dict[str, Callable[[float], float]] = {
    "Logistic in log noise": lambda r: 1 / (1 + r**4),
    "Gaussian": lambda r: 2 ** -(r**2),
    "Exponential": lambda r: 2**-r,
    "Power law": lambda r: (1 + (math.sqrt(2) - 1) * r) ** -2,
    "A cliff": lambda r: float(ndtr((1 - r) / 0.15)),
    "Levelling off at a fifth": lambda r: 0.2 + 0.8 / (1 + 5 / 3 * r**4),
}
Chance = Callable[[float], float]  # that a definition passes, at a size of noise


@dataclass(frozen=True)
class Outcome:
    covered: float  # the share of trials whose interval holds the truth
    width: float  # the median, as a share of the half-life
    error: float  # the root mean square, likewise


def adaptively(
    chance: Chance, random: np.random.RandomState, samples: int = adaptive.SAMPLES
) -> decay.HalfLife | None:
    totals = Counter(dict.fromkeys(GRID, adaptive.SCOUTS))
    passed = Counter(
        {noise: random.binomial(count, chance(noise)) for noise, count in totals.items()}
    )

    def tally() -> adaptive.Tally:
        return adaptive.Tally([*totals], [passed[x] for x in totals], [*totals.values()], 1, FLOOR)

    for done, count in enumerate(adaptive.rounds(samples - totals.total())):
        noise = adaptive.next_noise(tally(), done)
        totals[noise] += count
        passed[noise] += random.binomial(count, chance(noise))
    return adaptive.half_life([tally()], 0, random)


def on_the_grid(chance: Chance, random: np.random.RandomState) -> decay.HalfLife | None:
    levels = [random.random_sample(GRID_SAMPLES) < chance(noise) for noise in GRID]
    return decay.half_life(GRID, levels, 1, FLOOR, str(random.random_sample()))


def simulate(
    method: Callable[[Chance, np.random.RandomState], decay.HalfLife | None],
    shape: Callable[[float], float],
    trials: int,
    seed: int = 0,
) -> Outcome:
    random, found = np.random.RandomState(seed), []
    for truth in np.geomspace(*HALF_LIVES, trials):

        def chance(noise: float, truth: float = truth) -> float:
            return FLOOR + (1 - FLOOR) * shape(noise / truth)

        life = method(chance, random)
        assert life, "the curve begins above its floor"
        found.append([(x or life.limit) / truth for x in (life.value, life.low, life.high)])
    value, low, high = np.array(found).T
    covered = float(np.mean((low <= 1) & (high >= 1)))
    return Outcome(covered, float(np.median(high - low)), math.sqrt(np.mean((value - 1) ** 2)))


def narrowest(shape: Callable[[float], float], samples: int) -> float:
    """The Cramér–Rao width, had all the samples been placed at the crossing itself."""
    step = 1e-4
    slope = (1 - FLOOR) * (shape(1 - step) - shape(1 + step)) / (2 * step)
    half = (1 + FLOOR) / 2
    return float(2 * ndtri(1 - decay.TAIL) * math.sqrt(half * (1 - half) / samples) / slope)


def run(trials: int, samples: int) -> None:
    columns = [
        f"{method} {what}"
        for what in ("covers", "width", "error")
        for method in ("Adaptive", "Grid")
    ]
    header(f"Curve, {trials:,} trials", *columns, "Narrowest")
    methods = partial(adaptively, samples=samples), on_the_grid
    for seed, (name, shape) in enumerate(SHAPES.items()):
        both = [simulate(method, shape, trials, seed) for method in methods]
        figures = [getattr(each, what) for what in ("covered", "width", "error") for each in both]
        row(name, *(f"{figure:.1%}" for figure in [*figures, narrowest(shape, samples)]))
