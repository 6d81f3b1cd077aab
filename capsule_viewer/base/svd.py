"""Singular vectors at the speed of matrix products."""

import numpy as np

from capsule_viewer.base.arrays import Array

RESOLVED = 1e-7  # eigenvalues of a Gram matrix below this share of the largest are computed again
GRAM_ERROR = 1e-6  # of the largest singular value, with a margin of a hundred
DIRECT_OPERATIONS = 2e9  # a matrix that costs fewer is decomposed whole


def is_small(height: int, width: int) -> bool:
    return min(height, width) ** 2 * max(height, width) <= DIRECT_OPERATIONS


def left_singular(matrix: Array, accuracy: float = 0.0) -> tuple[Array, Array]:
    """Left singular vectors and singular values, accurate to about 1e-12 of the largest.

    A Gram matrix loses the small values, so their directions get a Gram matrix of their own,
    unless they are already known far better than `accuracy`.
    """
    if matrix.shape[1] < 2 * matrix.shape[0]:
        vectors, values, _ = np.linalg.svd(matrix, full_matrices=False)
        return vectors, values
    squares, vectors = np.linalg.eigh(matrix @ matrix.T)
    values = np.sqrt(squares.clip(0))
    lost = squares < RESOLVED * squares.max(initial=0)
    if lost.any() and GRAM_ERROR * values.max() > accuracy:
        rotation, values[lost] = left_singular(vectors[:, lost].T @ matrix, accuracy)
        vectors[:, lost] = vectors[:, lost] @ rotation
    order = np.argsort(-values, kind="stable")
    return vectors[:, order], values[order]


def padded(vectors: Array, count: int) -> Array:
    """Orthonormal columns, with arbitrary ones added if there are fewer than `count`."""
    size, known = vectors.shape
    if known >= count:
        return vectors
    extra = np.random.default_rng(0).standard_normal((size, count - known))
    return np.hstack([vectors, np.linalg.qr(np.hstack([vectors, extra]))[0][:, known:]])
