"""Territories in the shape of the text's manner or voice: a plume, with loud words as feathers.

Fields and cells are cut from a straight strip, which is then tapered and laid along the stream.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from generator.draw.cells import SIDE, as_cells, divide, rectangle
from generator.draw.design import Design, Marks, field_of, figure, place_in
from generator.draw.forms import wake
from generator.draw.forms.bearings import bearing_of
from generator.draw.forms.stream import Stream
from generator.draw.posture import stretching
from generator.draw.shapes import soften, untangle, wobble
from generator.space.table import Array

MOST_AREA, LEAST_AREA = 0.37, 0.01  # shares of the sheet
# The general subjects from head to tail: from dark to light, and by neighbouring hues.
SPECTRUM = [9, 0, 7, 8, 6, 5, 3, 2, 10, 11, 4, 1]
FIELD_GRAIN, CELL_GRAIN = 1.1 + 0.5j, 1.3 + 0.25j  # as in a gesture
FEW = 35  # words
CHANNEL, CORNER = 4, 12  # half the paper between two fields, and the radius of their corners
POINT = 0.22  # of a cell's length, by which each of its ends is drawn out
OVERLAP = 1.2  # a stroke's area over its cell's
# In mean widths: how far an outermost stroke stands off, and how much more at the head and tail.
APART, SPLAY = 0.07, (0.15, 0.45)
LIFT, LIFT_OVER = 70, 260  # how far its tip lifts away, and over what length
RIM = 12  # within about this of the sheet's edge, a stroke is turned aside


def compose(marks: Marks, aspect: float) -> Design:
    size, ink = rectangle(aspect) * SIDE, marks.ink[marks.loud].sum()
    slimming = float(np.exp(-len(marks) / FEW))  # or a haiku's few strokes would be lumps
    share = max(MOST_AREA * np.tanh(ink / MOST_AREA) * (1 - slimming / 2), LEAST_AREA)
    bearing = bearing_of(marks.manner or marks.voice, size[0] / size[1], marks.gesture)
    stream = Stream.of(bearing, marks.variation, share * SIDE**2, size)
    strip = Strip(stream, size)

    outlines, washes = np.empty(len(marks), object), []
    for inside, field in _fields(marks, strip, FIELD_GRAIN + slimming):
        washes.append(field_of(strip.lay(soften(field, 3 * CHANNEL, 70)), inside, marks))
        # Tapering will shorten the cells where the plume is thick, and lengthen them where thin.
        _, thickness = stream.after(np.array(field.centroid.x / strip.length))
        grain = CELL_GRAIN + 1.2 * float(np.log(thickness)) + slimming
        squeezed = _stretched(soften(field, CHANNEL, CORNER), -grain)
        cells = divide(squeezed, marks.places[inside], marks.ink[inside])
        outlines[inside] = [strip.lay_stroke(_stretched(cell, grain)) for cell in cells]

    loud = np.flatnonzero(marks.loud)
    largest_first = loud[np.argsort(-marks.ink[loud], kind="stable")].tolist()  # so none is hidden
    strokes = [figure(outlines[mark], mark, marks, pointed=True) for mark in largest_first]
    places = [place_in(outlines[mark], mark) for mark in largest_first]
    flecks = wake.strew(marks, stream.spine, outlines[loud], size)
    outlines[~marks.loud] = [fleck.shape for fleck in flecks]
    return Design(as_cells(outlines, size), [*washes, *strokes, *flecks], places)


@dataclass(frozen=True)
class Strip:
    """A rectangle with the plume's length and area. Its x runs from 0, and its y about 0."""

    stream: Stream
    sheet: Array  # width and height

    @property
    def length(self) -> float:
        return self.stream.length

    @property
    def width(self) -> float:
        return self.stream.area / self.length

    def lay(self, shape: shapely.Geometry, root: float = 0, lane: float = 0) -> shapely.Geometry:
        """On the sheet. A stroke has a `lane`, from -1 to 1, and lifts away from `root` on."""

        def laid(points: Array) -> Array:
            x, y = points.T
            along, thickness = self.stream.after(x / self.length)
            across = thickness * (y / self.width + 0.035 * wobble(points * [1, 1.5], 520, 3)[:, 0])
            splay = np.where(along < 0, *SPLAY) * np.abs(along) ** 3
            lift = LIFT / self.width * abs(lane) * (1 + np.sin(root / 47))  # some lie flat
            across += lane * (APART + splay + lift * np.tanh((x - root) / LIFT_OVER).clip(0) ** 2)
            stagger = 0.05 * (1 - np.cos(6.5 * lane))  # so that the lanes do not end abreast
            return _kept_within(self.stream.at(along - stagger * along**3, across), self.sheet)

        return untangle(shapely.transform(shapely.segmentize(shape, 8), laid)).simplify(0.1)

    def lay_stroke(self, cell: shapely.Geometry) -> shapely.Geometry:
        """A leaf that runs the length of a cell, with an area in proportion to the cell's."""
        corners, middle = shapely.get_coordinates(cell), cell.centroid
        ends = corners[[corners[:, 0].argmin(), corners[:, 0].argmax()]]
        x = (ends[:, 0] + POINT * np.ptp(ends[:, 0]) * np.array([-1, 1])).clip(0, self.length)
        tips = np.column_stack([x, (ends[:, 1] + middle.y) / 2])
        steps = np.linspace(0, 1, 17)[:, None]
        rib, swell = tips[0] + steps * (tips[1] - tips[0]), 4 * steps * (1 - steps) * [0, 1]
        half = 0.75 * OVERLAP * cell.area / np.ptp(x)
        stroke = shapely.Polygon(np.vstack([rib + half * swell, np.flipud(rib - half * swell)]))
        return self.lay(stroke, middle.x, 2 * middle.y / self.width)


def _fields(marks: Marks, strip: Strip, grain: complex) -> list[tuple[Array, shapely.Geometry]]:
    """Each subject's marks and its part of the strip, in one order for all texts."""
    from generator.draw.power import fit

    subjects = np.unique(marks.subjects[marks.loud])
    if not len(subjects):
        return []
    ranks = np.argsort(SPECTRUM)[subjects % len(SPECTRUM)]
    order = np.argsort(ranks, kind="stable")
    members = [np.flatnonzero(marks.subjects == subject) for subject in subjects[order]]
    ink = np.array([marks.ink[inside].sum() for inside in members])
    shares = ink / ink.sum()
    aside = 0.3 * (-1) ** ranks[order] * np.exp(-4 * shares)  # a small field lies at one edge
    sites = np.column_stack([np.cumsum(shares) - shares / 2, aside]) * [strip.length, strip.width]

    # The solver works on an area of about one, at the origin, where fields are round.
    squeeze = stretching(-grain) / strip.stream.area**0.5
    whole = shapely.box(0, -strip.width / 2, strip.length, strip.width / 2)
    corners = shapely.get_coordinates(whole) @ squeeze
    origin, room = corners.min(axis=0), np.ptp(corners, axis=0)
    diagram = fit(sites @ squeeze - origin, shares, room, 0.01, shapely.Polygon(corners - origin))
    back = np.linalg.inv(squeeze)
    fields = shapely.transform(diagram.polygons(), lambda xy: (xy + origin) @ back)
    return list(zip(members, fields, strict=True))


def _stretched(shape: shapely.Geometry, grain: complex) -> shapely.Geometry:
    return shapely.transform(shape, lambda xy: xy @ stretching(grain))


def _kept_within(points: Array, size: Array) -> Array:
    under, over = np.logaddexp(0, [-points / RIM, (points - size) / RIM])
    return np.asarray(points + RIM * (under - over))
