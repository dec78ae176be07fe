"""Bending and rounding shapes. Chance here depends on the place alone, so pictures are steady."""

from functools import cache

import numpy as np
import shapely

from generator.space.table import Array, unit

WAVES = 5


def wobble(points: Array, wavelength: float, seed: int = 0) -> Array:
    """[points, 2], of about unit size: a smooth disturbance."""
    waves, phases = _waves(seed)
    angles = points @ waves * (2 * np.pi / wavelength) + phases
    return np.asarray(np.sin(angles).reshape(-1, 2, WAVES).sum(axis=2) / np.sqrt(WAVES / 2))


def disturb(
    shape: shapely.Geometry, amount: float, wavelength: float, seed: int = 0
) -> shapely.Geometry:
    """Shapes that touch still touch afterwards."""
    fine = shapely.segmentize(shape, wavelength / 8)
    return shapely.transform(fine, lambda xy: xy + amount * wobble(xy, wavelength, seed))


def soften(shape: shapely.Geometry, inset: float, radius: float) -> shapely.Geometry:
    """With its sides moved in and its corners rounded; less so, where it is small."""
    inset, radius = min(inset, 0.3 * room(shape)), min(radius, 0.55 * room(shape))
    softened = shape.buffer(-inset - radius).buffer(radius, quad_segs=5)
    return shape if softened.is_empty else softened


def untangle(shape: shapely.Geometry) -> shapely.Geometry:
    """Of an outline that a tight bend has made to cross itself, the largest part."""
    parts = shapely.get_parts(shapely.make_valid(shape, method="structure"))
    return parts[shapely.area(parts).argmax()]


def jostle(
    centres: Array, radii: Array, spacing: Array | float, margin: Array, size: Array, rounds: int
) -> Array:
    """Discs push each other towards `spacing` times the sum of their radii. The small give way."""
    distance = spacing * (radii[:, None] + radii) + 4
    gives_way = radii**2 / (radii[:, None] ** 2 + radii**2)
    wanted = centres
    for _ in range(rounds):
        apart = centres[:, None] - centres
        overlap = (distance - np.linalg.norm(apart, axis=2)).clip(0) * gives_way
        push = (unit(apart) * overlap[..., None]).sum(axis=1)
        crowd = np.maximum((overlap > 0).sum(axis=1, keepdims=True), 1) ** 0.5
        centres = centres + 0.6 * push / crowd + 0.01 * (wanted - centres)
        centres = centres.clip(margin, size - margin)
    return centres


def distances_along(line: Array) -> Array:
    return np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())


def between(wanted: Array, distances: Array, values: Array) -> Array:
    """Rows of values that are known at some distances along a line, at the wanted ones."""
    return np.column_stack([np.interp(wanted, distances, axis) for axis in values.T])


def room(shape: shapely.Geometry) -> float:
    """About its inner radius."""
    return float(2 * shape.area / max(shape.length, 1e-9))


@cache
def _waves(seed: int) -> tuple[Array, Array]:
    random = np.random.RandomState(seed)
    angles, phases = random.uniform(0, 2 * np.pi, (2, 2 * WAVES))
    return np.stack([np.cos(angles), np.sin(angles)]) * random.uniform(0.6, 1.5, 2 * WAVES), phases
