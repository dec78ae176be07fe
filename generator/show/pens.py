"""Which of a picture's pigments share a pen, when there are fewer pens than pigments."""

from collections.abc import Mapping
from itertools import permutations

import numpy as np

from generator.draw.colour import from_hex
from generator.draw.palettes import Palette

FEW = 2  # with more pens, one is kept for the grey, so that colour still means surprise
THINNED = 0.3  # what a pen's being too deep counts for, since open lines make it paler


def choose(areas: Mapping[str, float], count: int, palette: Palette) -> dict[str, str]:
    """Each pigment's pen. The least change of colour, by area, is made until there are enough."""
    if count == 1:
        return dict.fromkeys(areas, palette.ink)
    lab, (ground,) = dict(zip(areas, from_hex(*areas), strict=True)), from_hex(palette.ground)
    pens, loads = {pigment: pigment for pigment in areas}, dict(areas)

    def cost(pair: tuple[str, str]) -> float:
        """Of drawing the first with the pen of the second."""
        if palette.neutral_hex in pair and count > FEW:
            return np.inf
        wanted, had = (lab[each] - ground for each in pair)
        weights = [THINNED if abs(had[0]) > abs(wanted[0]) else 1, 1, 1]
        return float(loads[pair[0]] * np.square((had - wanted) * weights).sum())

    while len(loads) > count:
        given_up, kept = min(permutations(loads, 2), key=cost)
        loads[kept] += loads.pop(given_up)
        pens = {pigment: kept if pen == given_up else pen for pigment, pen in pens.items()}
    return pens
