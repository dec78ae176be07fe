"""Power diagrams in a rectangle, and the weights that give their cells chosen areas.

A cell is the set of points x where |x − site|² − weight is least. The cells are read off the lower
hull of the sites lifted to a paraboloid, and the weights are fitted by damped Newton steps
(Kitagawa, Mérigot and Thibert, 2019).
"""

import numpy as np
import scipy
import shapely

from generator.space.table import Array

NO_POINTS = shapely.MultiPoint()


class Diagram:
    """Sites must be distinct and inside the rectangle from (0, 0) to `size`, of area about one."""

    def __init__(self, sites: Array, weights: Array, size: Array) -> None:
        self.sites, self.weights, self.size = sites, weights, size
        # Four far guards close every cell, and make one site or a straight row an ordinary case.
        guards = size / 2 + 3 * size.max() * np.array([[-1, -1.1], [1.2, -1], [1, 1.3], [-1.4, 1]])
        points = np.vstack([sites, guards]) - size / 2
        lifted = (points**2).sum(axis=1) - np.append(weights, [weights.min()] * 4)
        hull = scipy.spatial.ConvexHull(np.column_stack([points, lifted]))
        lower = np.flatnonzero(hull.equations[:, 2] < 0)
        corners = np.zeros((len(hull.simplices), 2))
        corners[lower] = size / 2 - hull.equations[lower, :2] / (2 * hull.equations[lower, 2:3])

        # Each triangle's side is the edge between two cells; it joins two triangles' corners.
        triangles, across = hull.simplices[lower], hull.neighbors[lower]
        u, v = (points[triangles[:, k]] - points[triangles[:, 0]] for k in (1, 2))
        clockwise = (u[:, 0] * v[:, 1] < u[:, 1] * v[:, 0])[:, None]
        triangles, across = (np.where(clockwise, x[:, ::-1], x) for x in (triangles, across))
        cell, other = triangles[:, [1, 2, 0]].ravel(), triangles[:, [2, 0, 1]].ravel()
        real = cell < len(sites)
        self.cell, self.other = cell[real], other[real]
        self.tails, self.heads = corners[across.ravel()][real], corners[lower.repeat(3)][real]
        self._measure()

    def _measure(self) -> None:
        """Cut each edge where it crosses a side's line, and press the pieces into the rectangle.

        The pressed outline encloses exactly the part of the cell that is inside.
        """
        tails, steps = self.tails, self.heads - self.tails
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = np.hstack([-tails / steps, (self.size - tails) / steps])
        cuts = np.sort(np.nan_to_num(crossings).clip(0, 1), axis=1)
        cuts = np.pad(cuts, ((0, 0), (1, 1)), constant_values=((0, 0), (0, 1)))
        path = tails[:, None] + cuts[..., None] * steps[:, None]  # [edges, 6, 2]
        middles = (path[:, 1:] + path[:, :-1]) / 2
        within = ((middles > 0) & (middles < self.size)).all(axis=2)
        self.lengths = (np.diff(cuts) * within).sum(axis=1) * np.linalg.norm(steps, axis=1)

        path = path.clip(0, self.size)
        a, b = path[:, :-1], path[:, 1:]
        wedges = (a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]) / 2
        moments = ((a + b) * wedges[..., None]).sum(axis=1) / 3
        self.areas, *totals = (
            np.bincount(self.cell, part, len(self.sites)) for part in (wedges.sum(1), *moments.T)
        )
        self.centroids = np.column_stack(totals) / np.maximum(self.areas, 1e-30)[:, None]

    def newton_step(self, targets: Array) -> Array:
        """The change of weights that would give the target areas, if areas were linear in them."""
        count, shared = len(self.sites), (self.other < len(self.sites)) & (self.lengths > 0)
        i, j = self.cell[shared], self.other[shared]
        flow = self.lengths[shared] / (2 * np.linalg.norm(self.sites[i] - self.sites[j], axis=1))
        outflow = scipy.sparse.diags_array(np.bincount(i, flow, count) + 1e-9)
        laplacian = outflow - scipy.sparse.coo_array((flow, (i, j)), (count, count))
        solver = scipy.sparse.linalg.splu(
            laplacian.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}
        )
        step = solver.solve(targets - self.areas)
        return np.asarray(step - step.mean())

    def polygons(self) -> Array:
        return np.asarray(shapely.intersection(self._hulls(), shapely.box(0, 0, *self.size)))

    def _hulls(self) -> Array:
        """A site whose weight is too small has no cell."""
        order, corners = np.argsort(self.cell, kind="stable"), np.full(len(self.sites), NO_POINTS)
        shapely.multipoints(self.heads[order], indices=self.cell[order], out=corners)
        return np.asarray(shapely.convex_hull(corners))


class Within(Diagram):
    """The part of a diagram that lies in a convex shape, which must hold the sites."""

    def __init__(self, sites: Array, weights: Array, size: Array, shape: shapely.Geometry) -> None:
        self.shape = shape
        super().__init__(sites, weights, size)

    def _measure(self) -> None:
        edges = shapely.linestrings(np.stack([self.tails, self.heads], axis=1))
        self.lengths = shapely.length(shapely.intersection(edges, self.shape))
        cells = self.polygons()
        self.areas = shapely.area(cells)
        self.centroids = self.sites.copy()
        self.centroids[self.areas > 0] = shapely.get_coordinates(
            shapely.centroid(cells[self.areas > 0])
        )

    def polygons(self) -> Array:
        return np.asarray(shapely.intersection(self._hulls(), self.shape))


def fit(
    sites: Array,
    targets: Array,
    size: Array,
    tolerance: float,
    shape: shapely.Geometry | None = None,
) -> Diagram:
    """The diagram whose every area is within a share `tolerance` of its target."""

    def weighted(weights: Array) -> Diagram:
        return Within(sites, weights, size, shape) if shape else Diagram(sites, weights, size)

    diagram = weighted(np.zeros(len(sites)))
    smallest = min(diagram.areas.min(), targets.min()) / 2
    stride = 1.0
    for _ in range(300):
        if np.abs(diagram.areas / targets - 1).max() <= tolerance:
            return diagram
        step, error = diagram.newton_step(targets), np.linalg.norm(diagram.areas - targets)
        stride = min(1.0, 2 * stride)
        while stride > 1e-9:
            trial = weighted(diagram.weights + stride * step)
            closer = np.linalg.norm(trial.areas - targets) <= (1 - stride / 2) * error
            if closer and trial.areas.min() >= smallest:
                diagram = trial
                break
            stride /= 2
    raise ArithmeticError("the cells' areas did not converge")
