"""The `path` of a picture with a gesture: one flourish, whose figure `courses.py` chooses.

Words follow each other along it. Each surprise is a strand of it, and pulls it aside.
"""

import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, rectangle
from generator.draw.design import Design, Marks, Patch, Place, figure, place_in
from generator.draw.forms.courses import course_of, spanning
from generator.draw.forms.plaits import Plait
from generator.draw.posture import Posture
from generator.draw.shapes import between, distances_along, wobble
from generator.space.table import Array, unit

STEPS = 1500  # along the line
LOUD, QUIET = 0.45, 0.02  # of a mark's ink that its swelling covers
SLENDERNESS = 5.7  # a swelling's length over the root of its area
SWERVE, SWERVE_LENGTH = 0.36, 185  # for the greatest surprise, over that root; in SVG units
MARGIN, MARGIN_BY_INK = 0.06, 0.065  # of the sheet's shorter side
PARTED = 1.2  # strands lie so much further apart than they need


def compose(marks: Marks, aspect: float) -> Design:
    size, posture = rectangle(aspect) * SIDE, Posture.of(marks)
    areas = marks.ink * SIDE**2 * np.where(marks.loud, LOUD, QUIET)
    areas = np.minimum(areas, (0.2 * size.min()) ** 2)
    steps = np.linspace(0, 1, STEPS)
    middles = (np.arange(len(marks)) + 0.5) / len(marks) * 0.92 + 0.04  # in shares of the course
    line = posture.move(course_of(marks).points(STEPS, marks.variation) * size, size, 0.15)
    line += _swerves(line, marks, middles, np.sqrt(areas))
    margin = (MARGIN + MARGIN_BY_INK * marks.ink.sum()) * size.min()
    points = margin + spanning(line) * (size - 2 * margin)
    travelled = distances_along(points)

    reach = SLENDERNESS * np.sqrt(areas)[:, None] * np.array([-0.5, 0.5])
    spans = (np.interp(middles, steps, travelled)[:, None] + reach).clip(0, travelled[-1])
    plait = Plait(spans, areas, taper=1)
    normals = _normals(points) * _pressure(points, plait.widths(travelled).sum(axis=0))[:, None]
    patches = [Patch(shapely.LineString(points).simplify(0.1), "thread", width=1.2, shade=-0.1)]
    strands = np.empty(len(marks), object)
    for mark, (start, stop) in enumerate(spans):
        along = np.linspace(start, stop, max(9, round((stop - start) / 7)))
        spine, across = (between(along, travelled, each) for each in (points, normals))
        aside, half = plait.strand(mark, along)
        sides = [
            spine + (PARTED * aside + side * (half + 0.3))[:, None] * across for side in (1, -1)
        ]
        strands[mark] = _between(*(side.clip(0, size) for side in sides))
        if marks.loud[mark]:
            patches.append(figure(strands[mark], mark, marks))
        else:
            patches.append(Patch(strands[mark], "grain", mark))
    outlines = shapely.polygons(shapely.get_exterior_ring(strands))
    return Design(as_cells(outlines, size), patches, _places(strands, np.flatnonzero(marks.loud)))


def _places(strands: Array, loud: Array) -> list[Place]:
    """A word is written where no later strand crosses its own."""
    places, near = [], shapely.STRtree(strands[loud])
    for mark in loud:
        met = loud[near.query(strands[mark], "intersects")]
        clear = strands[mark].difference(shapely.union_all(strands[met[met > mark]]))
        if not clear.is_empty:
            places.append(place_in(max(shapely.get_parts(clear), key=shapely.area), mark))
    return places


def _swerves(line: Array, marks: Marks, middles: Array, sizes: Array) -> Array:
    """[steps, 2]. Each word turns the line towards its own side of the shared map."""
    travelled = distances_along(line)
    away = (travelled[:, None] - middles * travelled[-1]) / SWERVE_LENGTH
    force = marks.gesture * SWERVE * marks.loud * sizes * marks.surprise
    return np.asarray(np.exp(-(away**2)) @ (force[:, None] * unit(wobble(marks.places, 0.05))))


def _pressure(points: Array, widths: Array) -> Array:
    """From 0 to 1. The brush lifts in a turn that is too tight for its width."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    steps = np.linalg.norm(np.gradient(points, axis=0), axis=1)
    curvature = np.linalg.norm(np.gradient(_normals(points), axis=0), axis=1) / steps
    lift = 1 - 1 / np.hypot(1, 0.7 * curvature * widths)
    return np.asarray(1 - gaussian_filter1d(maximum_filter1d(lift, 50), 16))


def _normals(points: Array) -> Array:
    return np.asarray(unit(np.gradient(points, axis=0))[:, ::-1] * [-1, 1])


def _between(left: Array, right: Array) -> shapely.Geometry:
    """In a tight turn the sides cross, so it is built of small pieces."""
    pieces = np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)
    whole = shapely.union_all(shapely.convex_hull(shapely.multipoints(pieces))).buffer(0.05, 1)
    return max(shapely.get_parts(whole), key=shapely.area).simplify(0.15)
