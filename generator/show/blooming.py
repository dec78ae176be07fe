"""A finished picture, uncovered shape by shape. Every pixel has a moment at which it appears."""

from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageDraw

from generator.draw.canvas import Picture
from generator.space.table import Array

UNDERDRAWING = 0.07  # how much of the picture shows before it is read
SPREAD, FADE = 0.3, 0.25  # seconds: from a shape's middle to its edge, and for a pixel to fill
FURTHEST = 2  # radii of its shape; what lies beyond appears together
FRAY, FRAY_LENGTH = 7, 5  # in a picture's units: the raggedness of an edge that no shape gives
BARE = -1


@dataclass(frozen=True)
class Coat:
    """Pixels in the order of their moments, with the colours that they go from and to."""

    pixels: Array
    moments: Array
    before: Array
    after: Array

    @classmethod
    def of(cls, pixels: Array, moments: Array, before: Array, after: Array) -> "Coat":
        order = np.argsort(moments, kind="stable")
        return cls(pixels[order], moments[order], before[order], after[order])

    def lay(self, frame: Array, since: float, now: float) -> None:
        window = np.array([since - FADE, now], self.moments.dtype)  # or all would be converted
        changing = slice(*np.searchsorted(self.moments, window))
        share = ((now - self.moments[changing]) / FADE).clip(0, 1)[:, None]
        mixed = (1 - share) * self.before[changing] + share * self.after[changing]
        frame.reshape(-1, 3)[self.pixels[changing]] = mixed.round()


class Blooming:
    def __init__(
        self,
        picture: Picture,
        moments: Array,
        corner: Array,
        scale: float,
        bare: Array,
        finished: Array,
    ) -> None:
        """`moments` are the cells'. `corner` and `scale` place the picture in the two frames."""
        self.frame = ((1 - UNDERDRAWING) * bare + UNDERDRAWING * finished).round().astype(np.uint8)
        self._now = 0.0
        shapes = shapely.transform(picture.figures, lambda xy: corner + scale * xy)
        size = bare.shape[1], bare.shape[0]
        pixels = np.flatnonzero((bare != finished).any(axis=2))
        before, after = self.frame.reshape(-1, 3)[pixels], finished.reshape(-1, 3)[pixels]

        def spread(owners: Array, among: Array) -> Array:
            rows, columns = np.divmod(among, size[0])
            middles = shapely.get_coordinates(shapely.centroid(shapes))[owners]
            radii = np.maximum(shapely.minimum_bounding_radius(shapes), 1)[owners]
            away = np.hypot(columns - middles[:, 0], rows - middles[:, 1]) / radii
            return np.asarray(moments[owners] + SPREAD * away.clip(0, FURTHEST), np.float32)

        # Where shapes cross, the picture waits for the last, and has the first's colour meanwhile.
        in_turn = np.argsort(moments, kind="stable")
        owners = _to_nearest(_owners(shapes, in_turn, size), scale).ravel()[pixels]
        firsts = _owners(shapes, in_turn[::-1], size).ravel()[pixels]
        crossed = (firsts != BARE) & (moments[firsts] + SPREAD + FADE < moments[owners])
        alone = firsts == owners
        colours = _mean_colours(owners[alone], after[alone], len(shapes))
        plain, under = colours[firsts[crossed]], pixels[crossed]
        first_coat = Coat.of(under, spread(firsts[crossed], under), before[crossed], plain)
        before[crossed] = plain
        self._coats = [first_coat, Coat.of(pixels, spread(owners, pixels), before, after)]

    def advance(self, now: float) -> Array:
        for coat in self._coats:
            coat.lay(self.frame, self._now, now)
        self._now = now
        return self.frame


def _owners(shapes: Array, order: Array, size: tuple[int, int]) -> Array:
    """For each pixel, the last shape in the order that covers it."""
    owners = Image.new("I", size, BARE)
    for index in order.tolist():
        for polygon in shapely.get_parts(shapes[index]):
            left, top, right, bottom = np.floor(polygon.bounds).astype(int).tolist()
            mask = Image.new("1", (right - left + 1, bottom - top + 1))
            for number, ring in enumerate(shapely.get_rings(polygon)):
                points = (shapely.get_coordinates(ring) - [left, top]).ravel().tolist()
                ImageDraw.Draw(mask).polygon(points, fill=number == 0)
            owners.paste(index, (left, top), mask)
    return np.asarray(owners)


def _mean_colours(owners: Array, colours: Array, count: int) -> Array:
    sums = np.column_stack([np.bincount(owners, channel, count) for channel in colours.T])
    sizes = np.bincount(owners, minlength=count)[:, None]
    return np.where(sizes, sums / np.maximum(sizes, 1), colours.mean(axis=0)).astype(np.uint8)


def _to_nearest(owners: Array, scale: float) -> Array:
    """What is painted outside every shape goes to the nearest, along a ragged line."""
    from scipy.ndimage import distance_transform_edt

    away, nearest = distance_transform_edt(owners == BARE, return_indices=True)
    height, width = owners.shape
    coarse = [max(2, round(side / (FRAY_LENGTH * scale))) for side in owners.shape]
    random, reach = np.random.RandomState(0), np.minimum(away / 2, FRAY * scale)
    moved = []
    for places, side in zip(np.ogrid[:height, :width], owners.shape, strict=True):
        noise = Image.fromarray(random.uniform(-1, 1, coarse).astype(np.float32))
        push = reach * np.asarray(noise.resize((width, height), Image.Resampling.BICUBIC))
        moved.append((places + push).round().clip(0, side - 1).astype(np.int32))
    return np.asarray(owners[tuple(nearest)][tuple(moved)])
