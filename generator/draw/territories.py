"""A map of definitions: cells that share one merge into a territory, and the large are named."""

import textwrap
from collections.abc import Sequence

import numpy as np
import shapely
from rich.cells import cell_len

from generator import display
from generator.draw.canvas import MONO, SERIF, Picture, outline
from generator.draw.cells import corners
from generator.draw.colour import from_hex
from generator.space.table import Array

LARGEST, SMALLEST = 21, 10  # type sizes
LETTER = 0.52  # the average width of a serif letter, in em
DARK, LIGHT = "#1d1b19", "#fbf8f1"


def paint(
    picture: Picture, owners: Array, names: Sequence[str], landmarks: Sequence[tuple[str, Array]]
) -> None:
    """`owners` is each cell's territory, `names` each territory's label or an empty string."""
    cells, canvas = picture.cells, picture.canvas
    members = [np.flatnonzero(owners == index) for index in range(len(names))]
    # Rounded, so that neighbours' shared corners are equal and their edges cancel.
    shapes = shapely.set_precision(cells.shapes, 0.01)
    lands = [shapely.union_all(shapes[inside]) for inside in members]
    borders = [
        "".join(map(outline, corners(shapely.get_rings(shapely.get_parts(land))))) for land in lands
    ]
    canvas.begin(fill_rule="evenodd", stroke_width=0.8, stroke_linejoin="round")
    for border, inside in zip(borders, members, strict=True):
        canvas.path(border, fill=picture.colours[inside[0]], stroke=picture.colours[inside[0]])
    canvas.begin(fill="none", stroke=picture.palette.ground, stroke_width=0.7, stroke_opacity=0.4)
    for border in borders:
        canvas.path(border, stroke_linejoin="round")

    taken = [_landmark(picture, name, place) for name, place in landmarks]
    canvas.begin(font_family=SERIF, font_style="italic", text_anchor="middle")
    for index in np.argsort(-shapely.area(lands), kind="stable")[:80]:
        free = lands[index].buffer(5).difference(shapely.union_all(taken))
        light = from_hex(picture.colours[members[index][0]])[0, 0] > 0.62
        if names[index] and (box := _label(picture, names[index], free, DARK if light else LIGHT)):
            taken.append(box)


def _landmark(picture: Picture, name: str, place: Array) -> shapely.Geometry:
    canvas, (x, y) = picture.canvas, place
    half = 0.602 * 15 * cell_len(name) / 2 + 8
    middle = float(np.clip(x, half, picture.cells.size[0] - half))
    tag = shapely.box(middle - half, y - 38, middle + half, y - 13)
    canvas.begin(font_family=MONO, font_size=15, text_anchor="middle")
    canvas.path(outline(corners(np.array([tag]))[0]), fill=DARK)
    canvas.disc(place, 6, fill=LIGHT, stroke=DARK, stroke_width=3)
    canvas.text(name, middle, y - 20.5, fill=LIGHT)
    return tag.union(shapely.Point(place).buffer(9)).buffer(3)


def _label(picture: Picture, name: str, land: shapely.Geometry, ink: str) -> shapely.Geometry | None:
    """Write the name as large as fits within the land, if it fits at all."""
    land = land.intersection(shapely.box(4, 4, *(picture.cells.size - 4)))
    if land.area < 500:
        return None
    x, y = shapely.maximum_inscribed_circle(land, 1).coords[0]
    for size in range(LARGEST, SMALLEST - 1, -1):
        for measure in (26, 18, 13):
            lines = textwrap.wrap(display.one_line(name), measure)
            width, height = LETTER * size * max(map(cell_len, lines)), 1.15 * size * len(lines)
            box = shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
            if land.contains(box):
                for row, line in enumerate(lines):
                    base = y - height / 2 + size * (0.85 + 1.15 * row)
                    picture.canvas.text(line, x, base, font_size=size, fill=ink)
                return box
    return None
