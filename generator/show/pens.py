"""Which of a picture's pigments share a pen, when there are fewer pens than pigments."""

from collections.abc import Mapping

import numpy as np

from generator.draw.colour import from_hex
from generator.draw.palettes import Palette
from generator.space.table import Array

FEW = 2  # with more pens, one is kept for the grey, so that colour still means surprise
HUE_FIRST = [0.4, 1, 1]  # of Oklab's axes
THINNEST = 0.6  # of a pen's colour that open lines can pass for


def choose(areas: Mapping[str, float], count: int, palette: Palette) -> dict[str, str]:
    """Each pigment's pen. Pens are given up one at a time, the least missed first."""
    if count == 1:
        return dict.fromkeys(areas, palette.ink)
    pigments = list(areas)
    errors = _errors(pigments, palette) * np.array(list(areas.values()))[:, None]
    is_grey = np.array(pigments) == palette.neutral_hex
    if count > FEW:
        errors[is_grey[:, None] != is_grey] = np.inf
    kept = list(range(len(pigments)))
    while len(kept) > count:
        choices = [[pen for pen in kept if pen != given_up] for given_up in kept]
        kept = min(choices, key=lambda pens: errors[:, pens].min(axis=1).sum())
    nearest = np.array(kept)[errors[:, kept].argmin(axis=1)]
    return {pigment: pigments[pen] for pigment, pen in zip(pigments, nearest, strict=True)}


def _errors(pigments: list[str], palette: Palette) -> Array:
    """[pigments, pens]: how far each pen is from each colour, when it is thinned to suit."""
    colours = (from_hex(*pigments) - from_hex(palette.ground)) * HUE_FIRST
    thinning = (colours @ colours.T / np.square(colours).sum(axis=1).clip(1e-9)).clip(THINNEST, 1)
    errors = np.square(thinning[:, :, None] * colours - colours[:, None]).sum(axis=2)
    return np.asarray(errors + 1e-9 * (1 - np.eye(len(pigments))))  # a pigment's own pen wins a tie
