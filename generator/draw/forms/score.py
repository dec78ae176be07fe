"""Lines, sentences and stanzas as bands, which swell at each word as far as it surprised.

A swelling pushes the bands above and below it aside, as a knot does the grain of wood.
"""

import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, rectangle
from generator.draw.design import Design, Marks, Patch, figure, place_in
from generator.draw.forms.plaits import Plait
from generator.draw.posture import Posture
from generator.space.table import Array

COLUMNS = 400
LOUD, QUIET = 0.74, 0.15  # of a mark's ink that its swelling covers
SPARE = 0.4  # of the height, left between the bands
STANZA_GAP = 3  # times that between two lines
SLENDERNESS = 2.0  # a swelling's length over the root of its area, where there is room
DRAWN_OUT = 3.3  # the same, with a whole gesture, whatever the room
STEPS = 25


def compose(marks: Marks, aspect: float) -> Design:
    width, height = size = rectangle(aspect) * SIDE
    _, firsts, bands = np.unique(marks.bands, return_index=True, return_inverse=True)
    areas = marks.ink * SIDE**2 * np.where(marks.loud, LOUD, QUIET)
    xs, plaits = np.linspace(0, width, COLUMNS), []
    for band in range(len(firsts)):
        inside = np.flatnonzero(bands == band)
        spans = _spans(areas[inside], marks.loud[inside], aspect, width)
        spans = _drawn_out(spans, areas[inside], marks.gesture, width)
        plaits.append(Plait(spans, areas[inside], taper=marks.gesture))
    thickness = np.array([plait.widths(xs).sum(axis=0) for plait in plaits])
    levels, squeeze = _stack(thickness, marks.stanzas[firsts], height)

    patches = [
        Patch(shapely.LineString(np.column_stack([xs, level])).simplify(0.1), "thread", width=1.6)
        for level in levels
    ]
    steps = np.linspace(0, np.pi, STEPS + round(STEPS * marks.gesture))
    curve = 0.5 - 0.5 * np.cos(steps)  # along a swelling, closest at its tips
    outlines, places = np.empty(len(marks), object), []
    for mark in np.argsort(-areas, kind="stable").tolist():
        plait, strand = plaits[bands[mark]], int(np.sum(bands[:mark] == bands[mark]))
        x = np.interp(curve, [0, 1], plait.spans[strand])
        aside, half = np.interp(x, xs, squeeze) * np.array(plait.strand(strand, x))
        y, half = np.interp(x, xs, levels[bands[mark]]) + aside, half + 0.4
        upper, lower = np.column_stack([x, y - half]), np.column_stack([x, y + half])
        outlines[mark] = shapely.Polygon(np.vstack([upper, lower[::-1]]))
        if marks.loud[mark]:
            patches.append(figure(outlines[mark], mark, marks))
            places += [place_in(outlines[mark], mark)] if half.max() > 12 else []
        else:
            patches.append(Patch(outlines[mark], "grain", mark))
    return Posture.of(marks).sway(Design(as_cells(outlines, size), patches, places), 0.5)


def _spans(areas: Array, loud: Array, aspect: float, width: float) -> Array:
    """[marks, 2]: where each begins and ends. A band slides until its weight hangs off-centre."""
    lengths = SLENDERNESS * np.sqrt(areas * aspect) * np.where(loud, 1, 1.25)
    edges = np.append(0, np.cumsum(lengths)) / lengths.sum()
    length = width * np.tanh(1.3 * lengths.sum() / width)
    weight = np.average((edges[1:] + edges[:-1]) / 2, weights=areas)
    edges = (width - length) * (0.5 + 0.5 * np.tanh(2 * (weight - 0.5))) + length * edges
    return np.column_stack([edges[:-1], edges[1:]])


def _drawn_out(spans: Array, areas: Array, gesture: float, width: float) -> Array:
    """In a crowded band swellings would be as round as beads, unless they may overlap."""
    lengths = np.diff(spans)
    extra = gesture * (np.maximum(DRAWN_OUT * np.sqrt(areas)[:, None], 1.5 * lengths) - lengths)
    spans = spans + extra * [-0.5, 0.5]
    overhang = (spans - spans.clip(0, width)).sum(axis=1, keepdims=True)
    return np.asarray(spans - overhang).clip(0, width)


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
