"""The reading order as one thread, which winds into a coil at each token and takes its colour."""

import numpy as np

from generator.draw.canvas import Picture, numbers
from generator.space.table import Array, unit


def paint(picture: Picture) -> None:
    cells, canvas = picture.cells, picture.canvas
    places, radii = cells.centres, 0.88 * cells.inradii
    gauge = cells.grain / 22 * picture.line_weight
    # The thread meets each coil at a tangent, and swings out before it turns to the next.
    around = np.vstack([places[:1] - 1, places, places[-1:] + 1])
    headings = unit(around[2:] - around[:-2] + 1e-6)
    outward = headings[:, ::-1] * [1, -1]
    ties = places + radii[:, None] * outward
    opacity = round(min(0.8, 14 / len(places) ** 0.5), 2)
    canvas.begin(fill="none", stroke_opacity=opacity, stroke_width=round(gauge / 2.3, 2))
    for i in range(1, len(places)):
        swing = 0.45 * np.linalg.norm(ties[i] - ties[i - 1])
        bends = np.array([ties[i - 1] + swing * headings[i - 1], ties[i] - swing * headings[i]])
        bends = bends.clip(-30, cells.size + 30)
        stitch = f"M{numbers(ties[i - 1])}C{numbers(bends)} {numbers(ties[i])}"
        canvas.path(stitch, stroke=picture.colours[i])
    canvas.begin(fill=picture.palette.ground, stroke_width=round(gauge, 2), stroke_linecap="round")
    for i, colour in enumerate(picture.colours):
        canvas.path(_coil(ties[i], -outward[i], radii[i], 1.4 * gauge), stroke=colour)


def _coil(start: Array, inward: Array, radius: float, pitch: float) -> str:
    """Half circles, each a little smaller than the last, to and fro across one diameter."""
    data = f"M{numbers(start)}"
    for half, size in enumerate(np.arange(radius, min(pitch / 4, radius * 0.7), -pitch / 2)):
        data += f"a{size:.2f} {size:.2f} 0 0 1 {numbers(inward * 2 * size * (-1) ** half)}"
    return data
