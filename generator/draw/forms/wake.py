"""The quiet words, on the current beside a plume: the missed as flecks, the foreseen as hairs."""

import numpy as np
import shapely

from generator.draw.cells import SIDE
from generator.draw.design import Marks, Patch
from generator.draw.shapes import untangle, wobble
from generator.space.table import Array

COVER = (0.4, 0.17)  # the share of its ink that a fleck covers, as a polynomial in its surprise
FLECK, HAIR = 7, 45  # their length over their width
LONGEST, WIDEST = 240, 45  # for a mark that stands for many words, or for one of very few
CHOICES, FEWEST = 12, 600  # places on the sheet: for each fleck, and in all
PLASTIC = np.array([0.7548776662, 0.5698402910])  # steps that cover a square evenly, at any count
CLEARANCE = 13  # from the paint
CALM = 0.5  # the strength of current under which two parts of the line pull a fleck apart
STEPS = 4  # from a fleck's middle to each tip


def strew(marks: Marks, spine: Array, strokes: Array, size: Array) -> list[Patch]:
    """A patch for each quiet mark, in their order. The largest lie nearest to the strokes."""
    quiet, line = np.flatnonzero(~marks.loud), spine[::3]
    surprise = marks.surprise[quiet]
    areas = marks.ink[quiet] * SIDE**2 * np.polyval(COVER, surprise)
    places = _places(len(quiet), line, strokes, size)
    middles = places[np.argsort(np.lexsort([*marks.places[quiet].T, -areas]))]
    slenderness = np.where(marks.foreseen[quiet], HAIR, FLECK)
    lengths = np.minimum(np.sqrt(1.5 * areas * slenderness), LONGEST)

    track, step = [middles], lengths / 2 / STEPS
    for _ in range(STEPS):
        back, ahead = track[0], track[-1]
        track = [back - step * _flow(back, line), *track, ahead + step * _flow(ahead, line)]
    tracks = np.column_stack(track)
    widths = np.outer(
        np.minimum(1.5 * areas / lengths, WIDEST), 1 - np.linspace(-1, 1, len(track)) ** 2
    )
    sides = 0.5j * widths * _flow(middles, line)[:, None]
    rings = np.hstack([tracks + sides, np.flip(tracks - sides, axis=1)])
    rings = np.stack([rings.real, rings.imag], axis=2)
    overhang = (-rings.min(axis=1)).clip(0) - (rings.max(axis=1) - size).clip(0)
    shapes = shapely.polygons(rings + overhang[:, None])
    return [
        Patch(untangle(shape), "grain", mark, 0.6 + 0.7 * marks.surprise[mark])
        for shape, mark in zip(shapes, quiet.tolist(), strict=True)
    ]


def _places(count: int, line: Array, strokes: Array, size: Array) -> Array:
    """As complex numbers, the nearest to the paint first. They gather into currents."""
    turns = np.arange(max(CHOICES * count, FEWEST))
    points = (0.02 + 0.96 * (turns[:, None] * PLASTIC % 1)) * size
    gaps = np.abs((points @ [1, 1j])[:, None] - line)
    away = gaps.min(axis=1)
    if len(strokes):
        land = shapely.union_all(shapely.buffer(strokes, 4, quad_segs=1)).simplify(3)
        away = shapely.distance(land, shapely.points(points)) + 4
    downstream = np.column_stack([3.0 * gaps.argmin(axis=1), gaps.min(axis=1)])
    currents = np.exp(0.65 * wobble(downstream, 260, 5)[:, 0])
    cost = (away + 90) * currents * (0.08 + turns / len(turns))  # the first turns lie far apart
    calm = np.abs(_current(points @ [1, 1j], line)) > CALM
    chosen = np.lexsort([cost, ~calm, away < CLEARANCE])[:count]
    mingled = away[chosen] * np.exp(0.6 * wobble(points[chosen], 30)[:, 0])
    return np.asarray(points[chosen[np.argsort(mingled)]] @ [1, 1j])


def _flow(points: Array, line: Array) -> Array:
    return np.asarray(np.exp(1j * np.angle(_current(points, line))))


def _current(points: Array, line: Array) -> Array:
    """The mean of the line's directions, in which its nearest part counts most."""
    weights = (np.abs(points[:, None] - line) + 40) ** -5.0
    return np.asarray(weights @ np.sign(np.gradient(line)) / weights.sum(axis=1))
