"""A soft field: each cell is a breath of colour that melts into its neighbours."""

import numpy as np

from generator.draw.canvas import Picture, outline
from generator.draw.colour import to_hex

FADE = [(0, 1), (0.3, 0.92), (0.5, 0.62), (0.7, 0.26), (0.86, 0.06), (1, 0)]  # offset, opacity


def paint(picture: Picture) -> None:
    """Gradients rather than a blur filter, so that a PDF of it stays vector."""
    cells, canvas = picture.cells, picture.canvas
    canvas.begin(clip_path=canvas.clip(cells.size))
    wash = np.average(picture.lab, axis=0, weights=cells.areas)
    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * cells.size
    canvas.path(outline(frame), fill=to_hex(wash[None])[0])
    radii = np.sqrt(cells.areas / np.pi)
    fills = {c: canvas.glow([(at, c, o) for at, o in FADE]) for c in dict.fromkeys(picture.colours)}
    for reach in (3.4, 1.75):  # a wide haze first, then each cell's own colour over it
        for i in np.argsort(radii, kind="stable"):
            canvas.disc(cells.centres[i], reach * radii[i], fill=fills[picture.colours[i]])
