"""Nested Voronoi cells: each subject is a great field, and its words are the grain within it."""

import numpy as np
import shapely
from shapely.affinity import scale

from generator.draw.cells import SIDE, as_cells, divide, rectangle
from generator.draw.design import Design, Marks, Patch, field_of, figure, place_in
from generator.draw.forms import plume
from generator.draw.forms.fields import home_site, share_out
from generator.draw.posture import Posture, gesture_of, stretching
from generator.draw.shapes import soften, wobble
from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array

QUIET_FIELDS = 3  # for the words with no subject; the foreseen have one more
CHANNEL, CORNER = 4, 30  # half the paper between two fields, and the radius of their corners
BENDS = [(42, 900), (12, 330)]  # how far, and over what length
# With a gesture, the picture draws in to make room, and its quiet words scatter over the paper.
DRAWN_IN, STREWN, FADE = 0.25, 0.5, 130


def compose(marks: Marks, aspect: float) -> Design:
    if marks.flows:
        return plume.compose(marks, aspect)
    size, posture = rectangle(aspect) * SIDE, Posture.of(marks)
    quiet_field = np.where(marks.foreseen, 0, 1 + marks.nearest % QUIET_FIELDS)
    keys = np.where(marks.loud, marks.subjects, -1 - quiet_field)
    members = [np.flatnonzero(keys == key) for key in np.unique(keys)]
    sites = np.array(
        [_site(marks, inside[0], quiet_field[inside[0]], posture) for inside in members]
    )
    room = _room(marks)
    fields = share_out(sites, np.array([room[inside].sum() for inside in members]), size, posture)
    land = shapely.union_all(fields[[marks.loud[inside[0]] for inside in members]])

    tiles, outlines = np.empty((2, len(marks)), object)
    patches, places = [], []
    bending = 1 - 0.5 * min(1, abs(posture.lie))
    # Strewn words are smaller, so they are darker.
    greys = 0.2 + 0.6 * marks.surprise * (1 + 0.7 * marks.gesture) + 0.08 * marks.gesture
    for inside, field in zip(members, fields, strict=True):
        field = soften(field, CHANNEL, CORNER * (1 + marks.gesture))
        tiles[inside] = _divide(field, marks, inside, posture)
        if marks.loud[inside[0]]:
            patches.append(field_of(_bend(field, size, bending), inside, marks))
        for mark in inside.tolist():
            if marks.loud[mark]:
                outlines[mark] = _bend(soften(tiles[mark], 1.1, 7), size, bending)
                patches.append(figure(outlines[mark], mark, marks))
                places.append(place_in(outlines[mark], mark))
            else:
                tiles[mark] = _worn(tiles[mark], land, marks.gesture)
                outlines[mark] = _bend(soften(tiles[mark], 1.9, 9), size, bending)
                patches.append(Patch(outlines[mark], "grain", mark, greys[mark]))
    return posture.sway(Design(as_cells(outlines, size), patches, places, as_cells(tiles, size)))


def _room(marks: Marks) -> Array:
    """Each mark's share of the sheet, with the paper that it is strewn on."""
    ink = marks.ink * (1 - DRAWN_IN * marks.gesture * marks.ink.sum())
    quiet = np.where(marks.loud, 0, ink)
    spare = min(STREWN * (1 - ink.sum()), 2 * quiet.sum())
    return np.asarray(ink + marks.gesture * spare * quiet / max(quiet.sum(), 1e-30))


def _divide(field: shapely.Geometry, marks: Marks, inside: Array, posture: Posture) -> Array:
    """Into cells that lie between their subject's grain and the picture's."""
    lie = posture.lie
    if marks.loud[inside[0]]:
        own = gesture_of(marks.subjects[inside[0]], marks.variation)
        lie = 0.45 * lie + 0.55 * marks.gesture * own.lie
    squeezed = shapely.transform(field, lambda xy: xy @ stretching(-lie))
    cells = divide(squeezed, marks.places[inside], marks.ink[inside])
    return np.asarray(shapely.transform(cells, lambda xy: xy @ stretching(lie)))


def _worn(tile: shapely.Geometry, land: shapely.Geometry, gesture: float) -> shapely.Geometry:
    """A quiet word is the smaller, the further it has drifted from the coloured fields."""
    if not gesture or land.is_empty:
        return tile
    factor = 1 - gesture * (0.74 - 0.62 * np.exp(-land.distance(tile.centroid) / FADE))
    return scale(tile, factor, factor, origin="centroid")


def _bend(shape: shapely.Geometry, size: Array, bending: float) -> shapely.Geometry:
    """Less and less towards the sheet's edge, which nothing may cross."""

    def bent(points: Array) -> Array:
        freedom = bending * np.tanh(np.minimum(points, size - points).clip(0) / 130)
        for seed, (amount, wavelength) in enumerate(BENDS):
            points = points + amount * freedom * wobble(points, wavelength, seed)
        return points

    return shapely.transform(shapely.segmentize(shape, 12), bent)


def _site(marks: Marks, mark: int, quiet_field: int, posture: Posture) -> Array:
    if marks.loud[mark]:
        return home_site(marks, mark, posture)
    angle = 1 + GOLDEN_ANGLE * quiet_field
    return np.asarray(0.5 + 0.27 * np.array([np.cos(angle), np.sin(angle)]) - 0.5 * posture.lean)
