"""Where switching DMD starts: a DMD that the jumps at the switches do not bend."""

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.modal.leaks import without_leaks
from capsule_viewer.modal.maximisation import LEAST_VARIANCE, Parameters
from capsule_viewer.modal.snapshots import Numbers
from capsule_viewer.modal.standard import eigenpairs
from capsule_viewer.modal.unmixing import unmixed

REWEIGHTINGS = 12
OUTLIER = 4.0  # a pair with this many times the typical square misfit has half the weight
DISTINCT = 1e-3  # directions in which the modes differ by less than this get no amplitude


def robust_start(pairs: Numbers, rank: int) -> tuple[Parameters, Array]:
    """Parameters by iteratively reweighted least squares, and each mode's mean square amplitude."""
    before, after = pairs[..., :rank]
    weights = np.ones((len(before), 1))
    energy = np.linalg.norm(pairs, axis=(0, 2))[:, None] ** 2  # so that a long silence sets no standard
    for _ in range(REWEIGHTINGS):
        operator = np.linalg.lstsq(before * weights, after * weights, rcond=None)[0]
        misfit = np.linalg.norm(after - before @ operator, axis=1, keepdims=True) ** 2
        typical = max(float(np.average(misfit, weights=weights**2 * energy)), LEAST_VARIANCE)
        weights = 1 / np.hypot(1, misfit / (OUTLIER * typical))
    eigenvalues, shapes = eigenpairs(before * weights, after * weights, rank, tls=False)
    left_out = np.linalg.norm(pairs[..., rank:]) ** 2 / pairs.size
    variance = max(typical / (2 * rank) + left_out, LEAST_VARIANCE)
    shapes = np.pad(shapes, ((0, pairs.shape[2] - rank), (0, 0)))
    start = without_leaks(unmixed(Parameters(shapes, eigenvalues, variance), pairs[0]), pairs[0])
    return start, mean_powers(pairs, start.shapes) + variance


def mean_powers(pairs: Numbers, shapes: Numbers) -> Array:
    """The mean square of each mode's least-squares amplitude."""
    return np.mean(np.abs(pairs @ np.linalg.pinv(shapes, DISTINCT).T) ** 2, axis=(0, 1))
