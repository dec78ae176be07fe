"""A map that all texts share. A word's place depends on the word and the subjects alone."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import quadratic_assignment
from scipy.spatial.distance import cdist, pdist
from scipy.special import softmax
from scipy.stats import rankdata
from sklearn.decomposition import PCA
from sklearn.manifold import smacof

from generator.space.senses import Senses, likeness
from generator.space.sorting import Lists
from generator.space.sunflower import sunflower
from generator.space.table import Array, unit
from generator.space.words import dictionary_form

NEIGHBOURS = 30  # words of the vocabulary that join a subject's list as landmarks
SOFTNESS = 0.07  # a landmark pulls e times as hard for each such step of cosine
TRIES = 20


class WordMap:
    """A disc in the unit square for each subject, with landmarks in it. They do not overlap."""

    def __init__(self, lists: Lists, senses: Senses) -> None:
        examples = [senses.of(list(map(dictionary_form, words))) for words in lists]
        sites, self._radius = _sites(len(lists))
        self.centres = sites[_arrange(examples, sites)]  # [subjects, 2]
        self._landmarks = [_with_neighbours(each, senses) for each in examples]
        self._offsets = list(map(_fill_disc, self._landmarks))

    def place(self, meant: Array, nearest: Array) -> Array:
        """[senses, 2]: each is in its nearest subject's disc, by the landmarks most like it."""
        offsets = np.zeros((len(meant), 2))
        for subject, landmarks in enumerate(self._landmarks):
            members = nearest == subject
            pulls = softmax(meant[members] @ landmarks.T / SOFTNESS, axis=1)
            offsets[members] = pulls @ self._offsets[subject]
        return np.asarray(self.centres[nearest] + self._radius * offsets)


def _arrange(examples: Sequence[Array], sites: Array) -> Array:
    """Each subject's site, such that like subjects are neighbours."""
    means = unit(np.array([each.mean(axis=0) for each in examples]))
    alike, apart = means @ means.T, cdist(sites, sites)
    searches = (
        quadratic_assignment(alike, apart, "2opt", {"rng": np.random.default_rng(seed)})
        for seed in range(TRIES)
    )
    return np.asarray(min(searches, key=lambda found: found.fun).col_ind)


def _with_neighbours(examples: Array, senses: Senses) -> Array:
    nearest = np.argsort(-likeness(senses.chance, examples), kind="stable")[:NEIGHBOURS]
    return np.vstack([examples, senses.chance[nearest]])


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
