"""The sheet, shared out among a few great fields and the bare paper around them."""

import numpy as np
import shapely

from generator.draw.cells import SIDE
from generator.space.table import Array

MARGINS = 14  # unseen cells around the edge, which hold the bare paper
RELAXATIONS = 2
REACH = 0.8  # of the sheet, over which the shared map is laid


def home_sites(homes: Array) -> Array:
    """A subject starts from its place on the shared map, so it is in one quarter in all texts."""
    return np.asarray(0.5 + REACH * (homes - 0.5))


def share_out(sites: Array, shares: Array, size: Array) -> Array:
    """A convex field for each site in the unit square, with its share of the sheet."""
    from generator.draw.power import fit

    angles = (np.arange(MARGINS) + 0.3) * 2 * np.pi / MARGINS
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    ring = 0.5 + 0.495 * ring / np.abs(ring).max(axis=1, keepdims=True)
    unevenness = 1 + 0.55 * np.sin(3 * angles + 1)
    bare = (1 - shares.sum()) * unevenness / unevenness.sum()
    sheet, own = size / SIDE, slice(len(shares))
    sites, targets = np.vstack([sites, ring]) * sheet, np.append(shares, bare)
    for _ in range(RELAXATIONS):
        sites[own] = fit(sites, targets, sheet, 0.02).centroids[own]
    fields = fit(sites, targets, sheet, 0.01).polygons()[own]
    return np.asarray(shapely.transform(fields, lambda xy: xy * SIDE))
