"""An order of strokes in which a plotter's pen travels little while it is raised."""

from collections.abc import Iterator, Sequence

import numpy as np

from generator.space.table import Array

ENTRIES = 24  # the most points at which the pen may enter one loop


def is_loop(stroke: Array) -> bool:
    return len(stroke) > 3 and bool((stroke[0] == stroke[-1]).all())


def in_order(strokes: Sequence[Array]) -> Iterator[Array]:
    """From the sheet's corner, always the nearest: a line by either end, a loop anywhere."""
    from scipy.spatial import KDTree

    entries = [_entries(stroke) for stroke in strokes]
    owners = np.repeat(np.arange(len(strokes)), [len(own) for own in entries])
    starts = np.concatenate(entries)
    points = np.vstack([stroke[own] for stroke, own in zip(strokes, entries, strict=True)])
    is_left, pen = np.ones(len(strokes), bool), np.zeros(2)
    while is_left.any():
        # A tree cannot forget points, so it is made anew whenever half of its strokes are drawn.
        candidates = np.flatnonzero(is_left[owners])
        tree = KDTree(points[candidates])
        for _ in range((is_left.sum() + 1) // 2):
            count, near = 4 * ENTRIES, candidates[:0]
            while not len(near):
                found = candidates[tree.query(pen, min(count, len(candidates)))[1]]
                count, near = 4 * count, found[is_left[owners[found]]]
            is_left[owners[near[0]]] = False
            stroke = _begun_at(strokes[owners[near[0]]], starts[near[0]])
            pen = stroke[-1]
            yield stroke


def _entries(stroke: Array) -> Array:
    last = len(stroke) - 1
    if is_loop(stroke):
        return np.unique(np.linspace(0, last, ENTRIES, endpoint=False).astype(int))
    return np.array([0, last])


def _begun_at(stroke: Array, start: int) -> Array:
    if is_loop(stroke):
        return np.vstack([stroke[start:-1], stroke[: start + 1]])
    return stroke[::-1] if start else stroke
