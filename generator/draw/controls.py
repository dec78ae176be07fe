"""The few things that an artist turns up or down. At its default, each changes nothing."""

from dataclasses import dataclass, replace

import numpy as np
from shapely.affinity import scale

from generator.draw.cells import Cells
from generator.space.table import Array

SPECK = 0.01  # of the mean size: what is left of a mark that is not painted, to point at


@dataclass(frozen=True)
class Controls:
    contrast: float = 1.0  # the power to which the marks' sizes are raised
    density: float = 1.0  # the share of the marks that are painted, the largest first
    line_weight: float = 1.0  # times the usual
    paper: float = 0.0  # the share of the paint that gives way to bare paper
    gesture: float = 0.0  # how far the subjects set the picture's posture
    variation: int = 0  # the way in which the map of places is bent

    def painted(self, sizes: Array, places: Array) -> Array:
        """Equal sizes go by place, since their order may be a private text's."""
        ranks = np.argsort(np.lexsort([*places.T, -sizes]))
        return np.asarray(ranks < self.density * len(sizes))

    def resize(self, sizes: Array, painted: Array) -> Array:
        """The same total, shared out anew."""
        if self.contrast == 1 and self.density == 1:
            return sizes
        new = sizes**self.contrast * painted
        new = np.maximum(new, SPECK * new.mean())
        return np.asarray(new * sizes.sum() / new.sum())

    def part(self, cells: Cells) -> Cells:
        """Cells that tile the sheet shrink, each where it lies, to let the paper through."""
        if not self.paper:
            return cells
        factor = (1 - self.paper) ** 0.5
        shapes = [scale(shape, factor, factor, origin="centroid") for shape in cells.shapes]
        return replace(cells, shapes=np.array(shapes))
