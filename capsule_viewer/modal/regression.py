"""A linear prediction that the jumps at the switches do not bend."""

from typing import NamedTuple

import numpy as np

from capsule_viewer.base.arrays import Array
from capsule_viewer.modal.maximisation import LEAST_VARIANCE
from capsule_viewer.modal.snapshots import Numbers

REWEIGHTINGS = 12
OUTLIER = 4.0  # a row with this many times the typical square misfit has half the weight


class Regression(NamedTuple):
    """after ≈ before @ `operator`, with each row's weight and square misfit, (n, 1), and the typical one."""

    weights: Array
    misfit: Array
    typical: float
    operator: Numbers


def robust_regression(before: Numbers, after: Numbers, energy: Array) -> Regression:
    """By iteratively reweighted least squares. Rows count by their `energy`, so silence sets no standard."""
    weights = np.ones((len(before), 1))
    for _ in range(REWEIGHTINGS):
        operator = np.linalg.lstsq(before * weights, after * weights, rcond=None)[0]
        misfit = np.linalg.norm(after - before @ operator, axis=1, keepdims=True) ** 2
        typical = max(float(np.average(misfit, weights=weights**2 * energy[:, None])), LEAST_VARIANCE)
        weights = 1 / np.hypot(1, misfit / (OUTLIER * typical))
    return Regression(weights, misfit, typical, operator)
