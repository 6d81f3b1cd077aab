"""Shrinking a large tensor to a little above given ranks, in a few matrix products."""

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.base.errors import InputError
from capsule_viewer.base.svd import is_small, left_singular

SPARE, SPARE_SHARE = 10, 0.25  # directions kept beyond a rank: the larger of the two
GROUPS = 307  # a prime, so that no regular pattern of rows falls into few groups
MIXTURES = 24  # for each direction sought
CONVERGED = 0.01  # the share by which one more iteration may still raise the last wanted value
MOST_ITERATIONS = 6


def shrunk(tensor: Array, ranks: tuple[int, ...]) -> tuple[Array, list[Array]]:
    """A small tensor, and the orthonormal columns that take each of its indices back.

    The C-ordered `tensor` is read twice: to find the last index's directions, and to project on them.
    """
    *lengths, width = tensor.shape
    flat = tensor.reshape(-1, width)
    mixtures = finite(_mixed_rows(flat, MIXTURES * _padded(ranks[2])))
    last = _leading(mixtures.T, ranks[2])[0]
    small: Array = (last.T @ flat.T).reshape(-1, *lengths).transpose(1, 2, 0)
    bases: list[Array] = [np.empty(0), np.empty(0), last]
    for axis in sorted((0, 1), key=lambda axis: _padded(ranks[axis]) / lengths[axis]):
        moved = np.moveaxis(small, axis, 0)
        bases[axis], rows = _leading(moved.reshape(len(moved), -1), ranks[axis])
        small = np.moveaxis(rows.reshape(-1, *moved.shape[1:]), 0, axis)
    return small, bases


def finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise InputError("tensor holds NaN or infinity. Remove or replace those values.")
    return values


def _padded(rank: int) -> int:
    return rank + max(SPARE, int(SPARE_SHARE * rank))


def _mixed_rows(matrix: Array, count: int) -> Array:
    """About `count` random sums, in which every row takes part, with the rows' Gram matrix on average."""
    each, size = max(-(-count // GROUPS), 4), len(matrix) // GROUPS
    if size <= 2 * each:
        return matrix
    weights = np.random.default_rng(0).standard_normal((GROUPS, each, size)) / np.sqrt(each)
    groups = matrix[: size * GROUPS].reshape(size, GROUPS, -1).swapaxes(0, 1)
    with np.errstate(invalid="ignore"):
        return np.vstack([*(weights @ groups), matrix[size * GROUPS :]])


def _leading(matrix: Array, rank: int) -> tuple[Array, Array]:
    """Orthonormal columns that span the `rank` leading singular vectors, and the matrix in them."""
    count = _padded(rank)
    if min(matrix.shape) <= 4 * count or is_small(*matrix.shape):
        basis = left_singular(matrix)[0][:, :count]
        return basis, basis.T @ matrix
    probes, last = np.random.default_rng(0).standard_normal((matrix.shape[1], count)), 0.0
    for _ in range(MOST_ITERATIONS):
        basis = np.linalg.qr(matrix @ probes)[0]
        rows = basis.T @ matrix
        probes, values, _ = np.linalg.svd(rows.T, full_matrices=False)
        if values[rank - 1] <= (1 + CONVERGED) * last + 1e-14 * values[0]:
            break
        last = values[rank - 1]
    return basis, rows
