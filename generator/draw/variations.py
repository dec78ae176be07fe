"""Numbered variations of a picture. Each number bends the map its own way, and turns the controls.

Number 0 is the picture itself.
"""

import numpy as np

from generator.draw.shapes import wobble
from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array

BEND, BEND_LENGTH = 0.16, 1.3  # in sides of the map
# The two ends of each control's range, and a step that does not come round to the same place soon.
RANGES = {
    "contrast": (0.4, 2.0, 2**0.5),
    "density": (0.45, 1.25, 3**0.5),  # past 1, so that many variations keep every shape
    "line_weight": (0.6, 2.0, 5**0.5),
    "paper": (-0.3, 0.45, 7**0.5),  # likewise, below 0
}


def controls(variation: int) -> dict[str, float]:
    """Any run of numbers covers the ranges evenly."""
    if not variation:
        return {}
    turned = {
        name: round(low + (high - low) * (variation * step % 1), 2)
        for name, (low, high, step) in RANGES.items()
    }
    return turned | {"density": min(turned["density"], 1.0), "paper": max(turned["paper"], 0.0)}


def rearrange(places: Array, variation: int) -> Array:
    """Places in the unit square, turned and bent within it. Neighbours stay neighbours."""
    if not variation:
        return places
    bent = places - 0.5 + BEND * wobble(places, BEND_LENGTH, seed=variation)
    turned = (bent @ [1, 1j if variation % 2 else -1j]) * np.exp(1j * GOLDEN_ANGLE * variation)
    return np.asarray(0.5 + 0.5 * np.tanh(2.4 * np.column_stack([turned.real, turned.imag])))
