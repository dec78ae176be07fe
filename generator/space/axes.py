"""Three colour axes for the differences between tokens and their predictions.

Every projection here is linear and is not centred, so that no difference is exactly no colour.
"""

from dataclasses import dataclass

import numpy as np

from generator.basics.keys import Keyed
from generator.space.table import Array, Space, unit

# The constants below were tuned on other texts than those on which benchmarks/meaning.py reports.
GRAMMAR_AXES = 128  # the reference's leading axes, dropped outright
WHITENING = 0.75  # the power of the reference's variance that divides the rest
SURPRISAL_POWER = 1.5
REFRAIN_POWER = 0.6  # of its count divides a word's weight: a refrain is not a theme
KINSHIP_FLOOR = 0.55
MOST_WORDS = 3000  # fitted; every token is projected
FEWEST_FITTED = 8  # with fewer misses than this, punctuation and pieces of characters count too


@dataclass(frozen=True)
class Reading(Keyed):
    """For each occurrence: the token, the prediction and the surprisal."""

    actual: Array
    predicted: Array
    surprisal: Array

    key_name = "Reading"

    @property
    def missed(self) -> Array:
        return np.asarray(self.actual != self.predicted)

    def without(self, pieces: list[int]) -> "Reading":
        """Leave out pieces of characters, which are so unlike words that they capture the axes."""
        whole = ~(np.isin(self.actual, pieces) | np.isin(self.predicted, pieces))
        if self.missed[whole].sum() < FEWEST_FITTED:
            return self
        return Reading(self.actual[whole], self.predicted[whole], self.surprisal[whole])

    def misses(self) -> tuple[Array, Array]:
        """The distinct mispredicted pairs [n, 2], and their counts."""
        both = np.stack([self.actual, self.predicted], axis=1)
        return np.unique(both[self.missed], axis=0, return_counts=True)


def plain_axes(table: Array, text: Reading) -> Array:
    """[width, 3]: the axes along which the text's differences are largest."""
    return _finish(table, text, _leading(_scatter(table, *text.misses())))


def meaning_axes(space: Space, text: Reading, reference: Reading) -> Array:
    """[width, 3]: the axes along which this text departs as the reference does not.

    Everything is whitened by the reference's differences, so what any text shows counts for little.
    A theme is many different words arriving from the same direction, so the axes are those along
    which the text's surprising words agree with one another.
    """
    whiten, texts = _whitening(space.table, reference), space.lexicon.texts
    missed = text.missed
    lettered = missed & [any(map(str.isalpha, texts.get(i, ""))) for i in text.actual.tolist()]
    fitted = lettered if lettered.sum() >= FEWEST_FITTED else missed
    words, which, counts = np.unique(text.actual[fitted], return_inverse=True, return_counts=True)
    weights = np.bincount(which, text.surprisal[fitted] ** SURPRISAL_POWER) / counts**REFRAIN_POWER
    heaviest = np.argsort(-weights, kind="stable")[:MOST_WORDS]
    directions = unit((space.table[words[heaviest]] - space.centroid) @ whiten)
    # Two words count together by how alike they are. Alone, a word counts just enough to give a
    # text of one or two words its axes.
    kinship = (directions @ directions.T).clip(0) + KINSHIP_FLOOR
    np.fill_diagonal(kinship, 1e-3)
    rows = directions * weights[heaviest, None]
    return _finish(space.table, text, whiten @ _leading(rows.T @ kinship @ rows))


def colour_coordinates(table: Array, text: Reading, axes: Array) -> Array:
    along = table @ axes.astype(np.float32)
    return np.asarray(along[text.actual] - along[text.predicted], float)


def gist(table: Array, centroid: Array, sentences: list[list[int]], weights: Array) -> Array:
    """[n, 3]: the main axes of sentences' mean embeddings, rare tokens counting most."""
    held = np.bincount([i for ids in sentences for i in set(ids)], minlength=len(table))
    rarity = np.log((len(sentences) + 1) / np.maximum(held, 1))
    means = unit(np.array([rarity[ids] @ unit(table[ids] - centroid) for ids in sentences]))
    means -= np.average(means, axis=0, weights=weights)
    coordinates = means @ _leading((means * weights[:, None]).T @ means)
    coordinates *= np.where(weights @ coordinates**3 < 0, -1, 1)
    return np.asarray(coordinates / np.maximum(np.sqrt((coordinates**2).mean(axis=0) * 3), 1e-9))


def _differences(table: Array, pairs: Array) -> Array:
    return np.asarray(table[pairs[:, 0]] - table[pairs[:, 1]], float)


def _scatter(table: Array, pairs: Array, counts: Array) -> Array:
    """[width, width]: the sum of the differences' outer products, not centred."""
    spread = _differences(table, pairs) * np.sqrt(counts)[:, None]
    return spread.T @ spread


def _whitening(table: Array, reference: Reading) -> Array:
    pairs, counts = reference.misses()
    variances, axes = np.linalg.eigh(_scatter(table, pairs, counts))  # smallest first
    # A wide model's small variances are poorly measured, so they are raised towards the mean.
    shrink = (table.shape[1] / max(counts.sum(), 1)) ** 2 * variances.mean() + 1e-12
    kept = table.shape[1] - min(GRAMMAR_AXES, table.shape[1] // 4)
    return np.asarray(axes[:, :kept] / (variances[:kept].clip(0) + shrink) ** WHITENING)


def _leading(matrix: Array) -> Array:
    return np.linalg.eigh(matrix)[1][:, :-4:-1]


def _finish(table: Array, text: Reading, axes: Array) -> Array:
    """Point each axis at its long tail, and scale all three so that a typical miss has length 1."""
    pairs, counts = text.misses()
    if not len(pairs):
        return axes
    along = _differences(table, pairs) @ axes
    typical = np.median(np.repeat(np.linalg.norm(along, axis=1), counts))
    return np.asarray(axes * np.where(counts @ along**3 < 0, -1, 1) / max(typical, 1e-12))
