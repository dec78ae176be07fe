"""A model's tokens and their embeddings, measured."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Coordinates = tuple[tuple[float, ...], ...]  # a row of numbers for each of some things


class Lexicon(Protocol):
    """What is known of a model before its weights are loaded."""

    @property
    def width(self) -> int: ...

    @property
    def real(self) -> Array:
        """The ids of the real tokens, without padding rows or placeholders."""

    @property
    def texts(self) -> dict[int, str]: ...

    def token(self, word: str | int) -> int | None:
        """The id of the token that an author means by `word`, if it is one."""

    def pieces(self, word: str | int) -> list[int]:
        """The tokens of a word or phrase in running text, or a NokenError."""


@dataclass(eq=False)
class Space:
    table: Array  # [rows, width], float32, as the first layer sees them
    lexicon: Lexicon

    @cached_property
    def centroid(self) -> Array:
        return np.asarray(self.table[self.lexicon.real].mean(axis=0, dtype=np.float64))

    @cached_property
    def distances(self) -> Array:
        """Each real token's distance from the centroid, in the model's units."""
        pieces = np.array_split(self.lexicon.real, 64)
        return np.concatenate(
            [np.linalg.norm(self.table[ids] - self.centroid, axis=1) for ids in pieces]
        )

    @cached_property
    def radius(self) -> float:
        """The token radius: the unit of every distance in settings and charts."""
        return float(np.median(self.distances))

    @cached_property
    def length(self) -> float:
        """That of a typical token's vector, in the model's units."""
        return float(np.median(row_lengths(self.table)[self.lexicon.real]))

    @cached_property
    def zone(self) -> tuple[float, float]:
        """The shell that holds the middle 95% of tokens, in token radii."""
        inner, outer = np.quantile(self.distances, [0.025, 0.975]) / self.radius
        return float(inner), float(outer)

    @cached_property
    def words(self) -> Array:
        """The ids of the tokens that begin a word with four letters or more; else, of all."""
        texts = self.lexicon.texts.items()
        ids = [token for token, text in texts if re.fullmatch(r" [^\W\d_]{4,}", text)]
        return np.array(ids) if ids else self.lexicon.real

    def radius_of(self, vector: Array) -> float:
        """Its distance from the centroid, in token radii."""
        return float(np.linalg.norm(vector - self.centroid)) / self.radius

    def nearest(self, vector: Array, count: int) -> list[tuple[int, float]]:
        """The tokens most nearly in a point's direction from the centroid, with cosines."""
        direction = unit(vector - self.centroid)
        along = (self.table @ direction.astype(np.float32))[self.lexicon.real]
        cosines = (along - self.centroid @ direction) / np.maximum(self.distances, 1e-12)
        best = np.argsort(-cosines, kind="stable")[:count]
        return [(int(self.lexicon.real[i]), float(cosines[i])) for i in best]


def coordinates(rows: Array) -> Coordinates:
    """As they are stored: to four decimals, and with no negative zero."""
    return tuple(map(tuple, (rows.round(4) + 0).tolist()))


def is_whole_word(token: str) -> bool:
    """Whether a token is a space and then letters."""
    return token.startswith(" ") and token[1:].isalpha()


def row_lengths(table: Array) -> Array:
    """Without the copy of the whole table that `np.linalg.norm` would make."""
    return np.sqrt(np.einsum("ij,ij->i", table, table))


def unit(vectors: Array) -> Array:
    """Scale the last axis to length one; zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-30))
