"""The surprising words as land, on a map that all texts share. The others are rocks in its sea."""

from dataclasses import dataclass, replace

import contourpy
import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, fan_out, rectangle
from generator.draw.design import Design, Marks, Patch, Place, figure
from generator.draw.posture import Posture, stretching
from generator.draw.shapes import jostle, wobble
from generator.space.table import Array

STEP, OVERHANG = 4, 40  # of the grid on which heights are measured
LAND, ROCK = 0.76, 0.17  # a hill's and a rock's radius, over that of a disc of its ink
COAST = [(15, 330), (6, 120), (1.5, 44)]  # how far the shore wanders, and over what length
# From the shore upwards: each terrace's height, tint and shade.
TERRACES = [(0.2, 0.42, 0), (0.42, 0.75, 0), (0.7, 1, 0), (1.2, 1, -0.07)]
STRAIT = 1.3  # how hard the land of other subjects pushes a shore back
RIPPLES = np.cumsum(6 * 1.17 ** np.arange(15))  # their distances from the shore
JOSTLES = 30


@dataclass(frozen=True)
class Grid:
    xs: Array
    ys: Array

    def points(self) -> Array:
        """[rows × columns, 2], displaced so that round hills get ragged shores."""
        points = np.stack(np.meshgrid(self.xs, self.ys), axis=2).reshape(-1, 2).astype(float)
        for seed, (amount, wavelength) in enumerate(COAST):
            points += amount * wobble(points, wavelength, seed)
        return points

    def above(self, heights: Array, level: float) -> shapely.Geometry:
        table = heights.reshape(len(self.ys), len(self.xs))
        contours = contourpy.contour_generator(self.xs, self.ys, table, fill_type="OuterOffset")
        polygons = []
        for points, offsets in zip(*contours.filled(level, np.inf), strict=True):
            shell, *holes = np.split(points, offsets[1:-1])
            polygons.append(shapely.Polygon(shell, holes))
        return shapely.MultiPolygon(polygons).buffer(0).simplify(0.2)


def compose(marks: Marks, aspect: float) -> Design:
    size = rectangle(aspect) * SIDE
    radii = np.sqrt(marks.ink * SIDE**2 / np.pi) * np.where(marks.loud, LAND, ROCK)
    radii = np.minimum(radii, 0.2 * size.min())
    centres = _settle(marks, radii, size)
    grid = Grid(*(np.arange(-OVERHANG, side + OVERHANG + 1, STEP) for side in size))
    points, squeeze = grid.points(), stretching(-0.6 * Posture.of(marks).lie)
    heights = {subject: np.zeros(len(points)) for subject in np.unique(marks.subjects[marks.loud])}
    for mark in np.flatnonzero(marks.loud):
        away = np.square((points - centres[mark]) @ squeeze).sum(axis=1) / radii[mark] ** 2
        near = away < 6
        heights[marks.subjects[mark]][near] += (0.65 + marks.surprise[mark]) * np.exp(
            -1.5 * away[near]
        )

    land, shores, total = [], [], np.sum(list(heights.values()), axis=0)
    for subject, height in heights.items():
        chief = marks.chief(np.flatnonzero(marks.subjects == subject))
        own = height - STRAIT * (total - height)
        shores.append(grid.above(own, TERRACES[0][0]))
        for step, (level, tint, shade) in enumerate(TERRACES):
            terrace = figure(grid.above(own, level), chief, marks)
            land.append(
                replace(
                    terrace,
                    tint=tint * terrace.tint,
                    shade=shade + terrace.shade,
                    warmth=0.07 * (2 - step),
                )
            )
    outlines = shapely.buffer(shapely.points(centres), np.maximum(radii, 1), quad_segs=3)
    rocks = [Patch(outlines[mark], "grain", int(mark)) for mark in np.flatnonzero(~marks.loud)]
    coast = shapely.union_all(shores or outlines)
    places = [Place(int(i), centres[i], 1.9 * radii[i]) for i in np.flatnonzero(marks.loud)]
    design = Design(
        as_cells(outlines, size), [*_ripples(coast, size, marks.flows), *rocks, *land], places
    )
    return Posture.of(marks).sway(design)


def _settle(marks: Marks, radii: Array, size: Array) -> Array:
    """From their places on the map, marks push each other just far enough apart to be seen."""
    places = fan_out((marks.homes + 1.3 * (marks.places - marks.homes)).clip(0, 1))
    kindred = marks.subjects[:, None] == marks.subjects
    spacing = np.where(kindred, np.where(marks.loud, 0.92, 2.2), 1.25)
    shore = 1.7 * radii + 55 if marks.flows else 1.25 * radii + 25
    margin = np.minimum(shore[:, None], size / 2)
    return jostle((0.09 + 0.82 * places) * size, radii, spacing, margin, size, JOSTLES)


def _ripples(coast: shapely.Geometry, size: Array, flows: bool) -> list[Patch]:
    sea, ripples = shapely.box(0, 0, *size), []
    coast = coast.simplify(1.5)
    for index, distance in enumerate(RIPPLES):
        if flows:
            sea = _open_sea(size, index)
        line = coast.buffer(distance + 14).buffer(-14).boundary.intersection(sea).simplify(0.15)
        ripples.append(Patch(line, "thread", tint=1 - 0.035 * index, width=1.7 - 0.05 * index))
    return ripples


def _open_sea(size: Array, seed: int) -> shapely.Geometry:
    """Rounded, and of another shape for each ripple, so that their ends draw no frame."""
    spokes = np.exp(1j * np.linspace(0, 2 * np.pi, 120, endpoint=False))
    outward = np.column_stack([spokes.real, spokes.imag])
    reach = 1 - (0.03 + 0.008 * seed) * (1 + np.tanh(wobble(outward, 1.1, seed)[:, :1]))
    rounded = outward / np.linalg.norm(outward, 3.5, axis=1, keepdims=True)
    return shapely.Polygon((1 + reach * rounded) * size / 2)
