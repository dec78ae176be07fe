"""Nested Voronoi cells: each subject is a great field, and its words are the grain within it."""

import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, divide, rectangle
from generator.draw.design import GHOST, Design, Marks, Patch, figure, place_in
from generator.draw.forms.fields import home_sites, share_out
from generator.draw.shapes import soften, wobble
from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array

QUIET_FIELDS = 3  # for the words with no subject; the foreseen have one more
CHANNEL, CORNER = 4, 30  # half the paper between two fields, and the radius of their corners
BENDS = [(42, 900), (12, 330)]  # how far, and over what length


def compose(marks: Marks, aspect: float) -> Design:
    size = rectangle(aspect) * SIDE
    quiet_field = np.where(marks.foreseen, 0, 1 + marks.nearest % QUIET_FIELDS)
    keys = np.where(marks.loud, marks.subjects, -1 - quiet_field)
    members = [np.flatnonzero(keys == key) for key in np.unique(keys)]
    sites = np.array([_site(marks, inside[0], quiet_field[inside[0]]) for inside in members])
    shares = np.array([marks.ink[inside].sum() for inside in members])

    tiles, outlines = np.empty((2, len(marks)), object)
    patches, places = [], []
    for inside, field in zip(members, share_out(sites, shares, size), strict=True):
        field = soften(field, CHANNEL, CORNER)
        tiles[inside] = divide(field, marks.places[inside], marks.ink[inside])
        if marks.loud[inside[0]]:
            chief = marks.chief(inside)
            tint = 0.42 * (GHOST if marks.foreseen[chief] else 1)
            patches.append(Patch(_bend(field, size), "field", chief, tint))
        for mark in inside.tolist():
            if marks.loud[mark]:
                outlines[mark] = _bend(soften(tiles[mark], 1.1, 7), size)
                patches.append(figure(outlines[mark], mark, marks))
                places.append(place_in(outlines[mark], mark))
            else:
                outlines[mark] = _bend(soften(tiles[mark], 1.9, 9), size)
                tint = 0.2 + 0.6 * marks.surprise[mark]
                patches.append(Patch(outlines[mark], "grain", mark, tint))
    return Design(as_cells(outlines, size), patches, places, as_cells(tiles, size))


def _bend(shape: shapely.Geometry, size: Array) -> shapely.Geometry:
    """Less and less towards the sheet's edge, which nothing may cross."""

    def bent(points: Array) -> Array:
        freedom = np.tanh(np.minimum(points, size - points).clip(0) / 130)
        for seed, (amount, wavelength) in enumerate(BENDS):
            points = points + amount * freedom * wobble(points, wavelength, seed)
        return points

    return shapely.transform(shapely.segmentize(shape, 12), bent)


def _site(marks: Marks, mark: int, quiet_field: int) -> Array:
    if marks.loud[mark]:
        return home_sites(marks.homes[mark])
    angle = 1 + GOLDEN_ANGLE * quiet_field
    return 0.5 + 0.27 * np.array([np.cos(angle), np.sin(angle)])
