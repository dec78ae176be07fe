"""The sheet, shared out among a few great fields and the bare paper around them."""

import numpy as np
import shapely

from generator.draw.cells import SIDE
from generator.draw.design import Marks
from generator.draw.posture import Posture, gesture_of, stretching
from generator.space.table import Array

MARGINS = 14  # unseen cells around the edge, which hold the bare paper
RELAXATIONS = 2
GATHER = 0.45  # of the way from its station to the picture's weight, that a subject is drawn
REACH = 0.8  # of the sheet, over which the shared map is laid
PRESS, SPAN = 7.0, 1.6  # how hard a picture's weight, and its grain, push the paper off the sheet


def home_site(marks: Marks, mark: int, posture: Posture) -> Array:
    """A subject starts from the same place in all texts: on the shared map, or at its station."""
    home = 0.5 + REACH * (marks.homes[mark] - 0.5)
    station = np.array(gesture_of(marks.subjects[mark], marks.variation).station)
    station += GATHER * (0.5 + posture.lean - station)
    return np.asarray(home + 0.95 * marks.gesture * (station - home))  # two may share a station


def share_out(sites: Array, shares: Array, size: Array, posture: Posture) -> Array:
    """A convex field for each site in the unit square, with its share of the sheet."""
    from generator.draw.power import fit

    angles = (np.arange(MARGINS) + 0.3) * 2 * np.pi / MARGINS
    outward = np.column_stack([np.cos(angles), np.sin(angles)])
    ring = 0.5 + 0.495 * outward / np.abs(outward).max(axis=1, keepdims=True)
    pressure = PRESS * outward @ posture.lean + SPAN * (posture.lie * np.exp(-2j * angles)).real
    unevenness = (1 + 0.55 * np.sin(3 * angles + 1)) * np.exp(-pressure)
    bare = (1 - shares.sum()) * unevenness / unevenness.sum()
    sheet, own = size / SIDE, slice(len(shares))
    sites, targets = np.vstack([sites, ring]) * sheet, np.append(shares, bare)

    # The fields are round in a space that is squeezed along the grain.
    stretch, squeeze = stretching(0.8 * posture.lie), stretching(-0.8 * posture.lie)
    corners = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * sheet) @ squeeze
    origin, room = corners.min(axis=0), np.ptp(corners, axis=0)
    within = shapely.Polygon(corners - origin) if posture.lie else None
    sites = sites @ squeeze - origin
    for _ in range(RELAXATIONS):
        sites[own] = fit(sites, targets, room, 0.02, within).centroids[own]
    fields = fit(sites, targets, room, 0.01, within).polygons()[own]
    return np.asarray(shapely.transform(fields, lambda xy: (xy + origin) @ stretch * SIDE))
