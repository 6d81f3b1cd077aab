"""Where switching DMD starts: a DMD that the jumps at the switches do not bend."""

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.modal.leaks import without_leaks
from capsule_viewer.modal.maximisation import LEAST_VARIANCE, Parameters
from capsule_viewer.modal.regression import robust_regression
from capsule_viewer.modal.snapshots import Numbers
from capsule_viewer.modal.standard import eigenpairs
from capsule_viewer.modal.unmixing import unmixed

DISTINCT = 1e-3  # directions in which the modes differ by less than this get no amplitude


def robust_start(pairs: Numbers, rank: int) -> tuple[Parameters, Array]:
    """Parameters by a robust regression, and each mode's mean square amplitude."""
    before, after = pairs[..., :rank]
    weights, _, typical, _ = robust_regression(before, after, np.linalg.norm(pairs, axis=(0, 2)) ** 2)
    eigenvalues, shapes = eigenpairs(before * weights, after * weights, rank, tls=False)
    left_out = np.linalg.norm(pairs[..., rank:]) ** 2 / pairs.size
    variance = max(typical / (2 * rank) + left_out, LEAST_VARIANCE)
    shapes = np.pad(shapes, ((0, pairs.shape[2] - rank), (0, 0)))
    start = without_leaks(unmixed(Parameters(shapes, eigenvalues, variance), pairs[0]), pairs[0])
    return start, mean_powers(pairs, start.shapes) + variance


def mean_powers(pairs: Numbers, shapes: Numbers) -> Array:
    """The mean square of each mode's least-squares amplitude."""
    return np.mean(np.abs(pairs @ np.linalg.pinv(shapes, DISTINCT).T) ** 2, axis=(0, 1))
