"""Questions about what many definitions mean together: their themes, their map, their sameness."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from generator.basics.sealed import Sealed
from generator.questions.encoding import Encoded, unsealed
from generator.space import found_themes, theme_names
from generator.space.layout import lay_out
from generator.space.table import Coordinates, coordinates
from generator.space.theme_names import Span

if TYPE_CHECKING:
    from generator.model.encoder import Encoder

KINSHIP = 0.7  # how strongly the map draws the definitions of a theme together


@dataclass(frozen=True)
class Fitted:
    stability: float
    names: tuple[Span, ...]  # the best first; repetition may have none


@dataclass(frozen=True)
class Theming:
    themes: tuple[Fitted, ...]
    placed: tuple[int, ...]  # each text's theme, or UNPLACED
    closeness: tuple[float, ...]  # each text's cosine with the nearest theme


@dataclass(frozen=True, eq=False)
class FitThemes(Encoded[Theming]):
    texts: list[Sealed[str]]  # all different
    counts: list[int]  # 0 for one that is only to be sorted

    key_name = "FitThemes"
    unit = "set of themes"
    repeatable = False  # rounding can move a cut

    def answer(self, model: Encoder, index: int) -> Theming:
        texts, counts = unsealed(self.texts), np.array(self.counts)
        fit = found_themes.fit(texts, counts, model.encode)
        names = theme_names.name(texts, counts, fit, model.encode)
        themes = tuple(map(Fitted, fit.stability.round(3).tolist(), names))
        closeness = fit.closeness.astype(float).round(2)
        return Theming(themes, tuple(fit.themes.tolist()), tuple(closeness.tolist()))


@dataclass(frozen=True, eq=False)
class MapDefinitions(Encoded[Coordinates]):
    """A place in the unit square for each of some different definitions."""

    texts: list[Sealed[str]]
    placed: list[int]

    key_name = "MapDefinitions"
    unit = "map"
    aside = " (a minute more the first time)"
    repeatable = False  # umap's result depends on the machine

    def answer(self, model: Encoder, index: int) -> Coordinates:
        vectors = found_themes.read(unsealed(self.texts), model.encode)
        themes = np.array(self.placed)[:, None] == np.arange(max(self.placed) + 1)
        joined = np.hstack([vectors, KINSHIP * themes])
        return coordinates(lay_out(joined - joined.mean(axis=0), seed=0))


@dataclass(frozen=True)
class Sameness:
    mean: float  # of the cosine between two of the definitions
    error: float


@dataclass(frozen=True, eq=False)
class MeasureSameness(Encoded[Sameness]):
    texts: list[Sealed[str]]  # three or more, with their repeats

    key_name = "MeasureSameness"
    unit = "measure of sameness"

    def answer(self, model: Encoder, index: int) -> Sameness:
        vectors = model.encode([found_themes.bare(text) for text in unsealed(self.texts)])
        mean, error = found_themes.sameness(vectors)
        return Sameness(round(mean, 4), round(error, 5))
