"""What a picture's viewer is given: the shapes that can be pointed at, and a key to light them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely

from generator.draw.canvas import MAT, Picture
from generator.draw.cells import corners
from generator.space.table import Array


@dataclass(frozen=True)
class Light:
    """An entry of the key, which lights up its part of the picture."""

    name: str  # in the page's address
    label: str
    colour: str
    note: str  # for the readout
    cells: list[int]


def shapes(picture: Picture) -> dict[str, object]:
    """Each cell's outline. One that is painted as a single patch has its holes and its depth too.

    Strokes loop and cross, so only these tell which of them is seen at a point.
    """
    figures = [patch for patch in picture.patches if patch.role in ("figure", "grain")]
    counts = Counter(patch.mark for patch in figures)
    single = [patch for patch in figures if patch.mark is not None and counts[patch.mark] == 1]
    holes = {patch.mark: _holes(patch.shape) for patch in single}
    return {
        "outlines": in_tenths(corners(picture.cells.shapes)),
        "rings": {mark: in_tenths(rings) for mark, rings in holes.items() if rings},
        "depths": {patch.mark: depth for depth, patch in enumerate(single)},
    }


def in_tenths(rings: Iterable[Array]) -> list[list[int]]:
    """From the corner of the mat, in tenths of a unit, which keeps them whole numbers."""
    return [np.round((ring + MAT) * 10).astype(int).ravel().tolist() for ring in rings]


def _holes(shape: shapely.Geometry) -> list[Array]:
    parts = (part for part in shapely.get_parts(shape) if isinstance(part, shapely.Polygon))
    return [shapely.get_coordinates(ring) for part in parts for ring in part.interiors]
