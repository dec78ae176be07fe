"""What a form is given, and what it makes. Neither has colours: those come with the palette."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from generator.draw.cells import Cells
from generator.draw.shapes import wobble
from generator.space.manner import Manner
from generator.space.passage import WordColumns
from generator.space.table import Array
from generator.space.voice import Voice
from generator.space.words import NONE

MILDEST, GHOST = 0.72, 0.7  # the tints of a mild surprise, and of a word known by heart
GREYS = [-0.25, 0.1, -0.12, 0.0, 0.14, -0.05, -0.34]


@dataclass(frozen=True, eq=False)
class Marks(WordColumns):
    """An entry for each word, or for each group of words in a long text.

    A mark with a subject is loud, and the others are quiet.
    """

    ink: Array  # its share of the sheet, on one scale for all texts
    gesture: float = 0.0  # how far the subjects set the picture's posture, from 0 to 1
    variation: int = 0  # the way in which their gestures are turned
    flows: bool = False  # it follows the manner or voice, and keeps off the sheet's edge
    voice: Voice = field(default_factory=Voice)
    manner: Manner | None = None

    def __len__(self) -> int:
        return len(self.ink)

    @property
    def loud(self) -> Array:
        return np.asarray(self.subjects != NONE)

    def chief(self, among: Array) -> int:
        """The one whose colour stands for them all: surprising, and true to its subject."""
        return int(among[(self.surprise - 3 * self.leanings)[among].argmax()])


@dataclass(frozen=True)
class Patch:
    """A shape in one mark's colour, or in the neutral. A `thread` is a line; the rest are areas."""

    shape: shapely.Geometry
    role: Literal["field", "figure", "grain", "thread"]
    mark: int | None = None
    tint: float = 1.0  # from the ground, at 0, to the colour
    shade: float = 0.0  # added to its lightness
    warmth: float = 0.0  # radians by which its hue is turned
    width: float = 0.0  # of a thread
    pointed: bool = False  # a stroke whose tips no style should round off


@dataclass(frozen=True)
class Place:
    """Where a mark's word may be written."""

    mark: int
    centre: Array
    width: float
    shape: shapely.Geometry | None = None  # by default, a disc of that width

    @cached_property
    def area(self) -> shapely.Geometry:
        return self.shape or shapely.Point(self.centre).buffer(self.width / 2, 4)


@dataclass(frozen=True)
class Design:
    outlines: Cells  # one for each mark, for a reader to point at
    patches: list[Patch]  # the lowest first
    places: list[Place] = field(default_factory=list)
    tiles: Cells | None = None  # convex cells, if the form has them for the styles of tiles


def field_of(shape: shapely.Geometry, inside: Array, marks: Marks) -> Patch:
    """The pale ground under the marks of one subject."""
    chief = marks.chief(inside)
    return Patch(shape, "field", chief, 0.42 * (GHOST if marks.foreseen[chief] else 1))


def figure(shape: shapely.Geometry, mark: int, marks: Marks, pointed: bool = False) -> Patch:
    """Words of one subject differ a little in tone, and like words least.

    A word that the model knew by heart has no colour, so its subject gives it a shade of grey.
    """
    shade, warmth = wobble(marks.places[[mark]], 0.11)[0].tolist()
    if marks.foreseen[mark]:
        grey = GREYS[marks.nearest[mark] % len(GREYS)]
        return Patch(shape, "figure", mark, GHOST, grey + 0.035 * shade, pointed=pointed)
    tint = float(np.interp(marks.surprise[mark], [0.1, 0.7], [MILDEST, 1]))
    return Patch(shape, "figure", mark, tint, 0.035 * shade, 0.11 * warmth, pointed=pointed)


def place_in(shape: shapely.Geometry, mark: int) -> Place:
    middle = shape.centroid
    left, _, right, _ = shape.bounds
    level = shapely.LineString([(left, middle.y), (right, middle.y)])
    chord = level.intersection(shape)
    centre = middle if chord.is_empty else chord.centroid
    width = min(chord.length, 2 * shape.area**0.5)
    return Place(int(mark), np.array(centre.coords[0]), width, shape)
