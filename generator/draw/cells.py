"""The geometry that all styles share: one convex cell for each occurrence, tiling the picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array, unit

SIDE = 1000  # of a square picture, in SVG units; other proportions keep its area
RELAXATIONS = 3  # moves of the sites to their cells' centroids, which round the cells
TOLERANCE, LOOSE_TOLERANCE = 0.005, 0.03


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
    size = rectangle(aspect)
    return voronoi((0.04 + 0.92 * fan_out(places)) * size * SIDE, size * SIDE)


def voronoi(sites: Array, size: Array) -> Cells:
    from generator.draw.power import Diagram  # scipy is slow to import

    diagram = Diagram(sites / SIDE, np.zeros(len(sites)), size / SIDE)
    return Cells(shapely.transform(diagram.polygons(), lambda xy: xy * SIDE), sites, size)


def weighted_cells(places: Array, shares: Array, aspect: float) -> Cells:
    """Cells with the given shares of the picture, arranged as their places are."""
    from generator.draw.power import fit

    size = rectangle(aspect)
    sites = even_out(fan_out(places), shares) * size
    for _ in range(RELAXATIONS):
        sites = fit(sites, shares, size, tolerance=0.5).centroids
    diagram = fit(sites, shares, size, TOLERANCE)
    shapes = shapely.transform(diagram.polygons(), lambda xy: xy * SIDE)
    return Cells(shapes, diagram.centroids * SIDE, size * SIDE)


def divide(shape: shapely.Geometry, places: Array, shares: Array) -> Array:
    """Cells with the given shares of a convex shape, arranged as their places are."""
    from generator.draw.power import fit

    if len(places) == 1:
        return np.array([shape])
    # The solver works on an area of about one, at the origin.
    corner, scale = np.array(shape.bounds[:2]), shape.area**0.5
    small = shapely.transform(shape, lambda xy: (xy - corner) / scale)
    size, targets = np.array(small.bounds[2:]), shares / shares.sum()
    sites = _spread_over(small, even_out(fan_out(places), targets))
    sites = fit(sites, targets, size, 0.5, small).centroids
    polygons = fit(sites, targets, size, LOOSE_TOLERANCE, small).polygons()
    return np.asarray(shapely.transform(polygons, lambda xy: xy * scale + corner))


def _spread_over(shape: shapely.Geometry, points: Array) -> Array:
    """From the unit square to a convex shape, along rays from the middle of each."""
    offsets, middle = 2 * points - 1 + 1e-9, np.array(shape.centroid.coords[0])
    far = middle + 2 * shape.length * unit(offsets)
    rays = shapely.linestrings(np.stack([np.broadcast_to(middle, far.shape), far], axis=1))
    reach = shapely.length(shapely.intersection(rays, shape))
    return np.asarray(
        middle + unit(offsets) * (0.98 * reach * np.abs(offsets).max(axis=1))[:, None]
    )


def as_cells(shapes: Array, size: Array) -> Cells:
    return Cells(shapes, shapely.get_coordinates(shapely.centroid(shapes)), size)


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


def rectangle(aspect: float) -> Array:
    return np.array([aspect**0.5, aspect**-0.5])


def even_out(points: Array, shares: Array) -> Array:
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
