"""Two-dimensional maps of tokens. The only importer of umap."""

import warnings

import numpy as np

from generator.space.table import Array, unit

NEIGHBOURS = 12
FEWEST = 8  # umap needs a neighbourhood to preserve; fewer points are placed by their main axes


def lay_out(vectors: Array, seed: int) -> Array:
    """[n, 2] in the unit square, for centred vectors compared by their direction."""
    # umap would scatter equal vectors into false islands.
    distinct, which = np.unique(unit(vectors).astype(np.float32), axis=0, return_inverse=True)
    flat = _principal(distinct)
    if len(distinct) >= FEWEST:
        mapped = _umap(distinct, flat, seed)
        flat = _principal(np.where(np.isfinite(mapped), mapped, np.nanmean(mapped, axis=0)))
    span = np.ptp(flat, axis=0)
    placed = np.divide(
        flat - flat.min(axis=0), span, out=np.full_like(flat, 0.5), where=span > 1e-6
    )
    return np.asarray(placed[which.ravel()], float)


def _principal(vectors: Array) -> Array:
    centred = vectors - vectors.mean(axis=0)
    return np.asarray(centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1])


def _umap(vectors: Array, start: Array, seed: int) -> Array:
    import umap  # seconds to import, and a minute the first time

    count = min(NEIGHBOURS, len(vectors) - 1)
    mapper = umap.UMAP(
        n_neighbors=count,
        min_dist=0.4,
        init=10 * start / np.abs(start).max(),
        precomputed_knn=_neighbours(vectors, count),
        compatibility_layout=False,
        random_state=seed % 2**32,
    )
    with warnings.catch_warnings(action="ignore"):  # that it cannot place further points
        return np.asarray(mapper.fit_transform(vectors))


def _neighbours(vectors: Array, count: int) -> tuple[Array, Array]:
    """Exact neighbours by matrix products, which is quicker than compiling umap's own search."""
    ids, distances = [], []
    for start in range(0, len(vectors), 1024):
        gaps = 1 - vectors[start : start + 1024] @ vectors.T
        np.fill_diagonal(gaps[:, start:], -1)  # each point comes first among its own neighbours
        near = np.argpartition(gaps, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(gaps, near, 1).argsort(axis=1), 1)
        ids.append(near)
        distances.append(np.take_along_axis(gaps, near, 1).clip(0))
    return np.vstack(ids).astype(np.int32), np.vstack(distances)
