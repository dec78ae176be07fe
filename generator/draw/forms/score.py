"""Lines, sentences and stanzas as bands, which swell at each word as far as it surprised.

A swelling pushes the bands above and below it aside, as a knot does the grain of wood.
"""

import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, rectangle
from generator.draw.design import Design, Marks, Patch, figure, place_in
from generator.space.table import Array

COLUMNS = 400
LOUD, QUIET = 0.74, 0.15  # of a mark's ink that its swelling covers
SPARE = 0.4  # of the height, left between the bands
STANZA_GAP = 3  # times that between two lines
SLENDERNESS = 2.0  # a swelling's length over the root of its area, where there is room
CURVE = 0.5 - 0.5 * np.cos(np.linspace(0, np.pi, 25))  # along a swelling, closest at its tips


def compose(marks: Marks, aspect: float) -> Design:
    width, height = size = rectangle(aspect) * SIDE
    _, firsts, bands = np.unique(marks.bands, return_index=True, return_inverse=True)
    areas = marks.ink * SIDE**2 * np.where(marks.loud, LOUD, QUIET)
    spans = np.zeros((len(marks), 2))
    xs = np.linspace(0, width, COLUMNS)
    thickness = np.zeros((len(firsts), COLUMNS))
    for band in range(len(firsts)):
        inside = np.flatnonzero(bands == band)
        spans[inside] = _spans(areas[inside], marks.loud[inside], aspect, width)
        thickness[band] = np.sum([_swelling(xs, spans[i], areas[i]) for i in inside], axis=0)
    levels, squeeze = _stack(thickness, marks.stanzas[firsts], height)

    patches = [
        Patch(shapely.LineString(np.column_stack([xs, level])).simplify(0.1), "thread", width=1.6)
        for level in levels
    ]
    outlines, places = np.empty(len(marks), object), []
    for mark in np.argsort(-areas, kind="stable").tolist():
        x = np.interp(CURVE, [0, 1], spans[mark])
        y = np.interp(x, xs, levels[bands[mark]])
        half = 0.4 + _swelling(x, spans[mark], areas[mark]) / 2 * np.interp(x, xs, squeeze)
        upper, lower = np.column_stack([x, y - half]), np.column_stack([x, y + half])
        outlines[mark] = shapely.Polygon(np.vstack([upper, lower[::-1]]))
        if marks.loud[mark]:
            patches.append(figure(outlines[mark], mark, marks))
            places += [place_in(outlines[mark], mark)] if half.max() > 12 else []
        else:
            patches.append(Patch(outlines[mark], "grain", mark))
    return Design(as_cells(outlines, size), patches, places)


def _spans(areas: Array, loud: Array, aspect: float, width: float) -> Array:
    """[marks, 2]: where each begins and ends. A band slides until its weight hangs off-centre."""
    lengths = SLENDERNESS * np.sqrt(areas * aspect) * np.where(loud, 1, 1.25)
    edges = np.append(0, np.cumsum(lengths)) / lengths.sum()
    length = width * np.tanh(1.3 * lengths.sum() / width)
    weight = np.average((edges[1:] + edges[:-1]) / 2, weights=areas)
    edges = (width - length) * (0.5 + 0.5 * np.tanh(2 * (weight - 0.5))) + length * edges
    return np.column_stack([edges[:-1], edges[1:]])


def _swelling(xs: Array, span: Array, area: float) -> Array:
    length = span[1] - span[0]
    along = ((xs - span[0]) / length).clip(0, 1)
    return np.asarray(np.sin(np.pi * along).clip(0) ** 0.75 * area / length / 0.69)


def _stack(thickness: Array, stanzas: Array, height: float) -> tuple[Array, Array]:
    """Each band's level [bands, columns], and how far each column is squeezed to fit the sheet."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    near = gaussian_filter1d(maximum_filter1d(thickness, 15, axis=1), 15, axis=1)
    room = 0.72 * near + 0.28 * gaussian_filter1d(thickness, 60, axis=1)
    gaps = np.concatenate([[0.5], np.where(np.diff(stanzas), STANZA_GAP, 1), [0.5]])
    above = SPARE * height * np.cumsum(gaps)[:-1, None] / gaps.sum()
    levels = np.cumsum(room, axis=0) - room / 2 + above
    total = room.sum(axis=0) + SPARE * height
    squeeze = np.tanh(1.55 * total / height) * height / total
    return height / 2 + (levels - total / 2) * squeeze, np.minimum(squeeze, 1)
