"""Grids of time, and values between their points."""

import numpy as np

from capsule_viewer.base.arrays import Array, Indices

SAME_TIME = 1e-3  # of a step: solvers round the times that they write
STENCIL = 4


def typical_step(times: Array) -> float:
    """The step of an even grid with about the same spacing."""
    if len(times) == 1:
        return abs(float(times[0])) or 1.0
    span = float(times[-1] - times[0])
    return span / min(round(span / np.median(np.diff(times))), 10 * len(times))


def slack(times: Array) -> float:
    """How far a time may be from one of `times` and still be that time."""
    return SAME_TIME * float(np.diff(times).min() if len(times) > 1 else 1e-3 * abs(times[0]))


def same_times(one: Array, other: Array) -> bool:
    return one.shape == other.shape and bool(np.abs(one - other).max() <= slack(one))


def even_grid(start: float, end: float, step: float) -> Array:
    """From `start` in equal steps, up to the first time that reaches `end`."""
    return start + step * np.arange(int(np.ceil((end - start) / step - SAME_TIME)) + 1)


def nearest_frames(times: Array, wanted: Array) -> Indices:
    return np.searchsorted((times[1:] + times[:-1]) / 2, wanted)


def resample(times: Array, values: Array, wanted: Array) -> Array:
    """`values` (T, K) at the `wanted` times, by the cubic through the four nearest snapshots."""
    if np.array_equal(times, wanted):
        return values.copy()
    width = min(STENCIL, len(times))
    first = np.clip(np.searchsorted(times, wanted) - width // 2, 0, len(times) - width)
    stencils = first[:, None] + np.arange(width)
    nodes, weights = times[stencils], np.ones(stencils.shape)
    for i in range(width):
        for j in set(range(width)) - {i}:
            weights[:, i] *= (wanted - nodes[:, j]) / (nodes[:, i] - nodes[:, j])
    return np.einsum("ns,nsk->nk", weights, values[stencils])
