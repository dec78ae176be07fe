"""Cut stone: each cell rises to a point, and its faces catch the light."""

import numpy as np

from generator.draw.canvas import Picture, outline
from generator.draw.cells import corners
from generator.draw.colour import shade, to_hex
from generator.space.table import unit

LIGHT = np.array([-0.55, -0.83])


def paint(picture: Picture) -> None:
    cells = picture.cells
    rings = corners(cells.shapes)
    owners = np.arange(len(rings)).repeat([len(ring) for ring in rings])
    starts, stops = np.vstack(rings), np.vstack([np.roll(ring, -1, axis=0) for ring in rings])
    peaks = (cells.centres + 0.25 * cells.inradii[:, None] * LIGHT)[owners]
    facing = unit((starts + stops) / 2 - peaks) @ LIGHT
    relief = 0.035 + 0.085 * picture.tones.strength[owners]  # a right prediction lies nearly flat
    colours = to_hex(shade(picture.lab[owners], relief * facing))
    picture.canvas.begin(stroke_width=0.5, stroke_linejoin="round")
    for face, colour in zip(np.stack([starts, stops, peaks], axis=1), colours, strict=True):
        picture.canvas.path(outline(face), fill=colour, stroke=colour)
