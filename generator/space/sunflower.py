"""The spiral of a sunflower's seeds, which spreads any number of points evenly."""

import math

import numpy as np

from generator.space.table import Array

GOLDEN_ANGLE = math.pi * (3 - 5**0.5)


def sunflower(count: int, in_unit_disc: int) -> Array:
    """[count, 2] about the origin, at such a scale that so many seeds fill the unit disc."""
    steps = np.arange(count) + 0.5
    seeds = np.sqrt(steps / in_unit_disc) * np.exp(1j * GOLDEN_ANGLE * steps)
    return np.column_stack([seeds.real, seeds.imag])
