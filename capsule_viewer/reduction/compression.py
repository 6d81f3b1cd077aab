"""Low-rank compression of one matrix, at a cost that follows its rank."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from capsule_viewer.base.arrays import Array, Indices, locked
from capsule_viewer.base.svd import left_singular
from capsule_viewer.base.work import checkpoint

FIRST_BLOCK = 24
SAMPLED, STRETCH = 720, 24
FAINT = 0.5  # of the accuracy
PIECE = 32  # rows of the remainder that are held at a time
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


def compress(matrix: Array, accuracy: float, denoise: bool = False, origin: Array | None = None) -> LowRank:
    """Approximate each row, less the `origin`, to within `accuracy`.

    Blocks of random sums of the columns find the range. `denoise` stops where only white noise is left.
    """
    height, width = matrix.shape
    origin = np.zeros(width) if origin is None else origin
    if not accuracy and height <= width:
        rows: Array = matrix - origin
        return LowRank(np.eye(height), rows, np.zeros(height), 0.0, float(np.vdot(rows, rows)))
    left, rows = np.empty((height, 0)), matrix[:0]
    while True:
        checkpoint()
        known = len(rows)
        columns = slice(None) if known else _spread_columns(width)
        part, count = matrix[:, columns], min(max(FIRST_BLOCK, known // 2), min(height, width) - known)
        probes = _probes(known, count, part.shape[1])
        sketch = (probes @ part.T).T - probes @ origin[columns]
        new = np.linalg.qr(np.hstack([left, sketch]))[0][:, known:]
        if part.shape[1] < width:
            new = _needed(new, part - origin[columns], FAINT * accuracy * np.sqrt(part.shape[1] / width))
        left = np.hstack([left, new])
        rows, errors = _projected(matrix, origin, left, rows)
        done = errors.max() <= accuracy or len(rows) == min(height, width)
        if done or denoise:
            rotation, values = left_singular(rows, accuracy)
            noise = _noise_edge(values, float(errors @ errors), height, width) if denoise else 0.0
            if done or noise:
                return _trimmed(left @ rotation, rotation.T @ rows, values, errors, accuracy, noise)


def _spread_columns(width: int) -> Indices | slice:
    """Enough of the columns to find the range at a first try, in stretches that are quick to read."""
    if width < 4 * SAMPLED:
        return slice(None)
    starts = np.linspace(0, width - STRETCH, SAMPLED // STRETCH).astype(int)
    return (starts[:, None] + np.arange(STRETCH)).ravel()


def _needed(directions: Array, part: Array, least: float) -> Array:
    """Less the directions in which this part of the matrix is too faint to be worth a pass over the whole."""
    rotation, values = left_singular(directions.T @ part)
    return directions @ rotation[:, : (values > least).sum() + 1]


@lru_cache(maxsize=2)
def _probes(seed: int, count: int, width: int) -> Array:
    """The runs of a study share these."""
    return locked(np.random.default_rng(seed).uniform(-1, 1, (count, width)))


def _projected(matrix: Array, origin: Array, left: Array, known_rows: Array) -> tuple[Array, Array]:
    """The matrix less its origin in the columns of `left`, and the norm of what that leaves of each row."""
    new = left[:, len(known_rows) :]
    rows = np.vstack([known_rows, new.T @ matrix - np.outer(new.sum(axis=0), origin), origin])
    weights, squares = np.column_stack([left, np.ones(len(left))]), np.empty(len(left))
    for start in range(0, len(left), PIECE):
        piece = slice(start, start + PIECE)
        missed = weights[piece] @ rows
        missed -= matrix[piece]
        squares[piece] = (missed[:, None] @ missed[..., None]).ravel()
    return rows[:-1], np.sqrt(squares)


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
