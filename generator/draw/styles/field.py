"""A soft field: each cell is a few thin washes that run into their neighbours, like watercolour."""

import numpy as np

from generator.draw.canvas import Picture, outline
from generator.draw.cells import corners
from generator.space.table import Array

SPREADS = np.linspace(1.75, 0.85, 9)  # of each wash, widest first
MOST_WASHES = 9000  # in all; the cells of a long text are too small to show many each


def paint(picture: Picture) -> None:
    """Translucent shapes rather than a blur filter, so that a PDF of it stays vector."""
    cells, random = picture.cells, np.random.RandomState(0)
    rings = corners(cells.shapes)
    spreads = SPREADS[:: max(1, min(4, len(rings) * len(SPREADS) // MOST_WASHES))]
    reach = np.minimum(1, 1.5 * cells.grain / np.sqrt(cells.areas))  # a huge cell runs no further
    picture.canvas.begin(fill_opacity=round(1 - 0.07 ** (1 / len(spreads)), 2))
    for spread in spreads:
        for i in np.argsort(cells.areas, kind="stable"):
            wash = cells.centres[i] + (1 + (spread - 1) * reach[i]) * (rings[i] - cells.centres[i])
            wash = _fray(wash, 2 if cells.areas[i] > 1500 else 1, reach[i], random)
            beyond = wash - wash.clip(
                0, cells.size
            )  # held back, so that the paper's edge is ragged
            wash += 14 * np.tanh(beyond / 24) - beyond
            picture.canvas.path(outline(wash.round(1)), fill=picture.colours[i])


def _fray(points: Array, times: int, amount: float, random: np.random.RandomState) -> Array:
    """Split each side in two, and push the new corner aside by chance."""
    for _ in range(times):
        sides = np.concatenate([points[1:], points[:1]]) - points
        push = random.normal(0, 0.16 * amount, points.shape) * np.hypot(*sides.T)[:, None]
        points = np.stack([points, points + sides / 2 + push], axis=1).reshape(-1, 2)
    return points
