"""Water-worn stones, lit from the upper left."""

import numpy as np
import shapely

from generator.draw.canvas import Picture, rounded
from generator.draw.cells import corners
from generator.draw.colour import shade, to_hex


def paint(picture: Picture) -> None:
    cells, canvas = picture.cells, picture.canvas
    # Very short sides would leave sharp corners, so they are worn away first.
    apart = cells.inset(cells.grain / 45 * picture.line_weight)
    worn = shapely.simplify(apart, 0.22 * cells.inradii)
    stones = corners(worn)
    canvas.begin(fill="#14100c", fill_opacity=0.22)
    for stone, radius in zip(stones, cells.inradii, strict=True):
        canvas.path(rounded(stone + np.array([0.05, 0.09]) * radius, np.inf))
    canvas.begin()
    lit, shaded = to_hex(shade(picture.lab, 0.07, 0.92)), to_hex(shade(picture.lab, -0.09))
    for i, stone in enumerate(stones):
        stops = [(0, lit[i], 1), (0.6, picture.colours[i], 1), (1, shaded[i], 1)]
        canvas.path(rounded(stone, np.inf), fill=canvas.glow(stops, center=(0.38, 0.32), r=0.74))
