"""The geometry that all styles share: one convex cell for each occurrence, tiling the picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from generator.space.table import Array

SIDE = 1000  # of a square picture, in SVG units; other proportions keep its area
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
RELAXATIONS = 3  # moves of the sites to their cells' centroids, which round the cells
TOLERANCE = 0.005


@dataclass(frozen=True)
class Cells:
    shapes: Array  # shapely polygons
    sites: Array  # [n, 2]
    size: Array  # width and height

    @cached_property
    def areas(self) -> Array:
        return np.asarray(shapely.area(self.shapes))

    @cached_property
    def centres(self) -> Array:
        return np.asarray(shapely.get_coordinates(shapely.centroid(self.shapes)))

    @cached_property
    def inradii(self) -> Array:
        """Each cell's room around its centre."""
        return np.asarray(
            shapely.distance(shapely.points(self.centres), shapely.boundary(self.shapes))
        )

    @property
    def grain(self) -> float:
        """The unit for line widths and gaps: the side of an average cell, among 150 or more."""
        return float(SIDE / max(len(self.shapes), 150) ** 0.5)

    def take(self, order: Array) -> "Cells":
        return Cells(self.shapes[order], self.sites[order], self.size)

    def inset(self, distance: Array | float) -> Array:
        """The cells with their sides moved in, but never so far that one would vanish."""
        smaller = shapely.buffer(self.shapes, -np.minimum(distance, 0.6 * self.inradii))
        return np.where(shapely.is_empty(smaller), self.shapes, shapely.convex_hull(smaller))


def corners(shapes: Array) -> list[Array]:
    """Each polygon's corners, without the repeated first one."""
    points, counts = shapely.get_coordinates(shapes), shapely.get_num_coordinates(shapes)
    return [ring[:-1] for ring in np.split(points, np.cumsum(counts)[:-1])]


def plain_cells(places: Array, aspect: float) -> Cells:
    """The Voronoi diagram of places in the unit square."""
    size = _rectangle(aspect)
    return voronoi((0.04 + 0.92 * fan_out(places)) * size * SIDE, size * SIDE)


def voronoi(sites: Array, size: Array) -> Cells:
    from generator.draw.power import Diagram  # scipy is slow to import

    diagram = Diagram(sites / SIDE, np.zeros(len(sites)), size / SIDE)
    return Cells(shapely.transform(diagram.polygons(), lambda xy: xy * SIDE), sites, size)


def weighted_cells(places: Array, shares: Array, aspect: float) -> Cells:
    """Cells with the given shares of the picture, arranged as their places are."""
    from generator.draw.power import fit

    size = _rectangle(aspect)
    sites = _even_out(fan_out(places), shares) * size
    for _ in range(RELAXATIONS):
        sites = fit(sites, shares, size, tolerance=0.5).centroids
    diagram = fit(sites, shares, size, TOLERANCE)
    shapes = shapely.transform(diagram.polygons(), lambda xy: xy * SIDE)
    return Cells(shapes, diagram.centroids * SIDE, size * SIDE)


def fan_out(places: Array) -> Array:
    """Spread the occurrences of one token in a sunflower around its place, in reading order."""
    _, which, counts = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    which = which.ravel()
    rank = np.empty(len(places))
    rank[np.argsort(which, kind="stable")] = np.arange(len(places)) - np.repeat(
        counts.cumsum() - counts, counts
    )
    radius = 0.14 * np.sqrt((rank + 0.5) / len(places)) * (counts[which] > 1)
    angle = GOLDEN_ANGLE * (rank + which)
    spread = places + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    # Squeeze what overhangs back in. Clipping it would stack points on the border.
    low, high = np.minimum(spread.min(axis=0), 0), np.maximum(spread.max(axis=0), 1)
    return np.asarray((spread - low) / (high - low))


def _rectangle(aspect: float) -> Array:
    return np.array([aspect**0.5, aspect**-0.5])


def _even_out(points: Array, shares: Array) -> Array:
    """Slide points until their shares cover the unit square evenly, keeping neighbours together.

    This is optimal transport along one direction after another. Newton's method alone would reach
    much the same arrangement, but in hundreds of short steps.
    """
    ticks = (np.arange(48) + 0.5) / 48
    even = np.stack(np.meshgrid(ticks, ticks), axis=2).reshape(-1, 2)
    quantiles = (np.arange(len(even)) + 0.5) / len(even)
    for turn in range(60):
        angles = GOLDEN_ANGLE * turn + np.array([0, 1, 2, 3]) * np.pi / 4
        move = np.zeros_like(points)
        for direction in np.column_stack([np.cos(angles), np.sin(angles)]):
            along = points @ direction
            order = np.argsort(along, kind="stable")
            covered = shares[order].cumsum() - shares[order] / 2
            wanted = np.interp(covered, quantiles, np.sort(even @ direction))
            move[order] += (wanted - along[order])[:, None] * direction
        points = points + move / 3
    low, high = np.minimum(points.min(axis=0), 0) - 1e-3, np.maximum(points.max(axis=0), 1) + 1e-3
    return np.asarray((points - low) / (high - low))
