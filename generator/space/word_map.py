"""A map that all texts share. A word's place depends on the word and the subjects alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import quadratic_assignment
from scipy.spatial.distance import cdist, pdist
from scipy.special import softmax
from scipy.stats import rankdata
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from generator.space.senses import Senses, likeness
from generator.space.sorting import Lists, Sorting
from generator.space.sunflower import sunflower
from generator.space.table import Array, unit
from generator.space.words import dictionary_form

NEIGHBOURS = 30  # words of the vocabulary that join a subject's list as landmarks
SOFTNESS = 0.07  # a landmark pulls e times as hard for each such step of cosine
TRIES = 20


@dataclass(frozen=True, eq=False)
class Regions:
    """Discs in the unit square, one for each subject. They do not overlap."""

    centres: Array  # [subjects, 2]
    radius: float


def find_regions(lists: Lists, senses: Senses) -> Regions:
    """Like subjects are neighbours."""
    sites, radius = _sites(len(lists))
    means = unit(np.array([examples.mean(axis=0) for examples in _examples(lists, senses)]))
    alike, apart = means @ means.T, cdist(sites, sites)
    searches = (
        quadratic_assignment(alike, apart, "2opt", {"rng": np.random.default_rng(seed)})
        for seed in range(TRIES)
    )
    return Regions(sites[min(searches, key=lambda found: found.fun).col_ind], radius)


def place_words(
    words: Sequence[str], sorting: Sorting, lists: Lists, regions: Regions, senses: Senses
) -> Array:
    """[words, 2]: each lies in its nearest subject's region, among the landmarks most like it."""
    meant, offsets = senses.of(words), np.zeros((len(words), 2))
    for subject, examples in enumerate(_examples(lists, senses)):
        nearest = np.argsort(-likeness(senses.chance, examples), kind="stable")[:NEIGHBOURS]
        landmarks = np.vstack([examples, senses.chance[nearest]])
        members = sorting.nearest == subject
        pulls = softmax(meant[members] @ landmarks.T / SOFTNESS, axis=1)
        offsets[members] = pulls @ _fill_disc(landmarks)
    return np.asarray(regions.centres[sorting.nearest] + regions.radius * offsets)


def _examples(lists: Lists, senses: Senses) -> list[Array]:
    return [senses.of(list(map(dictionary_form, words))) for words in lists]


def _sites(count: int) -> tuple[Array, float]:
    """A sunflower's seeds, which are evenly spread and form no rows, stretched over the square."""
    if count == 1:
        return np.full((1, 2), 0.5), 0.5
    sites = sunflower(count, in_unit_disc=1)
    sites = (sites - sites.min(axis=0)) / np.ptp(sites, axis=0)
    gap = float(pdist(sites).min())
    radius = gap / (2 + 2 * gap)  # once a margin of one radius is left, the nearest two touch
    return radius + sites * (1 - 2 * radius), radius


def _fill_disc(landmarks: Array) -> Array:
    """[landmarks, 2]: like ones together, evenly over the unit disc."""
    start = PCA(2, svd_solver="full").fit_transform(landmarks)
    flat = smacof(cdist(landmarks, landmarks), init=start, n_init=1, eps=1e-6)[0]
    flat -= flat.mean(axis=0)
    ranks = rankdata(np.linalg.norm(flat, axis=1))
    return np.asarray(unit(flat) * np.sqrt(ranks / len(flat))[:, None])
