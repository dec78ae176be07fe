"""Stained glass: each pane glows at its heart and darkens towards the lead."""

import numpy as np

from generator.draw.canvas import Picture, outline, rounded
from generator.draw.cells import corners
from generator.draw.colour import shade, to_hex

LEAD = "#121015"
SMOKE = 0.42  # the most lightness of a neutral pane, so that the coloured ones shine


def paint(picture: Picture) -> None:
    cells, canvas = picture.cells, picture.canvas
    lead = cells.grain / 22 * picture.line_weight
    rim = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (cells.size + 2 * lead) - lead
    canvas.path(outline(rim), fill=LEAD)
    # The window is brightest a little above its middle, as if the sun stood behind it there.
    away = np.linalg.norm(cells.centres / cells.size - [0.5, 0.36], axis=1)
    sun = 0.07 - 0.16 * away
    if picture.smoke:
        sun -= (picture.tones.strength == 0) * max(0, picture.palette.neutral[0] - SMOKE)
    hearts = to_hex(shade(picture.lab, sun + 0.17, 0.95))
    bodies = to_hex(shade(picture.lab, sun + 0.02, 1.1))
    edges = to_hex(shade(picture.lab, sun - 0.15))
    drift = np.random.RandomState(0).uniform(0.36, 0.64, (len(hearts), 2)).round(2).tolist()
    for i, pane in enumerate(corners(cells.inset(lead))):
        stops = [(0, hearts[i], 1), (0.55, bodies[i], 1), (1, edges[i], 1)]
        canvas.path(rounded(pane, 2.5 * lead), fill=canvas.glow(stops, center=drift[i], r=0.72))
