"""Contour lines cut around the heart of each cell, swelling on the side away from the light."""

import numpy as np
import shapely

from generator.draw.canvas import Picture, rounded
from generator.draw.cells import Cells, corners, inset
from generator.draw.palettes import strength
from generator.space.table import Array


def contours(cells: Cells, spacing: Array | float) -> tuple[Array, Array]:
    """Nested outlines, `spacing` apart, and the cell of each. Every cell gets at least one."""
    counts = np.maximum(1, np.round(cells.inradii / spacing)).astype(int)
    owners = np.arange(len(counts)).repeat(counts)
    depth = np.arange(len(owners)) - (counts.cumsum() - counts)[owners] + 0.5
    return inset(cells.shapes[owners], depth * (cells.inradii / counts)[owners]), owners


def paint(picture: Picture) -> None:
    cells = picture.cells
    spacing = max(cells.grain / 8.5, 2.2)
    lines, owners = contours(cells, spacing)
    room = (cells.inradii / np.bincount(owners))[owners]
    half = room * (0.12 + 0.2 * strength(picture.axes))[owners]
    # A line is the space between two outlines. Shifting the inner one makes it swell and thin.
    outer, inner = (corners(shapely.simplify(inset(lines, side * half), 0.1)) for side in (-1, 1))
    cuts = [""] * len(cells.shapes)
    for i, owner in enumerate(owners):
        reach = 0.45 * np.ptp(outer[i], axis=0).min()
        cuts[owner] += rounded(outer[i], reach * 0.5)
        if len(inner[i]) > 2:
            cuts[owner] += rounded(inner[i] - half[i] * 0.7, max(reach * 0.5 - half[i], 0.1))
    picture.canvas.begin(fill_rule="evenodd")
    for cut, colour in zip(cuts, picture.colours, strict=True):
        picture.canvas.path(cut, fill=colour)
