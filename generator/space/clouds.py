"""Recipes for series of points. Point i depends on the recipe and on i, and on nothing else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from generator.basics.keys import Keyed, digest
from generator.space.points import Centroid, Given, Point
from generator.space.table import Array, Space, unit


class Cloud(Keyed):
    def sample(self, space: Space, index: int) -> Array:
        raise NotImplementedError

    @property
    def origin(self) -> Point:
        """The point from which this cloud's distances are reported."""
        return Centroid()

    @property
    def anchors(self) -> tuple[Point, ...]:
        """The points that must exist for the cloud to."""
        return (self.origin,)


def stream(*name: object) -> np.random.RandomState:
    """Random numbers of one sample. numpy has frozen RandomState's output, but not Generator's."""
    return np.random.RandomState(np.random.PCG64(int(digest(name), 16)))


def _direction(random: np.random.RandomState, space: Space) -> Array:
    return unit(random.standard_normal(space.lexicon.width))


@dataclass(frozen=True)
class Shell(Cloud):
    """Random points at one distance from the centroid."""

    radius: float
    seed: int

    key_name = "Shell"

    def sample(self, space: Space, index: int) -> Array:
        direction = _direction(stream(self, index), space)
        return space.centroid + self.radius * space.radius * direction


@dataclass(frozen=True)
class Zone(Cloud):
    """Random points of the token zone, even in radius: even in volume, all would hug its rim."""

    seed: int

    key_name = "Zone"

    def sample(self, space: Space, index: int) -> Array:
        random = stream(self, index)
        radius = random.uniform(*space.zone)
        return space.centroid + radius * space.radius * _direction(random, space)


@dataclass(frozen=True)
class RealWords(Cloud):
    """Tokens that are whole words, in a random order: the control for random points."""

    seed: int

    key_name = "RealWords"

    def sample(self, space: Space, index: int) -> Array:
        order = stream(self).permutation(space.words)
        return np.asarray(space.table[order[index % len(order)]])


@dataclass(frozen=True)
class Noken(Point):
    """One sample of a shell, as a point in its own right."""

    shell: Shell
    index: int

    key_name = "Noken"

    def locate(self, space: Space) -> Array:
        return self.shell.sample(space, self.index)


Mode = Literal["plain", "normalised", "matched"]


@dataclass(frozen=True)
class Around(Cloud):
    """A centre plus noise of one size. The three modes push sample i in the same direction.

    `normalised` rescales the result about the centroid to the centre's own radius. `matched` is
    plain noise, shortened to end exactly as far from the centre as the normalised sample does.
    """

    centre: Point
    noise: float
    mode: Mode
    seed: int

    key_name = "Around"

    @property
    def origin(self) -> Point:
        return self.centre

    def sample(self, space: Space, index: int) -> Array:
        centre = self.centre.locate(space)
        if self.noise == 0:
            return centre
        # Two spellings of one token must get the same noise, so a token counts by its id.
        name = self.centre.identify(space.lexicon)
        direction = _direction(stream(name, self.noise, self.seed, index), space)
        plain = centre + self.noise * space.radius * direction
        if self.mode == "plain":
            return plain
        own_radius = float(np.linalg.norm(centre - space.centroid))
        normalised = space.centroid + own_radius * unit(plain - space.centroid)
        if self.mode == "normalised":
            return normalised
        return centre + float(np.linalg.norm(normalised - centre)) * direction


@dataclass(frozen=True)
class Listed(Cloud):
    points: tuple[Point, ...]

    key_name = "Listed"

    @property
    def anchors(self) -> tuple[Point, ...]:
        return self.points

    def sample(self, space: Space, index: int) -> Array:
        return self.points[index].locate(space)


@dataclass(frozen=True, eq=False)
class Rows(Cloud):
    """The author's own vectors."""

    vectors: Array

    key_name = "Rows"

    @property
    def anchors(self) -> tuple[Point, ...]:
        return (Given(self.vectors[0]),)

    def sample(self, space: Space, index: int) -> Array:
        return Given(self.vectors[index]).locate(space)


@dataclass(frozen=True)
class Line(Cloud):
    """Points on the line through two others: stop 0 is `start`, stop 1 is `end`."""

    start: Point
    end: Point
    stops: tuple[float, ...]

    key_name = "Line"

    @property
    def origin(self) -> Point:
        return self.start

    @property
    def anchors(self) -> tuple[Point, ...]:
        return (self.start, self.end)

    def sample(self, space: Space, index: int) -> Array:
        share = self.stops[index]
        return (1 - share) * self.start.locate(space) + share * self.end.locate(space)


@dataclass(frozen=True)
class Ray(Cloud):
    """Points at given radii, on the ray from the centroid through another point."""

    through: Point
    radii: tuple[float, ...]

    key_name = "Ray"

    @property
    def anchors(self) -> tuple[Point, ...]:
        return (self.through,)

    def sample(self, space: Space, index: int) -> Array:
        direction = unit(self.through.locate(space) - space.centroid)
        return space.centroid + self.radii[index] * space.radius * direction
