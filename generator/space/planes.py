"""The plane through three points, and where on it to sample next."""

from dataclasses import dataclass

import numpy as np

from generator.errors import NokenError
from generator.space.clouds import Cloud, stream
from generator.space.points import Point
from generator.space.table import Array, Space, unit

FIRST_GRID = 18  # samples a side


def frame(corners: Array, extent: float) -> tuple[Array, Array]:
    """An origin and two edge vectors that lay the unit square over three points.

    The square is centred on them, and `extent` times as wide as the least that would hold them.
    The first two lie level, and the third above.
    """
    a, b, c = corners
    across = unit(b - a)
    rise = c - a - ((c - a) @ across) * across
    if np.linalg.norm(b - a) < 1e-6 or np.linalg.norm(rise) < 1e-6:
        raise NokenError("tokens: the three points lie on a line.", "Choose different tokens.")
    axes = np.array([across, -unit(rise)])
    flat = (corners - a) @ axes.T
    side = extent * np.ptp(flat, axis=0).max()
    return a + ((flat.min(axis=0) + flat.max(axis=0)) / 2 - side / 2) @ axes, side * axes


def project(vectors: Array, origin: Array, edges: Array) -> Array:
    return np.asarray((vectors - origin) @ edges.T / (edges[0] @ edges[0]))


@dataclass(frozen=True, eq=False)
class Plane(Cloud):
    corners: tuple[Point, ...]
    extent: float
    places: Array  # [n, 2], in the unit square

    key_name = "Plane"

    @property
    def anchors(self) -> tuple[Point, ...]:
        return self.corners

    def sample(self, space: Space, index: int) -> Array:
        origin, edges = frame(np.array([p.locate(space) for p in self.corners]), self.extent)
        return np.asarray(origin + self.places[index] @ edges)


def first_places(seed: int) -> Array:
    """A shaken honeycomb in random order, so that any first part of it covers the square."""
    random = stream("plane", seed)
    row, column = np.divmod(np.arange(FIRST_GRID**2), FIRST_GRID)
    grid = np.stack([column + 0.25 + row % 2 / 2, row + 0.5], axis=1)
    return random.permutation((grid + random.uniform(-0.2, 0.2, grid.shape)) / FIRST_GRID).round(6)


def next_places(places: Array, labels: Array, count: int) -> Array:
    """Midpoints of the longest gaps between neighbours that are labelled differently."""
    from scipy.spatial import Delaunay, KDTree

    triangles = Delaunay(places).simplices
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    ends = places[edges[labels[edges[:, 0]] != labels[edges[:, 1]]]]
    # Exact midpoints would line up, and leave the next triangulation to the rounding of a machine.
    shake = stream("shake", len(places)).uniform(-1e-4, 1e-4, (len(ends), 2))
    middles = (ends.mean(axis=1) + shake).round(6).clip(1e-4, 1 - 1e-4)
    room = KDTree(places).query(middles)[0].round(9)
    nearby, free, chosen = KDTree(middles), room > 1e-3, list[int]()
    for index in np.argsort(-room, kind="stable"):
        if free[index] and len(chosen) < count:
            chosen.append(index)
            free[nearby.query_ball_point(middles[index], room[index])] = False
    return np.asarray(middles[chosen])
