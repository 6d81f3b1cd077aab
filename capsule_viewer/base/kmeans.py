"""k-means with numpy alone, since kernel centres are chosen while predicting."""

import numpy as np

from capsule_viewer.base.arrays import Array, Indices

MOST_ROUNDS = 100


def kmeans(points: Array, count: int, starts: int = 1) -> tuple[Array, Indices]:
    """Up to `count` centroids, and each point's: the best of some seeded k-means++ starts."""
    random = np.random.default_rng(0)
    trials = [_settled(points, _spread_out(points, count, random)) for _ in range(starts)]
    return min(trials, key=lambda trial: np.linalg.norm(points - trial[0][trial[1]]))


def squared_distances(points: Array, others: Array) -> Array:
    offsets = points[..., None, :] - others
    return np.einsum("...k,...k->...", offsets, offsets)


def _spread_out(points: Array, count: int, random: np.random.Generator) -> Array:
    chosen = [int(random.integers(len(points)))]
    while len(chosen) < count and (gaps := squared_distances(points, points[chosen]).min(axis=1)).any():
        chosen.append(random.choice(len(points), p=gaps / gaps.sum()))
    return points[chosen]


def _settled(points: Array, centres: Array) -> tuple[Array, Indices]:
    for _ in range(MOST_ROUNDS):
        labels = np.unique(squared_distances(points, centres).argmin(axis=1), return_inverse=True)[1]
        before, centres = (
            centres,
            np.array([points[labels == n].mean(axis=0) for n in range(labels.max() + 1)]),
        )
        if np.array_equal(before, centres):
            break
    return centres, labels
