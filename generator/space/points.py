"""Recipes for single points. A recipe names a vector without needing the model."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from generator.basics import display
from generator.basics.keys import Keyed
from generator.errors import NokenError
from generator.space import notation
from generator.space.table import Array, Lexicon, Space, unit

NO_RADIUS = "Remove the @ and its radius."


@dataclass(frozen=True, kw_only=True)
class Name:
    """What an author's point is in one model. For a token, that is its id and its text alone."""

    id: int | None = None
    text: str
    is_phrase: bool = False
    recipe: str = ""  # how it was made from tokens
    radius: float | None = None  # from the centroid, in token radii
    length: float | None = None  # of a vector of the author's, over that of a typical token


class Point(Keyed):
    def locate(self, space: Space) -> Array:
        raise NotImplementedError

    def identify(self, lexicon: Lexicon) -> object:
        """What names this point in one model. Raises a NokenError if the model lacks it."""
        return self

    def name(self, space: Space) -> Name | None:
        """None unless an author wrote it."""
        return None


@dataclass(frozen=True)
class Centroid(Point):
    key_name = "Centroid"

    def locate(self, space: Space) -> Array:
        return space.centroid


@dataclass(frozen=True)
class Written(Point):
    """A token or its id; or else a phrase, or a sum of phrases, taken about the centroid."""

    word: str | int

    key_name = "Token"

    def locate(self, space: Space) -> Array:
        if (token := space.lexicon.token(self.word)) is not None:
            return np.asarray(space.table[token], float)
        total = self._sum
        offsets = [term.weight * _offset(space, term.word) for term in total.terms]
        return _place(space, np.sum(offsets, axis=0), total.radius)

    def identify(self, lexicon: Lexicon) -> object:
        if (token := lexicon.token(self.word)) is not None:
            return token
        total = self._sum
        weights: dict[tuple[int, ...], float] = defaultdict(float)
        for term in total.terms:
            weights[tuple(lexicon.pieces(term.word))] += term.weight
        if total.radius is not None and not any(weights.values()):
            raise NokenError(f"`{self.word}` comes to nothing, so it has no direction.", NO_RADIUS)
        return [list(weights.items()), total.radius]

    def name(self, space: Space) -> Name:
        lexicon = space.lexicon
        if (token := lexicon.token(self.word)) is not None:
            return Name(id=token, text=lexicon.texts[token])
        total, radius = self._sum, round(space.radius_of(self.locate(space)), 5)
        first = total.terms[0]
        if total != notation.Sum((notation.Term(1, first.word),)):
            return Name(text=str(self.word).strip(), recipe=_spell(total, lexicon), radius=radius)
        if (token := lexicon.token(first.word)) is not None:
            return Name(id=token, text=lexicon.texts[token])
        recipe = f"{_spell_pieces(first.word, lexicon)}, as far out as those tokens are on average"
        return Name(text=str(first.word), is_phrase=True, recipe=recipe, radius=radius)

    @property
    def _sum(self) -> notation.Sum:
        if isinstance(self.word, int):
            return notation.Sum((notation.Term(1, self.word),))
        return notation.parse(self.word)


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


@dataclass(frozen=True, eq=False)
class Row(Given):
    """A vector written as a point. With a radius it is only a direction from the centroid."""

    radius: float | None = None

    key_name = "Row"

    def locate(self, space: Space) -> Array:
        vector = super().locate(space)
        return vector if self.radius is None else _place(space, vector, self.radius)

    def identify(self, lexicon: Lexicon) -> object:
        if self.radius is not None and not self.vector.any():
            raise NokenError("a vector of zeros has no direction.", NO_RADIUS)
        return super().identify(lexicon)

    def name(self, space: Space) -> Name:
        if self.radius is not None:
            return Name(text="", radius=self.radius)
        length = float(np.linalg.norm(self.vector)) / space.length
        return Name(text="", radius=round(space.radius_of(self.vector), 5), length=length)


def _offset(space: Space, word: str | int) -> Array:
    """From the centroid. A mean lies nearer to it than any token does, so it is moved back out."""
    offsets = space.table[space.lexicon.pieces(word)] - space.centroid
    return np.asarray(unit(offsets.mean(axis=0)) * np.linalg.norm(offsets, axis=1).mean())


def _place(space: Space, offset: Array, radius: float | None) -> Array:
    if radius is None:
        return np.asarray(space.centroid + offset)
    return np.asarray(space.centroid + radius * space.radius * unit(offset))


def _spell_pieces(word: str | int, lexicon: Lexicon) -> str:
    tokens = [display.token(lexicon.texts[piece]) for piece in lexicon.pieces(word)]
    return f"the mean of {display.listing(tokens)}" if len(tokens) > 1 else tokens[0]


def _spell(total: notation.Sum, lexicon: Lexicon) -> str:
    parts = []
    for term in total.terms:
        pieces = _spell_pieces(term.word, lexicon)
        if len(lexicon.pieces(term.word)) > 1:
            pieces = f"({pieces})"
        weight = "" if abs(term.weight) == 1 else f"{abs(term.weight):g} × "
        parts.append(f"{'−' if term.weight < 0 else '+'} {weight}{pieces}")
    spelt = f"{' '.join(parts).removeprefix('+ ')}, each measured from the centroid"
    return spelt if total.radius is None else f"the direction of {spelt}"
