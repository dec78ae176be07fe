"""Recipes for single points. A recipe names a vector without needing the model."""

from dataclasses import dataclass

import numpy as np

from generator.basics.keys import Keyed
from generator.errors import NokenError
from generator.space.table import Array, Lexicon, Space


class Point(Keyed):
    def locate(self, space: Space) -> Array:
        raise NotImplementedError

    def identify(self, lexicon: Lexicon) -> object:
        """What names this point in one model. Raises a NokenError if the model lacks it."""
        return self


@dataclass(frozen=True)
class Centroid(Point):
    key_name = "Centroid"

    def locate(self, space: Space) -> Array:
        return space.centroid


@dataclass(frozen=True)
class Token(Point):
    word: str | int

    key_name = "Token"

    def locate(self, space: Space) -> Array:
        return np.asarray(space.table[self.identify(space.lexicon)], float)

    def identify(self, lexicon: Lexicon) -> int:
        return lexicon.find(self.word)


@dataclass(frozen=True, eq=False)
class Given(Point):
    vector: Array  # in the model's own units

    key_name = "Given"

    def locate(self, space: Space) -> Array:
        return self.vector.astype(float)

    def identify(self, lexicon: Lexicon) -> object:
        if len(self.vector) != lexicon.width:
            raise NokenError(
                f"the vectors are {len(self.vector)} wide, but this model's are {lexicon.width}.",
                f"Save an array of shape (rows, {lexicon.width}), or set `model` to theirs.",
            )
        return self
