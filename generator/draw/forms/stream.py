"""The line that a text draws across the sheet, and the body of paint that lies along it.

A place in the stream is how far `along` the line it lies, and how far `across` from it. The body
runs from its head, at -1, to its tail, at 1, and the line goes on beyond both.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generator.space.sunflower import GOLDEN_ANGLE
from generator.space.table import Array

ALONG = np.linspace(-1.15, 1.15, 231)
BODY = np.abs(ALONG) <= 1.001
LENGTH, SLACK = 1.1, 0.75  # in sides of the sheet: when straight, and more for a radian of bend
TAPER = 0.9  # the power of a parabola that gives the body's width
FRINGE = 0.45  # in mean widths: room for the strokes that lift away from the body
DISTORTION = 1.15  # the most by which it is drawn out to fill the sheet
SWING = 0.22  # the most of its thickness by which it swings wide in a bend
DEEPEST = 0.9  # how near paint may come to the centre of a bend, where it would fold over


@dataclass(frozen=True)
class Bearing:
    """How a stream carries itself. Angles are radians, clockwise from the right as on the sheet."""

    turn: float  # the body's mean heading
    bends: Array  # the heading at each step of ALONG, give or take a constant
    flare: float  # how far its thickest part lies towards the tail


@dataclass(frozen=True)
class Stream:
    line: Array  # at each step of ALONG, as complex numbers
    profile: Array  # the body's width at each of its steps, over its mean width
    area: float
    stretch: Array  # [2]: from the square in which the line is drawn, to the sheet
    origin: Array

    @classmethod
    def of(cls, bearing: Bearing, variation: int, area: float, size: Array) -> "Stream":
        """As large as fits on the sheet, and as wide as gives it that area."""
        side = float(size.prod() ** 0.5)
        line = side * _line(bearing, variation)
        stream = cls(line, _profile(bearing), area, size / side, np.zeros(2))
        for _ in range(6):  # since a shorter body is a wider one
            wanted = stream.stretch * size / np.ptp(stream._shore(), axis=0)
            scales = wanted / size
            stream = replace(stream, stretch=size * np.minimum(scales, DISTORTION * scales.min()))
        shore = stream._shore()
        return replace(stream, origin=(size - shore.min(axis=0) - shore.max(axis=0)) / 2)

    @cached_property
    def spine(self) -> Array:
        """The line on the sheet, as complex numbers."""
        return np.asarray(self.at(ALONG, np.zeros_like(ALONG)) @ [1, 1j])

    @cached_property
    def length(self) -> float:
        return float(np.abs(np.diff(self.spine[BODY])).sum())

    def after(self, shares: Array) -> tuple[Array, Array]:
        """How far along the body these shares of its area are reached, and its profile there."""
        covered = np.cumsum(self.profile) - (self.profile + self.profile[0]) / 2
        along = np.interp(shares, covered / covered[-1], ALONG[BODY])
        return along, np.interp(along, ALONG[BODY], self.profile)

    def at(self, along: Array, across: Array) -> Array:
        """[points, 2] on the sheet. `across` is in mean widths of the body."""
        normals, curvature, width = self._frame
        curving = np.interp(along, ALONG, curvature)
        thickness = width * np.interp(along, ALONG[BODY], self.profile)
        # A thick body has no room on the inside of a bend.
        depth = across * width - SWING * thickness * np.tanh(curving * thickness)
        # Paint lies shallower outside a bend, to keep its area, and never reaches its centre.
        tightness = depth * curving
        depth = depth * 2 / (1 + np.sqrt(1 - 2 * tightness.clip(max=0)))
        depth = depth / (1 + (tightness.clip(0) / DEEPEST) ** 4) ** 0.25
        bent = np.interp(along, ALONG, self.line) + depth * np.interp(along, ALONG, normals)
        return np.asarray(np.column_stack([bent.real, bent.imag]) * self.stretch + self.origin)

    @cached_property
    def _frame(self) -> tuple[Array, Array, float]:
        """The line's normals and curvature, and the body's mean width, before any stretch."""
        steps = np.gradient(self.line)
        curvature = np.gradient(np.unwrap(np.angle(steps))) / np.abs(steps)
        width = self.area / np.abs(steps[BODY]).sum() / self.stretch.prod()
        return 1j * steps / np.abs(steps), curvature, float(width)

    def _shore(self) -> Array:
        half = (self.profile + FRINGE) / 2
        return self.at(np.tile(ALONG[BODY], 2), np.append(half, -half))


def _line(bearing: Bearing, variation: int) -> Array:
    bends = bearing.bends
    heading = (-1) ** variation * (bearing.turn + bends - bends[BODY].mean())
    heading += GOLDEN_ANGLE * variation
    length = LENGTH + SLACK * bends[BODY].std()
    return np.asarray(np.cumsum(np.exp(1j * heading)) * length / BODY.sum())


def _profile(bearing: Bearing) -> Array:
    along = ALONG[BODY]
    widths = (1.005 - along**2) ** TAPER * (1 + np.tanh(bearing.flare) * along)
    return np.asarray(widths / widths.mean())
