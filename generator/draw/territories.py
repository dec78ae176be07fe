"""A map of definitions: cells that share one merge into a territory, and the large are named."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from rich.cells import cell_len

from generator.basics import display
from generator.draw.canvas import MONO, SERIF, Picture, outline
from generator.draw.cells import Cells, corners
from generator.draw.colour import from_hex
from generator.space.table import Array

LARGEST, SMALLEST = 24, 11  # type sizes
LETTER = 0.46  # the average width of a serif letter, in em
DARK, LIGHT = "#1d1b19", "#fbf8f1"


@dataclass(frozen=True)
class Lands:
    cells: Cells
    owners: Array  # each cell's territory

    @cached_property
    def shapes(self) -> list[shapely.Geometry]:
        # Rounded, so that neighbours' shared corners are equal and their edges cancel.
        cells = shapely.set_precision(self.cells.shapes, 0.01)
        return [shapely.union_all(cells[self.owners == n]) for n in range(self.owners.max() + 1)]

    @cached_property
    def borders(self) -> list[list[Array]]:
        return _smooth(self.shapes, self.cells.size)

    @property
    def areas(self) -> list[shapely.Geometry]:
        """Within the smoothed borders."""
        outlines = (shapely.MultiLineString([[*r, r[0]] for r in own]) for own in self.borders)
        return [shapely.build_area(shapely.node(rings)) for rings in outlines]


def paint(
    picture: Picture, lands: Lands, names: Sequence[str], landmarks: Sequence[tuple[str, Array]]
) -> None:
    """`names` is each territory's label, or an empty string."""
    cells, canvas = picture.cells, picture.canvas
    members = [np.flatnonzero(lands.owners == index) for index in range(len(names))]
    borders = ["".join(map(outline, rings)) for rings in lands.borders]
    canvas.begin(fill_rule="evenodd", stroke_width=0.8, stroke_linejoin="round")
    for border, inside in zip(borders, members, strict=True):
        canvas.path(border, fill=picture.colours[inside[0]], stroke=picture.colours[inside[0]])
    canvas.begin(fill="none", stroke=picture.palette.ground, stroke_linejoin="round")
    mesh = "".join(outline(ring.round(1)) for ring in corners(cells.shapes))
    canvas.path(mesh, stroke_width=0.6, stroke_opacity=0.17)
    for border in borders:
        canvas.path(border, stroke_width=1.2, stroke_opacity=0.75)

    taken = [_landmark(picture, name, place) for name, place in landmarks]
    lightness = from_hex(*(picture.colours[inside[0]] for inside in members))[:, 0].tolist()
    name(picture, lands.shapes, names, lightness, taken)


def name(
    picture: Picture,
    lands: Sequence[shapely.Geometry],
    names: Sequence[str],
    lightness: Sequence[float],
    avoid: Sequence[shapely.Geometry] = (),
    overhangs: Sequence[float] = (5,),
) -> None:
    """Label the largest lands, where there is room with the least of the `overhangs`."""
    taken = list(avoid)
    picture.canvas.begin(font_family=SERIF, font_style="italic", text_anchor="middle")
    for index in np.argsort(-shapely.area(lands), kind="stable")[:80]:
        ink = DARK if lightness[index] > 0.62 else LIGHT
        for overhang in overhangs if names[index] else ():
            free = lands[index].buffer(overhang).difference(shapely.union_all(taken))
            if box := _label(picture, names[index], free, ink):
                taken.append(box)
                break


def _smooth(lands: list[shapely.Geometry], size: Array) -> list[list[Array]]:
    """Each land's rings, without the zigzag of the cells. Neighbours keep a common border."""
    rings = [corners(shapely.get_rings(shapely.get_parts(land))) for land in lands]
    flat = [ring for own in rings for ring in own]
    points, which = np.unique(np.vstack(flat), axis=0, return_inverse=True)
    loops = np.split(which.ravel(), np.cumsum([len(ring) for ring in flat])[:-1])
    here, ahead = np.concatenate(loops), np.concatenate([np.roll(loop, 1) for loop in loops])
    ends, others = np.append(here, ahead), np.append(ahead, here)
    free = ((points > 0) & (points < size)).all(axis=1, keepdims=True)
    for pull in [0.6, 0.6, -0.45] * 8:  # the push outwards keeps islands from shrinking away
        means = np.column_stack([np.bincount(ends, axis[others]) for axis in points.T])
        points = points + pull * free * (means / np.bincount(ends)[:, None] - points)
    smoothed = (points[loop] for loop in loops)
    return [[next(smoothed) for _ in own] for own in rings]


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


def _label(
    picture: Picture, name: str, land: shapely.Geometry, ink: str
) -> shapely.Geometry | None:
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
