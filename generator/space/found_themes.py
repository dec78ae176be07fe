"""Themes among definitions, found from their meanings alone.

Definitions are joined to their nearest neighbours, and the graph is cut where it is thin. A part
counts as a theme only if it holds together, and comes back when the sample is drawn again.
"""

import math
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from generator.space.table import Array, unit

Encode = Callable[[Sequence[str]], Array]
UNPLACED = -1
MOST_THEMES, MOST_PARTS = 25, 30
MOST_FITTED = 4000  # different definitions; the others join the themes that these give
NEIGHBOURS = 8
HEAD_WORDS, HEAD_WEIGHT = 4, 0.6
NEAR = 0.45  # the least cosine between a definition and the rest of its theme
SAME = 0.9  # two parts whose centres are this near are one theme
FEWEST_MEMBERS = 5
LEAST_STABILITY = 0.5  # below it, Hennig (2007) calls a cluster dissolved
RESAMPLES = 20
QUOTES = re.compile(r"""(?<!\w)['"‘“]|['"’”](?!\w)""")
OPENING = re.compile(r"^[\W_]*(that it is |that of )?")


@dataclass(frozen=True)
class Fit:
    themes: Array  # of each definition: an index, or UNPLACED
    closeness: Array  # of each definition to the nearest theme, as a cosine
    stability: Array  # of each theme, from 0 to 1


def bare(text: str) -> str:
    """Without the quotation marks and the opening that belong to the prompt, not the meaning."""
    return " ".join(OPENING.sub("", QUOTES.sub("", text)).split()).rstrip(" .")


def sameness(vectors: Array) -> tuple[float, float]:
    """The mean cosine between two of the definitions, and its standard error by the jackknife."""
    count = len(vectors)
    with_others = (vectors @ vectors.sum(axis=0) - 1) / (count - 1)  # each one's mean cosine
    error = 2 * with_others.std() * math.sqrt(count - 1) / (count - 2)
    return float(with_others.mean()), float(error)


def read(texts: Sequence[str], encode: Encode) -> Array:
    """A definition first says what kind of thing it defines, so its first words count twice."""
    wholes = [bare(text) for text in texts]
    heads = [" ".join(whole.split()[:HEAD_WORDS]) for whole in wholes]
    return unit(np.hstack([encode(wholes), HEAD_WEIGHT * encode(heads)]))


def fit(texts: Sequence[str], counts: Array, encode: Encode) -> Fit:
    """For different definitions. One with a count of 0 is sorted, and shapes no theme."""
    vectors = read(texts, encode)
    random = np.random.RandomState(0)
    fitted = random.permutation(np.flatnonzero(counts))[:MOST_FITTED]
    cuts = min(MOST_PARTS, math.isqrt(len(fitted)))
    parts = _parts(vectors[fitted], counts[fitted], cuts)
    sums = _sums(vectors[fitted], counts[fitted], parts)
    cosines = vectors @ unit(sums).T
    # Or a definition would be drawn to its own part merely by being in it.
    cosines[fitted, parts] = (unit(sums[parts] - vectors[fitted]) * vectors[fitted]).sum(axis=1)

    # A part is judged by the definitions that it would hold, and not by its stragglers.
    nearest = cosines[fitted].argmax(axis=1)
    held = counts[fitted] * (cosines[fitted].max(axis=1) >= NEAR)
    again = [_resample(vectors[fitted], counts[fitted], cuts, random) for _ in range(RESAMPLES)]
    stability = np.mean([_overlap(nearest, len(sums), other, held) for other in again], axis=0)
    kept = np.flatnonzero(stability >= LEAST_STABILITY)
    while len(kept):
        themes, closeness = _place(cosines[:, kept])
        sizes = np.bincount(themes + 1, counts, len(kept) + 1)[1:]
        if sizes.min() >= FEWEST_MEMBERS and len(kept) <= MOST_THEMES:
            return Fit(themes, closeness, stability[kept])
        kept = np.delete(kept, sizes.argmin())
    return Fit(np.full(len(vectors), UNPLACED), np.zeros(len(vectors)), np.empty(0))


def _place(cosines: Array) -> tuple[Array, Array]:
    closeness = cosines.max(axis=1)
    return np.where(closeness >= NEAR, cosines.argmax(axis=1), UNPLACED), closeness


def _sums(vectors: Array, counts: Array, parts: Array) -> Array:
    members = parts == np.arange(parts.max() + 1)[:, None]
    return np.asarray((members * counts) @ vectors, np.float32)


def _parts(vectors: Array, counts: Array, cuts: int) -> Array:
    """Each definition's part, numbered without gaps."""
    parts = (
        _cut(vectors, cuts) if len(vectors) > max(cuts, 3 * NEIGHBOURS) else np.arange(len(vectors))
    )
    while True:
        parts = np.unique(parts, return_inverse=True)[1]
        centres = unit(_sums(vectors, counts, parts))
        likeness = np.triu(centres @ centres.T, 1)
        if likeness.max() < SAME:
            return parts
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        parts[parts == second] = first


def _cut(vectors: Array, count: int) -> Array:
    """Spectral clustering, as Ng, Jordan and Weiss (2001) give it."""
    from sklearn.cluster import KMeans  # a second to import
    from sklearn.manifold import spectral_embedding
    from sklearn.neighbors import kneighbors_graph

    links = kneighbors_graph(vectors, NEIGHBOURS)
    with warnings.catch_warnings(action="ignore"):  # that the graph is in pieces, which is welcome
        places = spectral_embedding(
            links + links.T, n_components=count, drop_first=False, random_state=0
        )
        return np.asarray(KMeans(count, n_init=4, random_state=0).fit_predict(unit(places)))


def _resample(vectors: Array, counts: Array, cuts: int, random: np.random.RandomState) -> Array:
    """Each definition's nearest part, among those of a sample drawn with replacement."""
    drawn = random.multinomial(counts.sum(), counts / counts.sum())
    some, weights = vectors[drawn > 0], drawn[drawn > 0]
    centres = unit(_sums(some, weights, _parts(some, weights, cuts)))
    return np.asarray((vectors @ centres.T).argmax(axis=1))


def _overlap(parts: Array, total: int, others: Array, counts: Array) -> Array:
    """Each part's Jaccard index with the one of the others that matches it best."""
    shared = np.zeros((total, others.max() + 1))
    np.add.at(shared, (parts, others), counts)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return np.asarray((shared / np.maximum(either, 1)).max(axis=1))
