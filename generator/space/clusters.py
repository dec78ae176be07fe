"""Groups of words that lie together on the map and share a colour."""

from dataclasses import dataclass

import numpy as np

from generator.space.table import Array

SIZE = 5
SHUFFLES = 499


@dataclass(frozen=True)
class Cluster:
    members: list[int]
    axes: Array  # their mean colour coordinates
    p: float  # the share of shuffles whose best cluster anywhere is as strong


def find_clusters(places: Array, axes: Array, most: int = 4) -> list[Cluster]:
    """The strongest separate clusters among distinct words.

    A word and its nearest neighbours are as strong as their mean colour is far from the mean of
    all. Each is compared with the best of a whole shuffled map, so searching costs no false finds.
    """
    from scipy.spatial import KDTree

    if len(places) < 3 * SIZE:
        return []
    groups = KDTree(places).query(places, SIZE)[1]
    # Saturate as the palette does, so that one extreme word cannot carry its neighbours.
    colours = axes / np.hypot(1, np.linalg.norm(axes, axis=1, keepdims=True))
    colours = colours - colours.mean(axis=0)

    def strengths(assigned: Array) -> Array:
        return np.asarray(np.square(sum(assigned[column] for column in groups.T)).sum(axis=1))

    random = np.random.RandomState(0)
    by_chance = np.array([strengths(random.permutation(colours)).max() for _ in range(SHUFFLES)])
    found: list[Cluster] = []
    taken: set[int] = set()
    real = strengths(colours)
    for index in np.argsort(-real, kind="stable"):
        members = groups[index].tolist()
        if taken.isdisjoint(members) and len(found) < most:
            p = (1 + int((by_chance >= real[index]).sum())) / (SHUFFLES + 1)
            found.append(Cluster(members, axes[members].mean(axis=0), p))
            taken.update(members)
    return found
