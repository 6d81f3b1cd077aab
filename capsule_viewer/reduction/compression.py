"""Low-rank compression of one matrix, at a cost that follows its rank."""

from dataclasses import dataclass

import numpy as np

from capsule_viewer.base.arrays import Array, row_norms
from capsule_viewer.base.svd import left_singular
from capsule_viewer.base.work import checkpoint

FIRST_BLOCK = 24
CACHED_VALUES = 2**17  # the remainder is updated in pieces that stay in the processor's cache
FLAT_VALUES = 8  # singular values that must look like noise before the rest is taken for it
NOISE_MARGIN = 1.1


@dataclass(frozen=True, eq=False)
class LowRank:
    """matrix ≈ `left` @ `rows`, where `left` has orthonormal columns."""

    left: Array
    rows: Array
    errors: Array  # norm of each row of the remainder
    noise: float  # largest singular value that the matrix's noise can have; 0 where none was dropped
    energy: float  # the matrix's squared norm


def compress(matrix: Array, accuracy: float, denoise: bool = False) -> LowRank:
    """Approximate each row to within `accuracy`; with `denoise`, stop where only white noise is left.

    Blocks of random combinations of the columns find the range. `matrix` is overwritten.
    """
    height, width = matrix.shape
    if not accuracy and height <= width:
        return LowRank(np.eye(height), matrix, np.zeros(height), 0.0, float(np.vdot(matrix, matrix)))
    random = np.random.default_rng(0)
    left, rows = np.empty((height, 0)), np.empty((0, width))
    while True:
        checkpoint()
        known = len(rows)
        block = min(max(FIRST_BLOCK, known // 2), min(height, width) - known)
        sketch = matrix @ random.uniform(-1, 1, (width, block))
        found = np.linalg.qr(np.hstack([left, sketch]))[0][:, known:]
        found_rows = found.T @ matrix
        errors = _subtract(matrix, found, found_rows)
        left, rows = np.hstack([left, found]), np.vstack([rows, found_rows])
        done = errors.max() <= accuracy or len(rows) == min(height, width)
        if done or denoise:
            rotation, values = left_singular(rows)
            noise = _noise_edge(values, float(errors @ errors), height, width) if denoise else 0.0
            if done or noise:
                return _trimmed(left @ rotation, rotation.T @ rows, values, errors, accuracy, noise)


def _subtract(matrix: Array, left: Array, rows: Array) -> Array:
    """Take `left @ rows` from `matrix`, and return the norms of the rows that remain."""
    errors = np.empty(len(matrix))
    count = max(CACHED_VALUES // matrix.shape[1], 16)
    for start in range(0, len(matrix), count):
        part = slice(start, start + count)
        matrix[part] -= left[part] @ rows
        errors[part] = row_norms(matrix[part])
    return errors


def _noise_edge(values: Array, unseen_energy: float, height: int, width: int) -> float:
    """The Marchenko–Pastur edge, if the spectrum ends in a plateau below it; else 0."""
    rank = np.arange(1, len(values) - FLAT_VALUES)
    tails = np.cumsum(values[::-1] ** 2)[::-1][rank] + unseen_energy
    deviations = np.sqrt(tails / ((height - rank) * (width - rank)))
    edges = NOISE_MARGIN * deviations * (np.sqrt(height - rank) + np.sqrt(width - rank))
    flat = np.flatnonzero(values[rank] <= edges)
    return float(edges[flat[0]]) if flat.size else 0.0


def _trimmed(
    left: Array, rows: Array, values: Array, errors: Array, accuracy: float, noise: float
) -> LowRank:
    """Drop the directions that are noise, or that `accuracy` does not need."""
    dropped = np.sqrt(np.cumsum((left * values)[:, ::-1] ** 2, axis=1)[:, ::-1])
    bounds = errors[:, None] + np.hstack([dropped, np.zeros((len(left), 1))])
    needed = int((bounds[:, :-1].max(axis=0) > accuracy).sum())
    signal = int((values > noise).sum())
    rank = min(needed, signal)
    energy = float(values @ values + errors @ errors)
    return LowRank(left[:, :rank], rows[:rank].copy(), bounds[:, rank], noise * (signal < needed), energy)
