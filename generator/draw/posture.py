"""How a picture carries itself. Each subject has a gesture, and a text's main subjects set its own.

Water lies low, level and in waves; plants stand upright; law is ruled straight. At a `gesture` of
0 none of this counts, and every picture is centred and has no grain.
"""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from generator.draw.cells import as_cells
from generator.draw.design import Design, Marks, place_in
from generator.draw.variations import rearrange
from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array


@dataclass(frozen=True)
class Gesture:
    station: tuple[float, float]  # where it goes, in shares of the sheet from the upper left
    slope: float  # of its grain, in degrees anticlockwise
    stretch: float  # its shapes' length over their width
    wave: float  # the height of the waves along its grain, in SVG units
    curl: float  # radians by which it twists the sheet

    @property
    def lie(self) -> complex:
        """The grain as a number that can be averaged: grains at right angles cancel."""
        return complex(np.log(self.stretch) * np.exp(-2j * np.radians(self.slope)))


# In the order of `source/subjects.py`. An author's own subjects take them in turn.
GESTURES = [
    Gesture((0.55, 0.88), 0, 3.6, 42, 0),  # water
    Gesture((0.62, 0.10), 10, 2.6, 8, 0.5),  # sky and light
    Gesture((0.22, 0.84), 84, 3.2, 22, 0),  # plants and earth
    Gesture((0.86, 0.70), 32, 2.0, 14, -0.9),  # creatures
    Gesture((0.40, 0.52), 108, 2.0, 44, 0.3),  # body
    Gesture((0.62, 0.64), 170, 1.8, 10, -1.3),  # food and home
    Gesture((0.20, 0.36), 55, 2.2, 0, 1.7),  # love and feeling
    Gesture((0.42, 0.14), 90, 3.6, 26, 0),  # spirit
    Gesture((0.12, 0.12), 138, 3.8, 0, 0),  # war and contest
    Gesture((0.90, 0.22), 90, 2.0, 0, 0),  # law and money
    Gesture((0.10, 0.62), 28, 2.6, 0, 0),  # making and science
    Gesture((0.78, 0.42), 160, 3.2, 50, -0.3),  # words and music
]
LEAD = 2.5  # a subject counts as this power of its ink, so that the main ones lead
RESOLVE = 2.5  # how much a weak grain is strengthened, so that a mixed text has one too
WAVELENGTH = 520
RIM = 150  # within this of the sheet's edge, which nothing may cross, waves die down


@dataclass(frozen=True)
class Posture:
    lie: complex  # as in a gesture
    lean: Array  # from the middle of the sheet towards the picture's weight, in shares of it
    wave: float
    curl: float

    @classmethod
    def of(cls, marks: Marks) -> "Posture":
        ink = np.bincount(marks.subjects[marks.loud], marks.ink[marks.loud]) ** LEAD
        weights = marks.gesture * ink / max(ink.sum(), 1e-30)
        gestures = [gesture_of(subject, marks.variation) for subject in range(len(ink))]
        stations = np.reshape([each.station for each in gestures], (-1, 2))
        lie = complex(weights @ [each.lie for each in gestures])
        return cls(
            lie=lie * (1 + RESOLVE * float(np.exp(-2.5 * abs(lie)))),
            lean=weights @ (stations - 0.5),
            wave=float(weights @ [each.wave for each in gestures]),
            curl=float(weights @ [each.curl for each in gestures]),
        )

    def sway(self, design: Design, amount: float = 1.0) -> Design:
        """Waves and a twist, through all but the tiles, which must stay convex."""
        if not (self.wave or self.curl):
            return design
        size = design.outlines.size

        def bent(shapes: Array) -> Array:
            fine = shapely.segmentize(shapes, 12)
            return np.asarray(shapely.transform(fine, lambda xy: self.move(xy, size, amount)))

        shapes = bent(np.array([patch.shape for patch in design.patches], object))
        areas = bent(np.array([place.area for place in design.places], object))
        return replace(
            design,
            outlines=as_cells(bent(design.outlines.shapes), size),
            patches=[replace(p, shape=s) for p, s in zip(design.patches, shapes, strict=True)],
            places=[place_in(area, p.mark) for p, area in zip(design.places, areas, strict=True)],
        )

    def move(self, points: Array, size: Array, amount: float) -> Array:
        return self._waved(self._twisted(points, size, amount), size, amount)

    def _twisted(self, points: Array, size: Array, amount: float) -> Array:
        """Most at the middle, and not at all from the edge on."""
        offsets = (2 * points / size - 1) @ [1, 1j]
        curl = amount * self.curl * (size.min() / size.max()) ** 0.5  # a strip would be shredded
        offsets *= np.exp(1j * curl * (1 - np.abs(offsets) ** 2).clip(0) ** 2)
        return np.asarray((np.column_stack([offsets.real, offsets.imag]) + 1) * size / 2)

    def _waved(self, points: Array, size: Array, amount: float) -> Array:
        """Across the grain. The sum of two sets, so that a small change of grain is no jolt."""
        level = 0.5 + 0.5 * np.tanh(3 * self.lie.real)  # 1 for a level grain, 0 for an upright one
        x, y = (points * 2 * np.pi / WAVELENGTH).T
        shift = np.column_stack([(1 - level) * np.sin(y + 0.3 * x), level * np.sin(x + 0.45 * y)])
        freedom = np.tanh(np.minimum(points, size - points).clip(0) / RIM)
        return np.asarray(points + amount * self.wave * freedom * shift)


def gesture_of(subject: int, variation: int) -> Gesture:
    gesture = GESTURES[subject % len(GESTURES)]
    x, y = rearrange(np.array([gesture.station]), variation)[0].tolist()
    slope = gesture.slope + np.degrees(GOLDEN_ANGLE) * variation
    return replace(gesture, station=(x, y), slope=slope, curl=gesture.curl * (-1) ** variation)


def stretching(lie: complex) -> Array:
    """[2, 2]: the map that draws round shapes out along a grain, and keeps their areas."""
    half = abs(lie) / 2
    axis = np.array([[lie.real, lie.imag], [lie.imag, -lie.real]]) / max(abs(lie), 1e-30)
    return np.asarray(np.cosh(half) * np.eye(2) + np.sinh(half) * axis)
