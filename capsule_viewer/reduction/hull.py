"""Whether a point lies in the convex hull of the sampled parameters."""

import numpy as np

from capsule_viewer.base.arrays import Array

THICKNESS = 1e-6  # of the parameters' ranges


def is_inside(point: Array, samples: Array) -> bool:
    """Whether weights ≥ 0 that add up to 1 mix the samples, whose columns all vary, into the point.

    Lawson and Hanson's non-negative least squares finds them, since scipy may be absent.
    """
    offsets = (samples - point) / np.ptp(samples, axis=0)
    if (np.abs(offsets) > 1 + THICKNESS).any():
        return False
    columns = np.column_stack([np.ones(len(samples)), offsets]).T
    target = np.eye(len(columns))[0]
    weights: Array = np.zeros(len(samples))
    for _ in range(3 * len(samples)):
        miss = target - columns @ weights
        gains, size = miss @ columns, np.linalg.norm(miss)
        if size <= THICKNESS or gains.max() <= size**2 / 2:  # the latter is a separating plane
            return bool(size <= THICKNESS)
        weights = _refitted(columns, target, weights, int(gains.argmax()))
    return False


def _refitted(columns: Array, target: Array, weights: Array, entering: int) -> Array:
    """Least squares on the columns in use and one more, dropping those whose weight reaches zero."""
    used, weights = weights > 0, weights.copy()
    used[entering] = True
    while True:
        wanted = np.zeros(len(weights))
        wanted[used] = np.linalg.lstsq(columns[:, used], target, rcond=None)[0]
        if not (negative := np.flatnonzero(wanted < 0)).size:
            return wanted
        steps = weights[negative] / (weights - wanted)[negative]
        weights += steps.min() * (wanted - weights)
        used[negative[steps.argmin()]] = False
