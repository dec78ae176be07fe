"""Which of a picture's pigments share a pen, when there are fewer pens than pigments."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from generator.draw.colour import from_hex
from generator.draw.palettes import Palette

FEW = 2  # with more pens, one is kept for the grey, so that colour still means surprise
HUE_FIRST = [0.4, 1, 1]  # open lines can stand in for a lighter colour, but not for another hue


def choose(areas: Mapping[str, float], count: int, palette: Palette) -> dict[str, str]:
    """Each pigment's pen. The least change of colour, by area, is made until there are enough."""
    if count == 1:
        return dict.fromkeys(areas, palette.ink)
    lab = dict(zip(areas, from_hex(*areas) * HUE_FIRST, strict=True))

    def cost(pair: tuple[str, str]) -> float:
        first, second = pair
        if palette.neutral_hex in pair and count > FEW:
            return np.inf
        return float(min(loads[first], loads[second]) * np.square(lab[first] - lab[second]).sum())

    pens, loads = {pigment: pigment for pigment in areas}, dict(areas)
    while len(loads) > count:
        lesser, greater = sorted(min(combinations(loads, 2), key=cost), key=loads.__getitem__)
        loads[greater] += loads.pop(lesser)
        pens = {pigment: greater if pen == lesser else pen for pigment, pen in pens.items()}
    return pens
