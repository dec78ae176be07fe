"""Rings within rings: a cell's colour, around the lesser pigments from which it is mixed."""

import numpy as np
import shapely

from generator.draw.canvas import Picture
from generator.space.table import unit


def paint(picture: Picture) -> None:
    cells, axes = picture.cells, picture.axes
    spokes = shapely.maximum_inscribed_circle(cells.shapes, cells.inradii / 50)
    centres, radii = shapely.get_coordinates(spokes)[::2], shapely.length(spokes)
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    pure = [picture.palette.hex(np.sign(axes) * only * lengths) for only in np.eye(3)]
    parts = np.abs(unit(axes))
    leaning = unit(axes[:, :2])
    for i, centre in enumerate(centres):
        picture.canvas.disc(centre, radii[i] * 0.99, fill=picture.colours[i])
        for axis in np.argsort(-parts[i])[1:] if lengths[i] else []:
            radius = radii[i] * 0.95 * parts[i, axis]
            offset = 0.55 * (radii[i] - radius) * leaning[i]
            picture.canvas.disc(centre + offset, radius, fill=pure[axis][i])
