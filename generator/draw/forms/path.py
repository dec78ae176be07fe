"""One stroke, which runs on while the text is foreseen, and turns and swells where it is not.

Each surprising word is a post, as thick as the surprise, in the field of its subject. The
stroke goes round the posts in reading order, so one more word changes two runs and no others.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, rectangle
from generator.draw.design import Design, Marks, Patch, figure
from generator.draw.forms import flourish
from generator.draw.forms.fields import home_site, share_out
from generator.draw.posture import Posture
from generator.draw.shapes import between, distances_along, jostle, wobble
from generator.space.table import Array, unit

ENTRY, EXIT = np.array([0, 0.24]), np.array([1, 0.8])  # in shares of the sheet
OVERRUN = 30  # into the mat
ONWARD = np.array([1.0, 0.0])
ROOMINESS = 2.0  # the room that posts get, for their ink
JOSTLES = 1  # more would part the posts better, and make the picture less steady
LEAST_TURN = 1.1  # radians; rather than turn less, the stroke goes all the way round
TURN_STEPS, RUN_STEPS, SWELL_STEPS = 36, 24, 80


@dataclass(frozen=True)
class Stroke:
    points: Array
    turns: Array  # [posts, 2]: the first and the last point of each turn

    @cached_property
    def travelled(self) -> Array:
        return distances_along(self.points)

    def swell(self, start: float, stop: float, reach: float) -> shapely.Geometry:
        """As a brush is pressed and lifted between two distances along the stroke."""
        steps = np.linspace(0, 1, SWELL_STEPS)
        along = start + steps * (stop - start)
        spine = between(along, self.travelled, self.points)
        radii = 1.3 + reach * np.sin(np.pi * steps**0.85).clip(0) ** 2.8
        dabs = shapely.buffer(shapely.points(spine), radii, quad_segs=8)
        joined = shapely.convex_hull(
            shapely.geometrycollections(np.stack([dabs[1:], dabs[:-1]], 1))
        )
        return shapely.union_all(joined).simplify(0.15)

    def bead(self, middle: float, length: float, reach: float) -> shapely.Geometry:
        """A small swelling, over which the stroke is as good as straight."""
        along = middle + np.array([-0.5, 0, 0.5]) * length
        spine = between(along, self.travelled, self.points)
        return shapely.Point(spine[1]).buffer(reach, 3).union(shapely.MultiPoint(spine)).convex_hull


def compose(marks: Marks, aspect: float) -> Design:
    if marks.gesture:
        return flourish.compose(marks, aspect)
    size = rectangle(aspect) * SIDE
    posts = np.flatnonzero(marks.loud)
    centres, radii = _posts(marks, posts, size)
    stroke = _stroke(centres, radii, size)
    turns = stroke.travelled[stroke.turns]
    outlines = np.empty(len(marks), object)
    line = shapely.LineString(stroke.points).simplify(0.1)
    patches = [Patch(line, "thread", width=2.6, shade=-0.04)]

    ends = [0, *turns.mean(axis=1), stroke.travelled[-1]]
    middles = np.interp(np.arange(len(marks)), [-1, *posts, len(marks)], ends)
    for mark in np.flatnonzero(~marks.loud).tolist():
        surprise = marks.surprise[mark]
        outlines[mark] = stroke.bead(middles[mark], 16 + 60 * surprise, 1 + 3 * surprise)
        patches.append(Patch(outlines[mark], "grain", mark))
    for post in np.argsort(-radii, kind="stable"):
        (start, stop), radius, mark = turns[post], radii[post], int(posts[post])
        shape = stroke.swell(start - 3 * radius, stop + 4.5 * radius, 0.36 * radius)
        outlines[mark] = shapely.Polygon(shape.exterior)
        patches.append(figure(shape, mark, marks))
    return Design(as_cells(outlines, size), patches)


def _posts(marks: Marks, posts: Array, size: Array) -> tuple[Array, Array]:
    if not len(posts):
        return np.empty((0, 2)), np.empty(0)
    places, homes, ink = marks.places[posts], marks.homes[posts], marks.ink[posts]
    _, firsts, subjects = np.unique(marks.subjects[posts], return_index=True, return_inverse=True)
    shares = np.bincount(subjects, ink) * np.tanh(ROOMINESS * ink.sum()) / ink.sum()
    posture = Posture.of(marks)
    sites = np.array([home_site(marks, post, posture) for post in posts[firsts]])
    fields = as_cells(share_out(sites, 0.9 * shares, size, posture), size)
    # A word has the same place within its field in every text.
    offsets = 5 * (places - homes) + 0.62 * wobble(places, 0.05)
    offsets = unit(offsets) * np.tanh(1.1 * np.linalg.norm(offsets, axis=1, keepdims=True))
    reach = np.sqrt(fields.areas / np.pi)[subjects, None] * size / SIDE
    centres = fields.centres[subjects] + 1.15 * reach * offsets
    boldness = 0.45 + 0.55 * np.where(marks.foreseen[posts], 0.45, marks.surprise[posts])
    radii = np.minimum(np.sqrt(ink * SIDE**2 / np.pi) * boldness, 0.2 * size.min())
    margin = np.minimum(1.5 * radii[:, None], size / 2)
    return jostle(centres, radii, 1.05, margin, size, JOSTLES), radii


def _stroke(centres: Array, radii: Array, size: Array) -> Stroke:
    stops = np.vstack([ENTRY * size - OVERRUN * ONWARD, centres, EXIT * size + OVERRUN * ONWARD])
    headings = np.arctan2(*np.diff(stops, axis=0).T[::-1])
    pieces, turns = [stops[:1]], []
    leaving, count = ONWARD, 1
    for post, (centre, radius) in enumerate(zip(centres, radii, strict=True)):
        change = headings[post + 1] - headings[post]
        sweep = (change - LEAST_TURN) % (2 * np.pi) + LEAST_TURN
        angles = headings[post] - np.pi / 2 + np.linspace(0, sweep, TURN_STEPS)
        tightening = np.linspace(1.2, 0.8, TURN_STEPS)[:, None]
        turn = centre + radius * tightening * np.column_stack([np.cos(angles), np.sin(angles)])
        pieces += [_run(pieces[-1][-1], leaving, turn[0], unit(turn[1] - turn[0])), turn]
        count += RUN_STEPS + TURN_STEPS
        turns.append((count - TURN_STEPS, count - 1))
        leaving = unit(turn[-1] - turn[-2])
    pieces += [_run(pieces[-1][-1], leaving, stops[-1], ONWARD), stops[-1:]]
    return Stroke(np.vstack(pieces), np.array(turns, int).reshape(-1, 2))


def _run(start: Array, leaving: Array, end: Array, arriving: Array) -> Array:
    """A cubic curve between two turns, without its ends."""
    reach = 0.62 * np.linalg.norm(end - start)
    first, second = start + reach * leaving, end - reach * arriving
    t = np.linspace(0, 1, RUN_STEPS + 2)[1:-1, None]
    return np.asarray(
        (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end
    )
