"""Contour lines cut around the heart of each cell, swelling on the side away from the light."""

import numpy as np
import shapely

from generator.draw.canvas import Picture, rounded
from generator.draw.cells import corners

LIGHT = np.array([-0.6, -0.8])
MOST_INKED = 0.92


def paint(picture: Picture) -> None:
    cells = picture.cells
    rims = corners(shapely.simplify(cells.inset(cells.grain / 50), 0.12 * cells.inradii))
    counts = np.maximum(1, np.round(cells.inradii / max(cells.grain / 8, 2.2))).astype(int)
    inked = 0.3 + 0.38 * picture.tones.strength  # of the space from one line to the next
    inked = np.minimum(inked * picture.line_weight, MOST_INKED)
    picture.canvas.begin(fill_rule="evenodd")
    for i, rim in enumerate(rims):
        centre, room, cut = cells.centres[i], cells.inradii[i], ""
        for outer in np.arange(counts[i], 0, -1) / counts[i]:
            # A line is the space between two outlines. Shifting the inner one makes it swell.
            width = inked[i] / counts[i]
            for size, shift in [(outer, 0), (outer - width, 0.45 * width * room)]:
                ring = centre + size * (rim - centre) + shift * LIGHT
                cut += rounded(ring, size * room * (1.5 - size), digits=1)
        picture.canvas.path(cut, fill=picture.colours[i])
